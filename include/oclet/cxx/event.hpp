// Events and lists of them (event.h, callback.h). Every command ends with an optional oclet_sync:
//
//     oclet::event_list written;
//     q.write(x, values, 0, {.signal = &written});
//     written.on_end([](const oclet::error *failure) { ... });
#ifndef OCLET_CXX_EVENT_HPP
#define OCLET_CXX_EVENT_HPP

#include <oclet/callback.h>
#include <oclet/cxx/callback.hpp>
#include <oclet/cxx/handle.hpp>

#include <concepts>

namespace oclet {

// Is given the failure, or null. It runs on the context's callback thread, and must not throw.
template <class Function>
concept end_callback = std::invocable<Function &, const error *>;

namespace detail {

inline bool ended_in_time(oclet_status status) {
    if (status == OCLET_ERROR_TIMEOUT)
        oclet_clear_error();
    else
        check(status);
    return status == OCLET_OK;
}

} // namespace detail

class event : public handle<oclet_event> {
  public:
    using handle::handle;

    void wait() const {
        check(oclet_event_wait(*this));
    }

    // Whether it ended in that time.
    [[nodiscard]] bool wait_for(double seconds) const {
        return detail::ended_in_time(oclet_event_wait_for(*this, seconds));
    }

    [[nodiscard]] bool poll() const noexcept {
        return oclet_event_poll(*this);
    }

    oclet_event_times times() const {
        oclet_event_times found{};
        check(oclet_event_get_times(*this, &found));
        return found;
    }

    template <end_callback Function> void on_end(Function function) const {
        detail::hand_over(std::move(function),
                          [&](void *user) { check(oclet_event_on_end(*this, detail::on_end<Function>, user)); });
    }
};

// If its last handle is destroyed before it is set, the commands that wait for it fail.
class user_event : public event {
  public:
    using event::event;

    explicit user_event(oclet_context *context, const oclet_user_event_desc &desc = {})
        : event(take, oclet_user_event_create(context, &desc)) {
    }

    void complete() const {
        check(oclet_user_event_complete(*this));
    }
    void fail(const char *reason = nullptr) const {
        check(oclet_user_event_fail(*this, reason));
    }
};

// Its address is that of an oclet_event_list, for an oclet_sync or the C API. It can be moved, but not copied.
class event_list : public oclet_event_list {
  public:
    event_list() noexcept : oclet_event_list{} {
    }
    event_list(std::initializer_list<oclet_event *> first) : event_list() {
        for (oclet_event *each : first)
            push_back(each);
    }
    event_list(event_list &&other) noexcept : oclet_event_list(std::exchange<oclet_event_list>(other, {})) {
    }
    event_list &operator=(event_list other) noexcept {
        std::swap<oclet_event_list>(*this, other);
        return *this;
    }
    ~event_list() {
        clear();
    }

    size_t size() const noexcept {
        return count;
    }
    bool empty() const noexcept {
        return count == 0;
    }

    event operator[](size_t index) const {
        if (index >= count)
            check(oclet_set_error(OCLET_ERROR_INVALID, CL_SUCCESS, "there is no event %zu in a list of %zu", index,
                                  count));
        return {share, events[index]};
    }

    void push_back(oclet_event *added) {
        check(oclet_event_list_add(this, added));
    }
    void clear() noexcept {
        oclet_event_list_clear(this);
    }

    void wait() const {
        check(oclet_event_list_wait(this));
    }
    [[nodiscard]] bool wait_for(double seconds) const {
        return detail::ended_in_time(oclet_event_list_wait_range(this, 0, count, seconds));
    }

    template <end_callback Function> void on_end(Function function) const {
        detail::hand_over(std::move(function),
                          [&](void *user) { check(oclet_event_list_on_end(this, detail::on_end<Function>, user)); });
    }
};

} // namespace oclet

#endif
