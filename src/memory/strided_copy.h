#pragma once

#include <oclet/buffer.h>

/* One command of the driver's rectangle copies, which are slow for short rows but need no kernel. The views have the
 * same sizes and type, are not empty, and are in different allocations. On each axis, their strides have one sign. */
oclet_status strided_copy(oclet_queue *queue, oclet_buffer *to, oclet_buffer *from, const oclet_sync *sync);
