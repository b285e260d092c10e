// The C++ half of sugar.h. Temporaries stand in for compound literals and last to the end of the full expression.
#ifndef OCLET_DETAIL_SUGAR_HPP
#define OCLET_DETAIL_SUGAR_HPP

extern "C++" {
#include <type_traits>

namespace oclet_detail {

template <class T> constexpr const T *address(const T &value) {
    return &value;
}

// Overloads, as the Khronos types carry attributes that a template argument would drop with a warning.
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types
#define OCLET_NUMBER_OVERLOAD_(T, tag)                                                                                 \
    constexpr oclet_type type_of(const T *) {                                                                          \
        return tag;                                                                                                    \
    }
#define OCLET_OBJECT_OVERLOAD_(T)                                                                                      \
    inline oclet_arg arg(T *object) {                                                                                  \
        return {OCLET_ARG_OBJECT, OCLET_STRUCT, 0, object};                                                            \
    }
// NOLINTEND(bugprone-macro-parentheses)
OCLET_NUMBER_TYPES_(OCLET_NUMBER_OVERLOAD_)
OCLET_OBJECT_TYPES_(OCLET_OBJECT_OVERLOAD_)

constexpr oclet_type type_of(const void *) {
    return OCLET_STRUCT;
}

template <class T> constexpr oclet_type type_of() {
    if constexpr (std::is_enum_v<T>)
        return type_of<std::underlying_type_t<T>>();
    else
        return type_of(static_cast<const T *>(nullptr));
}

template <class T> oclet_arg value(const T &x) {
    static_assert(std::is_trivially_copyable_v<T>, "a kernel argument is copied byte for byte");
    static_assert(!std::is_pointer_v<T>, OCLET_NOT_A_VALUE_);
    return {OCLET_ARG_VALUE, type_of<T>(), sizeof x, &x};
}

template <class T> oclet_arg arg(const T &x) {
    static_assert(type_of<T>() != OCLET_STRUCT, "wrap a struct in OCLET_VALUE, and put an array in a buffer");
    return value(x);
}

inline oclet_arg arg(cl_mem memory) {
    return {OCLET_ARG_MEM, OCLET_STRUCT, 0, memory};
}

inline oclet_arg arg(const oclet_arg &x) {
    return x;
}

// Not an initialiser, as GCC would warn of every field that it left out.
template <class... Counts> oclet_launch_desc range(Counts... counts) {
    static_assert(sizeof...(counts) >= 1 && sizeof...(counts) <= 3, "a range has one to three counts");
    oclet_launch_desc desc{};
    ((desc.global[desc.rank++] = static_cast<size_t>(counts)), ...);
    return desc;
}

} // namespace oclet_detail

template <class... Args>
[[nodiscard]] oclet_status oclet_run(oclet_queue *queue, oclet_kernel *kernel, const oclet_launch_desc *range,
                                     const Args &...args) {
    const oclet_arg list[] = {oclet_detail::arg(args)..., oclet_arg{}};
    return oclet_launch(queue, kernel, range, list, sizeof...(args));
}
}

#define OCLET_COPY_(T, x) oclet_detail::address(static_cast<T>(x))
#define OCLET_ARG_(x) oclet_detail::arg(x)
#define OCLET_VALUE_(x) oclet_detail::value(x)
#define OCLET_RANGE_(...) oclet_detail::address(oclet_detail::range(__VA_ARGS__))
#define OCLET_LAUNCH_(...) oclet_detail::address(__extension__ oclet_launch_desc{__VA_ARGS__})

#endif
