// How a lambda, or any other function object, becomes a C callback. Nothing here is for direct use.
#ifndef OCLET_CXX_CALLBACK_HPP
#define OCLET_CXX_CALLBACK_HPP

#include <oclet/cxx/error.hpp>

#include <type_traits>
#include <utility>

namespace oclet::detail {

// Owns a function on the heap: first while the library is asked to call it, and again while it is called.
template <class Function> class boxed {
  public:
    explicit boxed(void *user) noexcept : function(static_cast<Function *>(user)) {
    }
    boxed(const boxed &) = delete;
    boxed &operator=(const boxed &) = delete;
    ~boxed() {
        delete function;
    }

    Function &operator*() const noexcept {
        return *function;
    }
    void *user() const noexcept {
        return function;
    }
    void release() noexcept {
        function = nullptr;
    }

  private:
    Function *function;
};

// `add` gives the library a callback's `user`, and throws if that is refused. Otherwise the callback runs exactly once,
// and must box its `user` again.
template <class Function, class Add> void hand_over(Function function, Add add) {
    boxed<Function> box{new Function(std::move(function))};
    add(box.user());
    box.release();
}

// Calls a function with what a callback's status means: the failure, or null.
template <class Function> void call_with_outcome(Function &&function, oclet_status status) {
    if (status == OCLET_OK) {
        function(static_cast<const error *>(nullptr));
    } else {
        const error failure{*oclet_last_error()};
        function(&failure);
    }
}

// An exception cannot pass through C, and here there is nobody to tell. So it ends the program, as in a std::thread.
template <class Function> void on_end(oclet_status status, void *user) noexcept {
    call_with_outcome(*boxed<Function>{user}, status);
}

template <class Function> void on_destroy(void *user) noexcept {
    (*boxed<Function>{user})();
}

template <class Function> oclet_status on_host(oclet_status status, void *user) noexcept {
    const boxed<Function> function{user};
    if (status != OCLET_OK)
        return status;
    try {
        (*function)();
        return OCLET_OK;
    } catch (const error &failure) {
        return oclet_set_error(failure.status(), failure.cl_code(), "%s", failure.what());
    } catch (const std::exception &failure) {
        return oclet_set_error(OCLET_ERROR_CANCELLED, CL_SUCCESS, "a host function threw: %s", failure.what());
    } catch (...) {
        return oclet_set_error(OCLET_ERROR_CANCELLED, CL_SUCCESS, "a host function threw an exception");
    }
}

} // namespace oclet::detail

#endif
