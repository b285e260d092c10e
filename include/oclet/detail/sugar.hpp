// The C++ half of sugar.h. A temporary ends with its full expression, so nothing that can be kept points at one.
#ifndef OCLET_DETAIL_SUGAR_HPP
#define OCLET_DETAIL_SUGAR_HPP

#include <oclet/detail/held.hpp>

extern "C++" {
#include <type_traits>

namespace oclet_detail {

// Overloads, as the Khronos types carry attributes that a template argument would drop with a warning.
// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types
#define OCLET_NUMBER_OVERLOAD_(T, tag)                                                                                 \
    constexpr oclet_type type_of(const T *) {                                                                          \
        return tag;                                                                                                    \
    }
#define OCLET_OBJECT_OVERLOAD_(T)                                                                                      \
    inline oclet_arg arg(T *object) {                                                                                  \
        return oclet_arg_make_(OCLET_ARG_OBJECT, OCLET_STRUCT, 0, object);                                             \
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

// A value that is too large for an oclet_arg. Only oclet_run takes one, and the name puts the advice in the error.
template <size_t Bytes> struct to_keep_a_struct_this_large_use_OCLET_VALUE_AT { unsigned char bytes[Bytes]; };

template <class T> oclet_arg value_at(const T *x) {
    static_assert(std::is_trivially_copyable_v<T>, "a kernel argument is copied byte for byte");
    static_assert(!std::is_pointer_v<T>, OCLET_NOT_A_VALUE_);
    return oclet_arg_make_(OCLET_ARG_VALUE, type_of<T>(), sizeof *x, x);
}

template <class T> auto value(const T &x) {
    [[maybe_unused]] const oclet_type type = value_at(&x).type;
    if constexpr (sizeof x <= OCLET_MAX_COPY_BYTES) {
        return oclet_arg_copy_(OCLET_ARG_COPY, type, sizeof x, &x);
    } else {
        to_keep_a_struct_this_large_use_OCLET_VALUE_AT<sizeof x> copy;
        memcpy(copy.bytes, &x, sizeof x);
        return copy;
    }
}

// The pointer to a buffer, an image or a sampler, or a class that converts to one.
#define OCLET_CONVERTS_(Object) || std::is_convertible_v<const T &, Object *> // NOLINT(bugprone-macro-parentheses)
template <class T>
inline constexpr bool is_object = !std::is_null_pointer_v<T> && (false OCLET_OBJECT_TYPES_(OCLET_CONVERTS_));

template <class T, class = std::enable_if_t<!is_object<T>>> oclet_arg arg(const T &x) {
    static_assert(type_of<T>() != OCLET_STRUCT, "wrap a struct in OCLET_VALUE, and put an array in a buffer");
    return oclet_arg_copy_(OCLET_ARG_NUMBER, type_of<T>(), sizeof x, &x);
}

inline oclet_arg arg(cl_mem memory) {
    return oclet_arg_make_(OCLET_ARG_MEM, OCLET_STRUCT, 0, memory);
}

inline oclet_arg arg(const oclet_arg &x) {
    return x;
}

template <class T> oclet_arg run_arg(const T &x) {
    return arg(x);
}

template <size_t Bytes> oclet_arg run_arg(const to_keep_a_struct_this_large_use_OCLET_VALUE_AT<Bytes> &x) {
    return oclet_arg_make_(OCLET_ARG_VALUE, OCLET_STRUCT, Bytes, x.bytes);
}

using range = held<oclet_launch_desc>;

// Not an initialiser, as GCC would warn of every field that it left out.
template <class... Counts> range range_of(Counts... counts) {
    static_assert(sizeof...(counts) >= 1 && sizeof...(counts) <= 3, "a range has one to three counts");
    range made{};
    ((made.desc.global[made.desc.rank++] = static_cast<size_t>(counts)), ...);
    return made;
}

} // namespace oclet_detail

using oclet_range_ = oclet_detail::lent<oclet_launch_desc>;

[[nodiscard]] inline oclet_status oclet_launch(oclet_queue *queue, oclet_kernel *kernel,
                                               const oclet_detail::range &range, const oclet_arg *args,
                                               size_t arg_count) {
    return oclet_launch(queue, kernel, &range.desc, args, arg_count);
}

template <class... Args>
[[nodiscard]] oclet_status oclet_run(oclet_queue *queue, oclet_kernel *kernel, oclet_range_ range,
                                     const Args &...args) {
    const oclet_arg list[] = {oclet_detail::run_arg(args)...,
                              oclet_arg_make_(OCLET_ARG_NULL, OCLET_STRUCT, 0, nullptr)};
    return oclet_launch(queue, kernel, range, list, sizeof...(args));
}
}

#define OCLET_KEPT_ARG_(x) oclet_detail::arg(x)
#define OCLET_VALUE_(x) oclet_detail::value(x)
#define OCLET_VALUE_AT_(p) oclet_detail::value_at(p)
#define OCLET_RANGE_(...) oclet_detail::range_of(__VA_ARGS__)
#define OCLET_LAUNCH_(...) (OCLET_EXTENSION_ oclet_detail::range{oclet_launch_desc{__VA_ARGS__}})

#endif
