#include "program/program.h"

#include "base/file.h"
#include "base/memory.h"
#include "driver/query.h"
#include "program/compile.h"
#include "program/kernel.h"
#include "program/probe.h"
#include "program/signature.h"
#include "program/split.h"

#include <stdlib.h>
#include <string.h>

static void destroy(object *self) {
    oclet_program *program = (oclet_program *)self;
    for (size_t i = 0; i < program->kernel_count; i++)
        kernel_free(&program->kernels[i]);
    free(program->kernels);
    for (size_t i = 0; program->logs && i < context_of(program)->info.device_count; i++)
        free(program->logs[i]);
    free(program->logs);
    if (program->handle)
        DRIVER(clReleaseProgram)(program->handle);
    os_mutex_destroy(&program->mutex);
}

const object_class program_class = {.kind = "program", .destroy = destroy};

static oclet_status read_logs(oclet_program *program) {
    const oclet_context *context = context_of(program);
    if (!(program->logs = memory_allocate(context->info.device_count, sizeof(char *))))
        return OCLET_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < context->info.device_count; i++) {
        query_subject build = {QUERY_BUILD, program->handle, context->device_handles[i]};
        cl_int code = query_string(build, CL_PROGRAM_BUILD_LOG, &program->logs[i]);
        if (code != CL_SUCCESS)
            return error_from_driver(code, "cannot read the build log of %s", NAME_OF(program));
    }
    return OCLET_OK;
}

static oclet_status explain_failed_build(const oclet_program *program, cl_int code) {
    const oclet_context_info *context = &context_of(program)->info;
    text logs = {0};
    for (size_t i = 0; i < context->device_count; i++) {
        if (context->device_count > 1)
            text_print(&logs, "\non %s:", NAME_OF(context->devices[i]));
        text_print(&logs, "\n%s", program->logs[i]);
    }
    oclet_status status = oclet_set_error(error_status_of_code(code), code, "cannot build %s (%s):%s", NAME_OF(program),
                                          oclet_cl_code_name(code), text_string(&logs));
    text_free(&logs);
    return status;
}

static oclet_status build(oclet_program *program, const char *source, const char *options) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(source, byte_order_mark, strlen(byte_order_mark)) == 0)
        source += strlen(byte_order_mark);
    cl_int code = compile_source(context_of(program), (const char *[]){source, "\n"}, 2, options, &program->handle);
    if (!program->handle)
        return error_from_driver(code, "cannot create %s", NAME_OF(program));
    TRY(read_logs(program));
    if (code != CL_SUCCESS)
        return explain_failed_build(program, code);
    TRY(signature_read_all(program));
    TRY(probe_resolve_types(program, source, options));
    program->splittable = split_is_invisible(source) && (!options || split_options_are_safe(options));
    return OCLET_OK;
}

static oclet_status build_file(oclet_program *program, const char *path, const char *options) {
    text source = {0};
    oclet_status status = file_read(path, OCLET_MAX_SOURCE_BYTES, &source);
    if (status == OCLET_OK && strlen(text_string(&source)) != source.length)
        status = FAIL_INVALID("%s holds a zero byte, so it is binary or UTF-16; save it as UTF-8", path);
    if (status == OCLET_OK)
        status = build(program, text_string(&source), options);
    text_free(&source);
    return status;
}

static oclet_status check_request(const oclet_context *context, const oclet_program_desc *desc) {
    TRY(object_check(context, &context_class, NULL, "oclet_program_build"));
    if (!desc || !desc->source == !desc->path)
        return FAIL_INVALID("oclet_program_build: give either source or path");
    if (desc->source && strlen(desc->source) > OCLET_MAX_SOURCE_BYTES)
        return FAIL_INVALID("oclet_program_build: the source is longer than the limit of %u bytes",
                            OCLET_MAX_SOURCE_BYTES);
    return OCLET_OK;
}

oclet_program *oclet_program_build(oclet_context *context, const oclet_program_desc *desc) {
    if (check_request(context, desc) != OCLET_OK)
        return NULL;
    oclet_program *program =
        object_create(&program_class, sizeof *program, &context->owner, desc->label ? desc->label : desc->path);
    if (!program)
        return NULL;
    os_mutex_init(&program->mutex);
    return object_publish(program, desc->path ? build_file(program, desc->path, desc->options)
                                              : build(program, desc->source, desc->options));
}

const char *oclet_program_log(const oclet_program *program, size_t device_index) {
    return program && device_index < context_of(program)->info.device_count ? program->logs[device_index] : "";
}

cl_program oclet_program_handle(const oclet_program *program) {
    return program ? program->handle : NULL;
}
