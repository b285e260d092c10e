/* Checks a descriptor's `axes`. */
#pragma once

#include "base/shape.h"

#include <oclet/error.h>

/* Gives them as bits, from 0 to the shape's rank. None means all. */
oclet_status axes_resolve(const char *call, const shape *items, oclet_axes given, unsigned *axes);

/* The same, but it refuses several. */
oclet_status axes_resolve_one(const char *call, const shape *items, oclet_axes given, unsigned *axes);

/* The lowest of some such bits. */
static inline unsigned axes_first(unsigned axes) {
    return (unsigned)__builtin_ctz(axes);
}
