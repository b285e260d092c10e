/* The steps of a sort whose kernels can note a fault. Their logs are read only after the last kernel, as a kernel that
 * inherited the failure would spoil the keys. */
#pragma once

#include "algo/sort/sort.h"
#include "algo/traversal/traversal.h"

/* Starts as {0}. */
struct sort_steps {
    traversal evaluating, merging;
};

/* The sync for the last kernel, as far as the steps so far can tell. */
static inline const oclet_sync *sort_last_kernel(const operation *op, const sort_steps *steps) {
    return steps->evaluating.faults.log.buffer || steps->merging.faults.log.buffer ? &op->more : &op->last;
}
