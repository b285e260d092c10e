/* Getting a program's kernels, each of which is made ready to launch when the user first asks for it. */
#include "base/memory.h"
#include "driver/query.h"
#include "program/check/twin.h"
#include "program/padding.h"
#include "program/stack/stack.h"
#include "program/tuning/memo.h"

#include <string.h>

// Asked before any argument is set, as local arguments would count towards the local memory.
static oclet_status read_limits(oclet_kernel *kernel, const oclet_device *device, oclet_kernel_limits *limits) {
    query_subject group = {QUERY_GROUP, kernel->handle, device->handle};
    cl_int code;
    if ((code = QUERY(group, CL_KERNEL_WORK_GROUP_SIZE, limits->max_group_size)) ||
        (code = QUERY(group, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, limits->preferred_group_multiple)) ||
        (code = QUERY(group, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, limits->required_group)) ||
        (code = QUERY(group, CL_KERNEL_LOCAL_MEM_SIZE, limits->local_memory_bytes)) ||
        (code = QUERY(group, CL_KERNEL_PRIVATE_MEM_SIZE, limits->private_memory_bytes)))
        return error_from_driver(code, "cannot read the limits of %s on %s", NAME_OF(kernel), NAME_OF(device));
    if (device->quirks.phantom_local_byte && limits->local_memory_bytes == 1)
        limits->local_memory_bytes = 0;
    stack_limit(kernel, device, limits);
    const size_t *required = limits->required_group;
    if (device->quirks.required_groups_run)
        limits->max_group_size =
            CLAMP(required[0] * required[1] * required[2], limits->max_group_size, device->info.max_group_size);
    return OCLET_OK;
}

static oclet_status open_kernel(const oclet_program *program, oclet_kernel *kernel) {
    const oclet_context_info *context = &context_of(kernel)->info;
    TRY(kernel_create_handle(kernel));
    if (!kernel->limits && !(kernel->limits = memory_allocate(context->device_count, sizeof *kernel->limits)))
        return OCLET_ERROR_OUT_OF_MEMORY;
    if (!kernel->memos && !(kernel->memos = memory_allocate(context->device_count, sizeof *kernel->memos)))
        return OCLET_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < program->target_count; i++)
        TRY(read_limits(kernel, program_target(program, i), &kernel->limits[program->targets[i]]));
    cl_int code = padding_set(kernel);
    if (code != CL_SUCCESS)
        return error_from_driver(code, "cannot create %s", NAME_OF(kernel));
    return OCLET_OK;
}

// The groups that the library chooses must suit the twin too.
static oclet_status open_twin(const oclet_program *program, oclet_kernel *kernel) {
    TRY(twin_find_kernel(kernel));
    oclet_kernel *checked = kernel->checks.twin;
    if (!checked)
        return OCLET_OK;
    TRY(open_kernel(kernel_program(checked), checked));
    kernel->is_stack_bound |= checked->is_stack_bound;
    for (size_t i = 0; i < program->target_count; i++) {
        oclet_kernel_limits *limits = &kernel->limits[program->targets[i]];
        if (limits->required_group[0] == 0)
            limits->max_group_size = MIN(limits->max_group_size, checked->limits[program->targets[i]].max_group_size);
    }
    return OCLET_OK;
}

static oclet_status open_with_twin(const oclet_program *program, oclet_kernel *kernel) {
    TRY(open_kernel(program, kernel));
    if (context_of(program)->owner.checks)
        TRY(open_twin(program, kernel));
    kernel->open = true;
    return OCLET_OK;
}

static oclet_kernel *opened(oclet_program *program, oclet_kernel *kernel) {
    if (kernel->open)
        return kernel;
    lock_acquire(&program->mutex);
    oclet_status status = kernel->open ? OCLET_OK : open_with_twin(program, kernel);
    lock_release(&program->mutex);
    return status == OCLET_OK ? kernel : NULL;
}

static oclet_status check_has_kernels(const oclet_program *program, const char *call) {
    TRY(program_check(program, NULL, call));
    return program->linkable ? FAIL_INVALID("%s: %s has no kernels until it is linked", call, NAME_OF(program))
                             : OCLET_OK;
}

oclet_kernel *oclet_program_kernel(oclet_program *program, const char *name) {
    if (check_has_kernels(program, __func__) != OCLET_OK)
        return NULL;
    name = name ? name : "";
    oclet_kernel *kernel = kernel_find(program, name, strlen(name));
    if (kernel)
        return opened(program, kernel);

    text names = {0};
    for (size_t i = 0; i < program->kernel_count; i++)
        text_print(&names, "%s%s", i > 0 ? ", " : "", program->kernels[i].signature.name);
    oclet_set_error(OCLET_ERROR_NOT_FOUND, CL_SUCCESS, "%s has no kernel \"%s\"; it has %s", NAME_OF(program), name,
                    program->kernel_count > 0 ? text_string(&names) : "none");
    text_free(&names);
    return NULL;
}

size_t oclet_program_kernel_count(const oclet_program *program) {
    return program_is_there(program) && program->failure.status == OCLET_OK ? program->kernel_count : 0;
}

oclet_kernel *oclet_program_kernel_at(oclet_program *program, size_t index) {
    if (check_has_kernels(program, __func__) != OCLET_OK)
        return NULL;
    if (index < program->kernel_count)
        return opened(program, &program->kernels[index]);
    oclet_set_error(OCLET_ERROR_INVALID, CL_SUCCESS, "%s: the index is %zu, but %s has %zu kernel%s", __func__, index,
                    NAME_OF(program), program->kernel_count, plural(program->kernel_count));
    return NULL;
}
