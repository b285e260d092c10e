// The library's failures as exceptions (error.h).
#ifndef OCLET_CXX_ERROR_HPP
#define OCLET_CXX_ERROR_HPP

#include <oclet/error.h>

#include <stdexcept>

namespace oclet {

// what() is the library's whole message, with the compiler's log if a build failed.
class error : public std::runtime_error {
  public:
    explicit error(const oclet_error &cause) : runtime_error(cause.message), kind(cause.status), code(cause.cl_code) {
    }

    oclet_status status() const noexcept {
        return kind;
    }

    // CL_SUCCESS unless the driver reported the error.
    cl_int cl_code() const noexcept {
        return code;
    }

  private:
    oclet_status kind;
    cl_int code;
};

namespace detail {

// The thread's error is cleared, so that no later message quotes one that was thrown and dealt with.
[[noreturn]] OCLET_COLD inline void throw_last_error() {
    const error taken{*oclet_last_error()};
    oclet_clear_error();
    throw error{taken};
}

} // namespace detail

// Throws if a C call failed: check(oclet_migrate(q, x, OCLET_TO_HOST, nullptr)).
inline void check(oclet_status status) {
    if (status != OCLET_OK)
        detail::throw_last_error();
}

// The same, for a call that fails by returning NULL. It returns the pointer.
template <class T> T *check(T *made) {
    if (!made)
        detail::throw_last_error();
    return made;
}

} // namespace oclet

#endif
