#include <oclet/addon.h>

#include "base/memory.h"
#include "base/text.h"
#include "driver/driver.h"
#include "memory/buffer.h"
#include "program/argument.h"
#include "program/check/twin.h"
#include "program/check/watch.h"
#include "program/note.h"
#include "program/signature.h"
#include "program/stores.h"
#include "program/tuning/tuner.h"
#include "queue/submit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { ARGUMENTS_ON_STACK = 24, LAST_BIT = 63 };

typedef struct launch {
    oclet_queue *queue;
    oclet_kernel *kernel;
    oclet_kernel *running;  // that, or its twin
    fault_watcher *watcher; // of the twin
    range_plan *plan;
    bound_argument *arguments;
    memory_use *accesses;
    size_t access_count;
    size_t adopted_end; // no argument from here on holds a reference
    bool has_images, has_footprints;
    uint64_t svm_parameters; // a bit for each; the last stands for all from there on
    void **reached;          // addresses
    size_t reach_count;
} launch;

static cl_int set_arguments(const launch *self, cl_kernel kernel) {
    cl_int code = CL_SUCCESS;
    const bound_argument *bound = self->arguments;
    size_t count = self->kernel->signature.parameter_count;
    for (cl_uint i = 0; code == CL_SUCCESS && i < count; i++, bound++) {
        code = bound->is_svm ? DRIVER(clSetKernelArgSVMPointer)(kernel, i, bound->value)
                             : DRIVER(clSetKernelArg)(kernel, i, bound->bytes, bound->value);
    }
    return code == CL_SUCCESS && self->watcher ? watcher_set_arguments(self->watcher, kernel) : code;
}

static cl_int set_reaches(const launch *self, cl_kernel handle) {
    oclet_kernel *kernel = self->running;
    if (!kernel->idle_reach &&
        !(kernel->idle_reach = DRIVER(clSVMAlloc)(context_of(kernel)->handle, CL_MEM_READ_ONLY, 1, 0)))
        return CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return DRIVER(clSetKernelExecInfo)(handle, CL_KERNEL_EXEC_INFO_SVM_PTRS, self->reach_count * sizeof(void *),
                                       self->reached);
}

// The kernel would keep the addresses, which may be freed before its next launch. Only recent editions of the
// specification allow an empty list.
static void forget_reaches(const oclet_kernel *kernel, cl_kernel handle) {
    if (DRIVER(clSetKernelExecInfo)(handle, CL_KERNEL_EXEC_INFO_SVM_PTRS, 0, NULL) != CL_SUCCESS)
        DRIVER(clSetKernelExecInfo)(handle, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof(void *), &kernel->idle_reach);
}

// Where arguments of shared virtual memory stick, launches with any have a driver kernel of their own. It is made
// afresh when other parameters get that memory.
static cl_int prepare_svm_handle(const launch *self) {
    oclet_kernel *kernel = self->running;
    if (kernel->svm_handle && kernel->svm_parameters == self->svm_parameters && !(self->svm_parameters >> LAST_BIT))
        return CL_SUCCESS;
    if (kernel->svm_handle)
        DRIVER(clReleaseKernel)(kernel->svm_handle);
    kernel->svm_parameters = self->svm_parameters;
    return kernel_new_handle(kernel, &kernel->svm_handle);
}

// The schedule's mutex is what keeps two threads' arguments apart.
static cl_int enqueue(const void *data, const enqueue_point *at) {
    const launch *self = data;
    cl_int code = at->step == 0 && self->svm_parameters ? prepare_svm_handle(self) : CL_SUCCESS;
    cl_kernel kernel = self->svm_parameters ? self->running->svm_handle : self->running->handle;
    if (code == CL_SUCCESS && at->step == 0)
        code = set_arguments(self, kernel);
    if (code == CL_SUCCESS && self->reach_count > 0)
        code = set_reaches(self, kernel);
    if (code != CL_SUCCESS)
        return code;
    const range_part *part = &self->plan->parts[at->step];
    const size_t *offset = part->offset[0] || part->offset[1] || part->offset[2] ? part->offset : NULL;
    code = DRIVER(clEnqueueNDRangeKernel)(at->queue, kernel, self->plan->rank, offset, part->global,
                                          part->local[0] ? part->local : NULL, ENQUEUE_EVENTS(at));
    if (self->reach_count > 0)
        forget_reaches(self->running, kernel);
    return code;
}

static oclet_status refuse_count(const oclet_signature *signature, size_t given) {
    text parameters = {0};
    for (size_t i = 0; i < signature->parameter_count; i++) {
        const oclet_parameter *parameter = &signature->parameters[i];
        const char *declaration = parameter->declaration, *bounds = strstr(declaration, ")[");
        int before_name = (int)(bounds ? (size_t)(bounds - declaration) : strlen(declaration));
        text_print(&parameters, "%s%.*s%s%s%s", i > 0 ? ", " : "", before_name, declaration,
                   parameter_is_pointer(parameter) ? "" : " ", parameter->name, declaration + before_name);
    }
    oclet_status status =
        FAIL_INVALID("%s(%s) takes %zu argument%s, but was given %zu", signature->name, text_string(&parameters),
                     signature->parameter_count, plural(signature->parameter_count), given);
    text_free(&parameters);
    return status;
}

static memory_use *add_access(launch *self) {
    return &self->accesses[self->access_count++];
}

// Nearly every argument is a number, or a whole ordinary buffer, of exactly the parameter's type. Taking those here
// keeps a launch within a tenth of the driver's own cost; argument_bind has the rules, and judges all the rest.
static bool bind_exact(launch *self, const oclet_parameter *parameter, const oclet_arg *arg, bound_argument *bound) {
    const oclet_buffer *buffer = arg->pointer;
    const void *value = oclet_arg_value_(arg);
    if (parameter->type == OCLET_STRUCT)
        return false;
    if (value && parameter->kind == OCLET_PARAMETER_VALUE && arg->type == parameter->type &&
        arg->size == parameter->element_bytes) {
        bound->bytes = arg->size;
        bound->value = value;
    } else if (arg->kind == OCLET_ARG_OBJECT && buffer && parameter->kind == OCLET_PARAMETER_GLOBAL &&
               buffer->base.class == &buffer_class && buffer->base.fate == FATE_ALIVE &&
               buffer->base.owner == self->queue->base.owner && buffer->info.layout.type == parameter->type &&
               buffer->info.access == OCLET_READ_WRITE && buffer->info.whole == buffer && !buffer->allocation->host) {
        bound->bytes = sizeof(cl_mem);
        bound->value = &buffer->allocation->handle;
        access_mode mode = parameter->access == OCLET_READ_ONLY ? ACCESS_CONST : ACCESS_WRITE;
        *add_access(self) =
            (memory_use){buffer->allocation->resource, mode, .bytes.end = layout_bytes(&buffer->info.layout),
                         .parameter = (unsigned)(bound - self->arguments) + 1};
    } else {
        return false;
    }
    bound->is_svm = false;
    bound->adopted = NULL;
    bound->image = NULL;
    return true;
}

// Some drivers let this through, and the rest report it as a lack of memory.
static oclet_status check_constant_size(const launch *self, size_t index, const oclet_buffer *buffer) {
    uint64_t available = self->queue->info.device->info.constant_memory_bytes;
    if (layout_bytes(&buffer->info.layout) <= available)
        return OCLET_OK;
    const oclet_signature *signature = &self->kernel->signature;
    return FAIL_INVALID("%s: argument %zu (%s) is constant, which holds at most %" PRIu64
                        " bytes on this device, but %s has %zu; declare it global const",
                        signature->name, index + 1, signature->parameters[index].name, available, NAME_OF(buffer),
                        layout_bytes(&buffer->info.layout));
}

static oclet_status bind_arguments(launch *self, const oclet_arg *args) {
    const oclet_kernel *kernel = self->kernel;
    uint64_t own_local_bytes = kernel->limits[self->queue->info.device_index].local_memory_bytes;
    uint64_t local_bytes = own_local_bytes;
    const oclet_parameter *parameters = kernel->signature.parameters;
    bound_argument *arguments = self->arguments;
    size_t count = kernel->signature.parameter_count;
    for (size_t i = 0; i < count; i++) {
        bound_argument *bound = &arguments[i];
        if (bind_exact(self, &parameters[i], &args[i], bound))
            continue;
        TRY(argument_bind(kernel, i, &args[i], bound));
        if (bound->adopted)
            self->adopted_end = i + 1;
        if (parameters[i].kind == OCLET_PARAMETER_CONSTANT && args[i].kind == OCLET_ARG_OBJECT)
            TRY(check_constant_size(self, i, args[i].pointer));
        self->has_images |= bound->image != NULL;
        if (bound->is_svm && self->queue->driver->svm_arguments_stick)
            self->svm_parameters |= (uint64_t)1 << MIN(i, LAST_BIT);
        bound->use.parameter = (unsigned)i + 1;
        if (bound->use.resource)
            *add_access(self) = bound->use;
        if (__builtin_add_overflow(local_bytes, bound->local_bytes, &local_bytes))
            local_bytes = UINT64_MAX;
    }
    // PoCL would accept the launch, and then abort the process.
    const oclet_device *device = self->queue->info.device;
    uint64_t available = device->info.local_memory_bytes;
    if (local_bytes == own_local_bytes && device->quirks.large_local_arrays_run)
        available = MAX(available, LARGE_LOCAL_BYTES);
    if (local_bytes > available)
        return FAIL_INVALID("%s: needs %" PRIu64 " bytes of local memory, but the device has %" PRIu64,
                            kernel->signature.name, local_bytes, available);
    return OCLET_OK;
}

static oclet_status bind_reaches(launch *self, const oclet_launch_desc *desc) {
    for (size_t i = 0; i < desc->reach_count; i++) {
        const oclet_buffer *buffer = desc->reaches ? desc->reaches[i] : NULL;
        TRY(object_check(buffer, &buffer_class, self->queue->base.owner, "oclet_run: reaches"));
        TRY(buffer_check_contiguous(buffer, "oclet_run: reaches"));
        if (!buffer->allocation->handle)
            continue;
        if (!(self->reached[self->reach_count++] = buffer->allocation->svm))
            return FAIL_INVALID("oclet_run: reaches: %s is not shared virtual memory", NAME_OF(buffer));
        bool only_reads = buffer->info.access == OCLET_READ_ONLY;
        *add_access(self) = buffer_use(buffer, only_reads ? ACCESS_READ : ACCESS_WRITE);
    }
    return OCLET_OK;
}

// The specification makes the kernel's limit binding, so it is the likely reason; not all drivers enforce it.
static oclet_status explain_refusal(const launch *self, oclet_status status) {
    const size_t *local = self->plan->parts[0].local;
    size_t group = local[0] * local[1] * local[2];
    size_t limit = self->kernel->limits[self->queue->info.device_index].max_group_size;
    cl_int code = error_last()->cl_code;
    if (group > limit && (code == CL_INVALID_WORK_GROUP_SIZE || code == CL_OUT_OF_RESOURCES))
        return oclet_set_error(OCLET_ERROR_INVALID, code, "%s: a group of %zu items is over the kernel's limit of %zu",
                               self->kernel->signature.name, group, limit);
    return status;
}

static bool only_stores(const void *data, const memory_use *use) {
    const launch *self = data;
    if (use->parameter == 0)
        return false;
    const oclet_parameter *parameter = &self->kernel->signature.parameters[use->parameter - 1];
    return parameter->access == OCLET_WRITE_ONLY || kernel_only_stores(self->kernel, parameter->name);
}

static size_t count_work_items(const oclet_launch_desc *desc) {
    size_t items = desc->global[0];
    for (unsigned d = 1; d < desc->rank; d++)
        items *= desc->global[d];
    return items;
}

static void narrow_to_footprints(launch *self, const oclet_arg *args) {
    for (memory_use *use = self->accesses; use < self->accesses + self->access_count; use++) {
        oclet_footprint part;
        if (use->parameter == 0 || args[use->parameter - 1].size != sizeof part)
            continue;
        memcpy(&part, args[use->parameter - 1].bytes, sizeof part);
        part.end = MIN(part.end, use->bytes.end);
        use->bytes = (extent){MIN(part.first, part.end), part.end};
        if (part.view && part.view->allocation->resource == use->resource)
            part.is_overwritten &= buffer_find_extent(part.view, &use->bytes);
        use->mode = part.is_overwritten ? ACCESS_OVERWRITE : use->mode;
    }
}

// This comes last, as a launch that the tuner has counted on must be submitted.
static void choose_groups(const launch *self, const oclet_launch_desc *desc, command_desc *work) {
    range_plan *plan = self->plan;
    oclet_group_grounds grounds = OCLET_GROUP_GIVEN;
    if (plan->is_open && !memo_recall(&self->kernel->memos[self->queue->info.device_index], plan->parts, &grounds))
        grounds = tuner_plan(self->kernel, self->queue, plan, &work->watch);
    work->extra_steps = plan->part_count - 1;
    const size_t *local = plan->parts[0].local;
    if (desc->choice)
        *desc->choice = (oclet_group_choice){{local[0], local[1], local[2]}, work->extra_steps, grounds};
    if (self->queue->schedule->observer.is_on)
        work->payload = note_of_plan(plan, grounds);
    if (!atomic_load_explicit(&self->kernel->was_launched, memory_order_relaxed))
        self->kernel->was_launched = true;
}

// Checks take registers, so a group that suits the kernel may be too large for its twin.
static oclet_status submit_checked(launch *self, const command_desc *work, const oclet_sync *sync) {
    self->running = self->kernel->checks.twin;
    bool has_started;
    oclet_status status = watcher_submit(self->watcher, self->queue, work, sync, &has_started);
    cl_int code = status == OCLET_OK || has_started ? CL_SUCCESS : error_last()->cl_code;
    if (code != CL_INVALID_WORK_GROUP_SIZE && code != CL_OUT_OF_RESOURCES) {
        free(work->payload);
        return status;
    }
    self->running = self->kernel;
    self->watcher = NULL;
    TRY(submit(self->queue, work, sync, NULL));
    twin_name_gap(self->kernel, false, "with checks, the driver refuses groups of this size");
    return OCLET_OK;
}

static oclet_status check_and_submit(launch *self, const oclet_launch_desc *desc, const oclet_arg *args) {
    TRY(bind_arguments(self, args));
    TRY(range_make_plan(self->kernel, self->queue->info.device_index, desc, self->plan));
    TRY(bind_reaches(self, desc));
    command_desc work = {.kind = OCLET_COMMAND_LAUNCH, .subject = self->kernel, .label = desc->label};
    if (self->plan->part_count > 0) {
        if (self->has_images)
            TRY(argument_check_images(self->kernel, self->arguments));
        if (kernel_program(self->kernel)->twin)
            TRY(watcher_create(
                &(watched_launch){self->queue, self->kernel, self->plan, args, self->arguments, self->reach_count > 0},
                &self->watcher));
        work.work_items = count_work_items(desc);
        if (self->has_footprints)
            narrow_to_footprints(self, args);
        else
            work.only_stores = only_stores;
        work.accesses = self->accesses;
        work.access_count = self->access_count;
        work.enqueue = enqueue;
        work.data = self;
        choose_groups(self, desc, &work);
    } else if (desc->choice) {
        *desc->choice = (oclet_group_choice){.grounds = OCLET_GROUP_BY_RULE};
    }
    oclet_status status =
        self->watcher ? submit_checked(self, &work, desc->sync) : submit(self->queue, &work, desc->sync, NULL);
    return status == OCLET_OK ? OCLET_OK : explain_refusal(self, status);
}

static oclet_status run(launch *self, const oclet_launch_desc *desc, const oclet_arg *args) {
    oclet_status status = check_and_submit(self, desc, args);
    for (size_t i = 0; i < self->adopted_end; i++)
        if (self->arguments[i].adopted)
            object_unref(self->arguments[i].adopted);
    return status;
}

static oclet_status launch_kernel(oclet_queue *queue, oclet_kernel *kernel, const oclet_launch_desc *desc,
                                  const oclet_arg *args, size_t arg_count, bool has_footprints) {
    TRY(object_check(queue, &queue_class, NULL, "oclet_run"));
    TRY(object_check(kernel, &kernel_class, queue->base.owner, "oclet_run"));
    TRY(kernel_check_device(kernel, queue->info.device_index));
    if (!desc)
        return FAIL_INVALID("%s: the launch descriptor is NULL", kernel->signature.name);
    if (arg_count != kernel->signature.parameter_count || (arg_count > 0 && !args))
        return refuse_count(&kernel->signature, args ? arg_count : 0);

    bound_argument arguments[ARGUMENTS_ON_STACK];
    memory_use accesses[ARGUMENTS_ON_STACK];
    range_plan plan;
    launch self = {queue, kernel, kernel, .plan = &plan, .arguments = arguments, .accesses = accesses};
    self.has_footprints = has_footprints;
    size_t reach_count = MIN(desc->reach_count, PTRDIFF_MAX);
    if (arg_count <= ARGUMENTS_ON_STACK && reach_count == 0)
        return run(&self, desc, args);

    self.arguments = memory_allocate(arg_count, sizeof *arguments);
    self.accesses = memory_allocate(arg_count + reach_count, sizeof *accesses);
    self.reached = memory_allocate(reach_count, sizeof(void *));
    oclet_status status =
        self.arguments && self.accesses && self.reached ? run(&self, desc, args) : OCLET_ERROR_OUT_OF_MEMORY;
    free(self.arguments);
    free(self.accesses);
    free(self.reached);
    return status;
}

oclet_status oclet_launch(oclet_queue *queue, oclet_kernel *kernel, const oclet_launch_desc *desc,
                          const oclet_arg *args, size_t arg_count) {
    return launch_kernel(queue, kernel, desc, args, arg_count, false);
}

oclet_status oclet_launch_exactly(oclet_queue *queue, oclet_kernel *kernel, const oclet_launch_desc *desc,
                                  const oclet_arg *args, size_t arg_count) {
    return launch_kernel(queue, kernel, desc, args, arg_count, true);
}

oclet_arg oclet_footprint_arg(oclet_buffer *whole, oclet_footprint part) {
    oclet_arg made = {OCLET_ARG_OBJECT, OCLET_STRUCT, sizeof part, whole};
    memcpy(made.bytes, &part, sizeof part);
    return made;
}
