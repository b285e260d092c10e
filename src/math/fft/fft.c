/* Checks a transform, and runs its plan on the user's buffers or on copies of them. */
#include "math/fft/plan.h"

#include <stdio.h>

// For messages: "640 x 480", or "3 of 1024". The text lasts as long as the statement.
typedef struct size_name {
    char text[112];
} size_name;

static size_name describe(const oclet_fft_desc *desc, unsigned rank) {
    size_name name;
    int length = desc->batch > 1 ? snprintf(name.text, sizeof name.text, "a batch of %zu of ", desc->batch) : 0;
    for (unsigned axis = 0; axis < rank; axis++)
        length += snprintf(name.text + length, sizeof name.text - (size_t)length, "%s%zu", axis > 0 ? " x " : "",
                           desc->size[axis]);
    return name;
}

static unsigned rank_of(const oclet_fft_desc *desc) {
    return desc->rank ? desc->rank : desc->size[2] ? 3 : desc->size[1] ? 2 : 1;
}

static oclet_status check_types(const operation *self, const oclet_fft_desc *desc, fft_shape *geometry) {
    oclet_type in = layout_of(desc->in)->type, out = layout_of(desc->out)->type;
    oclet_type signal = desc->inverse ? out : in, spectrum = desc->inverse ? in : out;
    geometry->scalar = oclet_type_scalar(spectrum);
    geometry->real = signal == geometry->scalar;
    if ((spectrum == OCLET_FLOAT2 || spectrum == OCLET_DOUBLE2) && (geometry->real || signal == spectrum))
        return OCLET_OK;
    return FAIL_INVALID("%s: `in` holds %s and `out` %s, but %s", self->name, oclet_type_name(in), oclet_type_name(out),
                        desc->inverse ? "an inverse transform is from float2 to float2 or float, or the same in double"
                                      : "a forward transform is from float2 or float to float2, or the same in double");
}

static oclet_status check_count(const operation *self, const oclet_fft_desc *desc, const fft_shape *geometry,
                                bool is_in) {
    bool halved = geometry->real && is_in == desc->inverse && geometry->size[0] > 0;
    const size_t factors[] = {halved ? half_width(geometry) : geometry->size[0], geometry->size[1], geometry->size[2]};
    size_t needed = geometry->batch, held = layout_of(is_in ? desc->in : desc->out)->count;
    for (size_t i = 0; i < COUNT_OF(factors); i++)
        if (factors[i] > PTRDIFF_MAX || __builtin_mul_overflow(needed, factors[i], &needed))
            return FAIL_INVALID("%s: %s is negative or too large", self->name, describe(desc, rank_of(desc)).text);
    if (needed != held)
        return FAIL_INVALID("%s: for %s points, `%s` must have %zu element%s%s, but it has %zu", self->name,
                            describe(desc, rank_of(desc)).text, is_in ? "in" : "out", needed, plural(needed),
                            halved ? ", as a real transform's spectrum has width / 2 + 1 in a row" : "", held);
    return OCLET_OK;
}

static oclet_status check_sizes(const operation *self, const oclet_fft_desc *desc, fft_shape *geometry) {
    unsigned rank = rank_of(desc);
    if (rank > 3)
        return FAIL_INVALID("%s: the rank is %u, but must be from 1 to 3", self->name, rank);
    for (unsigned axis = 0; axis < 3; axis++) {
        if (axis >= rank && desc->size[axis] > 1)
            return FAIL_INVALID("%s: the rank is %u, but dimension %u is given a size", self->name, rank, axis);
        geometry->size[axis] = axis < rank ? desc->size[axis] : 1;
    }
    geometry->batch = desc->batch ? desc->batch : layout_of(desc->in)->count + layout_of(desc->out)->count > 0;
    TRY(check_count(self, desc, geometry, true));
    return check_count(self, desc, geometry, false);
}

// Axes of length 1 do not change the result, and VkFFT has no kernels for them.
static void move_short_axes_last(fft_shape *geometry) {
    size_t kept = geometry->real;
    for (size_t axis = kept; axis < 3; axis++)
        if (geometry->size[axis] > 1)
            geometry->size[kept++] = geometry->size[axis];
    while (kept < 3)
        geometry->size[kept++] = 1;
}

static size_t start_of(const oclet_buffer *buffer) {
    return oclet_buffer_get_info(buffer)->offset_bytes;
}

static bool kernels_can_take(const operation *self, const oclet_buffer *buffer) {
    const oclet_buffer_info *info = oclet_buffer_get_info(buffer);
    return info->is_contiguous && info->access != OCLET_WRITE_ONLY &&
           start_of(buffer) % oclet_context_get_info(self->context)->alignment_bytes == 0;
}

static oclet_status copy_all(const operation *self, oclet_buffer *to, oclet_buffer *from, const oclet_sync *sync) {
    return operation_try(self, oclet_copy(self->queue, to, 0, from, 0, layout_of(from)->count, sync));
}

static oclet_status make_like(operation *self, const oclet_buffer *model, oclet_buffer **made) {
    return operation_scratch(self, layout_of(model)->type, layout_of(model)->count, made);
}

static oclet_status run(operation *self, const oclet_fft_desc *desc, const fft_plan *plan, oclet_buffer **buffers) {
    for (fft_role role = ROLE_WORK; role < ROLE_COUNT; role++)
        if (plan->scratch_counts[role] > 0)
            TRY(operation_scratch(self, plan->shape.scalar, plan->scratch_counts[role], &buffers[role]));
    if (buffers[ROLE_IN] != desc->in && buffers[ROLE_IN] != desc->out)
        TRY(copy_all(self, buffers[ROLE_IN], desc->in, &self->more));
    const char *label = desc->label ? desc->label : plan->label;
    bool copies_out = buffers[ROLE_OUT] != desc->out;
    for (size_t i = 0; i < plan->step_count; i++) {
        bool is_last = i + 1 == plan->step_count && !copies_out;
        TRY(operation_try(
            self, step_launch(&plan->steps[i], self->queue, buffers, label, is_last ? &self->last : &self->more)));
    }
    return copies_out ? copy_all(self, desc->out, buffers[ROLE_OUT], &self->last) : OCLET_OK;
}

// Chooses the user's own buffers where the kernels can take them, and else scratch memory.
static oclet_status choose_buffers(operation *self, const oclet_fft_desc *desc, fft_shape *geometry,
                                   oclet_buffer **buffers) {
    buffers[ROLE_IN] = desc->in;
    buffers[ROLE_OUT] = desc->out;
    if (!kernels_can_take(self, desc->out))
        TRY(make_like(self, desc->out, &buffers[ROLE_OUT]));
    const operand in = operand_of(desc->in), out = operand_of(buffers[ROLE_OUT]);
    bool overlaps = operands_overlap(&in, &out);
    geometry->in_place =
        overlaps && !geometry->real && operand_is_contiguous(&in) && start_of(desc->in) == start_of(desc->out);
    if (geometry->in_place)
        buffers[ROLE_IN] = desc->out;
    else if (overlaps || !kernels_can_take(self, desc->in))
        TRY(make_like(self, desc->in, &buffers[ROLE_IN]));
    return OCLET_OK;
}

static oclet_status transform(operation *self, const oclet_fft_desc *desc) {
    fft_shape geometry = {.device = self->device, .inverse = desc->inverse};
    TRY(check_buffer(self, desc->in, "`in`", USE_READ | USE_STRIDED));
    TRY(check_buffer(self, desc->out, "`out`", USE_WRITE | USE_STRIDED));
    TRY(check_types(self, desc, &geometry));
    TRY(check_sizes(self, desc, &geometry));
    if (layout_of(desc->out)->count == 0)
        return operation_skip(self, desc->out);
    if (point_count(&geometry) == 1 && !geometry.real)
        return copy_all(self, desc->out, desc->in, &self->last);

    oclet_buffer *buffers[ROLE_COUNT] = {0};
    move_short_axes_last(&geometry);
    TRY(choose_buffers(self, desc, &geometry, buffers));
    fft_plan *plan = plan_get(self, &geometry);
    if (!plan) {
        const oclet_error *cause = oclet_last_error();
        return oclet_set_error(cause->status, cause->cl_code, "%s: cannot plan for %s points: %s", self->name,
                               describe(desc, rank_of(desc)).text, cause->message);
    }
    oclet_status status = run(self, desc, plan, buffers);
    lru_release(&plan->entry);
    return status;
}

oclet_status oclet_fft(oclet_queue *queue, const oclet_fft_desc *desc, const oclet_sync *sync) {
    operation self;
    oclet_status status = operation_begin(&self, queue, desc, sync, __func__);
    return operation_end(&self, status == OCLET_OK ? transform(&self, desc) : status);
}
