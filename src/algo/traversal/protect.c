/* Copies the inputs that an output could overwrite before they have been read. */
#include "algo/evaluate.h"
#include "algo/traversal/addressing.h"
#include "memory/contiguous.h"

#include <string.h>

static bool is_at_risk(const traversal *self, const input *read) {
    for (const output *each = self->outputs; each < self->outputs + self->output_count; each++) {
        bool may_be_in_place = read->kind == INPUT_ITEMS && !read->is_keys && each->kind == OUTPUT_ITEMS;
        if (operands_overlap(&read->from, &each->to) &&
            !(may_be_in_place && addressing_coincides(self, &read->from, &each->to)))
            return true;
    }
    return false;
}

static oclet_status copy_span(traversal *self, const operand *from, oclet_buffer *copy, size_t bytes) {
    oclet_buffer *source = operand_view(from);
    if (!source)
        return operation_fail(&self->base);
    oclet_status status = contiguous_copy(self->base.queue, copy, 0, source, 0, bytes, &self->base.more);
    oclet_release(source);
    return status;
}

// The gaps are not read, as they may be many, or may hold what a failed command left.
static oclet_status copy_elements(traversal *self, oclet_buffer *from, oclet_buffer *copy, size_t first_byte) {
    const oclet_buffer_info *info = oclet_buffer_get_info(from);
    oclet_view_desc desc = {.offset = first_byte, .element_bytes = info->layout.element_bytes, .rank = info->rank};
    memcpy(desc.shape, info->shape, info->rank * sizeof *desc.shape);
    memcpy(desc.strides, info->strides, info->rank * sizeof *desc.strides);
    oclet_buffer *to = oclet_buffer_view(copy, &desc);
    if (!to)
        return operation_fail(&self->base);
    oclet_status status = evaluate_copy(self->base.queue, to, from, &self->base.more, self->base.name);
    oclet_release(to);
    return status;
}

// The copy has the input's strides, for which the kernels have been chosen.
oclet_status traversal_copy_input(traversal *self, operand *from) {
    const operand span = operand_span(from);
    const oclet_buffer_info *info = oclet_buffer_get_info(from->buffer);
    size_t bytes = span.count * span.element_bytes, first_byte = (size_t)(from->offset_bytes - span.offset_bytes);
    oclet_buffer *copy;
    TRY(operation_scratch(&self->base, OCLET_UCHAR, bytes, &copy));
    bool has_gaps = !info->repeats_elements && bytes > info->layout.count * info->layout.element_bytes;
    TRY(has_gaps ? copy_elements(self, from->buffer, copy, first_byte) : copy_span(self, from, copy, bytes));
    from->whole = copy;
    from->offset_bytes = first_byte;
    return OCLET_OK;
}

oclet_status traversal_prepare(traversal *self) {
    for (input *each = self->inputs; each < self->inputs + self->input_count; each++)
        if (is_at_risk(self, each))
            TRY(traversal_copy_input(self, &each->from));
    return fault_begin(&self->faults, &self->base);
}
