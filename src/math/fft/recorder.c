#include "math/fft/recorder.h"

#include "base/memory.h"
#include "base/text.h"
#include "driver/quirks.h"

#include <stdlib.h>
#include <string.h>

// VkFFT sizes its kernels to fill what a device has, and is made for GPUs, which have no more than this. Given all that
// PoCL has, some lengths are faster, but others take three times as long, and 32749 crashes.
enum { MAX_LOCAL_BYTES = 64 << 10, MAX_GROUP_SIZE = 1024 };

// What VkFFT takes for a queue, a buffer, or a program and its one kernel.
typedef struct stand_in {
    recorder *owner;
    struct stand_in *older;
    void *object; // made when it is first needed; the queue that records has none

    size_t count; // of scalars
    fft_role role;

    text source;
    const char *kernel_name;
    struct stand_in *arguments[MAX_STEP_ARGUMENTS];
    size_t argument_count;
} stand_in;

static void note(recorder *self, oclet_status status) {
    if (self->status == OCLET_OK)
        self->status = status;
}

static void *note_made(recorder *self, void *object) {
    if (!object)
        note(self, oclet_last_error()->status);
    return object;
}

// After a failure it is NULL, which the other functions take as a sign to do nothing.
static void *add(recorder *self, cl_int *code) {
    stand_in *made = self->status == OCLET_OK ? note_made(self, memory_allocate(1, sizeof *made)) : NULL;
    if (made) {
        *made = (stand_in){self, self->newest};
        self->newest = made;
    }
    if (code)
        *code = CL_SUCCESS;
    return made;
}

static stand_in *if_going(void *handle) {
    stand_in *self = handle;
    return self && self->owner->status == OCLET_OK ? self : NULL;
}

oclet_status recorder_end(recorder *self) {
    for (stand_in *item; (item = self->newest); free(item)) {
        self->newest = item->older;
        oclet_release(item->object);
        text_free(&item->source);
    }
    return self->status;
}

cl_int recorder_get_device_info(cl_device_id handle, cl_device_info property, size_t bytes, void *value, size_t *size) {
    (void)bytes, (void)size;
    const fft_plan *plan = ((recorder *)handle)->plan;
    const oclet_device_info *device = oclet_device_get_info(plan->shape.device);
    size_t group = MIN(plan->max_group, MAX_GROUP_SIZE);
    if (property == CL_DEVICE_VENDOR_ID) // its settings for a vendor are for that vendor's GPUs
        *(cl_uint *)value = device->type == OCLET_DEVICE_GPU ? device->vendor_id : 0;
    else if (property == CL_DEVICE_LOCAL_MEM_SIZE)
        *(cl_ulong *)value = MIN(device->local_memory_bytes, MAX_LOCAL_BYTES);
    else if (property == CL_DEVICE_MAX_WORK_GROUP_SIZE)
        *(size_t *)value = group;
    else if (property == CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS)
        *(cl_uint *)value = 3;
    else if (property == CL_DEVICE_MAX_WORK_ITEM_SIZES)
        for (size_t axis = 0; axis < 3; axis++)
            ((size_t *)value)[axis] = MIN(device->max_group_shape[axis], group);
    else
        return CL_INVALID_VALUE;
    return CL_SUCCESS;
}

cl_command_queue recorder_queue(recorder *self) {
    return add(self, NULL);
}

// For the transforms that fill the tables of a length with a large prime factor.
cl_command_queue recorder_create_queue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                       cl_int *code) {
    (void)device, (void)properties;
    recorder *self = (recorder *)context;
    stand_in *queue = add(self, code);
    oclet_queue_desc desc = {"FFT tables"};
    while (oclet_context_get_info(self->context)->devices[desc.device_index] != self->plan->shape.device)
        desc.device_index++;
    if (queue)
        queue->object = note_made(self, oclet_queue_create(self->context, &desc));
    return (cl_command_queue)queue;
}

cl_int recorder_finish(cl_command_queue handle) {
    stand_in *queue = if_going(handle);
    if (queue)
        note(queue->owner, oclet_queue_finish(queue->object));
    return CL_SUCCESS;
}

cl_mem recorder_buffer(recorder *self, fft_role role) {
    stand_in *buffer = add(self, NULL);
    if (buffer)
        buffer->role = role;
    return (cl_mem)buffer;
}

static oclet_buffer *table_of(stand_in *buffer, const void *data) {
    recorder *self = buffer->owner;
    const oclet_buffer_desc desc = {"FFT table", self->plan->shape.scalar, .count = buffer->count, .data = data};
    if (!buffer->object && self->status == OCLET_OK) {
        buffer->object = note_made(self, oclet_buffer_create(self->context, &desc));
        self->plan->entry.device_bytes += desc.count * oclet_type_size(desc.type);
    }
    return buffer->object;
}

// One that is given no contents before the transform uses it is VkFFT's working memory.
cl_mem recorder_create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *data, cl_int *code) {
    (void)flags;
    recorder *self = (recorder *)context;
    stand_in *buffer = add(self, code);
    if (!buffer)
        return NULL;
    size_t count = bytes / oclet_type_size(self->plan->shape.scalar);
    buffer->count = MAX(count, 2); // a table with no entries is given less than one complex number
    if (data)
        table_of(buffer, count == buffer->count ? data : NULL);
    return (cl_mem)buffer;
}

cl_int recorder_write(cl_command_queue queue_handle, cl_mem handle, cl_bool blocking, size_t offset, size_t bytes,
                      const void *data, cl_uint wait_count, const cl_event *waits, cl_event *done) {
    (void)blocking, (void)wait_count, (void)waits, (void)done;
    stand_in *queue = if_going(queue_handle), *buffer = if_going(handle);
    if (queue && buffer && table_of(buffer, NULL)) {
        size_t size = layout_of(buffer->object)->element_bytes;
        note(queue->owner, oclet_write(queue->object, buffer->object, offset / size, bytes / size, data, NULL));
    }
    return CL_SUCCESS;
}

// Every pointer but the output gains a const, so that it can be given a read-only buffer.
static void copy_with_consts(const char *source, text *copy) {
    static const char global[] = "__global ", output[] = "* outputs";
    for (const char *at; (at = strstr(source, global)); source = at + strlen(global)) {
        const char *star = strchr(at, '*');
        text_append(copy, source, (size_t)(at - source));
        text_print(copy, "%s%s", global, star && strncmp(star, output, strlen(output)) == 0 ? "" : "const ");
    }
    text_append(copy, source, strlen(source));
}

cl_program recorder_create_program(cl_context context, cl_uint count, const char **sources, const size_t *lengths,
                                   cl_int *code) {
    (void)count, (void)lengths;
    stand_in *program = add((recorder *)context, code);
    if (!program)
        return NULL;
    if (quirks_of_device(program->owner->plan->shape.device).rereads_local_memory)
        text_print(&program->source, "#define __local __local volatile\n");
    copy_with_consts(sources[0], &program->source);
    if (program->source.failed)
        note(program->owner, error_out_of_memory());
    return (cl_program)program;
}

cl_kernel recorder_create_kernel(cl_program handle, const char *name, cl_int *code) {
    stand_in *program = if_going(handle);
    if (program)
        program->kernel_name = name;
    *code = CL_SUCCESS;
    return (cl_kernel)program;
}

// With no offsets and no limit on the number of groups, every argument is a buffer.
cl_int recorder_set_argument(cl_kernel handle, cl_uint index, size_t bytes, const void *value) {
    stand_in *kernel = if_going(handle);
    if (kernel && (index >= MAX_STEP_ARGUMENTS || bytes != sizeof(cl_mem)))
        return CL_INVALID_ARG_VALUE;
    if (kernel) {
        kernel->arguments[index] = (stand_in *)*(const cl_mem *)value;
        kernel->argument_count = index + 1;
    }
    return CL_SUCCESS;
}

// Only now, as VkFFT writes kernels that it never launches.
static oclet_kernel *build(stand_in *kernel) {
    recorder *self = kernel->owner;
    const oclet_build_config config = {
        .warnings = OCLET_WARNINGS_OFF, .devices = &self->plan->shape.device, .device_count = 1};
    const oclet_program_desc desc = {"FFT", .source = kernel->source.data, .config = &config, .cache.eager = true};
    if (!kernel->object)
        kernel->object = oclet_program_build(self->context, &desc);
    return note_made(self, kernel->object ? oclet_program_kernel(kernel->object, kernel->kernel_name) : NULL);
}

static void launch_now(recorder *self, oclet_queue *queue, stand_in *const *arguments, fft_step *step) {
    for (size_t i = 0; i < step->argument_count; i++)
        step->tables[i] = table_of(arguments[i], NULL);
    if (self->status == OCLET_OK)
        note(self, step_launch(step, queue, (oclet_buffer *[ROLE_COUNT]){0}, "FFT table", NULL));
}

static void record(recorder *self, stand_in *const *arguments, fft_step *step) {
    for (size_t i = 0; i < step->argument_count && self->status == OCLET_OK; i++) {
        const stand_in *buffer = arguments[i];
        const oclet_view_desc read_only = {.count = buffer->count, .access = OCLET_READ_ONLY};
        if (buffer->object)
            step->tables[i] = note_made(self, oclet_buffer_view(buffer->object, &read_only));
        else
            step->roles[i] = buffer->role ? buffer->role : ROLE_SPARE;
        if (step->roles[i] == ROLE_SPARE)
            self->plan->scratch_counts[ROLE_SPARE] = buffer->count;
    }
    if (self->status == OCLET_OK)
        note(self, plan_add_step(self->plan, step));
    for (size_t i = 0; i < step->argument_count; i++)
        oclet_release(step->tables[i]);
}

cl_int recorder_launch(cl_command_queue queue_handle, cl_kernel handle, cl_uint rank, const size_t *offset,
                       const size_t *global, const size_t *local, cl_uint wait_count, const cl_event *waits,
                       cl_event *done) {
    (void)offset, (void)wait_count, (void)waits, (void)done;
    stand_in *queue = if_going(queue_handle), *kernel = if_going(handle);
    if (!queue || !kernel)
        return CL_SUCCESS;
    fft_step step = {build(kernel), {rank}, kernel->argument_count};
    memcpy(step.range.global, global, rank * sizeof *global);
    memcpy(step.range.local, local, rank * sizeof *local);
    if (step.kernel)
        note(queue->owner, plan_check_group(queue->owner->plan, &step));
    if (queue->object)
        launch_now(queue->owner, queue->object, kernel->arguments, &step);
    else
        record(queue->owner, kernel->arguments, &step);
    return CL_SUCCESS;
}
