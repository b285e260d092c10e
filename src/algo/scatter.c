#include "algo/bins.h"

static oclet_status set_operator(traversal *self, const oclet_scatter_desc *desc) {
    const char *call = self->base.name;
    operand read;
    if (!desc->combines)
        return desc->op == OCLET_SUM ? OCLET_OK : FAIL_INVALID("%s: op is given, so set combines too", call);
    if ((unsigned)desc->op > OCLET_MAX)
        return FAIL_INVALID("%s: op must be OCLET_SUM, OCLET_PRODUCT, OCLET_MIN or OCLET_MAX", call);
    self->variant.op = desc->op;
    TRY(traversal_check_scalars(self, main_output(self)->type, "out"));
    return operation_operand(&self->base, desc->out, "out", USE_READ | USE_STRIDED, &read);
}

static oclet_status bind_indices(traversal *self, oclet_buffer *indices) {
    TRY(traversal_bind_items(self, indices, "indices", "index"));
    oclet_type type = self->inputs[1].from.type;
    TRY(traversal_check_scalars(self, type, "indices"));
    if (oclet_type_is_float(type))
        return FAIL_INVALID("%s: indices must hold integers, not %s", self->base.name, oclet_type_name(type));
    return OCLET_OK;
}

static oclet_status scatter(traversal *self, const oclet_scatter_desc *desc) {
    self->texts[TEXT_PREAMBLE] = desc->preamble;
    self->texts[TEXT_EXPRESSION] = desc->expression;
    self->texts[TEXT_PREDICATE] = desc->predicate;
    TRY(traversal_bind_items(self, desc->in, "in", "x"));
    TRY(bind_indices(self, desc->indices));
    TRY(traversal_bind_inputs(self, desc->inputs, desc->input_count));
    TRY(traversal_bind_output(self, desc->out, "out", OUTPUT_SCATTERED));
    TRY(set_operator(self, desc));
    const operand in = self->inputs[0].from;
    TRY(addressing_set_shape(self, &in, "in"));
    TRY(traversal_set_stored_types(self));
    fault_expect_output_index(&self->faults);
    return bins_run(self, desc->combines ? BINS_COMBINE : BINS_REPLACE, NULL, desc->label);
}

oclet_status oclet_scatter(oclet_queue *queue, const oclet_scatter_desc *desc, const oclet_sync *sync) {
    traversal self;
    oclet_status status = traversal_begin(&self, &scatter_algorithm, queue, desc, sync, __func__);
    return traversal_end(&self, status == OCLET_OK ? scatter(&self, desc) : status);
}
