/* The start and the end of a traversal, and its outputs. */
#include "algo/traversal/traversal.h"

#include "base/memory.h"
#include "memory/layout.h"

#include <stdlib.h>

oclet_status traversal_begin(traversal *self, const algorithm *which, oclet_queue *queue, const void *desc,
                             const oclet_sync *sync, const char *name) {
    *self = (traversal){.algorithm = which};
    TRY(operation_begin(&self->base, queue, desc, sync, name));
    return MEMORY_RESERVE(self->inputs, self->input_capacity, 1);
}

oclet_status traversal_end(traversal *self, oclet_status status) {
    free(self->inputs);
    free(self->addressing.arrays);
    fault_end(&self->faults);
    return operation_end(&self->base, status);
}

oclet_status traversal_refuse_nameless(const traversal *self, const char *field) {
    return FAIL_INVALID("%s: %s holds structs of no known type; declare the type in the preamble, and give the buffer "
                        "its name as struct_name",
                        self->base.name, field);
}

oclet_status traversal_check_struct_output(const traversal *self, const output *which) {
    bool is_nameless = which->to.type == OCLET_STRUCT && !struct_name_of(&which->to);
    return is_nameless ? traversal_refuse_nameless(self, which->field) : OCLET_OK;
}

oclet_status traversal_check_elements(const traversal *self, const operand *of, const char *field) {
    if (of->type != OCLET_STRUCT || !of->buffer)
        return operation_check_type(&self->base, of->type, field);
    if (of->element_bytes > MAX_STRUCT_BYTES)
        return FAIL(OCLET_ERROR_UNSUPPORTED, "%s: %s holds structs of %zu bytes, but the limit is %d", self->base.name,
                    field, of->element_bytes, MAX_STRUCT_BYTES);
    return OCLET_OK;
}

static oclet_status add_output(traversal *self, oclet_buffer *buffer, const char *field, output_kind kind,
                               unsigned use) {
    output *added = &self->outputs[self->output_count++];
    *added = (output){field, kind};
    TRY(operation_operand(&self->base, buffer, field, use | USE_STRIDED, &added->to));
    return buffer ? traversal_check_elements(self, &added->to, field) : OCLET_OK;
}

oclet_status traversal_bind_output(traversal *self, oclet_buffer *buffer, const char *field, output_kind kind) {
    return add_output(self, buffer, field, kind, kind == OUTPUT_SCATTERED ? USE_WRITE : USE_OVERWRITE);
}

oclet_status traversal_bind_value(traversal *self, oclet_buffer *buffer, size_t offset, const char *field,
                                  output_kind kind) {
    TRY(add_output(self, buffer, field, kind, USE_OVERWRITE | USE_OPTIONAL));
    if (!buffer)
        return OCLET_OK;
    TRY(layout_check_range(&oclet_buffer_get_info(buffer)->layout, buffer, offset, 1, self->base.name));
    operand_narrow(&self->outputs[self->output_count - 1].to, offset);
    return OCLET_OK;
}

oclet_status traversal_add_answer(traversal *self, oclet_type type, size_t index) {
    operand *twin = &self->outputs[index].to;
    TRY(operation_scratch_operand(&self->base, type, 1, &self->answer));
    self->variant.has_answer = twin->buffer != NULL;
    if (!twin->buffer)
        *twin = self->answer;
    return OCLET_OK;
}

oclet_status check_index_type(const char *call, oclet_type type, const char *field) {
    if (type >= OCLET_INT && type <= OCLET_ULONG)
        return OCLET_OK;
    return FAIL_INVALID("%s: %s must hold int, uint, long or ulong, not %s", call, field, oclet_type_name(type));
}

oclet_status traversal_check_counter(const traversal *self, oclet_type type, size_t count, const char *field) {
    oclet_type scalar = oclet_type_scalar(type);
    TRY(check_index_type(self->base.name, scalar, field));
    if (count > (scalar == OCLET_INT ? INT32_MAX : scalar == OCLET_UINT ? UINT32_MAX : SIZE_MAX))
        return FAIL_INVALID("%s: %s holds %s, which cannot count %zu items", self->base.name, field,
                            oclet_type_name(type), count);
    return OCLET_OK;
}

const oclet_sync *traversal_last_kernel(const traversal *self) {
    return self->faults.is_needed || self->answer.buffer ? &self->base.more : &self->base.last;
}

oclet_status traversal_finish(traversal *self, const oclet_result *result, result_kind kind) {
    const operand *outputs[MAX_FAULT_OUTPUTS];
    size_t count = 0;
    for (; count < self->output_count; count++)
        outputs[count] = &self->outputs[count].to;
    if (self->variant.has_answer)
        outputs[count++] = &self->answer;
    const oclet_sync *sync = self->answer.buffer ? &self->base.more : &self->base.last;
    if (self->faults.is_needed)
        TRY(fault_check(&self->faults, &self->base, sync, outputs, count));
    return self->answer.buffer ? result_read(&self->base, result, &self->answer, kind) : OCLET_OK;
}
