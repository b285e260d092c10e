// Memory that both the host and a queue can reach: host blocks (host_block.h) and mapped buffers (map.h).
#ifndef OCLET_CXX_HOST_MEMORY_HPP
#define OCLET_CXX_HOST_MEMORY_HPP

#include <oclet/cxx/buffer.hpp>

namespace oclet {

// For queue::read_async and queue::write_async, which keep it alive.
template <element T> class host_block : public handle<oclet_host_block> {
  public:
    using value_type = T;

    host_block() = default;

    host_block(oclet_context *context, size_t count, const oclet_host_block_desc &desc = {})
        : handle(create(context, detail::typed<T>(detail::counted(desc, count)))) {
    }

    template <std::signed_integral Count>
    host_block(oclet_context *context, Count count, const oclet_host_block_desc &desc = {})
        : host_block(context, static_cast<size_t>(count), desc) {
    }

    // One from the C API, which must hold T.
    host_block(ownership how, oclet_host_block *given) : handle(how, given) {
        detail::require_elements<T>(*oclet_host_block_layout(given), given);
    }

    size_t size() const noexcept {
        return get() ? oclet_host_block_layout(*this)->count : 0;
    }

    // Waits for the block's transfers. The memory is yours until the next is issued, and while a handle lasts.
    std::span<T> acquire() const {
        return {static_cast<T *>(check(oclet_host_block_acquire(*this))), size()};
    }

    // A buffer that is the block's own memory.
    buffer<T> buffer_over(const char *name = nullptr) const {
        return {take, oclet_buffer_over(*this, name)};
    }

  private:
    static handle create(oclet_context *context, const oclet_host_block_desc &desc) {
        return {take, oclet_host_block_create(context, &desc)};
    }
};

// A buffer's elements, as a contiguous range on the host. They are unmapped when the last copy of this is destroyed.
template <class T> class mapping : public handle<oclet_mapping> {
  public:
    using value_type = std::remove_const_t<T>;

    mapping() = default;

    T *data() const noexcept {
        return get() ? elements.data() : nullptr;
    }
    size_t size() const noexcept {
        return get() ? elements.size() : 0;
    }
    T *begin() const noexcept {
        return data();
    }
    T *end() const noexcept {
        return data() + size();
    }
    // A template, or a ptrdiff_t would suit the built-in operator of the handle's pointer as well.
    template <std::convertible_to<size_t> Index> T &operator[](Index index) const noexcept {
        return elements[static_cast<size_t>(index)];
    }

  private:
    friend class queue;

    mapping(oclet_queue *on, const buffer<value_type> &mapped, oclet_map_mode mode, const oclet_sync &sync)
        : handle(take, oclet_map(on, mapped, 0, mapped.size(), mode, &sync)),
          elements(static_cast<T *>(oclet_mapping_data(*this)), mapped.size()) {
    }

    std::span<T> elements;
};

} // namespace oclet

#endif
