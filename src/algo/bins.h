/* What histogram and scatter share: each item sends a value to a bin, and the values in a bin are combined into its
 * total. There is a bin for each element of the main output. If there is a second buffer of items, such as weights or
 * indices, it is the input after `in`. */
#pragma once

#include "algo/traversal/addressing.h"
#include "algo/traversal/types.h"

typedef enum bins_job {
    BINS_COUNT,   /* the item gives the bin, and the value is 1 */
    BINS_WEIGH,   /* the item gives the bin, and the second input the value */
    BINS_COMBINE, /* the second input gives the bin, and the item is combined with the element by variant.op */
    BINS_REPLACE, /* the second input gives the bin, and the last item replaces the element */
} bins_job;

/* For the first two jobs, if items are not themselves bins: the range that the bins divide evenly. */
typedef struct bins_range {
    double low, high;
} bins_range;

extern const algorithm histogram_algorithm, scatter_algorithm;

/* Does the rest of the call, once the operands are bound and the shape and the types are set. `range` may be NULL. */
oclet_status bins_run(traversal *self, bins_job job, const bins_range *range, const char *label);
