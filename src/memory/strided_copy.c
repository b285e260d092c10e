/* A rectangle's rows are as wide as both sides have neighbours, and run along the longest other axis. Each step of the
 * command copies one, so that the steps walk the remaining axes. */
#include "memory/strided_copy.h"

#include "memory/copy.h"
#include "memory/elements.h"

#include <limits.h>

enum { FROM, TO };

typedef struct strided_plan {
    rect_copy first;
    shape steps[2]; // the remaining axes of each side, with strides in bytes, none of them negative
} strided_plan;

static cl_int enqueue_step(const void *data, const enqueue_point *at) {
    const strided_plan *self = data;
    rect_copy next = self->first;
    for (int side = FROM; side <= TO; side++)
        next.sides[side].first += (size_t)shape_offset(&self->steps[side], at->step);
    enqueue_point only = *at;
    only.step = 0;
    return rect_copy_enqueue(&next, &only);
}

static size_t take_axis(strided_plan *self, unsigned axis) {
    size_t size = self->steps[FROM].sizes[axis];
    self->steps[FROM].sizes[axis] = self->steps[TO].sizes[axis] = 1;
    return size;
}

// The longest on which both strides are at least `width`, or exactly that; or else the rank.
static unsigned find_axis(const strided_plan *self, size_t width, bool exactly) {
    const shape *from = &self->steps[FROM], *to = &self->steps[TO];
    unsigned found = from->rank;
    for (unsigned axis = 0; axis < from->rank; axis++) {
        size_t low = (size_t)MIN(from->strides[axis], to->strides[axis]);
        bool fits = exactly ? low == width && from->strides[axis] == to->strides[axis] : low >= width;
        if (fits && from->sizes[axis] > (found < from->rank ? from->sizes[found] : 1))
            found = axis;
    }
    return found;
}

oclet_status strided_copy(oclet_queue *queue, oclet_buffer *to, oclet_buffer *from, const oclet_sync *sync) {
    const memory_use uses[] = {buffer_use(from, ACCESS_READ), buffer_writing_all(to)};
    size_t unit = to->info.layout.element_bytes;
    strided_plan self = {{{unit, 1, 1}, {from->allocation, to->allocation}},
                         {shape_of(&from->info), shape_of(&to->info)}};
    unsigned rank = to->info.rank, axis;
    for (axis = 0; axis < rank; axis++) {
        for (int side = FROM; side <= TO; side++)
            self.steps[side].strides[axis] = (ptrdiff_t)(stride_length(self.steps[side].strides[axis]) * unit);
        if (self.steps[FROM].strides[axis] == 0)
            take_axis(&self, axis);
    }
    size_t *size = self.first.size;
    while ((axis = find_axis(&self, size[0], true)) < rank)
        size[0] *= take_axis(&self, axis);
    if ((axis = find_axis(&self, size[0], false)) < rank)
        size[1] = take_axis(&self, axis);
    for (int side = FROM; side <= TO; side++)
        self.first.sides[side] = (rect_side){
            uses[side].bytes.first, .row_pitch = axis < rank ? (size_t)self.steps[side].strides[axis] : size[0]};
    size_t steps = shape_count(&self.steps[FROM]);
    if (steps >= UINT_MAX)
        return FAIL(OCLET_ERROR_UNSUPPORTED, "%s has too many gaps for the driver's copies; make its buffer read-write",
                    NAME_OF(to));
    const command_desc work = {OCLET_COMMAND_COPY,
                               buffer_subject(to),
                               uses,
                               COUNT_OF(uses),
                               enqueue_step,
                               &self,
                               (unsigned)steps - 1,
                               .bytes = steps * size[0] * size[1]};
    return submit(queue, &work, sync, NULL);
}
