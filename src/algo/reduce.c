#include "algo/fold.h"
#include "base/error.h"
#include "base/util.h"

static oclet_status bind_items(pass *self, const oclet_reduce_desc *desc) {
    self->texts[TEXT_PREAMBLE] = desc->preamble;
    self->texts[TEXT_EXPRESSION] = desc->expression;
    self->texts[TEXT_COMBINE] = desc->combine;
    self->texts[TEXT_IDENTITY] = desc->identity;
    self->variant.is_dot = desc->dot != NULL;
    TRY(pass_bind_items(self, desc->in, "in", "x"));
    if (desc->dot && desc->expression)
        return FAIL_INVALID("%s: give either dot or expression", self->job.call);
    TRY(desc->dot ? pass_bind_items(self, desc->dot, "dot", "y")
                  : error_if_null_is_failure("buffer", self->job.call, "dot"));
    return pass_bind_inputs(self, desc->inputs, desc->input_count);
}

static oclet_status bind_result(pass *self, const oclet_reduce_desc *desc) {
    TRY(job_operand(&self->job, desc->out, "out", USE_WRITE | USE_OPTIONAL, &self->out));
    if (!desc->out && !desc->result)
        return FAIL_INVALID("%s: give out or result, or both", self->job.call);
    TRY(fold_set_operator(self, desc->op, desc->type, desc->out));
    bool follows_in = desc->type == OCLET_STRUCT && (!desc->out || op_gives_index(desc->op));
    if (desc->dot && follows_in && self->inputs[1].from.type != self->inputs[0].from.type)
        return FAIL_INVALID("%s: in holds %s but dot holds %s; set type to the one to multiply in", self->job.call,
                            oclet_type_name(self->inputs[0].from.type), oclet_type_name(self->inputs[1].from.type));
    oclet_type type = self->variant.item_type;
    // For "dot(x, x)", `result` is surely one number, and a vector would overrun it.
    self->variant.needs_vector = follows_in && !desc->out && desc->expression && oclet_type_lanes(type) > 1;
    if (op_gives_index(desc->op))
        type = oclet_type_vector(OCLET_ULONG, oclet_type_lanes(type));
    return pass_one_value(self, desc->out, desc->out_offset, "out", type, &self->out);
}

static oclet_status launch(pass *self, job_step step) {
    spans parts = tiling_spans(self);
    if (parts.count == 1)
        return PASS_RUN(self, step, "reduce_spans", 1, parts.items, OCLET_NULL, OPERAND_ARGS(&self->out));
    operand totals;
    TRY(job_scratch(&self->job, OCLET_UCHAR, parts.count * fold_value_bytes(self), &totals));
    TRY(PASS_RUN(self, STEP_MORE, "reduce_spans", parts.count, parts.items, totals.whole, OCLET_NULL, 0));
    return JOB_RUN(&self->job, step, "reduce_totals", 1, totals.whole, (cl_uint)parts.count, OPERAND_ARGS(&self->out));
}

static oclet_status reduce(pass *self, const oclet_reduce_desc *desc) {
    TRY(bind_items(self, desc));
    TRY(bind_result(self, desc));
    TRY(pass_load(self));
    if (!desc->result)
        return launch(self, STEP_LAST);
    TRY(launch(self, STEP_MORE));
    return oclet_read(self->job.queue, self->out.buffer, desc->out ? desc->out_offset : 0, 1, desc->result,
                      job_sync(&self->job, STEP_LAST));
}

oclet_status oclet_reduce(oclet_queue *queue, const oclet_reduce_desc *desc, const oclet_sync *sync) {
    pass self;
    oclet_status status = pass_begin(&self, ALGO_REDUCE, queue, desc, sync, __func__);
    return pass_end(&self, status == OCLET_OK ? reduce(&self, desc) : status);
}
