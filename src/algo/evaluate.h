#pragma once

#include <oclet/buffer.h>

/* Copies the bits of `from`, which is broadcast to the shape of `to`, by a kernel. Both may be any views, of one
 * element size, and may overlap. If they have the same count, one that is contiguous may have any shape. Messages start
 * with `call`. */
oclet_status evaluate_copy(oclet_queue *queue, oclet_buffer *to, oclet_buffer *from, const oclet_sync *sync,
                           const char *call);
