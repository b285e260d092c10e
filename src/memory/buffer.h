#pragma once

#include "memory/allocation.h"
#include "memory/layout.h"
#include "memory/part.h"

struct oclet_buffer {
    object base;
    oclet_buffer_info info; /* a view holds a reference to `whole`, and a whole buffer to its allocation's holder */
    allocation *allocation;
    oclet_byte_order host_byte_order;
    bool scratch;
    cl_mem adopted;
    bool is_under_adopted;       /* the hidden whole of an adopted buffer, which has the access of that handle */
    _Atomic(part_lease *) lease; /* of a view whose handle has been given out */
};

extern const object_class buffer_class;

/* A buffer with no allocation yet, and one reference; NULL on failure. */
oclet_buffer *buffer_create_empty(oclet_context *context, const char *label, const oclet_layout *layout);

/* oclet_buffer_view, with messages that name `call`. */
oclet_buffer *view_create(oclet_buffer *parent, const oclet_view_desc *desc, const char *call);

/* Ends a public constructor, as object_publish does. */
oclet_buffer *buffer_publish(oclet_buffer *buffer, oclet_status status);

/* Refuses enums out of range, and a declared byte order that the elements cannot be converted from. */
oclet_status buffer_set_modes(oclet_buffer *buffer, oclet_access access, oclet_byte_order host_byte_order,
                              const char *call);

/* The size of the numbers whose bytes must be reversed between host and device, or 0. */
size_t buffer_swap_bytes(const oclet_buffer *buffer);

/* Refuses a buffer whose byte order needs converting, for operations that cannot convert it. */
oclet_status buffer_check_unswapped(const oclet_buffer *buffer, const char *call);

/* The object that messages about a command on this buffer should name. The command holds that object, so for a
 * scratch buffer it is the allocation: holding the buffer would keep its memory out of the pool. */
static inline void *buffer_subject(oclet_buffer *buffer) {
    return buffer->scratch ? (void *)buffer->allocation : buffer;
}

/* For messages, after a buffer's name. */
#define NOT_CONTIGUOUS "is a view that is not contiguous; oclet_copy it to a new buffer, to pack it"

OCLET_COLD oclet_status buffer_refuse_strided(const oclet_buffer *buffer, const char *call);

static inline oclet_status buffer_check_contiguous(const oclet_buffer *buffer, const char *call) {
    return buffer->info.is_contiguous ? OCLET_OK : buffer_refuse_strided(buffer, call);
}

/* As object_check, and it must be contiguous. */
static inline oclet_status buffer_check(const oclet_buffer *buffer, const object_owner *owner, const char *call) {
    TRY(object_check(buffer, &buffer_class, owner, call));
    return buffer_check_contiguous(buffer, call);
}

/* Checks that `buffer` is one that `queue` can use, that it has the range, and that it is contiguous. */
oclet_status buffer_check_range(const oclet_queue *queue, const oclet_buffer *buffer, size_t offset, size_t count,
                                const char *call);

/* The same, for the few calls that take any view. */
oclet_status buffer_check_elements(const oclet_queue *queue, const oclet_buffer *buffer, size_t offset, size_t count,
                                   const char *call);

/* Where that element of a contiguous buffer is in the allocation. */
static inline size_t buffer_byte_offset(const oclet_buffer *buffer, size_t offset) {
    return buffer->info.offset_bytes + offset * buffer->info.layout.element_bytes;
}

/* Where those elements of a contiguous buffer are in the allocation. */
static inline extent buffer_range(const oclet_buffer *buffer, size_t offset, size_t count) {
    return (extent){buffer_byte_offset(buffer, offset), buffer_byte_offset(buffer, offset + count)};
}

/* Where any buffer's elements are. If they are not a box, it gives all the bytes from the lowest to the highest, and
 * returns false. */
bool buffer_find_extent(const oclet_buffer *buffer, extent *bytes);

static inline extent buffer_extent(const oclet_buffer *buffer) {
    if (buffer->info.is_contiguous)
        return buffer_range(buffer, 0, buffer->info.layout.count);
    extent bytes;
    buffer_find_extent(buffer, &bytes);
    return bytes;
}

/* A use of all its elements. */
static inline memory_use buffer_use(const oclet_buffer *buffer, access_mode mode) {
    return (memory_use){buffer->allocation->resource, mode, .bytes = buffer_extent(buffer)};
}

/* A use that reads those bytes of its allocation, and one that writes them without reading. */
memory_use buffer_reading(const oclet_buffer *buffer, extent bytes);
memory_use buffer_writing(const oclet_buffer *buffer, extent bytes);

/* A use that writes all its elements, and keeps what lies between them. */
memory_use buffer_writing_all(const oclet_buffer *buffer);

/* The cl_mem that starts where the buffer does, which for a view must be aligned; NULL if it is empty. It lasts as
 * long as the buffer. */
oclet_status buffer_driver_handle(oclet_buffer *buffer, cl_mem *handle);

/* The same for one launch, where it may be longer than the buffer unless `exact`. It lasts as long as `*holder`, a
 * reference that also keeps the memory. */
oclet_status buffer_lend_handle(oclet_buffer *buffer, bool exact, cl_mem *handle, object **holder);
