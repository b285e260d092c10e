#include "memory/buffer.h"

#include "driver/driver.h"
#include "memory/transfer.h"

#include <inttypes.h>

enum { RELEASED_FRACTION = 8 }; // of the device's memory

static void abandon(object *self) {
    oclet_buffer *buffer = (oclet_buffer *)self;
    lock_acquire(&buffer->schedule->mutex);
    if (resource_is_busy(&buffer->resource))
        buffer->schedule->released_bytes += layout_bytes(&buffer->info.layout);
    lock_release(&buffer->schedule->mutex);
}

static void destroy(object *self) {
    oclet_buffer *buffer = (oclet_buffer *)self;
    resource_free(&buffer->resource);
    if (buffer->handle)
        DRIVER(clReleaseMemObject)(buffer->handle);
}

const object_class buffer_class = {.kind = "buffer", .abandon = abandon, .destroy = destroy};

// A loop that makes, uses and releases buffers would outrun the device, and a CPU driver never says that it is full.
static void free_released_buffers(schedule *owner) {
    if (owner->released_bytes == 0)
        return;
    if (owner->released_bytes < owner->context->info.devices[0]->info.memory_bytes / RELEASED_FRACTION) {
        schedule_collect(owner);
        return;
    }
    owner->released_bytes = 0;
    schedule_drain(owner);
}

static cl_int enqueue_zeroing(const void *data, const enqueue_point *at) {
    static const cl_uint4 zeros;
    const oclet_buffer *buffer = data;
    size_t bytes = layout_bytes(&buffer->info.layout);
    size_t pattern_bytes = MIN(bytes & -bytes, sizeof zeros); // drivers fill faster with a wider pattern
    return DRIVER(clEnqueueFillBuffer)(at->queue, buffer->handle, &zeros, pattern_bytes, 0, bytes, ENQUEUE_EVENTS(at));
}

static void zero_on_first_use(oclet_buffer *buffer) {
    buffer->zeroing_access = (memory_use){&buffer->resource, ACCESS_REPLACE};
    buffer->zeroing = (command){
        .kind = COMMAND_FILL,
        .subject = buffer,
        .accesses = &buffer->zeroing_access,
        .access_count = 1,
        .enqueue = enqueue_zeroing,
        .data = buffer,
    };
    buffer->resource.first_command = &buffer->zeroing;
}

static oclet_status allocate(oclet_buffer *buffer, const void *data) {
    static const cl_mem_flags access_flags[] = {
        [OCLET_READ_WRITE] = CL_MEM_READ_WRITE,
        [OCLET_READ_ONLY] = CL_MEM_READ_ONLY,
        [OCLET_WRITE_ONLY] = CL_MEM_WRITE_ONLY,
    };
    cl_mem_flags flags = access_flags[buffer->info.access] | (data ? CL_MEM_COPY_HOST_PTR : 0);
    size_t bytes = layout_bytes(&buffer->info.layout);
    unsigned attempts = 0;
    cl_int code;
    do
        buffer->handle = DRIVER(clCreateBuffer)(context_of(buffer)->handle, flags, bytes, (void *)data, &code);
    while (!buffer->handle && schedule_make_room(buffer->schedule, code, &attempts));
    return buffer->handle ? OCLET_OK
                          : error_from_driver(code, "cannot allocate %zu bytes for %s", bytes, NAME_OF(buffer));
}

static oclet_status fill(oclet_buffer *buffer, const oclet_buffer_desc *desc) {
    const void *data = desc->data;
    const oclet_context_info *context = &context_of(buffer)->info;
    size_t bytes = layout_bytes(&buffer->info.layout);
    if (bytes == 0)
        return OCLET_OK;
    if (bytes > context->max_allocation_bytes)
        return FAIL(OCLET_ERROR_OUT_OF_MEMORY, "%s needs %zu bytes, but the device allocates at most %" PRIu64,
                    NAME_OF(buffer), bytes, context->max_allocation_bytes);
    free_released_buffers(buffer->schedule);
    if (!data) {
        if (!desc->scratch)
            zero_on_first_use(buffer);
        return allocate(buffer, NULL);
    }
    if (!transfer_is_staged(context->devices[0], bytes))
        return allocate(buffer, data);
    // A driver would copy the data once more on the host, and then upload it slowly.
    TRY(allocate(buffer, NULL));
    oclet_queue *queue = schedule_service_queue(buffer->schedule, 0);
    return queue ? transfer_initial_data(queue, buffer, data) : error_last_status();
}

static oclet_status describe(oclet_context *context, const oclet_buffer_desc *desc, oclet_buffer_info *info) {
    const char *call = "oclet_buffer_create";
    TRY(object_check(context, &context_class, NULL, call));
    if (!desc)
        return FAIL_INVALID("%s: the descriptor is NULL", call);
    if ((unsigned)desc->access > OCLET_WRITE_ONLY)
        return FAIL_INVALID("%s: %d is not an oclet_access", call, (int)desc->access);
    info->access = desc->access;
    return layout_init(&info->layout, desc->type, desc->element_bytes, desc->count, call);
}

static oclet_buffer *create(oclet_context *context, const oclet_buffer_desc *desc) {
    oclet_buffer_info info = {0};
    schedule *owner = describe(context, desc, &info) == OCLET_OK ? schedule_of(context) : NULL;
    oclet_buffer *buffer = owner ? object_create(&buffer_class, sizeof *buffer, &context->owner, desc->label) : NULL;
    if (!buffer)
        return NULL;
    buffer->schedule = owner;
    buffer->info = info;
    buffer->info.whole = buffer;
    buffer->resource.holder = &buffer->base;
    return object_publish(buffer, fill(buffer, desc));
}

oclet_buffer *oclet_buffer_create(oclet_context *context, const oclet_buffer_desc *desc) {
    return error_note_constructed(buffer_class.kind, create(context, desc));
}

const oclet_buffer_info *oclet_buffer_get_info(const oclet_buffer *buffer) {
    return buffer ? &buffer->info : NULL;
}

// Raw calls do not pass through submit, so the zeros must be there before they can see the buffer.
static oclet_status zero_now(oclet_buffer *buffer) {
    oclet_queue *queue = schedule_service_queue(buffer->schedule, 0);
    return queue ? submit_first_command(queue, &buffer->resource) : error_last_status();
}

cl_mem oclet_buffer_handle(oclet_buffer *buffer) {
    if (object_check(buffer, &buffer_class, NULL, __func__) != OCLET_OK || zero_now(buffer) != OCLET_OK)
        return NULL;
    return buffer->handle;
}
