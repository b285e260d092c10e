#include "math/fft/passes.h"

// A pass costs as much for each element as its radix.
enum { BEST_RADIX = 8, LARGEST_RADIX = 13 };

// The lines along one axis, in `count` elements.
typedef struct lines {
    size_t length, stride, count;
    bool inverse;
} lines;

// Each step reads what the one before wrote, in one of the two spare buffers.
typedef struct chain {
    fft_plan *plan;
    oclet_program *program;
    fft_role latest;
} chain;

static oclet_status add(chain *self, const char *kernel, lines of, size_t first_own, size_t second_own) {
    fft_role from = self->latest;
    self->latest = from == ROLE_SPARE ? ROLE_OTHER_SPARE : ROLE_SPARE;
    const fft_step step = {.argument_count = 4,
                           .roles = {from, self->latest},
                           .numbers = {of.length, of.stride, of.inverse, of.count, first_own, second_own}};
    return plan_add_loose_step(self->plan, self->program, kernel, of.count, step);
}

// The radix of the next pass, or 0 if every factor of the length is too large.
static size_t choose_radix(size_t length) {
    for (size_t radix = BEST_RADIX; radix > 1; radix--)
        if (length % radix == 0)
            return radix;
    for (size_t radix = BEST_RADIX + 1; radix <= LARGEST_RADIX; radix++)
        if (length % radix == 0)
            return radix;
    return 0;
}

static bool has_large_prime(size_t length) {
    for (size_t radix; (radix = choose_radix(length));)
        length /= radix;
    return length > 1;
}

static oclet_status add_passes(chain *self, lines of) {
    for (size_t done = 1, radix; (radix = choose_radix(of.length / done)); done *= radix)
        TRY(add(self, "join", of, done, radix));
    return OCLET_OK;
}

static oclet_status add_convolution(chain *self, lines of) {
    size_t padded = 2 * power_of_two_floor(2 * of.length - 1), count = of.count / of.length * padded;
    TRY(add(self, "pad", (lines){of.length, of.stride, count + padded, of.inverse}, padded, 0));
    TRY(add_passes(self, (lines){padded, 1, count + padded, false}));
    TRY(add(self, "filter", (lines){padded, 1, count}, 0, 0));
    TRY(add_passes(self, (lines){padded, 1, count, true}));
    return add(self, "unpad", of, padded, 0);
}

static oclet_status add_axes(chain *self, const fft_shape *geometry, fft_role to) {
    fft_plan *plan = self->plan;
    size_t first_step = plan->step_count;
    lines of = {.stride = 1, .count = point_count(geometry) * geometry->batch, .inverse = geometry->inverse};
    for (size_t axis = 0; axis < 3; of.stride *= geometry->size[axis++]) {
        of.length = geometry->size[axis];
        TRY(has_large_prime(of.length) ? add_convolution(self, of) : add_passes(self, of));
    }
    if (plan->steps[plan->step_count - 1].roles[0] == to) // no step can work in place, and a radix of 1 copies
        TRY(add(self, "join", (lines){1, 1, of.count}, 1, 1));
    plan->steps[plan->step_count - 1].roles[1] = to;
    for (const fft_step *step = plan->steps + first_step; step + 1 < plan->steps + plan->step_count; step++)
        plan->scratch_counts[step->roles[1]] = MAX(plan->scratch_counts[step->roles[1]], 2 * step->range.global[0]);
    return OCLET_OK;
}

oclet_status passes_add_steps(fft_plan *plan, const operation *op, const fft_shape *geometry, fft_role from,
                              fft_role to) {
    chain self = {plan, math_program(op, "FFT", "math/fft/passes.cl", geometry->scalar), from};
    oclet_status status = add_axes(&self, geometry, to);
    oclet_drop(self.program);
    return status;
}
