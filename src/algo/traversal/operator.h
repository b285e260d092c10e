/* The host's side of operator.cl: how items are combined, and in what type. An algorithm that only counts its items
 * sets variant.is_count, and calls neither of the setters here. */
#pragma once

#include "algo/traversal/types.h"

static inline bool op_gives_index(oclet_op op) {
    return op == OCLET_ARGMIN || op == OCLET_ARGMAX;
}

/* Checks and sets the operator, once the texts are set. */
oclet_status operator_set(traversal *self, oclet_op op, bool skip_nan);

/* Whether the items must be combined in their own order, or numbered in it. */
static inline bool operator_needs_order(const traversal *self) {
    return self->texts[TEXT_COMBINE] || op_gives_index(self->variant.op);
}

/* Chooses the types, once the operator, the inputs and any `out` are set. `type` is the descriptor's field, and
 * `axes` are those that are combined. */
oclet_status operator_set_types(traversal *self, oclet_type type, unsigned axes, const oclet_result *result);

/* What partial_result gives, before it is converted for `out` or for the host. */
oclet_type operator_result_type(const traversal *self);

/* The size of a partial, and room for an accumulator. */
size_t operator_partial_bytes(const traversal *self);
size_t operator_accumulator_bytes(const traversal *self);

/* For an `algorithm` that has an operator: its hooks, and the embedded files that its own must follow. */
void operator_write_settings(const traversal *self, text *source);
void operator_write_label(const traversal *self, text *label);
#define REDUCTION_FILES                                                                                                \
    "algo/traversal/operator.cl", "algo/traversal/accumulator.cl", "algo/traversal/marks.cl",                          \
        "algo/traversal/reduction.cl"
