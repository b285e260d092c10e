// Counted handles as values (object.h).
#ifndef OCLET_CXX_HANDLE_HPP
#define OCLET_CXX_HANDLE_HPP

#include <oclet/cxx/error.hpp>
#include <oclet/object.h>

#include <utility>

namespace oclet {

// What to do with a pointer from the C API: take over the handle that a constructor returned, or share a borrowed one.
enum class ownership { take, share };
inline constexpr ownership take = ownership::take, share = ownership::share;

// A copy is another handle to the same object, as with std::shared_ptr, and handles may be destroyed in any order. The
// context ends when its last object does. A handle is empty by default and once it has been moved from.
template <class Object> class handle {
  public:
    handle() = default;

    // NULL stands for the failure of the call that returned it, which is thrown.
    handle(ownership how, Object *given) : object(check(given)) {
        if (how == share)
            oclet_retain(object);
    }

    handle(const handle &other) noexcept : object(static_cast<Object *>(oclet_retain(other.object))) {
    }
    handle(handle &&other) noexcept : object(other.release()) {
    }
    handle &operator=(handle other) noexcept {
        std::swap(object, other.object);
        return *this;
    }
    ~handle() {
        if (object)
            oclet_release(object);
    }

    // Both only lend the pointer. The conversion also lets a handle be tested, and compared with another.
    Object *get() const noexcept {
        return object;
    }
    operator Object *() const noexcept {
        return object;
    }

    // Leaves this empty, and gives its handle to the caller.
    [[nodiscard]] Object *release() noexcept {
        return std::exchange(object, nullptr);
    }

    const char *label() const noexcept {
        return oclet_label(object);
    }

  private:
    Object *object = nullptr;
};

namespace detail {

// The C getters set no error when they return NULL.
template <class Info>
const Info &described(const Info *info, const char *why_not = "the handle is empty: it was moved from, or never set") {
    if (!info)
        oclet_set_error(OCLET_ERROR_INVALID, CL_SUCCESS, "%s", why_not);
    return *check(info);
}

} // namespace detail
} // namespace oclet

#endif
