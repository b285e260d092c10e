#include "program/compile.h"

#include "base/memory.h"
#include "driver/query.h"
#include "program/source/hints.h"
#include "program/source/messages.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef __typeof__(clCreateProgramWithIL) *il_constructor;

// In the core since OpenCL 2.1, and an extension with the same arguments before.
static il_constructor find_il_constructor(const oclet_program *program) {
    const oclet_context_info *context = &context_of(program)->info;
    if (oclet_version_at_least(context->version, 2, 1) && DRIVER_HAS(clCreateProgramWithIL))
        return DRIVER(clCreateProgramWithIL);
    return (il_constructor)oclet_platform_function(context->platform, "clCreateProgramWithILKHR");
}

oclet_status compile_check_spirv(const oclet_program *program) {
    for (size_t i = 0; i < program->target_count; i++) {
        const oclet_device *device = program_target(program, i);
        char *languages = NULL;
        if (oclet_version_at_least(device->info.version, 2, 1) ||
            oclet_device_has_extension(device, "cl_khr_il_program"))
            query_string((query_subject){QUERY_DEVICE, device->handle}, CL_DEVICE_IL_VERSION, &languages);
        bool supported = languages && strstr(languages, "SPIR-V");
        free(languages);
        if (!supported)
            return FAIL(OCLET_ERROR_UNSUPPORTED, "%s does not take SPIR-V", NAME_OF(device));
    }
    return find_il_constructor(program) ? OCLET_OK : error_last_status();
}

static cl_program create(const oclet_program *program, const stage *staged, const char *appendix, bool to_object,
                         cl_int *code) {
    cl_context context = context_of(program)->handle;
    oclet_bytes spirv = staged->source->spirv;
    if (spirv.data)
        return find_il_constructor(program)(context, spirv.data, spirv.size, code);
    // Not -w, which on NVIDIA can disable a later build's -Werror.
    static const char no_warnings[] = "#pragma clang diagnostic ignored \"-Weverything\"\n";
    const char *strings[4];
    cl_uint count = 0;
    if (appendix)
        strings[count++] = no_warnings;
    strings[count++] = staged->main.data;
    if (appendix)
        strings[count++] = appendix;
    // A signed sum takes SPIR-V 1.4, the newest that such a driver writes, so all objects then agree.
    char leveller[96];
    if (to_object && context_of(program)->quirks.links_one_spirv_version) {
        snprintf(leveller, sizeof leveller, "\n\nint oclet_%016" PRIx64 "(int oclet_n) { return oclet_n + 1; }\n",
                 source_digest(staged->source).low);
        strings[count++] = leveller;
    }
    return DRIVER(clCreateProgramWithSource)(context, count, strings, NULL, code);
}

cl_int compile_staged(const oclet_program *program, const stage *staged, const char *appendix, bool to_object,
                      cl_program *handle) {
    cl_int code;
    if (!(*handle = create(program, staged, appendix, to_object, &code)))
        return code;
    cl_uint count = program->target_count;
    const char *options = staged->options.data;
    if (to_object)
        return DRIVER(clCompileProgram)(*handle, count, program->target_handles, options, 0, NULL, NULL, NULL, NULL);
    return DRIVER(clBuildProgram)(*handle, count, program->target_handles, options, NULL, NULL);
}

cl_int compile_again(const oclet_program *program, cl_program *handle) {
    saved_error saved = error_save();
    stage staged;
    *handle = NULL;
    cl_int code = stage_open(&staged, &program->source, &program->staging) == OCLET_OK
                      ? compile_staged(program, &staged, NULL, false, handle)
                      : CL_OUT_OF_HOST_MEMORY;
    stage_close(&staged);
    error_restore(saved);
    return code;
}

cl_int compile_link(const oclet_program *program, const cl_program *objects, size_t count, cl_program *handle) {
    // PoCL forgets the kernels' parameters if it is given options, even empty ones.
    const char *options = *program->source.options ? program->source.options : NULL;
    cl_int code;
    *handle = DRIVER(clLinkProgram)(context_of(program)->handle, program->target_count, program->target_handles,
                                    options, (cl_uint)count, objects, NULL, NULL, &code);
    return code;
}

// The options are given again, as drivers finish compiling now, and some options change how kernels are run.
cl_int compile_binaries(oclet_program *program, const oclet_bytes *binaries) {
    cl_uint count = program->target_count;
    size_t *sizes = calloc(count, sizeof *sizes);
    const unsigned char **contents = calloc(count, sizeof *contents);
    text options = {0};
    text_print(&options, "-cl-kernel-arg-info %s", program->source.options);
    cl_int code = CL_OUT_OF_HOST_MEMORY;
    if (sizes && contents && !options.failed) {
        for (size_t i = 0; i < count; i++) {
            sizes[i] = binaries[i].size;
            contents[i] = binaries[i].data;
        }
        program->handle = DRIVER(clCreateProgramWithBinary)(context_of(program)->handle, count, program->target_handles,
                                                            sizes, contents, NULL, &code);
    }
    if (program->handle && code == CL_SUCCESS)
        code = DRIVER(clBuildProgram)(program->handle, count, program->target_handles, options.data, NULL, NULL);
    free(sizes);
    free(contents);
    text_free(&options);
    return code;
}

static cl_int read_result(oclet_program *program, size_t target, const stage *staged, bool all_succeeded) {
    device_build *build = &program->builds[program->targets[target]];
    query_subject subject = {QUERY_BUILD, program->handle, program->target_handles[target]};
    cl_build_status status = CL_BUILD_SUCCESS;
    char *log;
    cl_int code;
    if ((!all_succeeded && (code = QUERY(subject, CL_PROGRAM_BUILD_STATUS, status))) ||
        (code = query_string(subject, CL_PROGRAM_BUILD_LOG, &log)))
        return code;
    build->status = status == CL_BUILD_SUCCESS ? OCLET_BUILD_SUCCEEDED : OCLET_BUILD_FAILED;
    build->log = messages_translate(staged, log);
    free(log);
    return build->log ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

static oclet_status explain_failure(const oclet_program *program, cl_int code) {
    text logs = {0};
    for (size_t i = 0; i < program->target_count; i++) {
        const char *log = program->builds[program->targets[i]].log;
        if (*log && program->target_count > 1)
            text_print(&logs, "\non %s:", NAME_OF(program_target(program, i)));
        if (*log)
            text_print(&logs, "\n%.*s", (int)strlen(log) - 1, log);
    }
    if (code == CL_INVALID_BUILD_OPTIONS || code == CL_INVALID_COMPILER_OPTIONS || code == CL_INVALID_LINKER_OPTIONS)
        text_print(&logs, "\nthe options are: %s", program->source.options);
    hints_add(&program->source, &logs);
    oclet_status status =
        oclet_set_error(error_status_of_code(code), code, "cannot build %s (%s)%s%s", NAME_OF(program),
                        oclet_cl_code_name(code), logs.length > 0 ? ":" : "", text_string(&logs));
    text_free(&logs);
    return status;
}

oclet_status compile_report(oclet_program *program, const stage *staged, cl_int code) {
    if (!program->handle)
        return error_from_driver(code, "cannot build %s", NAME_OF(program));
    for (size_t i = 0; i < program->target_count; i++) {
        cl_int reading = read_result(program, i, staged, code == CL_SUCCESS);
        if (reading != CL_SUCCESS)
            return error_from_driver(code ? code : reading, "cannot read the build log of %s", NAME_OF(program));
    }
    return code == CL_SUCCESS ? OCLET_OK : explain_failure(program, code);
}
