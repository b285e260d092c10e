/* Typed device memory, and transfers to and from any host pointer. */
#ifndef OCLET_BUFFER_H
#define OCLET_BUFFER_H

#include <oclet/event.h>
#include <oclet/type.h>

OCLET_BEGIN_DECLS

/* What kernels may do with memory. Transfers can always read and write it. */
typedef enum oclet_access {
    OCLET_READ_WRITE,
    OCLET_READ_ONLY, /* feeds only const and constant pointers; launches that share it may overlap */
    OCLET_WRITE_ONLY,
} oclet_access;

typedef struct oclet_buffer_desc {
    const char *label;
    oclet_type type;      /* or leave it out and give... */
    size_t element_bytes; /* ...the size of a struct */
    size_t count;
    const void *data; /* copied before the call returns; without it the buffer holds zeros */
    oclet_access access;
    bool scratch; /* the contents start undefined, and the memory may come from the context's pool */
} oclet_buffer_desc;

OCLET_API oclet_buffer *oclet_buffer_create(oclet_context *context, const oclet_buffer_desc *desc);

/* What a buffer or host block holds. */
typedef struct oclet_layout {
    oclet_type type;
    size_t element_bytes;
    size_t count;
} oclet_layout;

typedef struct oclet_buffer_info {
    oclet_layout layout;
    oclet_access access;
    oclet_buffer *whole; /* the allocation that this is a view of, or else the buffer itself */
    size_t offset_bytes; /* where it starts in `whole` */
} oclet_buffer_info;

/* NULL only for a NULL buffer. */
OCLET_API const oclet_buffer_info *oclet_buffer_get_info(const oclet_buffer *buffer);

/* NULL for an empty buffer, and on failure. The library does not order raw calls that use it. */
OCLET_API cl_mem oclet_buffer_handle(oclet_buffer *buffer);

/* Copies `count` elements from `offset` in the buffer to the host, and waits for them. */
OCLET_API OCLET_NODISCARD oclet_status oclet_read(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count,
                                                  void *destination, const oclet_sync *sync);

/* Copies `count` elements from the host to `offset` in the buffer. It is done with `source` when it returns, and to
 * that end may wait for the commands that it follows: do not put it behind a user event that this thread sets later. */
OCLET_API OCLET_NODISCARD oclet_status oclet_write(oclet_queue *queue, oclet_buffer *buffer, size_t offset,
                                                   size_t count, const void *source, const oclet_sync *sync);

OCLET_END_DECLS
#endif
