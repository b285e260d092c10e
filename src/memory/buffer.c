/* Making buffers. */
#include "memory/buffer.h"

#include "driver/driver.h"
#include "memory/access.h"
#include "memory/elements.h"
#include "memory/host_array.h"
#include "memory/pipeline.h"
#include "memory/placement.h"
#include "memory/transfer.h"

#include <inttypes.h>
#include <stdlib.h>

static void claim(object *self) {
    oclet_buffer *buffer = (oclet_buffer *)self;
    allocation_claim(buffer->allocation);
}

static void abandon(object *self) {
    oclet_buffer *buffer = (oclet_buffer *)self;
    allocation_abandon(buffer->allocation);
}

static void destroy(object *self) {
    oclet_buffer *buffer = (oclet_buffer *)self;
    free((char *)buffer->info.struct_name);
    object_unref(buffer->lease);
    if (buffer->adopted)
        DRIVER(clReleaseMemObject)(buffer->adopted);
    if (buffer->info.whole != buffer)
        object_unref(buffer->info.whole);
    else if (buffer->scratch)
        heap_recycle(buffer->allocation);
    else if (buffer->allocation)
        object_unref(buffer->allocation->resource->holder);
}

static memory_use use_all(object *self) {
    return buffer_use((oclet_buffer *)self, ACCESS_READ);
}

static oclet_status check_lendable(const object *self, const char *call) {
    return buffer_check_contiguous((const oclet_buffer *)self, call);
}

const object_class buffer_class = {.kind = "buffer",
                                   .claim = claim,
                                   .abandon = abandon,
                                   .destroy = destroy,
                                   .use = use_all,
                                   .check_lendable = check_lendable};

oclet_buffer *buffer_create_empty(oclet_context *context, const char *label, const oclet_layout *layout) {
    oclet_buffer *buffer = object_create(&buffer_class, sizeof *buffer, &context->owner, label);
    if (buffer)
        buffer->info = (oclet_buffer_info){*layout,   .whole = buffer,          .is_contiguous = true,
                                           .rank = 1, .shape = {layout->count}, .strides = {1}};
    return buffer;
}

oclet_buffer *buffer_publish(oclet_buffer *buffer, oclet_status status) {
    return error_note_constructed(buffer_class.kind, object_publish(buffer, status));
}

static bool orders_differ(const oclet_buffer *buffer) {
    oclet_byte_order host = buffer->host_byte_order ? buffer->host_byte_order : oclet_host_byte_order();
    return host != context_of(buffer)->info.byte_order;
}

oclet_status buffer_set_modes(oclet_buffer *buffer, oclet_access access, oclet_byte_order host_byte_order,
                              const char *call) {
    if ((unsigned)access > OCLET_WRITE_ONLY || (unsigned)host_byte_order > OCLET_BIG_ENDIAN)
        return FAIL_INVALID("%s: the access or the byte order is not one of its enum's values", call);
    buffer->info.access = access;
    buffer->host_byte_order = host_byte_order;
    const oclet_layout *layout = &buffer->info.layout;
    if (layout->type == OCLET_STRUCT && layout->element_bytes > 1 && orders_differ(buffer))
        return FAIL(OCLET_ERROR_UNSUPPORTED,
                    "%s: structs cannot be converted to the device's byte order; convert them, and declare that order",
                    call);
    if (buffer_swap_bytes(buffer) && !context_of(buffer)->info.byte_order)
        return FAIL(OCLET_ERROR_UNSUPPORTED, "%s: the context's devices differ in byte order", call);
    return OCLET_OK;
}

size_t buffer_swap_bytes(const oclet_buffer *buffer) {
    size_t bytes = orders_differ(buffer) ? oclet_type_size(oclet_type_scalar(buffer->info.layout.type)) : 0;
    return bytes > 1 ? bytes : 0;
}

oclet_status buffer_check_unswapped(const oclet_buffer *buffer, const char *call) {
    if (buffer_swap_bytes(buffer) == 0)
        return OCLET_OK;
    return FAIL(OCLET_ERROR_UNSUPPORTED,
                "%s: %s needs its byte order converted, which only oclet_read and oclet_write do", call,
                NAME_OF(buffer));
}

memory_use buffer_reading(const oclet_buffer *buffer, extent bytes) {
    return (memory_use){buffer->allocation->resource, ACCESS_READ, .bytes = bytes};
}

memory_use buffer_writing(const oclet_buffer *buffer, extent bytes) {
    bool all = extent_contains(&bytes, &(extent){0, layout_bytes(&buffer->info.whole->info.layout)});
    return (memory_use){buffer->allocation->resource, all ? ACCESS_REPLACE : ACCESS_OVERWRITE, .bytes = bytes};
}

// The axis with the shortest stride that is over `least`, or the rank if there is none.
static unsigned next_axis(const shape *array, size_t least) {
    unsigned found = array->rank;
    for (unsigned axis = 0; axis < array->rank; axis++) {
        size_t stride = stride_length(array->strides[axis]);
        if (array->sizes[axis] > 1 && stride > least &&
            (found == array->rank || stride < stride_length(array->strides[found])))
            found = axis;
    }
    return found;
}

// Takes the axes from the fastest, and starts a new dimension of the box at each gap.
static bool find_box(const placed_shape *all, size_t size[3], size_t pitches[3]) {
    const shape *array = &all->shape;
    size_t taken = 1, stride = 0;
    unsigned level = 0;
    for (unsigned axis; (axis = next_axis(array, stride)) < array->rank; taken *= array->sizes[axis]) {
        stride = stride_length(array->strides[axis]);
        size_t pitch = stride * all->element_bytes, reach = size[0] + (size[1] - 1) * pitches[1];
        if (pitch != size[level] * pitches[level] && (level++ == 2 || pitch < reach))
            return false;
        pitches[level] = size[level] > 1 || level == 0 ? pitches[level] : pitch;
        size[level] *= array->sizes[axis];
    }
    return taken == shape_count_distinct(array);
}

bool buffer_find_extent(const oclet_buffer *buffer, extent *bytes) {
    const placed_shape all = buffer_placement(buffer);
    const shape_span span = shape_get_span(&all.shape);
    size_t first = all.first_byte - span.before * all.element_bytes;
    size_t size[3] = {all.element_bytes, 1, 1}, pitches[3] = {1};
    bool is_box = span.count > 0 && find_box(&all, size, pitches);
    *bytes = is_box ? extent_of_box(first, size, pitches[1], pitches[2])
                    : (extent){first, first + span.count * all.element_bytes};
    return is_box || span.count == 0;
}

memory_use buffer_writing_all(const oclet_buffer *buffer) {
    extent bytes;
    return buffer_find_extent(buffer, &bytes) ? buffer_writing(buffer, bytes) : buffer_use(buffer, ACCESS_WRITE);
}

oclet_status buffer_refuse_strided(const oclet_buffer *buffer, const char *call) {
    return FAIL_INVALID("%s: %s " NOT_CONTIGUOUS, call, NAME_OF(buffer));
}

oclet_status buffer_check_elements(const oclet_queue *queue, const oclet_buffer *buffer, size_t offset, size_t count,
                                   const char *call) {
    TRY(object_check(queue, &queue_class, NULL, call));
    TRY(object_check(buffer, &buffer_class, queue->base.owner, call));
    return layout_check_range(&buffer->info.layout, buffer, offset, count, call);
}

oclet_status buffer_check_range(const oclet_queue *queue, const oclet_buffer *buffer, size_t offset, size_t count,
                                const char *call) {
    TRY(buffer_check_elements(queue, buffer, offset, count, call));
    return buffer_check_contiguous(buffer, call);
}

static cl_int enqueue_pattern(const allocation *memory, const cl_uint4 *pattern, const enqueue_point *at) {
    size_t pattern_bytes = MIN(memory->bytes & -memory->bytes, sizeof *pattern); // drivers fill faster with a wide one
    return DRIVER(clEnqueueFillBuffer)(at->queue, memory->handle, pattern, pattern_bytes, 0, memory->bytes,
                                       ENQUEUE_EVENTS(at));
}

static cl_int enqueue_zeroing(const void *data, const enqueue_point *at) {
    static const cl_uint4 zeros;
    return enqueue_pattern(data, &zeros, at);
}

// It is a NaN as a half, a float or a double, and far from zero as any integer but a signed byte.
static cl_int enqueue_loud_pattern(const void *data, const enqueue_point *at) {
    enum { LOUD = 0x7ff77ff7 };
    static const cl_uint4 loud = {{LOUD, LOUD, LOUD, LOUD}};
    return enqueue_pattern(data, &loud, at);
}

typedef struct recipe {
    cl_mem_flags flags;
    const void *data;
    bool svm;
} recipe;

// A buffer over shared virtual memory is that memory itself, so every buffer command works on it.
static cl_mem make_buffer(allocation *memory, const void *data, cl_int *code) {
    const recipe *wanted = data;
    cl_context context = context_of(memory)->handle;
    if (wanted->svm && !memory->svm &&
        !(memory->svm = DRIVER(clSVMAlloc)(context, CL_MEM_READ_WRITE, memory->bytes, 0)))
        return NULL;
    memory->host = memory->svm;
    cl_mem_flags flags = wanted->flags | (wanted->svm ? CL_MEM_USE_HOST_PTR : wanted->data ? CL_MEM_COPY_HOST_PTR : 0);
    return DRIVER(clCreateBuffer)(context, flags, memory->bytes, wanted->svm ? memory->svm : (void *)wanted->data,
                                  code);
}

static oclet_status allocate(oclet_buffer *buffer, const oclet_buffer_desc *desc, size_t bytes) {
    oclet_context *context = context_of(buffer);
    if (!(buffer->allocation = allocation_create(context, desc->label)))
        return error_last_status();
    if (bytes == 0)
        return OCLET_OK;
    // For a large buffer, a driver would copy the data once more on the host, and then upload it slowly.
    bool copied = !desc->svm && !buffer_swap_bytes(buffer) && !pipeline_is_worthwhile(context->info.devices[0], bytes);
    const recipe wanted = {access_flags(desc->access), copied ? desc->data : NULL, desc->svm};
    TRY(allocation_fill(buffer->allocation, bytes, make_buffer, &wanted));
    if (!desc->data)
        allocation_defer_zeroing(buffer->allocation, enqueue_zeroing, buffer->allocation);
    return desc->data && !copied ? transfer_initial_data(buffer, desc->data) : OCLET_OK;
}

static oclet_status take_scratch(oclet_buffer *buffer, const oclet_queue *queue, size_t bytes) {
    heap *home = heap_of(context_of(buffer));
    if (!home)
        return error_last_status();
    if (!(buffer->allocation = heap_reuse(home, bytes, queue))) {
        if (!(buffer->allocation = allocation_create(context_of(buffer), "scratch")))
            return error_last_status();
        TRY(allocation_fill(buffer->allocation, bytes, make_buffer, &(recipe){CL_MEM_READ_WRITE}));
        allocation_claim(buffer->allocation); // for the pool, which says itself when it lets go
    }
    if (buffer->base.owner->checks) {
        lock_acquire(&home->schedule->mutex);
        allocation_defer_zeroing(buffer->allocation, enqueue_loud_pattern, buffer->allocation);
        lock_release(&home->schedule->mutex);
    }
    buffer->scratch = true;
    return OCLET_OK;
}

static oclet_status fill(oclet_buffer *buffer, const oclet_buffer_desc *desc, const shape *elements) {
    const char *call = "oclet_buffer_create";
    const oclet_context_info *context = &context_of(buffer)->info;
    size_t bytes = layout_bytes(&buffer->info.layout);
    TRY(buffer_set_modes(buffer, desc->access, desc->host_byte_order, call));
    TRY(buffer_set_struct_name(buffer, desc->struct_name, call));
    buffer_set_shape(buffer, elements, desc->rank > 0);
    if (desc->scratch && (desc->data || desc->svm))
        return FAIL_INVALID("%s: a scratch buffer takes no data, and is not shared virtual memory", call);
    if (desc->svm && (!context->svm || !DRIVER_HAS(clSVMAlloc)))
        return FAIL(OCLET_ERROR_UNSUPPORTED, "shared virtual memory is unsupported on %s",
                    NAME_OF(context->devices[0]));
    if (bytes > context->max_allocation_bytes)
        return FAIL(OCLET_ERROR_OUT_OF_MEMORY, "%s needs %zu bytes, but the device allocates at most %" PRIu64,
                    NAME_OF(buffer), bytes, context->max_allocation_bytes);
    if (desc->queue)
        TRY(object_check(desc->queue, &queue_class, buffer->base.owner, call));
    return desc->scratch && bytes > 0 ? take_scratch(buffer, desc->queue, bytes) : allocate(buffer, desc, bytes);
}

static oclet_status describe(oclet_context *context, const oclet_buffer_desc *desc, oclet_layout *layout,
                             shape *elements) {
    const char *call = "oclet_buffer_create";
    TRY(object_check(context, &context_class, NULL, call));
    if (!desc)
        return FAIL_INVALID("%s: the descriptor is NULL", call);
    TRY(placement_check_sizes(desc->rank, desc->shape, desc->count, 1, elements, call));
    const oclet_layout wanted = {desc->type, desc->element_bytes, shape_count(elements)};
    TRY(host_array_init_layout(layout, wanted, desc->host, desc->data, call));
    // An empty array's other sizes still give it strides, which must not overflow.
    return layout->count > 0 ? OCLET_OK
                             : placement_check_sizes(desc->rank, desc->shape, 0, layout->element_bytes, elements, call);
}

oclet_buffer *oclet_buffer_create(oclet_context *context, const oclet_buffer_desc *desc) {
    oclet_layout layout;
    shape elements;
    oclet_buffer *buffer = describe(context, desc, &layout, &elements) == OCLET_OK
                               ? buffer_create_empty(context, desc->label, &layout)
                               : NULL;
    return buffer_publish(buffer, buffer ? fill(buffer, desc, &elements) : error_last_status());
}

const oclet_buffer_info *oclet_buffer_get_info(const oclet_buffer *buffer) {
    return buffer ? &buffer->info : NULL;
}

void *oclet_buffer_address(const oclet_buffer *buffer) {
    if (!buffer || !buffer->allocation->svm || buffer_check_contiguous(buffer, __func__) != OCLET_OK)
        return NULL;
    return (char *)buffer->allocation->svm + buffer->info.offset_bytes;
}

oclet_status oclet_buffer_on_destroy(oclet_buffer *buffer, void (*function)(void *user), void *user) {
    TRY(object_check(buffer, &buffer_class, NULL, __func__));
    return function ? allocation_on_destroy(buffer->allocation, function, user)
                    : FAIL_INVALID("%s: the callback is NULL", __func__);
}
