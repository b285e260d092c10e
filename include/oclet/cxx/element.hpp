// Which OpenCL type a C++ type is (type.h).
#ifndef OCLET_CXX_ELEMENT_HPP
#define OCLET_CXX_ELEMENT_HPP

#include <oclet/oclet.h>

#include <CL/cl_half.h>

#include <concepts>
#include <span>
#include <type_traits>
#include <vector>

namespace oclet {

// OpenCL's half, for storage. cl_half cannot serve, as it is an unsigned short.
class half {
  public:
    half() = default;
    explicit half(double number) noexcept : bits(cl_half_from_double(number, CL_HALF_RTE)) {
    }
    operator float() const noexcept {
        return cl_half_to_float(bits);
    }

  private:
    cl_half bits;
};

// OpenCL's 3-vectors, which take the room of four numbers. cl_float3 cannot serve, as it is cl_float4.
template <class Scalar> struct alignas(4 * sizeof(Scalar)) vec3 { Scalar x, y, z; };

namespace detail {

constexpr oclet_type vector_of(oclet_type scalar, unsigned lanes) {
    return static_cast<oclet_type>(lanes << 8 | scalar);
}

// std::complex is known by its members, which spares every user its header.
template <class T>
concept complex_number = std::floating_point<decltype(T{}.imag())> && sizeof(T) == 2 * sizeof(T{}.imag());

template <class T> constexpr oclet_type built_in_type() {
    if constexpr (std::is_enum_v<T>)
        return built_in_type<std::underlying_type_t<T>>();
    else if constexpr (complex_number<T>)
        return vector_of(built_in_type<decltype(T{}.imag())>(), 2);
    else
        return oclet_detail::listed_type(static_cast<const T *>(nullptr));
}

} // namespace detail

// Numbers, enums, cl_* vectors and complex numbers are known, and anything else is a struct. Specialise this for a type
// of your own that is laid out as a number or a vector:
//
//     template <> inline constexpr oclet_type oclet::type_of<color> = OCLET_FLOAT4;
template <class T> inline constexpr oclet_type type_of = detail::built_in_type<T>();
template <> inline constexpr oclet_type type_of<half> = OCLET_HALF;
template <class Scalar> inline constexpr oclet_type type_of<vec3<Scalar>> = detail::vector_of(type_of<Scalar>, 3);

// Specialise this for a struct that expressions use, with the name that their preamble gives it:
//
//     template <> inline constexpr const char *oclet::struct_name_of<particle> = "particle";
template <class T> inline constexpr const char *struct_name_of = nullptr;

// What device memory can hold. A kernel's bool has no fixed size, so keep flags in a cl_uchar.
template <class T>
concept element =
    std::is_trivially_copyable_v<T> && std::same_as<T, std::remove_cv_t<T>> && !std::same_as<T, bool> &&
    (std::is_class_v<T> || std::is_union_v<T> || type_of<T> != OCLET_STRUCT) && (type_of<T> != OCLET_LONG_DOUBLE_);

namespace detail {

// <ranges> would add much to the time that this header takes to compile.
using std::begin;
template <class Range> using item_of = std::remove_cvref_t<decltype(*begin(std::declval<Range &>()))>;

} // namespace detail

// Any range whose items are exactly T, as nothing is converted on the way to the device.
template <class Range, class T>
concept range_of = std::same_as<detail::item_of<Range>, T>;

// A contiguous range of them that can be written.
template <class Range, class T>
concept room_for = std::convertible_to<Range &, std::span<T>>;

namespace detail {

// The items side by side: where they are if that is so already, and else in a copy.
template <class Range> auto contiguous(Range &items) {
    using item = item_of<Range>;
    if constexpr (std::convertible_to<Range &, std::span<const item>>) {
        return std::span<const item>(items);
    } else {
        std::vector<item> copy;
        if constexpr (requires { std::size(items); })
            copy.reserve(static_cast<size_t>(std::size(items)));
        for (auto &&each : items)
            copy.push_back(each);
        return copy;
    }
}

template <class Items> oclet_host_array host_array(const Items &items) {
    return {type_of<item_of<Items>>, items.size() * sizeof(item_of<Items>)};
}

// To the library, a size of 0 is one that is not known. It does refuse to use a null pointer.
template <class Items> auto *address(Items &items) {
    return items.empty() ? nullptr : items.data();
}

} // namespace detail
} // namespace oclet

#endif
