#include "program/binary.h"

#include "base/memory.h"
#include "driver/query.h"
#include "program/compile.h"
#include "program/kernel.h"

#include <oclet/addon.h>

#include <stdlib.h>

static bool allocate_set(binary_set *set, cl_uint count) {
    if (!(set->devices = calloc(count, sizeof(cl_device_id))) || !(set->sizes = calloc(count, sizeof *set->sizes)) ||
        !(set->contents = calloc(count, sizeof *set->contents)))
        return false;
    set->count = count;
    return true;
}

static cl_int ask_driver(cl_program handle, binary_set *set) {
    query_subject subject = {QUERY_PROGRAM, handle};
    cl_uint count;
    cl_int code = QUERY(subject, CL_PROGRAM_NUM_DEVICES, count);
    if (code != CL_SUCCESS)
        return code;
    if (!allocate_set(set, count))
        return CL_OUT_OF_HOST_MEMORY;
    if ((code = query_value(subject, CL_PROGRAM_DEVICES, count * sizeof(cl_device_id), set->devices)) ||
        (code = query_value(subject, CL_PROGRAM_BINARY_SIZES, count * sizeof *set->sizes, set->sizes)))
        return code;
    for (size_t i = 0; i < count; i++)
        if (!(set->contents[i] = calloc(set->sizes[i] + 1, 1)))
            return CL_OUT_OF_HOST_MEMORY;
    return query_value(subject, CL_PROGRAM_BINARIES, count * sizeof *set->contents, set->contents);
}

cl_int binary_set_take_from(const oclet_program *program, cl_program handle, binary_set *set) {
    *set = (binary_set){0};
    cl_int code = ask_driver(handle, set);
    for (size_t i = 0; code == CL_SUCCESS && i < program->target_count; i++)
        if (binary_set_find(set, program->target_handles[i]).size == 0)
            code = CL_INVALID_BINARY;
    return code;
}

// A query that fails leaves it in doubt, unless the driver is too old to have either the query or the variables.
static bool has_variables_at_risk(const oclet_program *program) {
    if (!context_of(program)->quirks.binary_spoils_variables || program->linkable)
        return false;
    size_t bytes = 0;
    cl_int code = QUERY(((query_subject){QUERY_BUILD, program->handle, program->target_handles[0]}),
                        CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE, bytes);
    return bytes > 0 || (code != CL_SUCCESS && code != CL_INVALID_VALUE);
}

static bool needs_twin(const oclet_program *program) {
    return !program->keeps_binaries && has_variables_at_risk(program);
}

oclet_status binary_check_available(const oclet_program *program, const char *call) {
    if (source_is_known(&program->source) || !needs_twin(program))
        return OCLET_OK;
    return FAIL(OCLET_ERROR_UNSUPPORTED,
                "%s: this driver would lose the initial values of the variables in %s; build it with Oclet, rather "
                "than adopting it",
                call, NAME_OF(program));
}

static cl_int take_kept(const oclet_program *program, binary_set *set) {
    *set = (binary_set){0};
    if (!allocate_set(set, program->target_count))
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < set->count; i++) {
        oclet_bytes kept = program->builds[program->targets[i]].binary;
        set->devices[i] = program->target_handles[i];
        set->sizes[i] = kept.size;
        if (!(set->contents[i] = memory_duplicate(kept.data, kept.size)))
            return CL_OUT_OF_HOST_MEMORY;
    }
    return CL_SUCCESS;
}

static cl_int take_from_twin(const oclet_program *program, binary_set *set) {
    *set = (binary_set){0};
    cl_program twin = NULL;
    cl_int code = source_is_known(&program->source) ? compile_again(program, &twin) : CL_INVALID_OPERATION;
    if (code == CL_SUCCESS)
        code = binary_set_take_from(program, twin, set);
    if (twin)
        DRIVER(clReleaseProgram)(twin);
    return code;
}

cl_int binary_set_take(const oclet_program *program, binary_set *set) {
    if (program->keeps_binaries)
        return take_kept(program, set);
    return needs_twin(program) ? take_from_twin(program, set) : binary_set_take_from(program, program->handle, set);
}

cl_int binary_load(oclet_program *program, const oclet_bytes *binaries) {
    cl_int code = compile_binaries(program, binaries);
    program->keeps_binaries = code == CL_SUCCESS && has_variables_at_risk(program);
    for (size_t i = 0; program->keeps_binaries && i < program->target_count; i++) {
        oclet_bytes *kept = &program->builds[program->targets[i]].binary;
        *kept = (oclet_bytes){memory_duplicate(binaries[i].data, binaries[i].size), binaries[i].size};
        if (!kept->data)
            return CL_OUT_OF_HOST_MEMORY;
    }
    return code;
}

oclet_status binary_protect_variables(oclet_program *program) {
    if (!has_variables_at_risk(program))
        return OCLET_OK;
    oclet_bytes *codes = memory_allocate(program->target_count, sizeof *codes);
    if (!codes)
        return OCLET_ERROR_OUT_OF_MEMORY;
    binary_set set;
    cl_int code = binary_set_take_from(program, program->handle, &set);
    if (code == CL_SUCCESS) {
        for (size_t i = 0; i < program->target_count; i++)
            codes[i] = binary_set_find(&set, program->target_handles[i]);
        program_replace_handle(program, NULL);
        code = binary_load(program, codes);
    }
    binary_set_free(&set);
    free(codes);
    return code == CL_SUCCESS ? OCLET_OK : error_from_driver(code, "cannot build %s", NAME_OF(program));
}

oclet_bytes binary_set_find(const binary_set *set, cl_device_id device) {
    size_t index = device_find_in(set->devices, set->count, device);
    return index < set->count ? (oclet_bytes){set->contents[index], set->sizes[index]} : (oclet_bytes){0};
}

void binary_set_free(binary_set *set) {
    for (size_t i = 0; i < set->count; i++)
        free(set->contents[i]);
    free(set->contents);
    free(set->sizes);
    free(set->devices);
}

static oclet_status keep_binary(oclet_program *program, size_t device_index) {
    binary_set set;
    cl_int code = binary_set_take(program, &set);
    oclet_bytes found = binary_set_find(&set, context_of(program)->device_handles[device_index]);
    void *copy = code == CL_SUCCESS ? memory_duplicate(found.data, found.size) : NULL;
    binary_set_free(&set);
    if (code != CL_SUCCESS)
        return error_from_driver(code, "cannot get the binary of %s", NAME_OF(program));
    program->builds[device_index].binary = (oclet_bytes){copy, copy ? found.size : 0};
    return copy ? OCLET_OK : OCLET_ERROR_OUT_OF_MEMORY;
}

oclet_status oclet_program_binary(oclet_program *program, size_t device_index, oclet_bytes *binary) {
    TRY(program_check(program, NULL, __func__));
    TRY(binary_check_available(program, __func__));
    if (!binary)
        return FAIL_INVALID("%s: there is nowhere to put the result", __func__);
    if (oclet_program_status(program, device_index) != OCLET_BUILD_SUCCEEDED)
        return FAIL_INVALID("%s: %s was not built for device %zu", __func__, NAME_OF(program), device_index);
    lock_acquire(&program->mutex);
    oclet_status status = program->builds[device_index].binary.data ? OCLET_OK : keep_binary(program, device_index);
    *binary = program->builds[device_index].binary;
    lock_release(&program->mutex);
    return status;
}

static bool has_open_kernel(const oclet_program *program) {
    for (size_t i = 0; i < program->kernel_count; i++)
        if (program->kernels[i].open)
            return true;
    return false;
}

oclet_status oclet_program_replace_binary(oclet_program *program, oclet_bytes binary) {
    TRY(program_check(program, NULL, __func__));
    if (!binary.data || binary.size == 0)
        return FAIL_INVALID("%s: the binary is empty", __func__);
    if (program->target_count != 1 || program->linkable || has_open_kernel(program))
        return FAIL_INVALID("%s: %s must be an executable for one device, with no kernel in use", __func__,
                            NAME_OF(program));
    device_build *build = &program->builds[program->targets[0]];
    const device_build old_build = *build;
    cl_program old = program->handle;
    *build = (device_build){0};
    program->handle = NULL;
    oclet_status status = compile_report(program, NULL, binary_load(program, &binary));
    cl_program made = program->handle;
    program->handle = old;
    if (status != OCLET_OK) {
        device_build_free(build);
        *build = old_build;
        if (made)
            DRIVER(clReleaseProgram)(made);
        return status;
    }
    device_build_free(&old_build);
    program_replace_handle(program, made);
    atomic_store(&program->complete_entry, NULL); // the cache must hold only what the source gives
    return OCLET_OK;
}
