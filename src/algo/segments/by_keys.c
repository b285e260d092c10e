#include "algo/segments/segments.h"
#include "algo/traversal/addressing.h"
#include "algo/traversal/counter.h"
#include "algo/traversal/tile_loop.h"

enum { RUN_ITEMS = 8, RUN_BYTES = 64 };

// A lane holds a key and a value for each item, and a warp gathers as many, with spare places, in local memory.
static tiling choose_tiling(const traversal *self) {
    size_t key_bytes = self->inputs[1 + self->variant.is_dot].from.element_bytes;
    size_t held = MAX(key_bytes, sizeof(cl_uint)) + (self->variant.has_no_values ? 0 : operator_partial_bytes(self));
    bool is_on_cpu = self->base.strategy->path == PATH_CPU;
    return tiling_for_operator(self, (tile_needs){.held_bytes = held,
                                                  .local_bytes = is_on_cpu ? 0 : held + divide_up(held, 32),
                                                  .cpu_run = 8,
                                                  .nvidia_run_bytes = (unsigned)MIN(RUN_ITEMS * held, RUN_BYTES),
                                                  .looks_back = true});
}

static void write_settings(const traversal *self, text *source) {
    source_define(source, "INCLUSIVE", false); // so that marks are on the last items
    operator_write_settings(self, source);
}

#define KEYED_FILES COUNTER_FILE, "algo/segments/starts.cl", "algo/segments/pieces.cl", "algo/segments/by_keys.cl"

static const algorithm by_tiles = {
    "reduce", {TILE_LOOP_FILES, KEYED_FILES}, choose_tiling, write_settings, operator_write_label};
static const algorithm by_spans = {
    "reduce", {REDUCTION_FILES, KEYED_FILES}, choose_tiling, write_settings, operator_write_label};

typedef struct targets {
    list values, keys;
} targets;

#define TARGET_ARGS(self, to) LIST_ARGS(&(to)->values), LIST_ARGS(&(to)->keys), COUNTER_ARGS(self)

static oclet_status launch_tiles(traversal *self, const targets *to) {
    tile_loop loop;
    TRY(tile_loop_prepare(self, &loop));
    return TRAVERSAL_RUN(self, traversal_last_kernel(self), "oclet_reduce_runs", loop.groups, TILE_LOOP_ARGS(&loop),
                         TARGET_ARGS(self, to));
}

// A CPU does better to look for the end of each run, and then to combine its items.
static oclet_status launch_spans(traversal *self, const targets *to) {
    const spans parts = tiling_spans(self);
    bool joins = parts.count > 1 && !self->variant.has_no_values;
    operand counts = {0}, pieces;
    TRY(pieces_take(self, joins ? parts.count : 1, &pieces));
    if (parts.count > 1) {
        TRY(operation_scratch_operand(&self->base, OCLET_UINT, 2 * (parts.count - 1), &counts));
        TRY(TRAVERSAL_RUN(self, &self->base.more, "oclet_count_runs", counts.count, parts.items, counts.whole));
    }
    TRY(TRAVERSAL_RUN(self, joins ? &self->base.more : traversal_last_kernel(self), "oclet_reduce_runs", parts.count,
                      parts.items, operand_memory(&counts), operand_memory(&pieces), TARGET_ARGS(self, to)));
    return joins ? pieces_join(self, parts.count, &pieces, &to->values, counter_capacity(self)) : OCLET_OK;
}

static oclet_status bind_list(traversal *self, oclet_buffer *buffer, const char *field, list *result) {
    if (!buffer)
        return oclet_check_optional("buffer", self->base.name, field);
    TRY(traversal_bind_output(self, buffer, field, OUTPUT_SCATTERED));
    return list_of(self, &self->outputs[self->output_count - 1].to, field, result);
}

static oclet_status bind_outputs(traversal *self, const oclet_reduce_desc *desc, targets *to) {
    const char *call = self->base.name;
    oclet_type key_type = oclet_buffer_get_info(desc->keys)->layout.type;
    if (desc->out_offset)
        return FAIL_INVALID("%s: with keys, give a view as out in place of out_offset", call);
    TRY(bind_list(self, desc->out, "out", &to->values));
    TRY(bind_list(self, desc->out_keys, "out_keys", &to->keys));
    if (self->output_count == 0)
        return FAIL_INVALID("%s: give out or out_keys, or both", call);
    if (desc->out_keys && to->keys.elements.type != key_type)
        return FAIL_INVALID("%s: keys holds %s, but out_keys holds %s", call, oclet_type_name(key_type),
                            oclet_type_name(to->keys.elements.type));
    if (operands_overlap(&to->values.elements, &to->keys.elements))
        return FAIL_INVALID("%s: out overlaps out_keys", call);
    TRY(counter_bind(self, desc->count, desc->count_offset, &desc->result, " runs were found"));
    if (desc->out)
        return operator_set_types(self, desc->type, ~0u, &(oclet_result){0});
    if (desc->in || desc->dot || desc->expression || desc->combine)
        return FAIL_INVALID("%s: there are items to combine, but no out", call);
    self->variant.has_no_values = true;
    self->variant.op = OCLET_SUM;
    self->variant.item_type = self->variant.own_type = key_type;
    return OCLET_OK;
}

oclet_status reduce_by_keys(traversal *self, const oclet_reduce_desc *desc) {
    bool is_on_cpu = self->base.strategy->path == PATH_CPU;
    targets to = {0};
    self->algorithm = is_on_cpu ? &by_spans : &by_tiles;
    self->variant.counts_segments = true;
    TRY(segments_check_size(self, 0));
    TRY(bind_outputs(self, desc, &to));
    addressing_plan_lines(self, ~0u, FIXED_COMBINED);
    TRY(traversal_load(self, desc->label));
    TRY(traversal_prepare(self));
    TRY((is_on_cpu ? launch_spans : launch_tiles)(self, &to));
    return traversal_finish(self, &desc->result, RESULT_COUNT);
}
