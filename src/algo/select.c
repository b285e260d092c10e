#include "algo/traversal/addressing.h"
#include "algo/traversal/counter.h"
#include "algo/traversal/tile_loop.h"

// The items that are kept are gathered in local memory, and a lane has no accumulator for each.
static tiling choose_tiling(const traversal *self) {
    return tiling_for_operator(self, (tile_needs){.local_bytes = main_output(self)->element_bytes,
                                                  .cpu_run_bytes = 128,
                                                  .nvidia_run_bytes = 32,
                                                  .looks_back = true});
}

static const algorithm select_algorithm = {
    "select", {TILE_LOOP_FILES, COUNTER_FILE, "algo/select.cl"}, choose_tiling, operator_write_settings};

static oclet_status bind_items(traversal *self, const oclet_select_desc *desc) {
    self->texts[TEXT_PREAMBLE] = desc->preamble;
    self->texts[TEXT_EXPRESSION] = desc->expression;
    self->texts[TEXT_PREDICATE] = desc->predicate;
    self->variant.is_count = true;
    TRY(traversal_bind_items(self, desc->in, "in", "x"));
    TRY(traversal_bind_inputs(self, desc->inputs, desc->input_count));
    TRY(traversal_bind_output(self, desc->out, "out", OUTPUT_SCATTERED));
    const operand in = self->inputs[0].from;
    TRY(addressing_set_shape(self, &in, "in"));
    return desc->predicate ? OCLET_OK : FAIL_INVALID("%s: the predicate is NULL", self->base.name);
}

static oclet_status select_items(traversal *self, const oclet_select_desc *desc) {
    tile_loop loop;
    TRY(bind_items(self, desc));
    TRY(counter_bind(self, desc->count, desc->count_offset, &desc->result, " passed"));
    TRY(traversal_set_stored_types(self));
    addressing_plan_lines(self, ~0u, FIXED_COMBINED);
    addressing_walk_output(self);
    TRY(traversal_load(self, desc->label));
    TRY(traversal_prepare(self));
    TRY(tile_loop_prepare(self, &loop));
    TRY(TRAVERSAL_RUN(self, traversal_last_kernel(self), "oclet_select_tiles", loop.groups, TILE_LOOP_ARGS(&loop),
                      OPERAND_ARGS(main_output(self)), COUNTER_ARGS(self)));
    return traversal_finish(self, &desc->result, RESULT_COUNT);
}

oclet_status oclet_select(oclet_queue *queue, const oclet_select_desc *desc, const oclet_sync *sync) {
    traversal self;
    oclet_status status = traversal_begin(&self, &select_algorithm, queue, desc, sync, __func__);
    return traversal_end(&self, status == OCLET_OK ? select_items(&self, desc) : status);
}
