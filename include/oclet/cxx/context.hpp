// Devices and contexts (select.h, context.h).
#ifndef OCLET_CXX_CONTEXT_HPP
#define OCLET_CXX_CONTEXT_HPP

#include <oclet/context.h>
#include <oclet/cxx/handle.hpp>
#include <oclet/memory.h>

#include <vector>

namespace oclet {

// Every match, the best first. Devices last as long as the process, so they need no handle.
inline std::vector<oclet_device *> devices(const oclet_device_filter &filter = {}) {
    size_t count = 0;
    check(oclet_device_select_all(&filter, nullptr, 0, &count));
    std::vector<oclet_device *> matches(count);
    check(oclet_device_select_all(&filter, matches.data(), matches.size(), &count));
    return matches;
}

// Unlike other handles, one that is made with no arguments is not empty: it has the best device, or the one that
// $OCLET_DEVICE selects. Never give it to oclet_context_close, which would leave every handle dangling.
class context : public handle<oclet_context> {
  public:
    using handle::handle;

    context() : context(oclet_context_desc{}) {
    }
    explicit context(const oclet_context_desc &desc) : handle(take, oclet_context_create(&desc)) {
    }
    explicit context(oclet_device *device) : context(on(&device)) {
    }

    const oclet_context_info &info() const {
        return detail::described(oclet_context_get_info(*this));
    }

    oclet_memory_usage memory_usage() const noexcept {
        return oclet_context_memory_usage(*this);
    }

  private:
    static oclet_context_desc on(oclet_device *const *device) {
        oclet_context_desc desc{};
        desc.devices = device;
        desc.device_count = 1;
        return desc;
    }
};

} // namespace oclet

#endif
