#include "program/check/watch.h"

#include "base/memory.h"
#include "driver/driver.h"
#include "memory/buffer.h"
#include "memory/image_format.h"
#include "program/check/report.h"
#include "program/check/twin.h"
#include "program/signature.h"
#include "program/stack/stack.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_SINK_BYTES = 2048 };

_Static_assert(sizeof(fault_log) <= GLOBAL_SINK_OFFSET, "the sink follows the log");

// A log that took no fault is still clean, so it goes back to the pool, and no launch has to clear one.
typedef struct device_log {
    cl_mem handle;
    size_t sink_bytes;
    struct device_log *next;
} device_log;

typedef struct log_pool {
    device_log *idle; // under the schedule's mutex
} log_pool;

struct fault_watcher {
    launch_note note; // first, as the observer takes a launch's payload for one
    oclet_kernel *kernel;
    log_pool *pool;
    device_log *log; // from the command's first step
    landing pinned;
    fault_log *copy, plain; // the first is in `pinned` if there is room there
    bool was_read;
    checked_range range;
    given_argument arguments[];
};

static void destroy_log(device_log *log) {
    DRIVER(clReleaseMemObject)(log->handle);
    free(log);
}

static void destroy_pool(void *state) {
    for (device_log *log = ((log_pool *)state)->idle, *next; log; log = next) {
        next = log->next;
        destroy_log(log);
    }
}

static cl_int create_log(cl_context context, size_t sink_bytes, device_log **made) {
    char *clean = calloc(1, GLOBAL_SINK_OFFSET + sink_bytes);
    device_log *log = calloc(1, sizeof *log);
    cl_int code = CL_OUT_OF_HOST_MEMORY;
    if (clean && log) {
        memset(clean, UCHAR_MAX, sizeof(fault_log));
        log->sink_bytes = sink_bytes;
        log->handle = DRIVER(clCreateBuffer)(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR,
                                             GLOBAL_SINK_OFFSET + sink_bytes, clean, &code);
    }
    free(clean);
    if (code == CL_SUCCESS)
        *made = log;
    else
        free(log);
    return code;
}

static cl_int take_log(fault_watcher *self) {
    size_t needed = (size_t)kernel_program(self->kernel)->twin->rewriting.global_sink_bytes;
    for (device_log **link = &self->pool->idle; *link; link = &(*link)->next) {
        if ((*link)->sink_bytes >= needed) {
            self->log = *link;
            *link = self->log->next;
            return CL_SUCCESS;
        }
    }
    return create_log(context_of(self->kernel)->handle, MAX(needed, LEAST_SINK_BYTES), &self->log);
}

static void return_log(const fault_watcher *self) {
    self->log->next = self->pool->idle;
    self->pool->idle = self->log;
}

static void inspect(const void *payload, failure *own) {
    const fault_watcher *self = payload;
    bool has_run = self->was_read && own->status == OCLET_OK;
    bool has_fault = has_run && self->copy->noted[FAULT_INDEX] != NO_FAULT;
    if (has_fault && !failure_origin(own)) {
        text message = {0};
        report_fault(self->kernel, &self->range, self->arguments, fault_log_first_index(self->copy), &message);
        failure_set(own, OCLET_ERROR_INVALID, CL_SUCCESS, "%s",
                    message.failed ? "a checked kernel has made a bad access" : message.data);
        text_free(&message);
    }
    if (has_run && !has_fault)
        return_log(self);
    else
        destroy_log(self->log);
    landing_give_back(self->pinned);
}

static pixel_kind kind_of_pixels(cl_image_format format) {
    switch (format.image_channel_data_type) {
    case CL_SIGNED_INT8:
    case CL_SIGNED_INT16:
    case CL_SIGNED_INT32:
        return PIXELS_INT;
    case CL_UNSIGNED_INT8:
    case CL_UNSIGNED_INT16:
    case CL_UNSIGNED_INT32:
        return PIXELS_UINT;
    default:
        return image_format_number_type(format) == OCLET_STRUCT ? PIXELS_UNKNOWN : PIXELS_FLOAT;
    }
}

// The driver is asked, as a raw cl_mem may be given as well as an image of the library's.
static void describe_image(cl_mem handle, given_argument *given) {
    DRIVER_INFO(clGetImageInfo, handle, CL_IMAGE_FORMAT, given->format);
    cl_mem_object_type type = 0;
    MEMORY_INFO(handle, CL_MEM_TYPE, type);
    const cl_image_info sizes[] = {CL_IMAGE_WIDTH,
                                   type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_HEIGHT,
                                   type == CL_MEM_OBJECT_IMAGE2D_ARRAY ? CL_IMAGE_ARRAY_SIZE : CL_IMAGE_DEPTH};
    for (size_t axis = 0; axis < COUNT_OF(sizes); axis++) {
        size_t size = INT_MAX;
        DRIVER_INFO(clGetImageInfo, handle, sizes[axis], size);
        given->image_bound.s[axis] = (cl_uint)MIN(size, INT_MAX);
    }
    given->image_bound.s[3] = kind_of_pixels(given->format);
}

static void describe_memory(const oclet_parameter *parameter, const oclet_arg *arg, const bound_argument *bound,
                            given_argument *given) {
    bool is_read_only = false;
    given->is_null = arg->kind == OCLET_ARG_NULL;
    given->element_bytes = MAX(parameter->element_bytes, 1);
    if (arg->kind == OCLET_ARG_OBJECT) {
        const oclet_buffer_info *info = &((const oclet_buffer *)arg->pointer)->info;
        given->bound = layout_bytes(&info->layout);
        given->element_bytes = info->layout.element_bytes;
        is_read_only = info->access == OCLET_READ_ONLY;
    } else if (arg->kind == OCLET_ARG_MEM) {
        size_t bytes = 0;
        cl_mem_flags flags = 0;
        MEMORY_INFO(bound->handle, CL_MEM_SIZE, bytes);
        MEMORY_INFO(bound->handle, CL_MEM_FLAGS, flags);
        given->bound = bytes;
        is_read_only = flags & CL_MEM_READ_ONLY;
    } else if (!given->is_null && arg->size > 0) {
        given->bound = bound->local_bytes;
    }
    given->bound |= is_read_only ? BOUND_IS_READ_ONLY : 0;
}

static bool has_bound(const oclet_parameter *parameter) {
    return parameter_is_pointer(parameter) || parameter->kind == OCLET_PARAMETER_IMAGE;
}

static void describe_arguments(fault_watcher *self, const watched_launch *launch) {
    const oclet_signature *signature = &self->kernel->signature;
    for (size_t i = 0; i < signature->parameter_count; i++) {
        const oclet_parameter *parameter = &signature->parameters[i];
        const oclet_arg *arg = &launch->args[i];
        if (!has_bound(parameter))
            continue;
        self->arguments[i].name = arg->kind == OCLET_ARG_OBJECT ? object_describe(arg->pointer) : (object_name){"it"};
        if (parameter_is_pointer(parameter))
            describe_memory(parameter, arg, &launch->arguments[i], &self->arguments[i]);
        else
            describe_image(*(const cl_mem *)launch->arguments[i].value, &self->arguments[i]);
    }
}

// Why a kernel that has checks cannot use them in this launch, or NULL.
static const char *find_obstacle(const watched_launch *launch) {
    const oclet_kernel *kernel = launch->kernel, *checked = kernel->checks.twin;
    const oclet_queue_info *queue = &launch->queue->info;
    const size_t *local = launch->plan->parts[0].local;
    size_t bound_count = 0;
    uint64_t local_bytes = checked->limits[queue->device_index].local_memory_bytes;
    for (size_t i = 0; i < kernel->signature.parameter_count; i++) {
        bound_count += has_bound(&kernel->signature.parameters[i]);
        if (kernel->signature.parameters[i].kind == OCLET_PARAMETER_LOCAL)
            local_bytes += launch->arguments[i].local_bytes;
    }
    if (checked->signature.parameter_count != kernel->signature.parameter_count + 2 + bound_count)
        return "the driver does not say what its parameters are";
    if (local_bytes > queue->device->info.local_memory_bytes)
        return "it leaves no local memory for the checks";
    if (!stack_holds_group(checked, queue->device, MAX(local[0], 1) * MAX(local[1], 1) * MAX(local[2], 1)))
        return "with checks, its groups would not fit in the driver's stack";
    if (launch->has_reaches && kernel->checks.looks_up)
        return "it follows pointers to shared virtual memory that is not among its arguments";
    return NULL;
}

oclet_status watcher_create(const watched_launch *launch, fault_watcher **made) {
    static const oclet_attachment attachment = {sizeof(log_pool), .destroy = destroy_pool};
    oclet_kernel *kernel = launch->kernel;
    const char *obstacle = kernel->checks.twin ? find_obstacle(launch) : kernel->checks.gap;
    *made = NULL;
    if (obstacle || kernel->checks.gap)
        twin_name_gap(kernel, !obstacle, obstacle ? obstacle : kernel->checks.gap);
    if (obstacle)
        return OCLET_OK;
    log_pool *pool = context_attach(context_of(kernel), &attachment);
    fault_watcher *self =
        pool ? memory_allocate(1, sizeof *self + kernel->signature.parameter_count * sizeof(given_argument)) : NULL;
    if (!self)
        return error_last_status();
    self->kernel = kernel;
    self->pool = pool;
    self->range.rank = launch->plan->rank;
    memcpy(self->range.offset, launch->plan->parts[0].offset, sizeof self->range.offset);
    memcpy(self->range.size, launch->plan->parts[0].global, sizeof self->range.size);
    describe_arguments(self, launch);
    *made = self;
    return OCLET_OK;
}

typedef struct watched_steps {
    fault_watcher *watcher;
    const command_desc *launch;
    bool *has_started;
} watched_steps;

static cl_int enqueue(const void *data, const enqueue_point *at) {
    const watched_steps *steps = data;
    fault_watcher *self = steps->watcher;
    cl_int code;
    if (at->step > steps->launch->extra_steps) {
        code = DRIVER(clEnqueueReadBuffer)(at->queue, self->log->handle, CL_FALSE, 0, sizeof(fault_log), self->copy,
                                           ENQUEUE_EVENTS(at));
        self->was_read = code == CL_SUCCESS;
        return code;
    }
    if (at->step == 0 && (code = take_log(self)))
        return code;
    code = steps->launch->enqueue(steps->launch->data, at);
    *steps->has_started |= code == CL_SUCCESS;
    if (!*steps->has_started)
        return_log(self);
    return code;
}

oclet_status watcher_submit(fault_watcher *self, oclet_queue *queue, const command_desc *launch, const oclet_sync *sync,
                            bool *has_started) {
    const landing pinned = queue->info.device->info.shares_memory ? (landing){0} : landing_take(context_of(queue));
    self->pinned = pinned;
    self->copy = pinned.memory ? pinned.memory : &self->plain;
    if (launch->payload)
        self->note = *(const launch_note *)launch->payload;
    *has_started = false;
    command_desc work = *launch;
    work.enqueue = enqueue;
    work.data = &(watched_steps){self, launch, has_started};
    work.extra_steps++;
    work.marked = true;
    work.payload = self;
    work.inspect = inspect;
    work.host_bytes = sizeof *self;
    oclet_status status = submit(queue, &work, sync, NULL);
    if (!*has_started)
        landing_give_back(pinned);
    return status;
}

cl_int watcher_set_arguments(const fault_watcher *self, cl_kernel handle) {
    const oclet_signature *signature = &self->kernel->signature;
    const size_t *size = self->range.size, *offset = self->range.offset;
    cl_ulong row = size[0], plane = row * size[1];
    const cl_ulong4 numbering = {{row, plane, offset[0] + offset[1] * row + offset[2] * plane}};
    cl_uint index = (cl_uint)signature->parameter_count;
    cl_int code = DRIVER(clSetKernelArg)(handle, index++, sizeof(cl_mem), &self->log->handle);
    if (code == CL_SUCCESS)
        code = DRIVER(clSetKernelArg)(handle, index++, sizeof numbering, &numbering);
    for (size_t i = 0; code == CL_SUCCESS && i < signature->parameter_count; i++) {
        const given_argument *given = &self->arguments[i];
        if (parameter_is_pointer(&signature->parameters[i]))
            code = DRIVER(clSetKernelArg)(handle, index++, sizeof given->bound, &given->bound);
        else if (has_bound(&signature->parameters[i]))
            code = DRIVER(clSetKernelArg)(handle, index++, sizeof given->image_bound, &given->image_bound);
    }
    return code;
}
