/* How a traversal divides its items. A tile is what a group holds at once, and a span is all the tiles of one group. */
#pragma once

#include "algo/traversal/operator.h"

/* For items that share nothing. Like the others, it needs the traversal's operands, types and addressing. */
tiling tiling_for_map(const traversal *self);

/* Whether a core then goes through tiles in a loop of its own, as the driver would not make vectors of the work. */
bool tiling_maps_serially(const traversal *self);

/* As tiling_for_map, if an input lies across the output. A GPU turns a tile in so many elements of local memory. */
tiling tiling_for_rectangles(const traversal *self);
size_t tiling_stage_items(const tiling *tiles);

/* What the kernels of an algorithm with an operator need of their tiles. */
typedef struct tile_needs {
    size_t held_bytes;  /* what a lane keeps for each item, if that may be more than an element */
    size_t local_bytes; /* the local memory that a group needs for each item */
    unsigned cpu_run;   /* on PATH_CPU, the items of a run; if it is 0, as many as fit in cpu_run_bytes */
    unsigned cpu_run_bytes;
    unsigned nvidia_run_bytes; /* on PATH_NVIDIA, the least that a run should hold */
    bool looks_back;           /* groups wait for each other there, so registers are limited to keep more running */
} tile_needs;

tiling tiling_for_operator(const traversal *self, tile_needs needs);

tiling tiling_for_reduction(const traversal *self);

/* How many elements of each operand one instruction can move, if they lie well. */
unsigned tiling_longest_pack(const traversal *self);

/* Whether a group can have so much local memory. */
bool tiling_fits(const traversal *self, size_t local_bytes);

/* The bytes that are read from the inputs for each item. */
size_t tiling_streamed_bytes(const traversal *self);

static inline size_t tile_items(const tiling *tiles) {
    return (size_t)tiles->group * tiles->rows * tiles->run;
}

/* How many groups a compute unit runs at once. That is known only on NVIDIA's, if the registers are limited. */
size_t tiling_resident_groups(const tiling *tiles);

/* For kernels that loop with EACH_OF_GROUP (item.cl): the turns of each work-item, and the groups for `count` turns. */
size_t tiling_turns_each(const traversal *self);
size_t tiling_plain_groups(const traversal *self, size_t count);

typedef struct spans {
    size_t count; /* at least 1 */
    cl_ulong items;
} spans;

/* Spans of an even number of tiles, enough of them to keep the device busy. */
spans tiling_spans(const traversal *self);
