/* Where the elements of a strided array lie. Nothing here holds state or sets an error. */
#pragma once

#include <oclet/buffer.h>

/* In NumPy's order, with strides in elements. */
typedef struct shape {
    unsigned rank;
    size_t sizes[OCLET_MAX_RANK];
    ptrdiff_t strides[OCLET_MAX_RANK];
} shape;

shape shape_of(const oclet_buffer_info *info);

/* With the strides of a contiguous array. */
shape shape_contiguous(unsigned rank, const size_t *sizes);

static inline shape shape_flat(size_t count) {
    return (shape){1, {count}, {1}};
}

static inline size_t stride_length(ptrdiff_t stride) {
    return stride < 0 ? 0 - (size_t)stride : (size_t)stride;
}

/* The rest are for shapes whose count and span are known not to overflow, as a buffer's are. */

size_t shape_count(const shape *self);
size_t shape_count_along(const shape *self, unsigned axes); /* a bit for each */
size_t shape_count_distinct(const shape *self);             /* leaving out the axes along which it is repeated */
bool shape_is_contiguous(const shape *self);
bool shapes_have_same_sizes(const shape *a, const shape *b);

/* The memory from the lowest element to the highest, in elements. The first element is `before` from its start. */
typedef struct shape_span {
    size_t before, count;
} shape_span;

shape_span shape_get_span(const shape *self);

/* From the first element to the one with that index, which counts them in their order. */
ptrdiff_t shape_offset(const shape *self, size_t index);

/* Gives `self` the sizes of `target`, with strides of 0 where it is repeated. If NumPy would not allow that, it returns
 * false and changes nothing. */
bool shape_broadcast(shape *self, const shape *target);

/* Grows the sizes of `self` to those that it and `other` both broadcast to, if there are any. It is then contiguous. */
bool shape_unite(shape *self, const shape *other);

/* The axes of a set, as bits from 0 to rank - 1. False if it has one that the rank does not. */
bool shape_resolve_axes(unsigned rank, oclet_axes given, unsigned *axes);

/* For messages: "(3, 4)". The text lasts as long as the statement. */
typedef struct shape_name {
    char text[OCLET_MAX_RANK * 22 + 2];
} shape_name;

shape_name shape_describe(const shape *self);
#define SHAPE_NAME(self) (shape_describe(self).text)
