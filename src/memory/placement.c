#include "memory/placement.h"

#include "base/error.h"
#include "base/util.h"

oclet_status placement_check_sizes(unsigned rank, const size_t sizes[OCLET_MAX_RANK], size_t count,
                                   size_t element_bytes, shape *result, const char *call) {
    if (rank > OCLET_MAX_RANK)
        return FAIL_INVALID("%s: the rank is %u, but a shape has at most %d axes", call, rank, OCLET_MAX_RANK);
    size_t bytes = element_bytes;
    for (unsigned axis = 0; axis < OCLET_MAX_RANK; axis++) {
        if (axis >= rank && sizes[axis] != 0)
            return FAIL_INVALID("%s: the rank is %u, but axis %u is given a size; OCLET_SHAPE sets both", call, rank,
                                axis);
        if (sizes[axis] > PTRDIFF_MAX)
            return FAIL_INVALID("%s: the size of axis %u is negative (%td)", call, axis, (ptrdiff_t)sizes[axis]);
        if (__builtin_mul_overflow(bytes, MAX(sizes[axis], 1), &bytes) || bytes > PTRDIFF_MAX)
            return FAIL_INVALID("%s: the shape's sizes multiply to more than can be addressed", call);
    }
    *result = rank > 0 ? shape_contiguous(rank, sizes) : shape_flat(count);
    if (count != 0 && count != shape_count(result))
        return FAIL_INVALID("%s: the count is %zu, but the shape %s has %zu elements; leave the count out", call, count,
                            SHAPE_NAME(result), shape_count(result));
    return OCLET_OK;
}

oclet_status placement_check_strides(const oclet_view_desc *desc, size_t element_bytes, shape *self, const char *call) {
    bool given = desc->has_strides;
    if (given && desc->rank == 0)
        return FAIL_INVALID("%s: there are strides but no shape; use OCLET_SHAPE", call);
    size_t room = PTRDIFF_MAX / element_bytes - 1;
    for (unsigned axis = 0; axis < OCLET_MAX_RANK; axis++) {
        size_t length = stride_length(desc->strides[axis]);
        if (length == 0)
            continue;
        if (axis >= desc->rank)
            return FAIL_INVALID("%s: the rank is %u, but axis %u is given a stride; OCLET_SHAPE sets the rank", call,
                                desc->rank, axis);
        size_t steps = MAX(self->sizes[axis], 2) - 1;
        if (steps > room / length)
            return FAIL_INVALID("%s: the strides reach further than can be addressed", call);
        room -= steps * length;
        given = true;
    }
    for (unsigned axis = 0; given && axis < self->rank; axis++)
        self->strides[axis] = desc->strides[axis];
    return OCLET_OK;
}

shape placement_merge_axes(const shape *self) {
    shape merged = {0};
    for (unsigned axis = 0; axis < self->rank; axis++) {
        size_t size = self->sizes[axis];
        if (size == 1)
            continue;
        if (merged.rank > 0 && (size_t)merged.strides[merged.rank - 1] == size * (size_t)self->strides[axis])
            size *= merged.sizes[--merged.rank];
        merged.sizes[merged.rank] = size;
        merged.strides[merged.rank++] = self->strides[axis];
    }
    return merged.rank > 0 ? merged : shape_flat(1);
}

// An array of bytes. The last axis runs through an element, so that views of another type need no rules of their own.
typedef struct byte_grid {
    unsigned rank;
    ptrdiff_t sizes[OCLET_MAX_RANK + 1], strides[OCLET_MAX_RANK + 1];
} byte_grid;

static byte_grid grid_of(const shape *elements, size_t element_bytes) {
    byte_grid grid = {elements->rank + 1};
    for (unsigned axis = 0; axis < elements->rank; axis++) {
        grid.sizes[axis] = (ptrdiff_t)elements->sizes[axis];
        grid.strides[axis] = elements->strides[axis] * (ptrdiff_t)element_bytes;
    }
    grid.sizes[elements->rank] = (ptrdiff_t)element_bytes;
    grid.strides[elements->rank] = 1;
    return grid;
}

static byte_grid merged_grid_of(const placed_shape *array) {
    const shape merged = placement_merge_axes(&array->shape);
    byte_grid grid = grid_of(&merged, array->element_bytes);
    unsigned last = merged.rank - 1;
    if (merged.strides[last] == 1) {
        grid.sizes[last] *= grid.sizes[--grid.rank];
        grid.strides[last] = 1;
    }
    return grid;
}

// Gives the coordinates of the byte with that index, and returns its distance from the first.
static ptrdiff_t locate(const byte_grid *grid, ptrdiff_t index, ptrdiff_t *coordinates) {
    ptrdiff_t offset = 0;
    for (unsigned axis = grid->rank; axis-- > 0; index /= grid->sizes[axis]) {
        coordinates[axis] = index % grid->sizes[axis];
        offset += coordinates[axis] * grid->strides[axis];
    }
    return offset;
}

// The first step along each axis of the view moves some way along each of the parent's. The later steps do the same,
// and so make a stride, as long as none of the parent's coordinates runs off its end and into the next.
bool placement_compose(placed_shape *view, const placed_shape *parent) {
    const byte_grid outer = merged_grid_of(parent), inner = grid_of(&view->shape, view->element_bytes);
    ptrdiff_t first = (ptrdiff_t)view->first_byte, unit = (ptrdiff_t)view->element_bytes;
    ptrdiff_t start[OCLET_MAX_RANK + 1], next[OCLET_MAX_RANK + 1], room[OCLET_MAX_RANK + 1][2];
    ptrdiff_t offset = locate(&outer, first, start);
    for (unsigned along = 0; along < outer.rank; along++) {
        room[along][0] = start[along];
        room[along][1] = outer.sizes[along] - 1 - start[along];
    }
    shape moved = view->shape;
    for (unsigned axis = 0; axis < inner.rank; axis++) {
        ptrdiff_t steps = inner.sizes[axis] - 1;
        ptrdiff_t stride = locate(&outer, first + (steps > 0 ? inner.strides[axis] : 0), next) - offset;
        for (unsigned along = 0; along < outer.rank; along++) {
            ptrdiff_t step = next[along] - start[along], *left = &room[along][step > 0];
            ptrdiff_t length = (ptrdiff_t)stride_length(step);
            if (length > 0 && steps > *left / length)
                return false;
            *left -= steps * length;
        }
        if (axis < moved.rank ? stride % unit != 0 : steps > 0 && stride != 1)
            return false;
        if (axis < moved.rank)
            moved.strides[axis] = stride / unit;
    }
    view->shape = moved;
    view->first_byte = parent->first_byte + (size_t)offset;
    return true;
}
