#include "base/shape.h"

#include "base/util.h"

#include <stdio.h>
#include <string.h>

shape shape_of(const oclet_buffer_info *info) {
    shape self = {info->rank};
    memcpy(self.sizes, info->shape, sizeof self.sizes);
    memcpy(self.strides, info->strides, sizeof self.strides);
    return self;
}

shape shape_contiguous(unsigned rank, const size_t *sizes) {
    shape self = {rank};
    size_t stride = 1;
    for (unsigned axis = rank; axis-- > 0; stride *= sizes[axis]) {
        self.sizes[axis] = sizes[axis];
        self.strides[axis] = (ptrdiff_t)stride;
    }
    return self;
}

size_t shape_count_along(const shape *self, unsigned axes) {
    size_t count = 1;
    for (unsigned axis = 0; axis < self->rank; axis++)
        count *= axes >> axis & 1 ? self->sizes[axis] : 1;
    return count;
}

size_t shape_count(const shape *self) {
    return shape_count_along(self, ~0u);
}

size_t shape_count_distinct(const shape *self) {
    size_t count = 1;
    for (unsigned axis = 0; axis < self->rank; axis++)
        count *= self->strides[axis] ? self->sizes[axis] : 1;
    return count;
}

bool shape_is_contiguous(const shape *self) {
    size_t stride = 1;
    for (unsigned axis = self->rank; axis-- > 0; stride *= self->sizes[axis])
        if (self->sizes[axis] != 1 && (size_t)self->strides[axis] != stride)
            return shape_count(self) == 0;
    return true;
}

bool shapes_have_same_sizes(const shape *a, const shape *b) {
    return a->rank == b->rank && memcmp(a->sizes, b->sizes, a->rank * sizeof *a->sizes) == 0;
}

shape_span shape_get_span(const shape *self) {
    if (shape_count(self) == 0)
        return (shape_span){0};
    shape_span span = {0, 1};
    for (unsigned axis = 0; axis < self->rank; axis++) {
        size_t length = (self->sizes[axis] - 1) * stride_length(self->strides[axis]);
        span.before += self->strides[axis] < 0 ? length : 0;
        span.count += length;
    }
    return span;
}

ptrdiff_t shape_offset(const shape *self, size_t index) {
    ptrdiff_t offset = 0;
    for (unsigned axis = self->rank; index > 0 && axis-- > 0; index /= self->sizes[axis])
        offset += (ptrdiff_t)(index % self->sizes[axis]) * self->strides[axis];
    return offset;
}

// Shapes are lined up at their last axes. This is the size of the axis so many from the end.
static size_t size_from_end(const shape *self, unsigned distance) {
    return distance <= self->rank ? self->sizes[self->rank - distance] : 1;
}

bool shape_broadcast(shape *self, const shape *target) {
    if (self->rank > target->rank)
        return false;
    shape grown = *target;
    for (unsigned distance = 1; distance <= target->rank; distance++) {
        size_t size = size_from_end(self, distance);
        if (size != 1 && size != size_from_end(target, distance))
            return false;
        grown.strides[target->rank - distance] = size == 1 ? 0 : self->strides[self->rank - distance];
    }
    *self = grown;
    return true;
}

bool shape_unite(shape *self, const shape *other) {
    unsigned rank = MAX(self->rank, other->rank);
    size_t sizes[OCLET_MAX_RANK], count = 1;
    for (unsigned distance = 1; distance <= rank; distance++) {
        size_t own = size_from_end(self, distance), theirs = size_from_end(other, distance);
        sizes[rank - distance] = own == 1 ? theirs : own;
        if ((own != theirs && own != 1 && theirs != 1) || __builtin_mul_overflow(count, sizes[rank - distance], &count))
            return false;
    }
    *self = shape_contiguous(rank, sizes);
    return true;
}

// OCLET_AXIS puts the axes from 0 to 7 in the second byte, and those from -8 to -1 in the third.
bool shape_resolve_axes(unsigned rank, oclet_axes given, unsigned *axes) {
    unsigned all = (1u << rank) - 1, shift = 2 * OCLET_MAX_RANK - rank;
    *axes = (given | given >> shift) >> 8 & all;
    return (given & ~((all | all << shift) << 8)) == 0;
}

shape_name shape_describe(const shape *self) {
    shape_name name;
    char *end = name.text;
    for (unsigned axis = 0; axis < self->rank; axis++)
        end += snprintf(end, (size_t)(name.text + sizeof name.text - end), "%s%zu%s", axis == 0 ? "(" : "",
                        self->sizes[axis], axis + 1 == self->rank ? ")" : ", ");
    return name;
}
