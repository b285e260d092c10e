#include "algo/fold.h"
#include "base/error.h"
#include "base/util.h"

#include <oclet/compact.h>
#include <oclet/object.h>

static oclet_status bind(pass *self, const oclet_select_desc *desc, operand *count) {
    const char *call = self->job.call;
    self->texts[TEXT_PREAMBLE] = desc->preamble;
    self->texts[TEXT_EXPRESSION] = desc->expression;
    self->texts[TEXT_PREDICATE] = desc->predicate;
    TRY(pass_bind_items(self, desc->in, "in", "x"));
    TRY(pass_bind_inputs(self, desc->inputs, desc->input_count));
    TRY(job_operand(&self->job, desc->out, "out", USE_WRITE, &self->out));
    TRY(job_check_type(&self->job, self->out.type, "out"));
    self->variant.item_type = self->out.type;
    if (!desc->predicate)
        return FAIL_INVALID("%s: the predicate is NULL", call);

    TRY(pass_one_value(self, desc->count, desc->count_offset, "count", OCLET_ULONG, count));
    if (oclet_type_lanes(count->type) > 1)
        return FAIL_INVALID("%s: count must hold scalars, not %s", call, oclet_type_name(count->type));
    if (operands_overlap(count, &self->out))
        return FAIL_INVALID("%s: count lies within out", call);
    return pass_check_counter(self, count->type, "count");
}

static oclet_status read_count(pass *self, const oclet_select_desc *desc, const operand *count) {
    union {
        cl_uint narrow;
        cl_ulong wide;
    } read;
    // The caller's size_t is in the host's byte order, whatever the buffer declares.
    const oclet_view_desc native = {
        .offset = desc->count ? desc->count_offset : 0, .count = 1, .host_byte_order = oclet_host_byte_order()};
    oclet_buffer *view = oclet_buffer_view(count->buffer, &native);
    oclet_status status = oclet_read(self->job.queue, view, 0, 1, &read, job_sync(&self->job, STEP_LAST));
    oclet_release(view);
    TRY(status);
    *desc->result = count->element_bytes == sizeof read.wide ? read.wide : read.narrow;
    return OCLET_OK;
}

static oclet_status select_items(pass *self, const oclet_select_desc *desc) {
    operand count;
    walk route;
    TRY(bind(self, desc, &count));
    TRY(pass_load(self));
    TRY(pass_protect_inputs(self, &self->out, false));
    TRY(pass_protect_inputs(self, &count, false));
    TRY(walk_prepare(self, &route));
    TRY(PASS_RUN(self, desc->result ? STEP_MORE : STEP_LAST, "select_tiles", route.groups, WALK_ARGS(&route),
                 OPERAND_ARGS(&self->out), (cl_ulong)self->out.count, OPERAND_ARGS(&count),
                 (cl_uint)count.element_bytes));
    return desc->result ? read_count(self, desc, &count) : OCLET_OK;
}

oclet_status oclet_select(oclet_queue *queue, const oclet_select_desc *desc, const oclet_sync *sync) {
    pass self;
    oclet_status status = pass_begin(&self, ALGO_SELECT, queue, desc, sync, __func__);
    return pass_end(&self, status == OCLET_OK ? select_items(&self, desc) : status);
}
