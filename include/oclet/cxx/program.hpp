// Programs and their kernels (program.h, kernel.h).
#ifndef OCLET_CXX_PROGRAM_HPP
#define OCLET_CXX_PROGRAM_HPP

#include <oclet/cxx/callback.hpp>
#include <oclet/cxx/handle.hpp>
#include <oclet/kernel.h>
#include <oclet/program.h>

#include <concepts>
#include <string>

namespace oclet {

// It keeps its program alive.
class kernel : public handle<oclet_kernel> {
  public:
    using handle::handle;

    const oclet_signature &signature() const {
        return detail::described(oclet_kernel_signature(*this));
    }
    const oclet_kernel_limits &limits(size_t device_index = 0) const {
        return detail::described(oclet_kernel_get_limits(*this, device_index),
                                 "the kernel was built for no such device");
    }
};

class program : public handle<oclet_program> {
  public:
    using handle::handle;

    program(oclet_context *context, const oclet_program_desc &desc)
        : handle(take, oclet_program_build(context, &desc)) {
    }

    // For both, a descriptor gives the other options: {.options = "-D TILE=16"}.
    static program from_source(oclet_context *context, const std::string &text, oclet_program_desc desc = {}) {
        desc.source = text.c_str();
        return {context, desc};
    }

    // OpenCL C, SPIR-V or a saved program.
    static program from_file(oclet_context *context, const std::string &path, oclet_program_desc desc = {}) {
        desc.path = path.c_str();
        return {context, desc};
    }

    // Builds in the background. Whatever needs the program waits for that, and throws if it failed.
    static program start(oclet_context *context, const oclet_program_desc &desc) {
        return {take, oclet_program_start(context, &desc, nullptr, nullptr)};
    }

    // The function is given the program, and the failure or null. It runs on the build's thread, and must not throw.
    template <std::invocable<const program &, const error *> Function>
    static program start(oclet_context *context, const oclet_program_desc &desc, Function function) {
        program started;
        detail::hand_over(std::move(function), [&](void *user) {
            started = {take, oclet_program_start(context, &desc, on_built<Function>, user)};
        });
        return started;
    }

    void wait() const {
        check(oclet_program_wait(*this));
    }
    [[nodiscard]] bool poll() const noexcept {
        return oclet_program_poll(*this);
    }

    kernel operator[](const char *name) const {
        return {share, oclet_program_kernel(*this, name)};
    }
    kernel operator[](const std::string &name) const {
        return (*this)[name.c_str()];
    }

    // The compiler's messages.
    std::string log(size_t device_index = 0) const {
        return oclet_program_log(*this, device_index);
    }

    void save(const std::string &path, const oclet_save_desc &desc = {}) const {
        check(oclet_program_save(*this, path.c_str(), &desc));
    }

  private:
    template <class Function> static void on_built(oclet_program *built, oclet_status status, void *user) noexcept {
        const detail::boxed<Function> function{user};
        const program lent{share, built};
        detail::call_with_outcome([&](const error *failure) { (*function)(lent, failure); }, status);
    }
};

} // namespace oclet

#endif
