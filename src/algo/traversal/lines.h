/* How the kernels of lines.cl share out the lines that addressing_plan_lines has found. */
#pragma once

#include "algo/traversal/tiling.h"

/* The embedded files that such an algorithm's own must follow. */
#define LINES_FILES REDUCTION_FILES, "algo/traversal/lines.cl"

/* A variant's option, and ALONG in the kernels: no two lines lie side by side. The next bit is the algorithm's. */
enum { LINES_ALONG = 1, LINES_NEXT_OPTION = 2 };

/* For the `algorithm`. */
tiling lines_choose_tiling(const traversal *self);
void lines_write_settings(const traversal *self, text *source);

typedef struct lines_plan {
    cl_ulong8 sizes;
    cl_uint4 lanes, places;
    size_t chunks, groups;
} lines_plan;

/* The arguments for LINES_PARAMETERS. */
#define LINES_ARGS(plan) (plan)->sizes, (plan)->lanes, (plan)->places

/* For the items, once the program is loaded. If they are to be scanned, a chunk of a line goes to one lane, or else a
 * layer to one warp, with so many places as the second gives. That is 0 unless a warp can hold several rows. */
lines_plan lines_plan_items(const traversal *self, bool is_scanned);
size_t lines_rows_in_warp(const traversal *self);

/* If the lines are best left to short_totals in lines.cl, how many a group takes; otherwise 0. */
size_t lines_in_short_group(const traversal *self);

/* For the totals of those chunks, and the scratch memory that holds them, if a line has several. */
lines_plan lines_plan_totals(const traversal *self, const lines_plan *items);
oclet_status lines_take_totals(traversal *self, const lines_plan *items, operand *totals);
