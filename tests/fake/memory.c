/* Buffers and transfers. */
#include "internal.h"

static size_t pinned_bytes;

size_t fake_pinned_bytes(void) {
    LOCKED;
    return pinned_bytes;
}

static void destroy_buffer(void *self) {
    cl_mem buffer = self;
    if (buffer->flags & CL_MEM_ALLOC_HOST_PTR)
        pinned_bytes -= buffer->bytes;
    else
        buffer->context->allocated_bytes -= buffer->bytes;
    free(buffer->data);
    handle_release(buffer->context);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host, cl_int *error) {
    ENTER_CONSTRUCTOR(error);
    handle_check(context, CONTEXT);
    const fake_device *device = &context->devices[0]->desc;
    if (bytes == 0 || bytes > device->max_allocation_bytes)
        violation("a buffer is empty or over the device's limit");
    if (flags & CL_MEM_ALLOC_HOST_PTR)
        pinned_bytes += bytes;
    else if (context->allocated_bytes + bytes <= device->memory_bytes)
        context->allocated_bytes += bytes;
    else
        return fail_with(CL_MEM_OBJECT_ALLOCATION_FAILURE, error);

    cl_mem buffer = handle_create(MEMORY, sizeof *buffer, destroy_buffer);
    buffer->context = handle_retain(context);
    buffer->flags = flags;
    buffer->bytes = bytes;
    buffer->data = malloc(bytes);
    if (flags & CL_MEM_COPY_HOST_PTR)
        memcpy(buffer->data, host, bytes);
    else
        memset(buffer->data, 0xa5, bytes); // new memory is not zeros
    return succeed_with(buffer, error);
}

COUNTED(MemObject, cl_mem, MEMORY)

static char *range_of(cl_mem buffer, size_t offset, size_t bytes) {
    handle_check(buffer, MEMORY);
    if (bytes == 0 || offset > buffer->bytes || bytes > buffer->bytes - offset)
        violation("a range is empty or outside its buffer");
    return buffer->data + offset;
}

typedef struct copy {
    void *to;
    const void *from;
    size_t bytes;
} copy;

static void run_copy(void *data) {
    const copy *job = data;
    memcpy(job->to, job->from, job->bytes);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t bytes,
                           void *host, cl_uint wait_count, const cl_event *waits, cl_event *event) {
    ENTER;
    copy job = {host, range_of(buffer, offset, bytes), bytes};
    return enqueue(queue, (work){run_copy, &job, sizeof job, {buffer}, .blocking = blocking}, wait_count, waits, event);
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t bytes,
                            const void *host, cl_uint wait_count, const cl_event *waits, cl_event *event) {
    ENTER;
    copy job = {range_of(buffer, offset, bytes), host, bytes};
    return enqueue(queue, (work){run_copy, &job, sizeof job, {buffer}, .blocking = blocking}, wait_count, waits, event);
}

typedef struct fill {
    char *to;
    size_t bytes, pattern_bytes;
    char pattern[128];
} fill;

static void run_fill(void *data) {
    const fill *job = data;
    for (size_t i = 0; i < job->bytes; i += job->pattern_bytes)
        memcpy(job->to + i, job->pattern, job->pattern_bytes);
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_bytes,
                           size_t offset, size_t bytes, cl_uint wait_count, const cl_event *waits, cl_event *event) {
    ENTER;
    fill job = {range_of(buffer, offset, bytes), bytes, pattern_bytes};
    if (pattern_bytes == 0 || sizeof job.pattern % pattern_bytes || offset % pattern_bytes || bytes % pattern_bytes)
        violation("a fill's pattern is not a power of two up to 128 that divides its range");
    memcpy(job.pattern, pattern, pattern_bytes);
    return enqueue(queue, (work){run_fill, &job, sizeof job, {buffer}}, wait_count, waits, event);
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags, size_t offset,
                         size_t bytes, cl_uint wait_count, const cl_event *waits, cl_event *event, cl_int *error) {
    ENTER_CONSTRUCTOR(error);
    (void)flags;
    char *data = range_of(buffer, offset, bytes);
    cl_int code = enqueue(queue, (work){.held = {buffer}, .blocking = blocking}, wait_count, waits, event);
    return code == CL_SUCCESS ? succeed_with(data, error) : fail_with(code, error);
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *data, cl_uint wait_count,
                               const cl_event *waits, cl_event *event) {
    ENTER;
    range_of(buffer, (size_t)((char *)data - buffer->data), 1);
    return enqueue(queue, (work){.held = {buffer}}, wait_count, waits, event);
}
