#pragma once

#include "bench.h"

#include <oclet/math.h>

/* Of floats, doubles or their pairs, each an integer from -8 to 8, so that sums of products are exact. */
oclet_buffer *make_numbers(oclet_type type, size_t count);

/* Two such buffers agree, to `tolerance` times the largest number. */
void require_alike(oclet_buffer *a, oclet_buffer *b, double tolerance);
