/* For algorithms that find how many elements they have to store. They fill their outputs from the start, and tell the
 * number to a buffer, to the host, or to both. If nobody is told, outputs that are too short are a fault. */
#pragma once

#include "algo/traversal/traversal.h"

#define COUNTER_FILE "algo/traversal/counter.cl"

/* Binds the last output. `counted` follows the number in the fault's message. */
oclet_status counter_bind(traversal *self, oclet_buffer *count, size_t offset, const oclet_result *result,
                          const char *counted);

/* How many elements the shortest of the other outputs holds. */
cl_ulong counter_capacity(const traversal *self);

static inline const operand *counter_of(const traversal *self) {
    return &self->outputs[self->output_count - 1].to;
}

/* The arguments for COUNTER_PARAMETERS. */
#define COUNTER_ARGS(self)                                                                                             \
    counter_capacity(self), OPERAND_ARGS(counter_of(self)), (cl_uint)counter_of(self)->element_bytes
