/* The order in which kernels number the items of some arrays of one shape, and how they find an item in each. walk.cl
 * is the kernels' side. Sizes and strides are arguments there, so a new shape compiles nothing. */
#pragma once

#include "base/shape.h"

#include <oclet/launch.h>

/* The most that kernels count in 32 bits. It leaves room for the items past the end in a last tile. */
#define NARROW_LIMIT ((size_t)INT32_MAX - (1 << 20))

/* Axes of the arrays, the fastest first. Each may stand for several that were merged, and none has a size of 1. */
typedef struct walk {
    unsigned rank;
    size_t sizes[OCLET_MAX_RANK];
    unsigned char axes[OCLET_MAX_RANK]; /* the axis of the arrays whose stride each has */
} walk;

/* `order` lists `rank` axes of the arrays, the slowest first, or is NULL for their own order. Neighbours there are
 * merged if every array allows it. The arrays must not be empty. */
walk walk_make(const shape *arrays, size_t array_count, const unsigned char *order, unsigned rank);

static inline ptrdiff_t walk_stride(const walk *self, const shape *array, unsigned axis) {
    return axis < self->rank ? array->strides[self->axes[axis]] : 0;
}

/* Whether item n of the walk is n elements from the array's first. */
bool walk_is_linear(const walk *self, const shape *array);

/* Whether it has too many axes, or the array too many elements, for kernels that are not built with WIDE_WALK. */
bool walk_needs_width(const walk *self, const shape *array);

/* The value of a WALK or a STEPS parameter. */
typedef union walk_value {
    cl_uint narrow[8];
    cl_ulong wide[8];
} walk_value;

/* Both arguments point to `value`. */
oclet_arg walk_arg(const walk *self, bool is_wide, walk_value *value);
oclet_arg walk_steps_arg(const walk *self, const shape *array, bool is_wide, walk_value *value);

/* For divide() in walk.cl: a multiplier, a shift and the divisor itself, which is from 1 to 2^31. */
cl_uint4 divisor_of(size_t divisor);
