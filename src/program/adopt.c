/* Programs and kernels that were made by raw OpenCL calls. */
#include "base/memory.h"
#include "driver/query.h"
#include "program/build.h"
#include "program/compile.h"
#include "program/kernel.h"
#include "program/signature.h"
#include "program/source/gather.h"
#include "program/stack/stack.h"

#include <stdlib.h>

// A device that is not among the program's fails the query.
static oclet_status find_targets(oclet_program *program) {
    const oclet_context *context = context_of(program);
    cl_context home;
    cl_int code = QUERY(((query_subject){QUERY_PROGRAM, program->handle}), CL_PROGRAM_CONTEXT, home);
    if (code == CL_SUCCESS && home != context->handle)
        return FAIL_INVALID("the adopted program is from another driver context than %s", NAME_OF(context));
    for (size_t i = 0; code == CL_SUCCESS && i < context->info.device_count; i++) {
        cl_build_status status = CL_BUILD_NONE;
        code = QUERY(((query_subject){QUERY_BUILD, program->handle, context->device_handles[i]}),
                     CL_PROGRAM_BUILD_STATUS, status);
        if (code == CL_SUCCESS && status == CL_BUILD_SUCCESS)
            program_add_target(program, i);
        code = code == CL_INVALID_DEVICE ? CL_SUCCESS : code;
    }
    if (code != CL_SUCCESS)
        return error_from_driver(code, "cannot ask about the adopted program");
    return program->target_count > 0 ? OCLET_OK : FAIL_INVALID("the adopted program has not been built");
}

// What its includes held when it was built cannot be known, so then its source counts as unseen.
static oclet_status keep_source(source *kept, const char *contents, const char *options) {
    if (*contents && source_gather_alone(kept, contents, options))
        return OCLET_OK;
    source_free(kept);
    return (kept->options = memory_duplicate_string("")) ? OCLET_OK : OCLET_ERROR_OUT_OF_MEMORY;
}

static oclet_status recover_source(oclet_program *program) {
    query_subject build = {QUERY_BUILD, program->handle, program->target_handles[0]};
    cl_program_binary_type type;
    char *contents = NULL, *options = NULL;
    cl_int code;
    oclet_status status;
    if ((code = QUERY(build, CL_PROGRAM_BINARY_TYPE, type)) ||
        (code = query_string(build, CL_PROGRAM_BUILD_OPTIONS, &options)) ||
        (code = query_string((query_subject){QUERY_PROGRAM, program->handle}, CL_PROGRAM_SOURCE, &contents))) {
        status = error_from_driver(code, "cannot ask about the adopted program");
    } else {
        program->linkable = type == CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT || type == CL_PROGRAM_BINARY_TYPE_LIBRARY;
        status = keep_source(&program->source, contents, options);
    }
    free(contents);
    free(options);
    return status;
}

static oclet_status take_over(oclet_program *program, cl_program handle) {
    cl_int code = DRIVER(clRetainProgram)(handle);
    if (code != CL_SUCCESS)
        return error_from_driver(code, "cannot adopt the program");
    program->handle = handle;
    program->origin = OCLET_FROM_ADOPTION;
    TRY(find_targets(program));
    TRY(compile_report(program, NULL, CL_SUCCESS));
    TRY(recover_source(program));
    stage staged;
    oclet_status status = stage_open(&staged, &program->source, NULL);
    if (status == OCLET_OK)
        status = build_describe(program, &staged);
    if (status == OCLET_OK)
        status = stack_measure_source(program, &staged);
    stage_close(&staged);
    return status;
}

static oclet_status check_request(const oclet_context *context, const void *handle, const char *call) {
    TRY(object_check(context, &context_class, NULL, call));
    return handle ? OCLET_OK : error_null_handle("%s: the handle", call);
}

oclet_program *oclet_program_adopt(oclet_context *context, cl_program handle) {
    oclet_program *program =
        check_request(context, handle, __func__) == OCLET_OK ? program_create(context, NULL, NULL) : NULL;
    return program ? object_publish(program, take_over(program, handle)) : NULL;
}

oclet_kernel *oclet_kernel_adopt(oclet_context *context, cl_kernel handle) {
    if (check_request(context, handle, __func__) != OCLET_OK)
        return NULL;
    query_subject subject = {QUERY_KERNEL, handle};
    cl_program home;
    char *name;
    cl_int code;
    if ((code = QUERY(subject, CL_KERNEL_PROGRAM, home)) ||
        (code = query_string(subject, CL_KERNEL_FUNCTION_NAME, &name))) {
        error_from_driver(code, "cannot ask about the adopted kernel");
        return NULL;
    }
    // Its limits are read from a fresh twin, as local arguments that were set on this one would count towards them.
    oclet_program *program = oclet_program_adopt(context, home);
    oclet_kernel *kernel = program ? oclet_retain(oclet_program_kernel(program, signature_restore_name(name))) : NULL;
    if (kernel && (code = DRIVER(clRetainKernel)(handle))) {
        oclet_release(kernel);
        kernel = NULL;
        error_from_driver(code, "cannot adopt the kernel");
    } else if (kernel) {
        DRIVER(clReleaseKernel)(kernel->handle);
        kernel->handle = handle;
    }
    oclet_release(program);
    free(name);
    return kernel;
}
