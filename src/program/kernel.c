#include "program/kernel.h"

#include "base/text.h"
#include "driver/driver.h"

const object_class kernel_class = {.kind = "kernel"};

void kernel_init(oclet_kernel *kernel, oclet_program *program, const char *name) {
    *kernel = (oclet_kernel){
        .base = {.class = &kernel_class, .owner = program->base.owner, .whole = &program->base, .label = name},
        .signature = {.name = name},
    };
}

cl_int kernel_new_handle(const oclet_kernel *kernel, cl_kernel *handle) {
    const oclet_program *program = kernel_program(kernel);
    cl_int code = CL_SUCCESS;
    *handle = DRIVER(clCreateKernel)(program->handle, kernel->signature.name, &code);
    if (code == CL_INVALID_KERNEL_NAME) {
        text renamed = {0};
        text_print(&renamed, KERNEL_RENAMED_PREFIX "%s", kernel->signature.name);
        *handle = DRIVER(clCreateKernel)(program->handle, text_string(&renamed), &code);
        text_free(&renamed);
    }
    return code;
}

oclet_status kernel_create_handle(oclet_kernel *kernel) {
    cl_int code = kernel->handle ? CL_SUCCESS : kernel_new_handle(kernel, &kernel->handle);
    return kernel->handle ? OCLET_OK : error_from_driver(code, "cannot create %s", NAME_OF(kernel));
}

const oclet_signature *oclet_kernel_signature(const oclet_kernel *kernel) {
    return kernel ? &kernel->signature : NULL;
}

const oclet_kernel_freedom *oclet_kernel_get_freedom(const oclet_kernel *kernel) {
    return kernel ? &kernel->freedom : NULL;
}

const oclet_kernel_limits *oclet_kernel_get_limits(const oclet_kernel *kernel, size_t device_index) {
    bool built = kernel && oclet_program_status(kernel_program(kernel), device_index) != OCLET_BUILD_NONE;
    return built ? &kernel->limits[device_index] : NULL;
}

const char *oclet_kernel_unchecked(const oclet_kernel *kernel) {
    return !kernel                        ? "there is no kernel"
           : kernel_program(kernel)->twin ? kernel->checks.gap
                                          : "its context does not check";
}

cl_kernel oclet_kernel_handle(const oclet_kernel *kernel) {
    return kernel ? kernel->handle : NULL;
}
