#include "algo/bins.h"

#include <float.h>

static bool has_range(const oclet_histogram_desc *desc) {
    return desc->low != 0 || desc->high != 0;
}

// The kernels need the ends, the width and the number of bins to a unit.
static oclet_status check_range(const traversal *self, const oclet_histogram_desc *desc) {
    double most = oclet_context_get_info(self->base.context)->doubles ? DBL_MAX : FLT_MAX;
    double width = desc->high - desc->low;
    if (width > 0 && width <= most && desc->low >= -most && desc->high <= most &&
        (double)main_output(self)->count / width <= most)
        return OCLET_OK;
    return FAIL_INVALID("%s: bins cannot divide the range from %g to %g; low must be less than high, and both finite",
                        self->base.name, desc->low, desc->high);
}

static oclet_status set_types(traversal *self, const oclet_histogram_desc *desc) {
    const char *call = self->base.name;
    oclet_type out = main_output(self)->type;
    TRY(traversal_check_scalars(self, out, "out"));
    if (desc->weights)
        TRY(traversal_check_scalars(self, self->inputs[1].from.type, "weights"));
    if (desc->weights && oclet_type_is_float(self->inputs[1].from.type) && !oclet_type_is_float(out))
        return FAIL_INVALID("%s: weights holds %s, but out holds %s, which would drop their fractions; make it a float",
                            call, oclet_type_name(self->inputs[1].from.type), oclet_type_name(out));
    if (!desc->weights && !oclet_type_is_float(out))
        TRY(traversal_check_counter(self, out, self->count, "out"));
    TRY(traversal_find_scalar_items(self));
    self->variant.item_type = self->variant.own_type;
    if (has_range(desc) || !oclet_type_is_float(self->variant.own_type))
        return OCLET_OK;
    return FAIL_INVALID("%s: the items are %s, but a bin is an integer; set low and high, or cast them in the "
                        "expression",
                        call, oclet_type_name(self->variant.own_type));
}

static oclet_status histogram(traversal *self, const oclet_histogram_desc *desc) {
    self->texts[TEXT_PREAMBLE] = desc->preamble;
    self->texts[TEXT_EXPRESSION] = desc->expression;
    self->texts[TEXT_PREDICATE] = desc->predicate;
    TRY(traversal_bind_items(self, desc->in, "in", "x"));
    TRY(desc->weights ? traversal_bind_items(self, desc->weights, "weights", "weight") : OCLET_OK);
    TRY(traversal_bind_inputs(self, desc->inputs, desc->input_count));
    TRY(traversal_bind_output(self, desc->out, "out", OUTPUT_VALUE));
    const operand in = self->inputs[0].from;
    TRY(addressing_set_shape(self, &in, "in"));
    TRY(has_range(desc) ? check_range(self, desc) : OCLET_OK);
    TRY(set_types(self, desc));
    const bins_range range = {desc->low, desc->high};
    return bins_run(self, desc->weights ? BINS_WEIGH : BINS_COUNT, has_range(desc) ? &range : NULL, desc->label);
}

oclet_status oclet_histogram(oclet_queue *queue, const oclet_histogram_desc *desc, const oclet_sync *sync) {
    traversal self;
    oclet_status status = traversal_begin(&self, &histogram_algorithm, queue, desc, sync, __func__);
    return traversal_end(&self, status == OCLET_OK ? histogram(&self, desc) : status);
}
