/* A 1D to 3D box of bytes in host memory, and where it lies within a whole transfer. */
#pragma once

#include "base/copy.h"

#include <stdbool.h>

typedef struct host_box {
    size_t origin[3], size[3]; /* bytes, rows and slices; a size is at least 1 */
    char *memory;              /* of its first byte */
    size_t row_pitch, slice_pitch;
} host_box;

static inline size_t box_bytes(const host_box *box) {
    return box->size[0] * box->size[1] * box->size[2];
}

static inline bool box_is_line(const host_box *box) {
    return box->size[1] == 1 && box->size[2] == 1;
}

static inline host_box box_line(void *memory, size_t bytes) {
    return (host_box){.size = {bytes, 1, 1}, memory, bytes, bytes};
}

/* The same box with no gaps, at `memory`. */
host_box box_packed(const host_box *box, void *memory);

/* Copies `bytes` from `offset` in the box's packed order to `packed`, or back from there. */
void box_gather(const host_box *box, size_t offset, size_t bytes, char *packed, copy_function copy);
void box_scatter(const host_box *box, size_t offset, size_t bytes, char *packed, copy_function copy);

/* The first box of those packed bytes, which are whole rows unless `box` is a line. */
host_box box_first_part(const host_box *box, size_t offset, size_t bytes, char *packed);

/* Reverses the bytes of each number. */
void swap_byte_order(char *numbers, size_t bytes, size_t number_bytes);
