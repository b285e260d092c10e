// A queue and its commands (queue.h, copy.h, image.h). The algorithms are functions that take one (algo.hpp).
#ifndef OCLET_CXX_QUEUE_HPP
#define OCLET_CXX_QUEUE_HPP

#include <oclet/cxx/event.hpp>
#include <oclet/cxx/host_memory.hpp>
#include <oclet/cxx/image.hpp>
#include <oclet/cxx/launch.hpp>

namespace oclet {

// The memory that a host function touches, and its events.
struct work {
    const char *label = nullptr;
    std::vector<void *> reads{}, writes{};
    oclet_sync sync{};
};

// Destroying a queue neither cancels its commands nor throws their failures. Call finish to learn of those.
class queue : public handle<oclet_queue> {
  public:
    using handle::handle;

    explicit queue(oclet_context *context, const oclet_queue_desc &desc = {})
        : handle(take, oclet_queue_create(context, &desc)) {
    }

    const oclet_queue_info &info() const {
        return detail::described(oclet_queue_get_info(*this));
    }
    const oclet_device_info &device() const {
        return *oclet_device_get_info(info().device);
    }

    void flush() const {
        check(oclet_queue_flush(*this));
    }
    void finish() const {
        check(oclet_queue_finish(*this));
    }

    // An event that ends when every command so far has, and those in the list.
    event marker(const event_list &after = {}) const {
        event_list marked;
        const oclet_sync sync{&after, &marked};
        check(oclet_marker(*this, &sync));
        return marked[0];
    }
    void barrier(const oclet_sync &sync = {}) const {
        check(oclet_barrier(*this, &sync));
    }

    // Takes numbers, vectors, structs, buffers, images, samplers, oclet::local, nullptr and any oclet_arg.
    template <class... Args> void run(oclet_kernel *kernel, const range &items, const Args &...args) const {
        const oclet_arg list[] = {detail::argument(args)..., OCLET_NULL};
        check(oclet_launch(*this, kernel, items.desc(), list, sizeof...(args)));
    }

    // If a command that it depends on fails, the function does not run. If it throws, its command fails with the
    // exception's message.
    template <std::invocable Function> void run_on_host(Function function, const work &uses = {}) const {
        const oclet_work_desc desc{uses.label,         uses.reads.data(),  uses.reads.size(),
                                   uses.writes.data(), uses.writes.size(), &uses.sync};
        detail::hand_over(std::move(function),
                          [&](void *user) { check(oclet_run_on_host(*this, detail::on_host<Function>, user, &desc)); });
    }

    // Buffers. For a part of one, give a view or an offset.

    template <class T> [[nodiscard]] std::vector<T> read(const buffer<T> &from, const oclet_sync &sync = {}) const {
        std::vector<T> items(from.size());
        read(from, items, 0, sync);
        return items;
    }

    // These two move as many elements as the range has.
    template <class T, room_for<T> Range>
    void read(const buffer<T> &from, Range &&to, size_t offset = 0, const oclet_sync &sync = {}) const {
        const std::span<T> items(to);
        check(oclet_read_typed(detail::host_array(items), *this, from, offset, items.size(), items.data(), &sync));
    }
    template <class T, range_of<T> Range = std::initializer_list<T>>
    void write(const buffer<T> &to, Range &&from, size_t offset = 0, const oclet_sync &sync = {}) const {
        const auto items = detail::contiguous(from);
        check(oclet_write_typed(detail::host_array(items), *this, to, offset, items.size(), items.data(), &sync));
    }

    // These two move as many as the block has, and return at once.
    template <class T>
    void read_async(const buffer<T> &from, const host_block<T> &to, size_t offset = 0,
                    const oclet_sync &sync = {}) const {
        check(oclet_read_async(*this, from, offset, to.size(), to, 0, &sync));
    }
    template <class T>
    void write_async(const buffer<T> &to, const host_block<T> &from, size_t offset = 0,
                     const oclet_sync &sync = {}) const {
        check(oclet_write_async(*this, to, offset, from.size(), from, 0, &sync));
    }

    // All of `from`, to an offset in `to`.
    template <class T>
    void copy(const buffer<T> &to, const buffer<T> &from, size_t offset = 0, const oclet_sync &sync = {}) const {
        check(oclet_copy(*this, to, offset, from, 0, from.size(), &sync));
    }

    template <class T>
    void fill(const buffer<T> &to, const std::type_identity_t<T> &value, const oclet_sync &sync = {}) const {
        check(oclet_fill_typed({type_of<T>, sizeof value}, *this, to, 0, to.size(), &value, 1, &sync));
    }

    template <class T>
    [[nodiscard]] mapping<T> map(const buffer<T> &mapped, oclet_map_mode mode = OCLET_MAP_WRITE,
                                 const oclet_sync &sync = {}) const {
        return {*this, mapped, mode, sync};
    }

    // With OCLET_MAP_READ, and elements that are const.
    template <class T>
    [[nodiscard]] mapping<const T> map_to_read(const buffer<T> &mapped, const oclet_sync &sync = {}) const {
        return {*this, mapped, OCLET_MAP_READ, sync};
    }

    // Images. By default a region is the whole image.

    // T is the type of a channel or of a pixel: q.read<cl_uchar4>(photo).
    template <element T> [[nodiscard]] std::vector<T> read(const image &from, const oclet_sync &sync = {}) const {
        std::vector<T> items((from.info().bytes + sizeof(T) - 1) / sizeof(T));
        read(from, items, {}, sync);
        return items;
    }

    template <pixels Range>
    void read(const image &from, Range &&to, const oclet_image_region &region = {}, const oclet_sync &sync = {}) const {
        const std::span<detail::item_of<Range>> items(to);
        check(oclet_image_read_typed(detail::host_array(items), *this, from, &region, detail::address(items), &sync));
    }
    template <pixels Range>
    void write(const image &to, Range &&from, const oclet_image_region &region = {},
               const oclet_sync &sync = {}) const {
        const auto items = detail::contiguous(from);
        check(oclet_image_write_typed(detail::host_array(items), *this, to, &region, detail::address(items), &sync));
    }

    void fill(const image &to, const oclet_color &color, const oclet_image_region &region = {},
              const oclet_sync &sync = {}) const {
        check(oclet_image_fill(*this, to, &region, color, &sync));
    }

    // The region is that of the image or, of two images, that of `from`, which goes to the origin of `to`.
    void copy(const image &to, const image &from, const oclet_image_region &region = {},
              const oclet_sync &sync = {}) const {
        check(oclet_image_copy(*this, to, nullptr, from, &region, &sync));
    }
    template <class T>
    void copy(const buffer<T> &to, const image &from, const oclet_image_region &region = {},
              const oclet_sync &sync = {}) const {
        check(oclet_image_copy_to_buffer(*this, to, 0, from, &region, &sync));
    }
    template <class T>
    void copy(const image &to, const buffer<T> &from, const oclet_image_region &region = {},
              const oclet_sync &sync = {}) const {
        check(oclet_image_copy_from_buffer(*this, to, &region, from, 0, &sync));
    }
};

} // namespace oclet

#endif
