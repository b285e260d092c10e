#pragma once

#include "algo/traversal/traversal.h"

/* For an algorithm that has an evaluation as one of its steps: begin a traversal with this, bind its inputs, and then
 * call evaluate_outputs. If that makes a log of faults, the caller must check it. */
extern const algorithm evaluate_algorithm;
oclet_status evaluate_outputs(traversal *self, const oclet_output *outputs, size_t count, const char *label);

/* The same in two steps, for a caller that sets the outputs itself. There must be items, no faults to log, and no input
 * that an output overlaps. */
oclet_status evaluate_load(traversal *self, const char *label);
oclet_status evaluate_launch(traversal *self);

/* Copies the bits of `from`, which is broadcast to the shape of `to`, by a kernel. Both may be any views, of one
 * element size, and may overlap. If they have the same count, one that is contiguous may have any shape. Messages start
 * with `call`. */
oclet_status evaluate_copy(oclet_queue *queue, oclet_buffer *to, oclet_buffer *from, const oclet_sync *sync,
                           const char *call);
