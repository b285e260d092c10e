/* Checks and binds a traversal's operands, and gives them to its kernels. */
#include "algo/traversal/traversal.h"

#include "base/memory.h"
#include "memory/layout.h"

#include <stdlib.h>
#include <string.h>

oclet_status traversal_begin(traversal *self, const algorithm *which, oclet_queue *queue, const void *desc,
                             const oclet_sync *sync, const char *name) {
    *self = (traversal){.algorithm = which};
    TRY(operation_begin(&self->base, queue, desc, sync, name));
    return MEMORY_RESERVE(self->inputs, self->input_capacity, 1);
}

oclet_status traversal_end(traversal *self, oclet_status status) {
    free(self->inputs);
    return operation_end(&self->base, status);
}

static oclet_status add_input(traversal *self, const input *added, const char *field) {
    TRY(operation_check_type(&self->base, added->from.type, field));
    if (added->kind == INPUT_ITEMS && added->from.count != self->count)
        return FAIL_INVALID("%s: %s has %zu element%s, but there %s %zu item%s", self->base.name, field,
                            added->from.count, plural(added->from.count), self->count == 1 ? "is" : "are", self->count,
                            plural(self->count));
    TRY(MEMORY_RESERVE(self->inputs, self->input_capacity, self->input_count + 1));
    self->inputs[self->input_count++] = *added;
    return OCLET_OK;
}

oclet_status traversal_bind_items(traversal *self, oclet_buffer *buffer, const char *field, const char *name) {
    input added = {name, field, INPUT_ITEMS};
    TRY(operation_operand(&self->base, buffer, field, USE_READ, &added.from));
    if (self->input_count == 0)
        self->count = added.from.count;
    return add_input(self, &added, field);
}

static bool is_identifier(const char *name) {
    const char *next = name;
    while ((*next >= 'a' && *next <= 'z') || (*next >= 'A' && *next <= 'Z') || *next == '_' ||
           (*next >= '0' && *next <= '9' && next > name))
        next++;
    return next > name && !*next;
}

static oclet_status check_name(const traversal *self, const char *name) {
    if (!is_identifier(name))
        return FAIL_INVALID("%s: the input name \"%s\" is not a C identifier", self->base.name, name);
    if (strcmp(name, "i") == 0)
        return FAIL_INVALID("%s: the input name \"i\" is taken by the item's index", self->base.name);
    for (const input *each = self->inputs; each < self->inputs + self->input_count; each++)
        if (strcmp(name, each->name) == 0)
            return FAIL_INVALID("%s: the input name \"%s\" is taken by %s%s", self->base.name, name,
                                each->field ? "the element of " : "an earlier input", each->field ? each->field : "");
    return OCLET_OK;
}

oclet_input oclet_input_make(const char *name, oclet_arg value) {
    oclet_input made = {.name = name, .kind = value.kind};
    if (value.kind == OCLET_ARG_OBJECT)
        made.value.buffer = (oclet_buffer *)value.pointer;
    const void *number = oclet_arg_value_(&value);
    if (number)
        made.kind = OCLET_ARG_VALUE;
    if (number && value.size == oclet_type_size(value.type)) {
        made.type = value.type;
        memcpy(made.value.number, number, value.size);
    }
    return made;
}

// The launch converts the value. So a half needs no extension, and 0.5 will do on a device without doubles.
static oclet_type parameter_type(const traversal *self, oclet_type given) {
    oclet_type scalar = oclet_type_scalar(given);
    bool as_float =
        scalar == OCLET_HALF || (scalar == OCLET_DOUBLE && !oclet_context_get_info(self->base.context)->doubles);
    return as_float ? oclet_type_vector(OCLET_FLOAT, oclet_type_lanes(given)) : given;
}

static oclet_status bind_input(traversal *self, const oclet_input *given) {
    input added = {.name = given->name ? given->name : "", .kind = INPUT_HOST_SCALAR};
    TRY(check_name(self, added.name));
    if (given->kind == OCLET_ARG_OBJECT) {
        TRY(operation_operand(&self->base, given->value.buffer, added.name, USE_READ, &added.from));
        added.kind = added.from.count == 1 && self->count != 1 ? INPUT_DEVICE_SCALAR : INPUT_ITEMS;
    } else if (given->kind == OCLET_ARG_VALUE) {
        added.from.type = parameter_type(self, given->type);
        added.value = (oclet_arg){OCLET_ARG_VALUE, given->type, oclet_type_size(given->type), given->value.number};
    } else {
        return FAIL_INVALID("%s: %s is neither a number nor a buffer", self->base.name, added.name);
    }
    return add_input(self, &added, added.name);
}

oclet_status traversal_bind_inputs(traversal *self, const oclet_input *inputs, size_t count) {
    if (count > OCLET_MAX_INPUTS)
        return FAIL_INVALID("%s: %zu inputs are over the limit of %d", self->base.name, count, OCLET_MAX_INPUTS);
    if (count > 0 && !inputs)
        return FAIL_INVALID("%s: input_count is %zu, but inputs is NULL", self->base.name, count);
    for (size_t i = 0; i < count; i++)
        TRY(bind_input(self, &inputs[i]));
    return OCLET_OK;
}

static oclet_status add_output(traversal *self, oclet_buffer *buffer, const char *name, output_kind kind,
                               unsigned use) {
    if (self->output_count == MAX_OUTPUTS)
        return FAIL_INVALID("%s: there are more than %d outputs", self->base.name, MAX_OUTPUTS);
    output *added = &self->outputs[self->output_count++];
    *added = (output){name, kind};
    TRY(operation_operand(&self->base, buffer, name, use, &added->to));
    return buffer ? operation_check_type(&self->base, added->to.type, name) : OCLET_OK;
}

oclet_status traversal_bind_output(traversal *self, oclet_buffer *buffer, const char *name, output_kind kind) {
    return add_output(self, buffer, name, kind, kind == OUTPUT_ITEMS ? USE_OVERWRITE : USE_WRITE);
}

oclet_status traversal_bind_value(traversal *self, oclet_buffer *buffer, size_t offset, const char *name,
                                  output_kind kind) {
    TRY(add_output(self, buffer, name, kind, USE_OVERWRITE | USE_OPTIONAL));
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

oclet_status traversal_check_counter(const traversal *self, oclet_type type, const char *field) {
    oclet_type scalar = oclet_type_scalar(type);
    if (scalar < OCLET_INT || scalar > OCLET_ULONG)
        return FAIL_INVALID("%s: %s must hold int, uint, long or ulong, not %s", self->base.name, field,
                            oclet_type_name(type));
    if (self->count > (scalar == OCLET_INT ? INT32_MAX : scalar == OCLET_UINT ? UINT32_MAX : SIZE_MAX))
        return FAIL_INVALID("%s: %s holds %s, which cannot count %zu items", self->base.name, field,
                            oclet_type_name(type), self->count);
    return OCLET_OK;
}

static bool is_at_risk(const traversal *self, const input *read) {
    for (const output *each = self->outputs; each < self->outputs + self->output_count; each++) {
        bool is_in_place =
            read->kind == INPUT_ITEMS && each->kind == OUTPUT_ITEMS && operands_coincide(&read->from, &each->to);
        if (operands_overlap(&read->from, &each->to) && !is_in_place)
            return true;
    }
    return false;
}

oclet_status traversal_protect_inputs(traversal *self) {
    for (input *each = self->inputs; each < self->inputs + self->input_count; each++) {
        operand *from = &each->from, copy;
        if (!is_at_risk(self, each))
            continue;
        TRY(operation_scratch_operand(&self->base, from->type, from->count, &copy));
        TRY(oclet_copy(self->base.queue, copy.buffer, 0, from->buffer, 0, from->count, &self->base.more));
        *from = copy;
    }
    return OCLET_OK;
}

// Returns the place after the last.
static oclet_arg *add_input_args(const traversal *self, const cl_ulong *count, oclet_arg *next) {
    for (const input *each = self->inputs; each < self->inputs + self->input_count; each++) {
        *next++ = each->kind == INPUT_HOST_SCALAR ? each->value : operand_memory(&each->from);
        if (each->kind != INPUT_HOST_SCALAR)
            *next++ = operand_offset(&each->from);
    }
    *next++ = (oclet_arg){OCLET_ARG_VALUE, OCLET_ULONG, sizeof *count, count};
    return next;
}

static oclet_status launch(traversal *self, bool with_inputs, const oclet_sync *sync, const char *kernel, size_t groups,
                           const oclet_arg *args, size_t arg_count) {
    enum { EXTRAS = 3, ON_STACK = 24 }; // the count, the faults and the answer
    size_t most = 2 * self->input_count + arg_count + EXTRAS;
    oclet_arg few[ON_STACK], *all = most <= ON_STACK ? few : memory_allocate(most, sizeof *all);
    if (!all)
        return OCLET_ERROR_OUT_OF_MEMORY;
    const cl_ulong count = self->count;
    oclet_arg *next = with_inputs ? add_input_args(self, &count, all) : all;
    memcpy(next, args, arg_count * sizeof *args);
    next += arg_count;
    if (self->variant.has_faults)
        *next++ = operand_memory(&self->faults.log);
    if (self->variant.has_answer)
        *next++ = operand_memory(&self->answer);
    oclet_status status = operation_launch(&self->base, sync, kernel, groups, all, (size_t)(next - all));
    if (all != few)
        free(all);
    return status;
}

oclet_status traversal_launch(traversal *self, const oclet_sync *sync, const char *kernel, size_t groups,
                              const oclet_arg *args, size_t arg_count) {
    return launch(self, true, sync, kernel, groups, args, arg_count);
}

oclet_status traversal_launch_without_inputs(traversal *self, const oclet_sync *sync, const char *kernel, size_t groups,
                                             const oclet_arg *args, size_t arg_count) {
    return launch(self, false, sync, kernel, groups, args, arg_count);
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
