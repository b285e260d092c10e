#include "operation/walk.h"

#include "base/util.h"

enum { NARROW_AXES = 4 };

static bool continues(const walk *self, const shape *arrays, size_t array_count, unsigned axis) {
    unsigned last = self->rank - 1;
    for (const shape *each = arrays; each < arrays + array_count; each++)
        if ((size_t)each->strides[axis] != (size_t)walk_stride(self, each, last) * self->sizes[last])
            return false;
    return true;
}

walk walk_make(const shape *arrays, size_t array_count, const unsigned char *order, unsigned rank) {
    walk self = {0};
    while (rank-- > 0) {
        unsigned char axis = order ? order[rank] : (unsigned char)rank;
        size_t size = arrays->sizes[axis];
        if (size == 1)
            continue;
        if (self.rank > 0 && continues(&self, arrays, array_count, axis)) {
            self.sizes[self.rank - 1] *= size;
        } else {
            self.sizes[self.rank] = size;
            self.axes[self.rank++] = axis;
        }
    }
    return self;
}

bool walk_is_linear(const walk *self, const shape *array) {
    size_t stride = 1;
    for (unsigned axis = 0; axis < self->rank; stride *= self->sizes[axis++])
        if ((size_t)walk_stride(self, array, axis) != stride)
            return false;
    return true;
}

bool walk_needs_width(const walk *self, const shape *array) {
    return self->rank > NARROW_AXES || shape_count(array) > NARROW_LIMIT || shape_get_span(array).count > NARROW_LIMIT;
}

// Granlund and Montgomery's method, for numbers of 31 bits.
cl_uint4 divisor_of(size_t divisor) {
    cl_uint shift = 0;
    while ((uint64_t)1 << shift < divisor)
        shift++;
    return (cl_uint4){{(cl_uint)(((uint64_t)1 << (31 + shift)) / divisor + 1), shift, (cl_uint)divisor}};
}

oclet_arg walk_arg(const walk *self, bool is_wide, walk_value *value) {
    *value = (walk_value){.wide = {0}};
    size_t turn = 1; // the items for each step along the next axis
    for (unsigned axis = 0; axis < self->rank; axis++) {
        turn *= self->sizes[axis];
        if (is_wide) {
            value->wide[axis] = axis == 0 || axis + 1 < self->rank ? turn : 0;
        } else if (axis + 1 < self->rank) {
            const cl_uint4 divisor = divisor_of(turn);
            value->narrow[1 + axis] = divisor.s[0];
            value->narrow[NARROW_AXES + 1 + axis] = divisor.s[1];
        }
    }
    if (!is_wide)
        value->narrow[0] = (cl_uint)self->sizes[0];
    return is_wide ? (oclet_arg){OCLET_ARG_VALUE, OCLET_ULONG8, sizeof value->wide, value}
                   : (oclet_arg){OCLET_ARG_VALUE, OCLET_UINT8, sizeof value->narrow, value};
}

oclet_arg walk_steps_arg(const walk *self, const shape *array, bool is_wide, walk_value *value) {
    *value = (walk_value){.wide = {0}};
    uint64_t covered = 0; // by a whole turn of the axis before
    for (unsigned axis = 0; axis < self->rank; axis++) {
        uint64_t stride = (uint64_t)(int64_t)walk_stride(self, array, axis);
        if (is_wide)
            value->wide[axis] = stride - covered;
        else
            value->narrow[axis] = (cl_uint)(stride - covered);
        covered = stride * self->sizes[axis];
    }
    return is_wide ? (oclet_arg){OCLET_ARG_VALUE, OCLET_ULONG8, sizeof value->wide, value}
                   : (oclet_arg){OCLET_ARG_VALUE, OCLET_UINT4, sizeof(cl_uint4), value};
}
