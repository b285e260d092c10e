#include "memory/rect.h"

#include "driver/driver.h"

static bool add_product(size_t *sum, size_t a, size_t b) {
    size_t product;
    return !__builtin_mul_overflow(a, b, &product) && !__builtin_add_overflow(*sum, product, sum) &&
           *sum <= PTRDIFF_MAX;
}

typedef struct placing {
    const char *call, *side;
    size_t size[3], element_bytes;
} placing;

// An empty rectangle lies nowhere, so anything goes.
static oclet_status place(const placing *self, oclet_place at, const oclet_buffer *buffer, rect_side *side) {
    const size_t *size = self->size;
    size_t row = at.row_pitch ? at.row_pitch : size[0], slice = at.slice_pitch, first = at.x, end = size[0], bytes = 0;
    if (at.x > row || size[0] > row - at.x)
        return FAIL_INVALID("%s: `%s` has a row_pitch of %zu, too short for %zu elements from x = %zu", self->call,
                            self->side, row, size[0], at.x);
    bool is_flat = size[2] == 1 && at.z == 0;
    bool fits = slice > 0 || add_product(&slice, row, size[1]);
    if (fits && !is_flat && (slice % row != 0 || at.y > slice / row || size[1] > slice / row - at.y))
        return FAIL_INVALID(
            "%s: `%s` has a slice_pitch of %zu, which is not whole rows of %zu with room for %zu from y = %zu",
            self->call, self->side, slice, row, size[1], at.y);
    if (!fits || !add_product(&first, at.y, row) || !add_product(&first, at.z, slice) || !add_product(&end, 1, first) ||
        !add_product(&end, size[1] - 1, row) || !add_product(&end, size[2] - 1, slice) ||
        !add_product(&bytes, MAX(end, is_flat ? row * size[1] : slice), self->element_bytes))
        return FAIL_INVALID("%s: `%s` reaches further than can be addressed", self->call, self->side);
    if (buffer && end > buffer->info.layout.count)
        return FAIL_INVALID("%s: the rectangle ends at element %zu, but %s has %zu", self->call, end, NAME_OF(buffer),
                            buffer->info.layout.count);
    size_t start = buffer ? buffer->info.offset_bytes : 0, unit = self->element_bytes;
    *side = (rect_side){start + first * unit, start + end * unit, row * unit, (is_flat ? row * size[1] : slice) * unit};
    return OCLET_OK;
}

oclet_status rect_make_plan(const oclet_rect *rect, const oclet_buffer *from, const oclet_buffer *to, rect_plan *plan,
                            const char *call) {
    if (!rect || rect->rank < 1 || rect->rank > 3)
        return FAIL_INVALID("%s: the rectangle has no rank from 1 to 3; use OCLET_SIZE", call);
    placing self = {call, "from", .element_bytes = (from ? from : to)->info.layout.element_bytes};
    *plan = (rect_plan){.size = {0, 1, 1}};
    for (unsigned d = 0; d < 3; d++) {
        if (d >= rect->rank && rect->size[d] > 1)
            return FAIL_INVALID("%s: the rank is %u, but dimension %u is given a size", call, rect->rank, d);
        if ((self.size[d] = d < rect->rank ? rect->size[d] : 1) == 0)
            return OCLET_OK;
    }
    TRY(place(&self, rect->from, from, &plan->from));
    self.side = "to";
    TRY(place(&self, rect->to, to, &plan->to));
    plan->size[0] = self.size[0] * self.element_bytes;
    plan->size[1] = self.size[1];
    plan->size[2] = self.size[2];
    plan->count = self.size[0] * self.size[1] * self.size[2];
    return OCLET_OK;
}

// Each call follows the one before it, and the last gives the command its event.
typedef struct chain {
    rect_call call;
    const void *data;
    const enqueue_point *at;
    cl_event previous;
    cl_int code;
} chain;

static void add_part(chain *self, size_t y, size_t z, const size_t size[3], bool is_last) {
    if (self->code != CL_SUCCESS || size[1] == 0 || size[2] == 0)
        return;
    const enqueue_point *at = self->at;
    cl_event previous = self->previous, done = NULL;
    const enqueue_point next = {at->queue, at->step, previous ? 1 : at->wait_count, previous ? &previous : at->waits,
                                is_last ? at->done : &done};
    self->code = self->call(self->data, y, z, size, &next);
    if (previous && self->code != CL_SUCCESS)
        DRIVER(clWaitForEvents)(1, &previous); // the caller takes a refusal to mean that its memory is free
    if (previous)
        DRIVER(clReleaseEvent)(previous);
    self->previous = done;
}

cl_int rect_enqueue(const size_t size[3], bool overhangs, rect_call call, const void *data, const enqueue_point *at) {
    if (!overhangs)
        return call(data, 0, 0, size, at);
    size_t y = size[1] - 1, z = size[2] - 1;
    chain calls = {call, data, at};
    add_part(&calls, 0, 0, (size_t[]){size[0], size[1], z}, false);
    add_part(&calls, 0, z, (size_t[]){size[0], y, 1}, false);
    add_part(&calls, y, z, (size_t[]){size[0], 1, 1}, true);
    return calls.code;
}

cl_int rect_enqueue_slices(const size_t size[3], rect_call call, const void *data, const enqueue_point *at) {
    chain calls = {call, data, at};
    for (size_t z = 0; z < size[2]; z++)
        add_part(&calls, 0, z, (size_t[]){size[0], size[1], 1}, z + 1 == size[2]);
    return calls.code;
}
