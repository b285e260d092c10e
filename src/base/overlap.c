#include "base/overlap.h"

#include "base/util.h"

enum { MAX_TERMS = 2 * OCLET_MAX_RANK, MAX_STEPS = 1 << 20 };

// The sums of up to `most` times each stride. The strides differ, and the longest is first.
typedef struct sums {
    struct term {
        size_t stride, most;
    } terms[MAX_TERMS];
    unsigned count;
    size_t steps;
} sums;

static void add_term(sums *self, size_t stride, size_t most) {
    unsigned at = 0;
    if (stride == 0 || most == 0)
        return;
    while (at < self->count && self->terms[at].stride > stride)
        at++;
    if (at < self->count && self->terms[at].stride == stride) {
        self->terms[at].most += most;
        return;
    }
    for (unsigned moved = self->count++; moved > at; moved--)
        self->terms[moved] = self->terms[moved - 1];
    self->terms[at] = (struct term){stride, most};
}

static size_t greatest_common_divisor(size_t a, size_t b) {
    for (size_t rest; b != 0; a = b, b = rest)
        rest = a % b;
    return a;
}

// Whether the terms from `first` on can sum to anything from `low` to `high`.
// NOLINTNEXTLINE(misc-no-recursion): it is as deep as there are terms
static bool reaches(sums *self, unsigned first, size_t low, size_t high) {
    if (low == 0 || ++self->steps > MAX_STEPS)
        return true;
    if (first == self->count)
        return false;
    size_t stride = self->terms[first].stride, unit = stride, rest = 0;
    for (unsigned later = first + 1; later < self->count; later++) {
        rest += self->terms[later].stride * self->terms[later].most;
        unit = greatest_common_divisor(unit, self->terms[later].stride);
    }
    if (high / unit * unit < low)
        return false;
    size_t last = MIN(high / stride, self->terms[first].most);
    for (size_t times = divide_up(low - MIN(low, rest), stride); times <= last; times++)
        if (reaches(self, first + 1, low - MIN(low, times * stride), high - times * stride))
            return true;
    return false;
}

// An element of `a` is some strides up from its lowest, and one of `b` some strides down from its highest. They meet if
// those strides together about cover the distance between the two.
bool shapes_overlap(const placed_shape *a, const placed_shape *b) {
    const shape_span a_span = shape_get_span(&a->shape), b_span = shape_get_span(&b->shape);
    size_t a_start = a->first_byte - a_span.before * a->element_bytes;
    size_t b_end = b->first_byte + (b_span.count - b_span.before) * b->element_bytes;
    if (a_span.count == 0 || b_span.count == 0 || b_end <= a_start)
        return false;
    sums all = {0};
    for (unsigned side = 0; side < 2; side++) {
        const placed_shape *each = side ? b : a;
        for (unsigned axis = 0; axis < each->shape.rank; axis++)
            add_term(&all, stride_length(each->shape.strides[axis]) * each->element_bytes, each->shape.sizes[axis] - 1);
    }
    size_t high = b_end - 1 - a_start, slack = a->element_bytes + b->element_bytes - 2;
    return reaches(&all, 0, high - MIN(high, slack), high);
}

// Two elements first differ on some axis. At least one stride along it must be undone by the later axes, either way.
bool shape_overlaps_itself(const shape *self) {
    if (shape_count(self) > shape_get_span(self).count)
        return true;
    for (unsigned axis = 0; axis < self->rank && shape_count(self) > 0; axis++) {
        sums later = {0};
        size_t stride = stride_length(self->strides[axis]), reach = 0;
        if (self->sizes[axis] == 1)
            continue;
        add_term(&later, stride, self->sizes[axis] - 2);
        for (unsigned other = axis + 1; other < self->rank; other++) {
            add_term(&later, stride_length(self->strides[other]), 2 * (self->sizes[other] - 1));
            reach += stride_length(self->strides[other]) * (self->sizes[other] - 1);
        }
        if (stride == 0 || (stride <= reach && reaches(&later, 0, reach - stride, reach - stride)))
            return true;
    }
    return false;
}
