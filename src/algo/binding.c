/* The shape and the type of an output that is yet to be made. */
#include "algo/traversal/addressing.h"
#include "memory/placement.h"

#include <oclet/binding.h>

#include <string.h>

oclet_status oclet_inputs_shape(const oclet_input *inputs, size_t count, oclet_shape *found) {
    if (!found || (count > 0 && !inputs))
        return FAIL_INVALID("%s: %s is NULL", __func__, found ? "inputs" : "shape");
    shape united = {0};
    for (size_t i = 0; i < count; i++) {
        if (inputs[i].kind != OCLET_ARG_OBJECT || inputs[i].is_table)
            continue;
        const char *name = inputs[i].name ? inputs[i].name : "";
        TRY(oclet_check_argument(inputs[i].value.buffer, "buffer", NULL, __func__, name));
        const shape own = shape_of(oclet_buffer_get_info(inputs[i].value.buffer));
        if (!shape_unite(&united, &own))
            return FAIL_INVALID("%s has the shape %s, which does not broadcast with %s, that of the inputs before it",
                                name, SHAPE_NAME(&own), SHAPE_NAME(&united));
    }
    found->rank = united.rank;
    memcpy(found->shape, united.sizes, sizeof found->shape);
    return OCLET_OK;
}

// The output has a shape and no memory. It is there so that the expression may use the items' indices.
static oclet_status find_type(traversal *self, const oclet_evaluate_desc *desc, const oclet_shape *items,
                              oclet_buffer_info *out, oclet_type *type) {
    if (!desc->expression || !items || !type)
        return FAIL_INVALID("%s: the %s is NULL", self->base.name, !type ? "type" : !items ? "shape" : "expression");
    shape checked;
    TRY(placement_check_sizes(items->rank, items->shape, 0, 1, &checked, self->base.name));
    out->rank = checked.rank;
    memcpy(out->shape, checked.sizes, sizeof out->shape);
    memcpy(out->strides, checked.strides, sizeof out->strides);
    const operand to = {.count = shape_count(&checked), .shaped = out};
    self->outputs[self->output_count++] = (output){"the items", OUTPUT_ITEMS, to};
    self->texts[TEXT_EXPRESSION] = desc->expression;
    self->texts[TEXT_PREAMBLE] = desc->preamble;
    TRY(traversal_bind_inputs(self, desc->inputs, desc->input_count));
    TRY(addressing_set_shape(self, &to, "the items"));
    return traversal_probe(self, type);
}

oclet_status oclet_expression_type(oclet_queue *queue, const oclet_evaluate_desc *desc, const oclet_shape *items,
                                   oclet_type *type) {
    static const algorithm probe = {"expression"};
    traversal self;
    oclet_buffer_info out = {0};
    oclet_status status = traversal_begin(&self, &probe, queue, desc, NULL, __func__);
    return traversal_end(&self, status == OCLET_OK ? find_type(&self, desc, items, &out, type) : status);
}
