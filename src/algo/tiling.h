/* How a pass divides its items: into tiles, which a group holds at once, and into spans of tiles, one a group. */
#pragma once

#include "algo/pass.h"

/* Needs the pass's operands and types. */
tiling tiling_choose(const pass *self);

/* What the inputs hold for one item. */
size_t tiling_streamed_bytes(const pass *self);

static inline size_t tile_items(const tiling *tiles) {
    return (size_t)tiles->group * tiles->rows * tiles->run;
}

typedef struct spans {
    size_t count; /* at least 1 */
    cl_ulong items;
} spans;

/* Spans of an even number of tiles, enough of them to keep the device busy. */
spans tiling_spans(const pass *self);
