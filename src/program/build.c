#include "program/build.h"

#include "base/trace.h"
#include "driver/query.h"
#include "program/binary.h"
#include "program/cache/entry.h"
#include "program/cache/pack.h"
#include "program/compile.h"
#include "program/freedom/freedom.h"
#include "program/padding.h"
#include "program/probe.h"
#include "program/respell.h"
#include "program/signature.h"
#include "program/source/options.h"
#include "program/stack/stack.h"

#include <string.h>

// Whether the program's source, its options and the drivers' variables hold all that the compiler will read.
static bool is_self_contained(const oclet_program *program) {
    text options = {0};
    options_with_environment(program->source.options, &options);
    bool are_plain = !options.failed && options_find_doubtful(text_string(&options)).length == 0;
    text_free(&options);
    return !program->source.unfollowed && are_plain;
}

static oclet_status read_signatures(oclet_program *program, const stage *staged) {
    if (program->linkable)
        return OCLET_OK;
    TRY(signature_read_all(program));
    return program->source.root_count > 0 ? probe_resolve_types(program, &(probe_scope){staged}) : OCLET_OK;
}

static oclet_status judge_kernels(oclet_program *program) {
    return program->linkable ? OCLET_OK : freedom_judge(program, &program, 1);
}

oclet_status build_describe(oclet_program *program, const stage *staged) {
    TRY(read_signatures(program, staged));
    return judge_kernels(program);
}

static bool quotes_its_text(const oclet_program *program) {
    return context_of(program)->quirks.quotes_its_text;
}

// A binary that is to be taken for the cache can be measured for nothing.
static oclet_status compile(oclet_program *program, stage *staged, bool is_to_be_cached) {
    cl_int code = compile_staged(program, staged, NULL, program->linkable, &program->handle);
    TRY(compile_report(program, staged, padding_rebuild(program, staged, code)));
    TRY(read_signatures(program, staged));
    TRY(respell_program(program));
    TRY(judge_kernels(program));
    bool takes_binary =
        is_to_be_cached && cache_entry_takes_binary(program) && cache_store_prepare(&program->cache) == 0;
    return takes_binary ? stack_measure(program) : stack_measure_source(program, staged);
}

static oclet_status build_from_source(oclet_program *program, bool is_to_be_cached) {
    program->origin = OCLET_FROM_SOURCE;
    if (program->source.spirv.data)
        TRY(compile_check_spirv(program));
    stage staged;
    oclet_status status = stage_open(&staged, &program->source, &program->staging);
    if (status == OCLET_OK)
        status = compile(program, &staged, is_to_be_cached);
    stage_close(&staged);
    return status;
}

static oclet_status build_from_binaries(oclet_program *program, const oclet_bytes *binaries) {
    program->origin = OCLET_FROM_BINARIES;
    TRY(compile_report(program, NULL, binary_load(program, binaries)));
    TRY(signature_read_all(program));
    TRY(judge_kernels(program));
    return stack_measure_binary(program, binaries[0]);
}

// The option -g came with OpenCL 2.0. A simulator claims every type, and does not take it.
static bool suits_a_debugger(const oclet_device *device) {
    if (!oclet_version_at_least(device->info.version, 2, 0) || device->quirks.refuses_debug_option)
        return false;
    cl_device_type type = 0;
    QUERY(((query_subject){QUERY_DEVICE, device->handle}), CL_DEVICE_TYPE, type);
    return (type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU)) == CL_DEVICE_TYPE_CPU;
}

static bool is_for_debugger(const oclet_program *program) {
    if (!os_variable_is_on("OCLET_DEBUG"))
        return false;
    for (size_t i = 0; i < program->target_count; i++)
        if (!suits_a_debugger(program_target(program, i)))
            return false;
    return program->source.root_count > 0;
}

static bool is_cacheable(const oclet_program *program) {
    if (!cache_store_is_usable(&program->cache) || program->linkable)
        return false;
    if (!program->source.dated && is_self_contained(program) && !quotes_its_text(program))
        return true;
    LOG(OCLET_LOG_INFO, "%s is not cached: %s", NAME_OF(program),
        program->source.unfollowed ? program->source.unfollowed
        : program->source.dated    ? "it uses the date or the time"
        : quotes_its_text(program) ? "the driver needs the source to quote its faults"
                                   : "an option could name a file");
    return false;
}

// Gives OCLET_OK with no driver program if the source is to be built instead.
static oclet_status try_saved(oclet_program *program) {
    text reason = {0};
    oclet_status status = OCLET_OK;
    if (pack_restore(program, &program->saved, &reason))
        program->origin = OCLET_FROM_SAVED;
    else if (source_is_known(&program->source))
        LOG(OCLET_LOG_INFO, "%s is built from its source: %s", NAME_OF(program), text_string(&reason));
    else
        status = FAIL(OCLET_ERROR_UNSUPPORTED, "cannot load %s: it was saved without its source, and %s",
                      NAME_OF(program), text_string(&reason));
    text_free(&reason);
    return status;
}

static oclet_status build_by_best_route(oclet_program *program, const build_request *request) {
    if (request->binaries)
        return build_from_binaries(program, request->binaries);
    program->staging = (stage_settings){is_for_debugger(program), quotes_its_text(program),
                                        context_of(program)->quirks.cache_sees_headers};
    if (program->staging.for_debugger)
        return build_from_source(program, false);
    if (program->saved.bytes)
        TRY(try_saved(program));
    if (program->handle)
        return OCLET_OK;
    if (!is_cacheable(program))
        return build_from_source(program, false);

    if (cache_entry_restore(program)) {
        program->origin = OCLET_FROM_CACHE;
        return OCLET_OK;
    }
    TRY(build_from_source(program, true));
    cache_entry_publish(program);
    return OCLET_OK;
}

static void trace_build(const oclet_program *program, int64_t start, oclet_status status) {
    const char *route = program->origin == OCLET_FROM_SOURCE     ? "compiled"
                        : program->origin == OCLET_FROM_CACHE    ? "from the cache"
                        : program->origin == OCLET_FROM_BINARIES ? "from binaries"
                                                                 : "from a saved program";
    text name = {0};
    text_print(&name, "%s (%s)", *program->base.label ? program->base.label : "program", route);
    trace_add(&(trace_slice){.category = "build",
                             .name = text_string(&name),
                             .start = start,
                             .end = os_now(),
                             .failure = status == OCLET_OK ? NULL : error_last()->message});
    text_free(&name);
}

oclet_status build_run(oclet_program *program, const build_request *request) {
    bool traced = trace_is_on(); // first, as the timeline starts when it is opened
    int64_t start = os_now();
    oclet_status status = build_by_best_route(program, request);
    if (traced)
        trace_build(program, start, status);
    return status;
}

static oclet_program *build_now(oclet_context *context, const oclet_program_desc *desc, request_goal goal,
                                const char *call) {
    build_request request;
    oclet_program *program = request_open(&request, context, desc, goal, call);
    if (!program)
        return NULL;
    oclet_status status = build_run(program, &request);
    request_close(&request);
    return object_publish(program, status);
}

oclet_program *oclet_program_build(oclet_context *context, const oclet_program_desc *desc) {
    return build_now(context, desc, GOAL_EXECUTABLE, __func__);
}

oclet_program *oclet_program_compile(oclet_context *context, const oclet_program_desc *desc) {
    return build_now(context, desc, GOAL_OBJECT, __func__);
}

oclet_program *oclet_program_load(oclet_context *context, const char *path) {
    return build_now(context, &(oclet_program_desc){.path = path}, GOAL_SAVED, __func__);
}
