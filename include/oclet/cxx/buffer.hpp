// Typed device memory, and views of it (buffer.h, shape.h). A queue moves data in and out.
#ifndef OCLET_CXX_BUFFER_HPP
#define OCLET_CXX_BUFFER_HPP

#include <oclet/cxx/callback.hpp>
#include <oclet/cxx/element.hpp>
#include <oclet/cxx/handle.hpp>
#include <oclet/cxx/shape.hpp>
#include <oclet/detail/wrapper.h>

namespace oclet {
namespace detail {

// The descriptor, for elements of T.
template <class T, class Desc> Desc typed(Desc desc) {
    desc.type = type_of<T>;
    desc.element_bytes = sizeof(T);
    if constexpr (requires { desc.struct_name; })
        desc.struct_name = desc.struct_name ? desc.struct_name : struct_name_of<T>;
    return desc;
}

template <class Desc> Desc counted(Desc desc, size_t count) {
    desc.count = count;
    return desc;
}

// Makes a buffer or an image from the items. To the library, a descriptor with no data asks for zeros. So an empty
// range is the one that it cannot know to be too short.
template <class Object, class Desc, class Range, class IsEmpty>
handle<Object> create_from(Object *(*create)(oclet_context *, const Desc *), oclet_context *context, Desc desc,
                           const Range &items, IsEmpty is_empty) {
    desc.data = address(items);
    desc.host = items.empty() ? oclet_host_array{} : host_array(items);
    handle<Object> made{take, create(context, &desc)};
    if (items.empty() && !is_empty(made))
        check(
            oclet_set_error(OCLET_ERROR_INVALID, CL_SUCCESS, "the data is empty, but the %s is not", oclet_kind(made)));
    return made;
}

template <class T> void require_elements(const oclet_layout &layout, const void *holder) {
    if (layout.type != type_of<T> || layout.element_bytes != sizeof(T))
        check(oclet_set_error(OCLET_ERROR_INVALID, CL_SUCCESS,
                              "the %s holds %s of %zu bytes, but its C++ type is for %s of %zu bytes",
                              oclet_kind(holder), oclet_type_name(layout.type), layout.element_bytes,
                              oclet_type_name(type_of<T>), sizeof(T)));
}

} // namespace detail

// As with a pointer, `const` is about the handle and not the elements. A descriptor gives the other options, such as
// `label`, `access` and `scratch`; its type, size and data are set here.
template <element T> class buffer : public handle<oclet_buffer> {
  public:
    using value_type = T;

    // The parameter of a generated wrapper that takes this buffer.
    using oclet_parameter_ =
        oclet_detail::buffer_of<type_of<T>, std::conditional_t<type_of<T> == OCLET_STRUCT, T, void>>;

    buffer() = default;

    // Of zeros. A shape must be named as one, as a bare {2, 3} might be meant as the elements.
    buffer(oclet_context *context, size_t count, const oclet_buffer_desc &desc = {})
        : handle(create(context, detail::counted(desc, count))) {
    }
    template <std::signed_integral Count> // which braces would refuse to narrow; the library refuses a negative one
    buffer(oclet_context *context, Count count, const oclet_buffer_desc &desc = {})
        : buffer(context, static_cast<size_t>(count), desc) {
    }
    template <std::same_as<oclet::shape> Shape>
    buffer(oclet_context *context, const Shape &sizes, const oclet_buffer_desc &desc = {})
        : handle(create(context, sizes.into(desc))) {
    }

    // A copy of the items.
    template <range_of<T> Range>
    buffer(oclet_context *context, Range &&items, const oclet_buffer_desc &desc = {})
        : handle(create(context, desc, detail::contiguous(items))) {
    }
    template <range_of<T> Range>
    buffer(oclet_context *context, const oclet::shape &sizes, Range &&items, const oclet_buffer_desc &desc = {})
        : handle(create(context, sizes.into(desc), detail::contiguous(items))) {
    }

    // One from the C API, which must hold T.
    buffer(ownership how, oclet_buffer *given) : handle(how, given) {
        detail::require_elements<T>(info().layout, given);
    }

    static buffer adopt(oclet_context *context, cl_mem memory, oclet_buffer_desc desc = {}) {
        desc = detail::typed<T>(desc);
        return {take, oclet_buffer_adopt(context, memory, &desc)};
    }

    const oclet_buffer_info &info() const {
        return detail::described(oclet_buffer_get_info(*this));
    }

    // The number of elements, which is 0 for an empty handle.
    size_t size() const {
        return get() ? info().layout.count : 0;
    }
    bool empty() const {
        return size() == 0;
    }
    oclet::shape shape() const {
        return oclet::shape{std::span{info().shape, info().rank}};
    }

    // Each of these is a view, which shares the elements and keeps them alive.

    [[nodiscard]] buffer view(const oclet_view_desc &desc) const {
        return {take, oclet_buffer_view(*this, &desc)};
    }
    [[nodiscard]] buffer view(size_t offset, size_t count) const {
        oclet_view_desc desc{};
        desc.offset = offset;
        return view(detail::counted(desc, count));
    }
    [[nodiscard]] buffer slice(int axis, size_t first, size_t count, ptrdiff_t step = 1) const {
        return {take, oclet_buffer_slice(*this, axis, first, count, step)};
    }
    [[nodiscard]] buffer transpose(std::initializer_list<int> order = {}) const {
        return {take, oclet_buffer_transpose(*this, order.size() ? order.begin() : nullptr, order.size())};
    }
    [[nodiscard]] buffer reshape(const oclet::shape &sizes) const {
        const oclet_shape wanted = sizes.into();
        return {take, oclet_buffer_reshape(*this, &wanted)};
    }
    [[nodiscard]] buffer broadcast(const oclet::shape &sizes) const {
        const oclet_shape wanted = sizes.into();
        return {take, oclet_buffer_broadcast(*this, &wanted)};
    }

    // The same bytes as elements of another type. Nothing is converted.
    template <element U> [[nodiscard]] buffer<U> as() const {
        const auto desc = detail::typed<U>(detail::counted(oclet_view_desc{}, size()));
        return {take, oclet_buffer_view(*this, &desc)};
    }

    // The function must not throw.
    template <std::invocable Function> void on_destroy(Function function) const {
        detail::hand_over(std::move(function), [&](void *user) {
            check(oclet_buffer_on_destroy(*this, detail::on_destroy<Function>, user));
        });
    }

  private:
    static handle create(oclet_context *context, oclet_buffer_desc desc) {
        desc = detail::typed<T>(desc);
        return {take, oclet_buffer_create(context, &desc)};
    }

    template <class Items> static handle create(oclet_context *context, oclet_buffer_desc desc, const Items &items) {
        return detail::create_from(oclet_buffer_create, context, detail::typed<T>(detail::counted(desc, items.size())),
                                   items, [](auto &made) { return oclet_buffer_get_info(made)->layout.count == 0; });
    }
};

template <class Range>
buffer(oclet_context *, Range &&, const oclet_buffer_desc & = {}) -> buffer<detail::item_of<Range>>;

template <class Range>
buffer(oclet_context *, const shape &, Range &&, const oclet_buffer_desc & = {}) -> buffer<detail::item_of<Range>>;

} // namespace oclet

#endif
