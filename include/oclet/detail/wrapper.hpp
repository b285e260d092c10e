// The C++ half of wrapper.h. Nothing here is for direct use.
#ifndef OCLET_DETAIL_WRAPPER_HPP
#define OCLET_DETAIL_WRAPPER_HPP

extern "C++" {
#include <type_traits>

// A half is given as a float. A cl_half does not compile, as its bits would be taken for a number.
class oclet_half_number_ {
  public:
    template <class T> oclet_half_number_(T number) : value(static_cast<cl_float>(number)) {
    }
    oclet_half_number_(cl_half) = delete;

  private:
    [[maybe_unused]] cl_float value;
};

namespace oclet_detail {

// An oclet::buffer names the one parameter that it suits. Any other buffer is checked at the launch.
template <class Buffer, class Parameter, class = void> inline constexpr bool suits = true;
template <class Buffer, class Parameter>
inline constexpr bool suits<Buffer, Parameter, std::void_t<typename Buffer::oclet_parameter_>> =
    std::is_same_v<typename Buffer::oclet_parameter_, Parameter>;

// The type of a wrapper's parameter for a pointer to numbers, or to a struct.
template <oclet_type Type, class Struct> class buffer_of {
  public:
    buffer_of(oclet_buffer *given) : buffer(given) {
    }
    template <class T, class Class = std::remove_reference_t<T>,
              class = std::enable_if_t<std::is_class_v<Class> && std::is_convertible_v<T, oclet_buffer *> &&
                                       suits<Class, buffer_of>>>
    buffer_of(T &&converts) : buffer(static_cast<T &&>(converts)) {
    }
    operator oclet_buffer *() const {
        return buffer;
    }

  private:
    oclet_buffer *buffer;
};

} // namespace oclet_detail

// Each header specialises this for its own struct of kernels. oclet.hpp supplies the base, so neither needs the other
// to be included first.
template <class Kernels, class Base> struct oclet_generated_;
}

#define OCLET_BUFFER_OF_(type, Struct) oclet_detail::buffer_of<type, Struct>

#endif
