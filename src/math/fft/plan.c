/* Makes and keeps plans, which put VkFFT's launches together with those that adapt real data to them. */
#include "math/fft/plan.h"

#include "base/memory.h"
#include "math/fft/passes.h"
#include "math/fft/vkfft.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// With smaller groups, its kernels grow without bound, and it may loop for ever while it plans.
enum { LEAST_VKFFT_GROUP = 256 };

static void destroy(lru_entry *entry) {
    fft_plan *self = (fft_plan *)entry;
    for (const fft_step *step = self->steps; step < self->steps + self->step_count; step++) {
        oclet_drop(step->kernel);
        for (size_t i = 0; i < step->argument_count; i++)
            oclet_drop(step->tables[i]);
    }
    free(self);
}

// One of the kernels of real.cl, with an item for each element of rows that are `width` long.
static oclet_status add_adapter(fft_plan *self, const operation *op, const char *name, fft_role from, fft_role to,
                                size_t width) {
    const fft_shape *geometry = &self->shape;
    oclet_program *program = math_program(op, "FFT", "math/fft/real.cl", geometry->scalar);
    size_t count = width * geometry->size[1] * geometry->size[2] * geometry->batch;
    const fft_step step = {.argument_count = 3,
                           .roles = {from, to},
                           .numbers = {geometry->size[0], geometry->size[1], geometry->size[2], count}};
    oclet_status status = plan_add_loose_step(self, program, name, count, step);
    oclet_drop(program);
    if (to == ROLE_WORK)
        self->scratch_counts[ROLE_WORK] = 2 * count;
    return status;
}

// Only a real transform is ever declined.
static oclet_status add_transform(fft_plan *self, const operation *op, const fft_shape *geometry, fft_role from,
                                  fft_role to, bool *declined) {
    if (self->max_group >= LEAST_VKFFT_GROUP)
        return vkfft_add_steps(self, op->context, geometry, from, to, declined);
    *declined = geometry->real;
    return *declined ? OCLET_OK : passes_add_steps(self, op, geometry, from, to);
}

// For real data that VkFFT has no kernels for: the complex transform of the same numbers.
static oclet_status add_widened(fft_plan *self, const operation *op) {
    fft_shape complex = self->shape;
    size_t width = complex.size[0];
    complex.real = false;
    complex.in_place = true;
    if (width == 1) {
        complex.size[0] = complex.size[1];
        complex.size[1] = complex.size[2];
        complex.size[2] = 1;
    }
    TRY(add_adapter(self, op, complex.inverse ? "mirror" : "widen", ROLE_IN, ROLE_WORK, width));
    if (point_count(&complex) > 1)
        TRY(add_transform(self, op, &complex, ROLE_WORK, ROLE_WORK, &(bool){false}));
    if (complex.inverse)
        return add_adapter(self, op, "narrow", ROLE_WORK, ROLE_OUT, width);
    return add_adapter(self, op, "keep_half", ROLE_WORK, ROLE_OUT, half_width(&self->shape));
}

// With more than one launch, VkFFT's inverse real transform works in its input, and relies on the symmetry of columns
// whose other half NumPy ignores. So it gets a copy that has that symmetry.
static oclet_status spare_input(fft_plan *self, const operation *op) {
    for (size_t i = 0; i < self->step_count; i++)
        for (fft_role *role = self->steps[i].roles; role < self->steps[i].roles + MAX_STEP_ARGUMENTS; role++)
            *role = *role == ROLE_IN ? ROLE_WORK : *role;
    TRY(add_adapter(self, op, "symmetrise", ROLE_IN, ROLE_WORK, half_width(&self->shape)));
    fft_step copy = self->steps[self->step_count - 1];
    for (size_t i = self->step_count - 1; i > 0; i--)
        self->steps[i] = self->steps[i - 1];
    self->steps[0] = copy;
    return OCLET_OK;
}

static oclet_status add_steps(fft_plan *self, const operation *op) {
    const fft_shape *geometry = &self->shape;
    bool declined = geometry->real && geometry->size[0] == 1;
    if (!declined)
        TRY(add_transform(self, op, geometry, geometry->in_place ? ROLE_OUT : ROLE_IN, ROLE_OUT, &declined));
    if (declined)
        return add_widened(self, op);
    return geometry->real && geometry->inverse && self->step_count > 1 ? spare_input(self, op) : OCLET_OK;
}

static void write_label(fft_plan *self) {
    const fft_shape *geometry = &self->shape;
    int length = snprintf(self->label, sizeof self->label, "oclet_fft %s%s%zu", geometry->inverse ? "inverse " : "",
                          geometry->real ? "real " : "", geometry->size[0]);
    for (size_t axis = 1; axis < 3 && geometry->size[axis] > 1; axis++)
        length += snprintf(self->label + length, sizeof self->label - (size_t)length, " x %zu", geometry->size[axis]);
}

// A kernel's limit on its groups is known only once it is built, so this may take several tries.
static fft_plan *create(const operation *op, const fft_shape *geometry) {
    for (size_t group = oclet_device_get_info(geometry->device)->max_group_size;;) {
        fft_plan *self = memory_allocate(1, sizeof *self);
        if (!self)
            return NULL;
        self->shape = *geometry;
        self->entry = (lru_entry){destroy, 1};
        self->max_group = self->allowed_group = group;
        write_label(self);
        if (add_steps(self, op) == OCLET_OK)
            return self;
        bool is_over_a_limit = self->allowed_group < group;
        group = self->allowed_group;
        lru_release(&self->entry);
        if (!is_over_a_limit)
            return NULL;
    }
}

static bool has_shape(const lru_entry *entry, const void *key) {
    const fft_shape *a = &((const fft_plan *)entry)->shape, *b = key;
    return memcmp(a->size, b->size, sizeof a->size) == 0 && a->batch == b->batch && a->device == b->device &&
           a->scalar == b->scalar && a->real == b->real && a->inverse == b->inverse && a->in_place == b->in_place;
}

static oclet_status init_plans(void *state, oclet_context *context) {
    lru *plans = state;
    (void)context;
    *plans = (lru){has_shape, OCLET_MAX_FFT_PLANS, OCLET_MAX_FFT_TABLE_BYTES};
    os_mutex_init(&plans->mutex);
    return OCLET_OK;
}

fft_plan *plan_get(const operation *op, const fft_shape *geometry) {
    static const oclet_attachment attachment = {sizeof(lru), init_plans, lru_trim, lru_close, lru_destroy};
    lru *plans = oclet_context_attach(op->context, &attachment);
    fft_plan *plan = plans ? lru_find(plans, geometry) : NULL;
    if (plans && !plan && (plan = create(op, geometry)))
        lru_add(plans, geometry, &plan->entry);
    return plan;
}
