/* Rectangles in buffers and in host memory, in bytes. */
#pragma once

#include "memory/buffer.h"

#include <oclet/copy.h>

typedef struct rect_side {
    size_t first, end; /* from the start of the allocation, or of the host memory */
    size_t row_pitch, slice_pitch;
} rect_side;

typedef struct rect_plan {
    size_t size[3]; /* bytes, rows and slices; the first is 0 if it is empty */
    size_t count;   /* of elements */
    rect_side from, to;
} rect_plan;

/* One of the buffers may be NULL, for the host. */
oclet_status rect_make_plan(const oclet_rect *rect, const oclet_buffer *from, const oclet_buffer *to, rect_plan *plan,
                            const char *call);

/* The origin, for the driver, of the byte at `offset`. */
void rect_origin(size_t offset, size_t row_pitch, size_t slice_pitch, size_t origin[3]);
