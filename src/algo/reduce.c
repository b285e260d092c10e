#include "algo/axes.h"
#include "algo/segments/segments.h"
#include "algo/traversal/addressing.h"
#include "algo/traversal/lines.h"

static const algorithm reduce_algorithm = {
    "reduce", {REDUCTION_FILES, "algo/reduce.cl"}, tiling_for_reduction, operator_write_settings, operator_write_label};

// For a result from each line.
static const algorithm lines_algorithm = {"reduce",
                                          {LINES_FILES, "algo/reduce_lines.cl"},
                                          lines_choose_tiling,
                                          lines_write_settings,
                                          operator_write_label,
                                          .divides = true};

static oclet_status bind_items(traversal *self, const oclet_reduce_desc *desc) {
    self->texts[TEXT_PREAMBLE] = desc->preamble;
    self->texts[TEXT_EXPRESSION] = desc->expression;
    self->texts[TEXT_COMBINE] = desc->combine;
    self->texts[TEXT_IDENTITY] = desc->identity;
    self->variant.is_dot = desc->dot != NULL;
    if (desc->keys && !desc->in)
        TRY(oclet_check_optional("buffer", self->base.name, "in"));
    TRY(traversal_bind_items(self, desc->in ? desc->in : desc->keys, desc->in || !desc->keys ? "in" : "keys", "x"));
    if (desc->dot && desc->expression)
        return FAIL_INVALID("%s: give either dot or expression", self->base.name);
    TRY(desc->dot ? traversal_bind_items(self, desc->dot, "dot", "y")
                  : oclet_check_optional("buffer", self->base.name, "dot"));
    TRY(segments_bind(self, desc->starts, desc->keys, desc->axes));
    TRY(traversal_bind_inputs(self, desc->inputs, desc->input_count));
    const operand in = self->inputs[0].from;
    return addressing_set_shape(self, &in, "in");
}

static result_kind kind_of_result(const traversal *self) {
    return op_gives_index(self->variant.op) ? RESULT_INDEX : self->count == 0 ? RESULT_IDENTITY : RESULT_VALUE;
}

static oclet_status bind_out(traversal *self, const oclet_reduce_desc *desc, unsigned axes) {
    const char *call = self->base.name;
    size_t results = shape_count_along(&self->shape, ~axes);
    if (desc->result.address && results != 1)
        return FAIL_INVALID("%s: result takes one value, but those axes of the shape %s leave %zu; give only out", call,
                            SHAPE_NAME(&self->shape), results);
    if (desc->out)
        TRY(oclet_check_argument(desc->out, "buffer", self->base.context, call, "out"));
    const oclet_buffer_info *out = oclet_buffer_get_info(desc->out);
    if (!desc->axes && self->shape.rank > 1 && out && out->has_shape && out->layout.count > 1)
        return FAIL_INVALID(
            "%s: with no axes there is one result, but out has a shape of %zu elements; give axes, or a "
            "view of one element",
            call, out->layout.count);
    if (!desc->axes || (!desc->out && desc->result.address))
        return traversal_bind_value(self, desc->out, desc->out_offset, "out", OUTPUT_VALUE);
    if (desc->out_offset)
        return FAIL_INVALID("%s: with axes, give a view as out in place of out_offset", call);
    TRY(traversal_bind_output(self, desc->out, "out", OUTPUT_VALUE));
    return addressing_set_results(self, axes);
}

static oclet_status bind_outputs(traversal *self, const oclet_reduce_desc *desc, unsigned axes) {
    const oclet_result *result = &desc->result;
    TRY(result_check(&self->base, result));
    TRY(bind_out(self, desc, axes));
    if (!desc->out && !result->address)
        return FAIL_INVALID("%s: give out or result, or both", self->base.name);
    TRY(operator_set_types(self, desc->type, axes, result));
    oclet_type type = operator_result_type(self);
    if (!result->address)
        return OCLET_OK;
    bool is_half = main_output(self)->type == OCLET_HALF || (desc->type == OCLET_HALF && !op_gives_index(desc->op));
    TRY(result_check_type(&self->base, result, is_half ? OCLET_HALF : type, kind_of_result(self)));
    return traversal_add_answer(self, type, 0);
}

static oclet_status launch(traversal *self) {
    spans parts = tiling_spans(self);
    const oclet_sync *last = traversal_last_kernel(self);
    if (parts.count == 1)
        return TRAVERSAL_RUN(self, last, "oclet_reduce_spans", 1, parts.items, OCLET_NULL,
                             OPERAND_ARGS(main_output(self)));
    operand totals;
    TRY(operation_scratch_operand(&self->base, OCLET_UCHAR, parts.count * operator_accumulator_bytes(self), &totals));
    TRY(TRAVERSAL_RUN(self, &self->base.more, "oclet_reduce_spans", parts.count, parts.items, totals.whole, OCLET_NULL,
                      0));
    return RUN_WITH(traversal_launch_without_inputs, self, last, "oclet_reduce_totals", 1, totals.whole,
                    (cl_uint)parts.count, OPERAND_ARGS(main_output(self)));
}

static oclet_status launch_lines(traversal *self) {
    const operand none = {0}, *out = main_output(self);
    const oclet_sync *last = traversal_last_kernel(self);
    size_t group_lines = lines_in_short_group(self);
    if (group_lines > 0)
        return TRAVERSAL_RUN(self, last, "oclet_reduce_short_lines", divide_up(out->count, group_lines),
                             (cl_ulong)out->count, (cl_uint)group_lines, (cl_uint)self->addressing.length,
                             divisor_of(self->addressing.width), OPERAND_ARGS(out));

    const lines_plan items = lines_plan_items(self, false), chunks = lines_plan_totals(self, &items);
    operand totals;
    TRY(lines_take_totals(self, &items, &totals));
    TRY(TRAVERSAL_RUN(self, totals.whole ? &self->base.more : last, "oclet_reduce_lines", items.groups,
                      LINES_ARGS(&items), operand_memory(&totals), OPERAND_ARGS(totals.whole ? &none : out)));
    return totals.whole ? RUN_WITH(traversal_launch_without_inputs, self, last, "oclet_reduce_chunks", chunks.groups,
                                   LINES_ARGS(&chunks), totals.whole, OPERAND_ARGS(out))
                        : OCLET_OK;
}

static oclet_status reduce_lines(traversal *self, const char *label) {
    self->algorithm = &lines_algorithm;
    self->variant.options = self->addressing.width == 1 ? LINES_ALONG : 0;
    TRY(traversal_load(self, label));
    if (main_output(self)->count == 0)
        return operation_skip(&self->base, main_output(self)->buffer);
    TRY(traversal_prepare(self));
    TRY(launch_lines(self));
    return traversal_finish(self, NULL, RESULT_VALUE);
}

static oclet_status reduce(traversal *self, const oclet_reduce_desc *desc) {
    unsigned axes;
    TRY(bind_items(self, desc));
    TRY(operator_set(self, desc->op, desc->skip_nan));
    if (desc->keys)
        return reduce_by_keys(self, desc);
    if (desc->out_keys || desc->count)
        return FAIL_INVALID("%s: out_keys and count are for a reduce by keys", self->base.name);
    if (desc->starts)
        return reduce_by_starts(self, desc);
    TRY(axes_resolve(self->base.name, &self->shape, desc->axes, &axes));
    TRY(bind_outputs(self, desc, axes));
    // A result that does not fit is named by its number.
    addressing_plan_lines(self, axes,
                          (operator_needs_order(self) ? FIXED_COMBINED : FIXED_NONE) |
                              (self->variant.checks_results ? FIXED_KEPT : FIXED_NONE));
    if (self->variant.has_results_walk)
        return reduce_lines(self, desc->label);
    TRY(traversal_load(self, desc->label));
    TRY(fault_begin(&self->faults, &self->base));
    TRY(launch(self));
    return traversal_finish(self, &desc->result, kind_of_result(self));
}

oclet_status oclet_reduce(oclet_queue *queue, const oclet_reduce_desc *desc, const oclet_sync *sync) {
    traversal self;
    oclet_status status = traversal_begin(&self, &reduce_algorithm, queue, desc, sync, __func__);
    return traversal_end(&self, status == OCLET_OK ? reduce(&self, desc) : status);
}
