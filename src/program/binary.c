#include "program/binary.h"

#include "base/memory.h"
#include "driver/query.h"

#include <stdlib.h>

static cl_int ask_driver(cl_program handle, binary_set *set) {
    query_subject subject = {QUERY_PROGRAM, handle};
    cl_uint count;
    cl_int code = QUERY(subject, CL_PROGRAM_NUM_DEVICES, count);
    if (code != CL_SUCCESS)
        return code;
    if (!(set->devices = calloc(count, sizeof(cl_device_id))) || !(set->sizes = calloc(count, sizeof *set->sizes)) ||
        !(set->contents = calloc(count, sizeof *set->contents)))
        return CL_OUT_OF_HOST_MEMORY;
    set->count = count;
    if ((code = query_value(subject, CL_PROGRAM_DEVICES, count * sizeof(cl_device_id), set->devices)) ||
        (code = query_value(subject, CL_PROGRAM_BINARY_SIZES, count * sizeof *set->sizes, set->sizes)))
        return code;
    for (size_t i = 0; i < count; i++)
        if (!(set->contents[i] = calloc(set->sizes[i] + 1, 1)))
            return CL_OUT_OF_HOST_MEMORY;
    return query_value(subject, CL_PROGRAM_BINARIES, count * sizeof *set->contents, set->contents);
}

cl_int binary_set_take(const oclet_program *program, binary_set *set) {
    *set = (binary_set){0};
    cl_int code = ask_driver(program->handle, set);
    for (size_t i = 0; code == CL_SUCCESS && i < program->target_count; i++)
        if (binary_set_find(set, program->target_handles[i]).size == 0)
            code = CL_INVALID_BINARY;
    return code;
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
