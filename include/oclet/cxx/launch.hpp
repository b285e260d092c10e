// A launch's range and its arguments (launch.h).
//
//     q.run(blur, {width, height}, pixels, params);
//     q.run(blur, oclet::range{width, height}.with({.local = {16, 16}}), pixels, oclet::local(256), nullptr);
#ifndef OCLET_CXX_LAUNCH_HPP
#define OCLET_CXX_LAUNCH_HPP

#include <oclet/cxx/element.hpp>

namespace oclet {

// The number of work-items in each of one to three dimensions.
class range {
  public:
    template <std::integral First, std::integral... Rest>
    range(First first, Rest... rest) noexcept : launch(*OCLET_RANGE(first, rest...)) {
    }

    // The same items, with a descriptor's other fields, and with events.
    [[nodiscard]] range with(const oclet_launch_desc &options, const oclet_sync &sync = {}) const noexcept {
        range made = *this;
        made.launch = options;
        made.launch.rank = launch.rank;
        memcpy(made.launch.global, launch.global, sizeof launch.global);
        made.events = sync;
        return made;
    }

    // What the C API takes for a range. It points into this one.
    oclet_detail::range desc() const noexcept {
        oclet_detail::range whole{launch};
        if (events.wait || events.signal)
            whole.desc.sync = &events;
        return whole;
    }

  private:
    oclet_launch_desc launch;
    oclet_sync events{};
};

// Local memory, in elements of the parameter's type or in bytes.
inline oclet_arg local(size_t count) noexcept {
    return OCLET_LOCAL(count);
}
inline oclet_arg local_bytes(size_t bytes) noexcept {
    return OCLET_LOCAL_BYTES(bytes);
}

namespace detail {

// A number, a vector, a complex number or a type that type_of makes one of those.
template <class T>
concept number = (element<T> && type_of<T> != OCLET_STRUCT) || std::same_as<T, bool>;

// A span or a view can be copied byte for byte, but would reach the device as a host address. A std::array is none.
template <class T>
concept host_view = range_of<T, item_of<T>> && !std::is_aggregate_v<T>;

// For a large struct, the result points at the value.
template <class T> oclet_arg argument(const T &value) {
    if constexpr (std::same_as<T, std::nullptr_t>) {
        return OCLET_NULL;
    } else if constexpr (number<T>) {
        static_assert(sizeof value <= OCLET_MAX_COPY_BYTES, "type_of names a vector, but the type is larger than any");
        return oclet_arg_copy_(OCLET_ARG_NUMBER, type_of<T>, sizeof value, &value);
    } else if constexpr (std::same_as<T, oclet_arg> || oclet_detail::is_object<T> || std::same_as<T, cl_mem>) {
        return OCLET_ARG(value);
    } else {
        static_assert(element<T> && !host_view<T>,
                      "a kernel takes numbers, trivially copyable structs, buffers, images and "
                      "samplers; put the host's arrays in an oclet::buffer");
        if constexpr (sizeof value <= OCLET_MAX_COPY_BYTES)
            return OCLET_VALUE(value);
        else
            return OCLET_VALUE_AT(&value);
    }
}

} // namespace detail
} // namespace oclet

#endif
