#include "program/compile.h"

#include "base/text.h"
#include "driver/driver.h"

cl_int compile_source(const oclet_context *context, const char **strings, cl_uint count, const char *options,
                      cl_program *handle) {
    cl_int code;
    *handle = DRIVER(clCreateProgramWithSource)(context->handle, count, strings, NULL, &code);
    if (!*handle)
        return code;
    text all_options = {0};
    text_print(&all_options, "-cl-kernel-arg-info %s", options ? options : "");
    code = all_options.failed ? CL_OUT_OF_HOST_MEMORY
                              : DRIVER(clBuildProgram)(*handle, (cl_uint)context->info.device_count,
                                                       context->device_handles, all_options.data, NULL, NULL);
    text_free(&all_options);
    return code;
}
