/* The views of <oclet/shape.h>. Each is described as if its parent were contiguous, and view_create does the rest. */
#include "memory/buffer.h"
#include "memory/placement.h"

#include <string.h>

typedef struct selection {
    shape shape;
    size_t offset;
} selection;

static oclet_status select_all(const oclet_buffer *parent, selection *self, const char *call) {
    TRY(object_check(parent, &buffer_class, NULL, call));
    *self = (selection){shape_contiguous(parent->info.rank, parent->info.shape)};
    return OCLET_OK;
}

static oclet_buffer *publish(oclet_buffer *parent, const selection *self, oclet_status status, const char *call) {
    if (status != OCLET_OK)
        return buffer_publish(NULL, status);
    oclet_view_desc desc = {.offset = self->offset, .rank = self->shape.rank, .has_strides = true};
    memcpy(desc.shape, self->shape.sizes, sizeof desc.shape);
    memcpy(desc.strides, self->shape.strides, sizeof desc.strides);
    return view_create(parent, &desc, call);
}

static oclet_status resolve_axis(const oclet_buffer *parent, int given, unsigned *axis, const char *call) {
    const shape own = shape_of(&parent->info);
    int rank = (int)own.rank;
    if (given < -rank || given >= rank)
        return FAIL_INVALID("%s: there is no axis %d, as %s has the shape %s", call, given, NAME_OF(parent),
                            SHAPE_NAME(&own));
    *axis = (unsigned)(given < 0 ? given + rank : given);
    return OCLET_OK;
}

static oclet_status slice(const oclet_buffer *parent, int given, size_t first, size_t count, ptrdiff_t step,
                          selection *self, const char *call) {
    unsigned axis;
    TRY(select_all(parent, self, call));
    TRY(resolve_axis(parent, given, &axis, call));
    if (step == 0)
        return FAIL_INVALID("%s: the step is 0; use 1 for neighbours, or oclet_buffer_broadcast to repeat", call);
    if (first > PTRDIFF_MAX || count > PTRDIFF_MAX)
        return FAIL_INVALID("%s: `%s` is negative", call, first > PTRDIFF_MAX ? "first" : "count");
    size_t size = self->shape.sizes[axis];
    if (count == 0 ? first > size
                   : first >= size || count - 1 > (step < 0 ? first : size - 1 - first) / stride_length(step))
        return FAIL_INVALID("%s: %zu element%s from %zu in steps of %td, but axis %u of %s has %zu", call, count,
                            plural(count), first, step, axis, NAME_OF(parent), size);
    self->offset = first * (size_t)self->shape.strides[axis];
    self->shape.sizes[axis] = count;
    self->shape.strides[axis] *= count > 1 ? step : 0;
    return OCLET_OK;
}

oclet_buffer *oclet_buffer_slice(oclet_buffer *parent, int axis, size_t first, size_t count, ptrdiff_t step) {
    selection self;
    return publish(parent, &self, slice(parent, axis, first, count, step, &self, __func__), __func__);
}

static oclet_status transpose(const oclet_buffer *parent, const int *order, size_t rank, selection *self,
                              const char *call) {
    TRY(select_all(parent, self, call));
    const shape old = self->shape;
    if (!order && rank != 0)
        return FAIL_INVALID("%s: `order` is NULL, but `rank` is %zu; to reverse the axes, give 0", call, rank);
    if (order && rank != old.rank)
        return FAIL_INVALID("%s: `order` has %zu axes, but %s has the shape %s", call, rank, NAME_OF(parent),
                            SHAPE_NAME(&old));
    unsigned taken = 0;
    for (unsigned axis = 0; axis < old.rank; axis++) {
        unsigned from = old.rank - 1 - axis;
        if (order)
            TRY(resolve_axis(parent, order[axis], &from, call));
        if (taken & 1u << from)
            return FAIL_INVALID("%s: `order` has axis %u twice", call, from);
        taken |= 1u << from;
        self->shape.sizes[axis] = old.sizes[from];
        self->shape.strides[axis] = old.strides[from];
    }
    return OCLET_OK;
}

oclet_buffer *oclet_buffer_transpose(oclet_buffer *parent, const int *order, size_t rank) {
    selection self;
    return publish(parent, &self, transpose(parent, order, rank, &self, __func__), __func__);
}

static oclet_status change_shape(const oclet_buffer *parent, const oclet_shape *given, bool broadcasts, selection *self,
                                 const char *call) {
    shape wanted;
    TRY(select_all(parent, self, call));
    if (!given)
        return FAIL_INVALID("%s: the shape is NULL", call);
    if (given->rank == 0)
        return FAIL_INVALID("%s: the rank is 0; OCLET_SHAPE sets it and the sizes", call);
    TRY(placement_check_sizes(given->rank, given->shape, 0, parent->info.layout.element_bytes, &wanted, call));
    if (broadcasts ? !shape_broadcast(&self->shape, &wanted) : shape_count(&wanted) != parent->info.layout.count)
        return FAIL_INVALID("%s: %s has the shape %s, which %s %s", call, NAME_OF(parent), SHAPE_NAME(&self->shape),
                            broadcasts ? "does not broadcast to" : "has another number of elements than",
                            SHAPE_NAME(&wanted));
    if (!broadcasts)
        self->shape = wanted;
    return OCLET_OK;
}

oclet_buffer *oclet_buffer_reshape(oclet_buffer *parent, const oclet_shape *wanted) {
    selection self;
    return publish(parent, &self, change_shape(parent, wanted, false, &self, __func__), __func__);
}

oclet_buffer *oclet_buffer_broadcast(oclet_buffer *parent, const oclet_shape *wanted) {
    selection self;
    return publish(parent, &self, change_shape(parent, wanted, true, &self, __func__), __func__);
}
