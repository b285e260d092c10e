#include "base/memory.h"
#include "base/text.h"
#include "driver/driver.h"
#include "program/argument.h"
#include "program/range.h"
#include "program/signature.h"
#include "queue/submit.h"

#include <inttypes.h>
#include <stdlib.h>

enum { ARGUMENTS_ON_STACK = 24 };

typedef struct launch {
    oclet_queue *queue;
    oclet_kernel *kernel;
    range_plan *plan;
    bound_argument *arguments;
    memory_use *accesses;
    size_t access_count;
} launch;

// The schedule's mutex is what keeps two threads' arguments apart.
static cl_int enqueue(const void *data, const enqueue_point *at) {
    const launch *self = data;
    cl_kernel kernel = self->kernel->handle;
    for (cl_uint i = 0; at->step == 0 && i < self->kernel->signature.parameter_count; i++) {
        cl_int code = DRIVER(clSetKernelArg)(kernel, i, self->arguments[i].bytes, self->arguments[i].value);
        if (code != CL_SUCCESS)
            return code;
    }
    const range_part *part = &self->plan->parts[at->step];
    const size_t *offset = part->offset[0] || part->offset[1] || part->offset[2] ? part->offset : NULL;
    return DRIVER(clEnqueueNDRangeKernel)(at->queue, kernel, self->plan->rank, offset, part->global,
                                          part->local[0] ? part->local : NULL, ENQUEUE_EVENTS(at));
}

static oclet_status refuse_count(const oclet_signature *signature, size_t given) {
    text parameters = {0};
    for (size_t i = 0; i < signature->parameter_count; i++) {
        const oclet_parameter *parameter = &signature->parameters[i];
        text_print(&parameters, "%s%s%s%s", i > 0 ? ", " : "", parameter->declaration,
                   parameter_is_pointer(parameter) ? "" : " ", parameter->name);
    }
    oclet_status status =
        FAIL_INVALID("%s(%s) takes %zu argument%s, but was given %zu", signature->name, text_string(&parameters),
                     signature->parameter_count, plural(signature->parameter_count), given);
    text_free(&parameters);
    return status;
}

static oclet_status bind_arguments(launch *self, const oclet_arg *args) {
    const oclet_kernel *kernel = self->kernel;
    uint64_t local_bytes = kernel->limits[self->queue->info.device_index].local_memory_bytes;
    for (size_t i = 0; i < kernel->signature.parameter_count; i++) {
        bound_argument *bound = &self->arguments[i];
        TRY(argument_bind(kernel, i, &args[i], bound));
        if (bound->use.resource)
            self->accesses[self->access_count++] = bound->use;
        if (__builtin_add_overflow(local_bytes, bound->local_bytes, &local_bytes))
            local_bytes = UINT64_MAX;
    }
    // PoCL would accept the launch, and then abort the process.
    uint64_t available = self->queue->info.device->info.local_memory_bytes;
    if (local_bytes > available)
        return FAIL_INVALID("%s: needs %" PRIu64 " bytes of local memory, but the device has %" PRIu64,
                            kernel->signature.name, local_bytes, available);
    return OCLET_OK;
}

// The specification makes the kernel's limit binding, so it is the likely reason; not all drivers enforce it.
static oclet_status explain_refusal(const launch *self, oclet_status status) {
    const size_t *local = self->plan->parts[0].local;
    size_t group = local[0] * local[1] * local[2];
    size_t limit = self->kernel->limits[self->queue->info.device_index].max_group_size;
    cl_int code = oclet_last_error()->cl_code;
    if (group > limit && (code == CL_INVALID_WORK_GROUP_SIZE || code == CL_OUT_OF_RESOURCES))
        return oclet_set_error(OCLET_ERROR_INVALID, code, "%s: a group of %zu items is over the kernel's limit of %zu",
                               self->kernel->signature.name, group, limit);
    return status;
}

static oclet_status run(launch *self, const oclet_launch_desc *desc, const oclet_arg *args) {
    TRY(bind_arguments(self, args));
    TRY(range_make_plan(self->kernel, self->queue->info.device_index, desc, self->plan));
    command work = {.kind = COMMAND_LAUNCH, .subject = self->kernel};
    if (self->plan->part_count > 0) {
        work.accesses = self->accesses;
        work.access_count = self->access_count;
        work.enqueue = enqueue;
        work.data = self;
        work.extra_steps = self->plan->part_count - 1;
    }
    oclet_status status = submit(self->queue, &work, desc->sync, NULL);
    return status == OCLET_OK ? OCLET_OK : explain_refusal(self, status);
}

oclet_status oclet_launch(oclet_queue *queue, oclet_kernel *kernel, const oclet_launch_desc *desc,
                          const oclet_arg *args, size_t arg_count) {
    TRY(object_check(queue, &queue_class, NULL, "oclet_run"));
    TRY(object_check(kernel, &kernel_class, queue->base.owner, "oclet_run"));
    TRY(kernel_check_device(kernel, queue->info.device_index));
    if (arg_count != kernel->signature.parameter_count || (arg_count > 0 && !args))
        return refuse_count(&kernel->signature, args ? arg_count : 0);

    bound_argument arguments[ARGUMENTS_ON_STACK];
    memory_use accesses[ARGUMENTS_ON_STACK];
    range_plan plan;
    launch self = {.queue = queue, .kernel = kernel, .plan = &plan, .arguments = arguments, .accesses = accesses};
    if (arg_count <= ARGUMENTS_ON_STACK)
        return run(&self, desc, args);

    self.arguments = memory_allocate(arg_count, sizeof *arguments);
    self.accesses = memory_allocate(arg_count, sizeof *accesses);
    oclet_status status = self.arguments && self.accesses ? run(&self, desc, args) : OCLET_ERROR_OUT_OF_MEMORY;
    free(self.arguments);
    free(self.accesses);
    return status;
}
