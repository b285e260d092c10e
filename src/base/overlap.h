/* Whether strided arrays share memory. In general that is a knapsack problem, so where strides interleave so oddly that
 * a million steps do not decide it, the answer is yes. */
#pragma once

#include "base/shape.h"

/* An array whose first element starts at that byte of some memory. */
typedef struct placed_shape {
    shape shape;
    size_t first_byte, element_bytes;
} placed_shape;

bool shapes_overlap(const placed_shape *a, const placed_shape *b);

/* Whether two of its elements are one and the same. */
bool shape_overlaps_itself(const shape *self);
