/* Copying and filling on the device, rectangles, and moving memory between devices. */
#ifndef OCLET_COPY_H
#define OCLET_COPY_H

#include <oclet/buffer.h>
#include <oclet/detail/each.h>

OCLET_BEGIN_DECLS

/* The buffers must hold one element type. Their shapes need not agree. The ranges may overlap, as in memmove. */
OCLET_API OCLET_NODISCARD oclet_status oclet_copy(oclet_queue *queue, oclet_buffer *to, size_t to_offset,
                                                  oclet_buffer *from, size_t from_offset, size_t count,
                                                  const oclet_sync *sync);

/* Repeats a pattern of any length, which must divide `count`. You may reuse `pattern` as soon as the call returns. */
OCLET_API OCLET_NODISCARD oclet_status oclet_fill(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count,
                                                  const void *pattern, size_t pattern_count, const oclet_sync *sync);

/* Where a rectangle lies in a grid of elements. */
typedef struct oclet_place {
    size_t x, y, z;     /* its first element, row and slice */
    size_t row_pitch;   /* from one row to the next; by default the rectangle's width */
    size_t slice_pitch; /* a multiple of row_pitch; by default the rectangle's height in rows */
} oclet_place;

/* A 2D or 3D rectangle, and its place on each side:
 *
 *     &(oclet_rect){OCLET_SIZE(2, 2), .from = {.row_pitch = 3}, .to = {.x = 1, .y = 1, .row_pitch = 3}}
 */
typedef struct oclet_rect {
    unsigned rank;  /* how many of `size` count, from 1 to 3 */
    size_t size[3]; /* width, height, depth */
    oclet_place from, to;
} oclet_rect;

/* Sets `rank` and `size` from one to three sizes. A height that is left out counts as 1, whereas a height of 0 makes
 * the rectangle empty. */
#define OCLET_SIZE(...) OCLET_JOIN_(OCLET_SIZES_, OCLET_COUNT_(~, __VA_ARGS__))(size, __VA_ARGS__)

/* As oclet_read, oclet_write and oclet_copy, for contiguous buffers. Host memory between the rows is not touched. */
OCLET_API OCLET_NODISCARD oclet_status oclet_read_rect(oclet_queue *queue, oclet_buffer *buffer, const oclet_rect *rect,
                                                       void *destination, const oclet_sync *sync);
OCLET_API OCLET_NODISCARD oclet_status oclet_write_rect(oclet_queue *queue, oclet_buffer *buffer,
                                                        const oclet_rect *rect, const void *source,
                                                        const oclet_sync *sync);
OCLET_API OCLET_NODISCARD oclet_status oclet_copy_rect(oclet_queue *queue, oclet_buffer *to, oclet_buffer *from,
                                                       const oclet_rect *rect, const oclet_sync *sync);

typedef enum oclet_migration {
    OCLET_TO_DEVICE, /* the queue's */
    OCLET_TO_HOST,
    OCLET_TO_DEVICE_DISCARD, /* leaves the contents undefined; for a view, it keeps them */
} oclet_migration;

/* Moves the buffer's whole allocation ahead of need. This changes only speed: commands move memory by themselves. */
OCLET_API OCLET_NODISCARD oclet_status oclet_migrate(oclet_queue *queue, oclet_buffer *buffer, oclet_migration where,
                                                     const oclet_sync *sync);

/* The same calls, with a description of what the host pointer points to. The macros supply it for you (host.h). */
OCLET_API OCLET_NODISCARD oclet_status oclet_fill_typed(oclet_host_array host, oclet_queue *queue, oclet_buffer *buffer,
                                                        size_t offset, size_t count, const void *pattern,
                                                        size_t pattern_count, const oclet_sync *sync);
OCLET_API OCLET_NODISCARD oclet_status oclet_read_rect_typed(oclet_host_array host, oclet_queue *queue,
                                                             oclet_buffer *buffer, const oclet_rect *rect,
                                                             void *destination, const oclet_sync *sync);
OCLET_API OCLET_NODISCARD oclet_status oclet_write_rect_typed(oclet_host_array host, oclet_queue *queue,
                                                              oclet_buffer *buffer, const oclet_rect *rect,
                                                              const void *source, const oclet_sync *sync);
#define oclet_fill(...) OCLET_PATTERN_CALL_(oclet_fill_typed, __VA_ARGS__)
#define oclet_read_rect(...) OCLET_BOX_CALL_(oclet_read_rect_typed, __VA_ARGS__)
#define oclet_write_rect(...) OCLET_BOX_CALL_(oclet_write_rect_typed, __VA_ARGS__)

OCLET_END_DECLS
#endif
