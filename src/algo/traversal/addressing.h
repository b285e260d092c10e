/* Finds the shape of a traversal's items, and the order in which its kernels should take them. Where the arrays' axes
 * all merge into one, the kernels are those of flat buffers. */
#pragma once

#include "algo/traversal/traversal.h"

/* Once the inputs and the outputs of kind ITEMS are bound: takes the items' shape from `lead`, which messages call
 * `field`, checks that the others fit it, and binds the indices that the texts use. Call it again after binding more.
 */
oclet_status addressing_set_shape(traversal *self, const operand *lead, const char *field);

/* Which of the items' axes must be taken in their own order, rather than in that of memory. */
typedef enum fixed_axes { FIXED_NONE = 0, FIXED_COMBINED = 1, FIXED_KEPT = 2 } fixed_axes;

/* Call one of these once the faults are expected. The first is for items that are combined along `axes`. The second is
 * for those that share nothing. It returns whether they are best taken in rectangles of the walk's two fastest axes,
 * as when an input lies across the output. */
void addressing_plan_lines(traversal *self, unsigned axes, unsigned fixed);
bool addressing_plan_map(traversal *self);

/* For strided items. If an input is repeated, but only after so many items that a cache would have lost it, this is how
 * many such runs of items there are. Otherwise it is 1. */
size_t addressing_distant_repeats(const traversal *self);

/* For a main output that has an element for each line: checks its shape. It is numbered as the lines are. */
oclet_status addressing_set_results(traversal *self, unsigned axes);

/* For one that is filled from its start: numbers it in its own order, unless it is contiguous. */
void addressing_walk_output(traversal *self);

/* Whether every run of `pack` items that starts at a multiple of that can be moved by one instruction an operand. */
bool addressing_allows_pack(const traversal *self, size_t pack);

/* For two operands with an element for each item: whether each item has the same element in both. */
bool addressing_coincides(const traversal *self, const operand *a, const operand *b);

/* The table, with as many axes as it is read with indices; false if it cannot be seen so. */
bool addressing_of_table(const input *table, shape *result);

/* A buffer that the kernels index as a list: it may have any one stride. */
typedef struct list {
    operand elements;
    cl_long stride;
} list;

oclet_status list_of(const traversal *self, const operand *elements, const char *field, list *result);
