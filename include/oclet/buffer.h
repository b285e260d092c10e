/* Typed device memory, and transfers to and from any host pointer. */
#ifndef OCLET_BUFFER_H
#define OCLET_BUFFER_H

#include <oclet/device.h>
#include <oclet/event.h>
#include <oclet/host.h>
#include <oclet/shape.h>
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

    /* A scratch buffer starts with undefined contents. Its memory comes from the context's pool and returns there
     * (memory.h). `queue` is optional, and names the queue that will use the buffer. If that is in order, the buffer
     * can reuse memory that earlier commands on the same queue are still busy with. */
    bool scratch;
    oclet_queue *queue;

    /* In shared virtual memory, so that it can hold pointers: see oclet_buffer_address. */
    bool svm;

    /* The byte order of `data`, and of the host memory in every read, write and fill. By default it is the host's
     * own. If it differs from the device's, numbers are converted, and uses that cannot convert them (structs, maps
     * and host blocks) are refused. */
    oclet_byte_order host_byte_order;

    oclet_host_array host; /* what `data` points to; OCLET_DATA sets both */

    /* Optional, and set by OCLET_SHAPE (shape.h). `count` may then be left out. */
    unsigned rank;
    size_t shape[OCLET_MAX_RANK];

    /* For structs that expressions will use: the name of their type in the preamble, such as "particle" or
     * "struct particle". */
    const char *struct_name;
} oclet_buffer_desc;

OCLET_API oclet_buffer *oclet_buffer_create(oclet_context *context, const oclet_buffer_desc *desc);

typedef struct oclet_view_desc {
    const char *label;
    size_t offset, count; /* in the parent's elements */

    /* By default, each of these is the parent's. */
    oclet_type type; /* the range must hold a whole number of these, and start on one */
    size_t element_bytes;
    oclet_access access; /* may forbid more than the parent's, but not less */
    oclet_byte_order host_byte_order;

    /* Optional, and set by OCLET_SHAPE (shape.h). The view's first element is then the one at `offset`, and `count`
     * may be left out. Strides are in the view's own elements, and may be zero or negative. Every element must lie in
     * the parent. If all strides are 0 the view is contiguous, unless `has_strides` is set, as OCLET_STRIDES does. */
    unsigned rank;
    size_t shape[OCLET_MAX_RANK];
    ptrdiff_t strides[OCLET_MAX_RANK];
    bool has_strides;

    const char *struct_name; /* by default the parent's, unless the view has another type */
} oclet_view_desc;

/* A buffer that is a part of another, or the same bytes as another type. Every operation of the library takes a view
 * that starts anywhere. A kernel and oclet_buffer_handle need its start to be a multiple of the context's
 * alignment_bytes, and refuse it otherwise. Commands on views of one buffer are ordered even if they do not overlap.
 *
 * The offset and the strides count through the parent's elements in their order. So of a parent that is not
 * contiguous, a view is refused if no strides could reach those elements. A view of all of such a parent has that
 * parent's shape by default. */
OCLET_API oclet_buffer *oclet_buffer_view(oclet_buffer *parent, const oclet_view_desc *desc);

/* Wraps and retains a cl_mem that was made elsewhere in the same cl_context. Only the descriptor's label, type, shape,
 * struct name and byte order are used. Without a shape, the count is as many elements as fit. Commands on buffers that
 * share memory are ordered, however each buffer was made. */
OCLET_API oclet_buffer *oclet_buffer_adopt(oclet_context *context, cl_mem handle, const oclet_buffer_desc *desc);

/* Calls `function` once the library has let go of the buffer's memory: when every handle to it and to its views is
 * gone and its last command has been seen to end. Such functions run on whichever thread saw that, the latest added
 * first. They may release objects, but closing the context is refused. */
OCLET_API OCLET_NODISCARD oclet_status oclet_buffer_on_destroy(oclet_buffer *buffer, void (*function)(void *user),
                                                               void *user);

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
    size_t offset_bytes; /* where its first element is in `whole` */

    bool has_shape; /* if not it is flat, and has one axis here */
    bool is_contiguous;
    bool repeats_elements; /* some share their memory, so it cannot be written */
    unsigned rank;
    size_t shape[OCLET_MAX_RANK];
    ptrdiff_t strides[OCLET_MAX_RANK]; /* in elements */
    const char *struct_name;           /* or NULL */
} oclet_buffer_info;

/* NULL only for a NULL buffer. */
OCLET_API const oclet_buffer_info *oclet_buffer_get_info(const oclet_buffer *buffer);

/* NULL for an empty buffer, and on failure, as for a view that is not contiguous. Raw calls that use it are ordered
 * only by oclet_outside_begin. */
OCLET_API cl_mem oclet_buffer_handle(oclet_buffer *buffer);

/* Where a contiguous SVM buffer starts, for the host and for kernels alike; NULL for any other. The host may follow the
 * address only while the buffer is mapped, and a launch must name each buffer that its kernel reaches, either as an
 * argument or in its `reaches`.
 */
OCLET_API void *oclet_buffer_address(const oclet_buffer *buffer);

/* Copies `count` elements from `offset` in the buffer to the host, and waits for them. */
OCLET_API OCLET_NODISCARD oclet_status oclet_read(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count,
                                                  void *destination, const oclet_sync *sync);

/* Copies `count` elements from the host to `offset` in the buffer. You may reuse `source` as soon as the call
 * returns. To allow that, the call may wait for the commands that it depends on. Where a user event might hold those
 * back, it takes a copy instead. */
OCLET_API OCLET_NODISCARD oclet_status oclet_write(oclet_queue *queue, oclet_buffer *buffer, size_t offset,
                                                   size_t count, const void *source, const oclet_sync *sync);

/* The same calls, with a description of what the host pointer points to. The macros supply it for you (host.h). */
OCLET_API OCLET_NODISCARD oclet_status oclet_read_typed(oclet_host_array host, oclet_queue *queue, oclet_buffer *buffer,
                                                        size_t offset, size_t count, void *destination,
                                                        const oclet_sync *sync);
OCLET_API OCLET_NODISCARD oclet_status oclet_write_typed(oclet_host_array host, oclet_queue *queue,
                                                         oclet_buffer *buffer, size_t offset, size_t count,
                                                         const void *source, const oclet_sync *sync);
#define oclet_read(...) OCLET_RANGE_CALL_(oclet_read_typed, __VA_ARGS__)
#define oclet_write(...) OCLET_RANGE_CALL_(oclet_write_typed, __VA_ARGS__)

OCLET_END_DECLS
#endif
