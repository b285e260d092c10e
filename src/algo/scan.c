#include "algo/axes.h"
#include "algo/segments/segments.h"
#include "algo/traversal/addressing.h"
#include "algo/traversal/lines.h"
#include "algo/traversal/tile_loop.h"

enum { SCAN_INCLUSIVE = LINES_NEXT_OPTION };

static tiling choose_tiling(const traversal *self) {
    size_t copies =
        self->variant.segments == SEGMENTS_BY_KEYS && self->base.strategy->path == PATH_NVIDIA ? 2 : 1; // a key too
    const tile_needs needs = {
        .held_bytes = copies * operator_partial_bytes(self), .cpu_run_bytes = 64, .looks_back = true};
    return tiling_for_operator(self, needs);
}

// Lines that lie end to end are otherwise segments of one scan, which a GPU needs in order to share them evenly.
static bool has_own_lines(const traversal *self) {
    return self->addressing.width > 1 || (self->addressing.outer > 1 && self->base.strategy->path == PATH_CPU);
}

static void write_settings(const traversal *self, text *source) {
    source_define(source, "INCLUSIVE", (self->variant.options & SCAN_INCLUSIVE) != 0);
    (has_own_lines(self) ? lines_write_settings : operator_write_settings)(self, source);
    starts_write_settings(self, source);
}

static const algorithm scan_algorithm = {"scan",
                                         {TILE_LOOP_FILES, "algo/segments/starts.cl", "algo/scan.cl"},
                                         choose_tiling,
                                         write_settings,
                                         operator_write_label};
static const algorithm lines_algorithm = {
    "scan",         {LINES_FILES, "algo/scan_lines.cl"}, lines_choose_tiling, write_settings, operator_write_label,
    .divides = true};

static oclet_status bind(traversal *self, const oclet_scan_desc *desc, list *starts) {
    unsigned axes;
    self->texts[TEXT_PREAMBLE] = desc->preamble;
    self->texts[TEXT_EXPRESSION] = desc->expression;
    self->texts[TEXT_COMBINE] = desc->combine;
    self->texts[TEXT_IDENTITY] = desc->identity;
    self->variant.options = desc->inclusive ? SCAN_INCLUSIVE : 0;
    TRY(traversal_bind_items(self, desc->in, "in", "x"));
    TRY(segments_bind(self, desc->starts, desc->keys, desc->axes));
    TRY(traversal_bind_inputs(self, desc->inputs, desc->input_count));
    TRY(traversal_bind_output(self, desc->out, "out", OUTPUT_ITEMS));
    const operand in = self->inputs[0].from;
    TRY(addressing_set_shape(self, &in, "in"));
    TRY(axes_resolve_one(self->base.name, &self->shape, desc->axes, &axes));
    TRY(operator_set(self, desc->op, desc->skip_nan));
    TRY(operator_set_types(self, desc->type, axes, &(oclet_result){0}));
    if (desc->starts) {
        self->variant.segments = SEGMENTS_BY_BITS;
        TRY(starts_bind(self, desc->starts, starts));
    }
    addressing_plan_lines(self, axes, FIXED_COMBINED);
    return OCLET_OK;
}

static oclet_status launch_tiles(traversal *self) {
    tile_loop loop;
    TRY(tile_loop_prepare(self, &loop));
    return TRAVERSAL_RUN(self, traversal_last_kernel(self), "oclet_scan_tiles", loop.groups, TILE_LOOP_ARGS(&loop),
                         OPERAND_ARGS(main_output(self)));
}

static oclet_status launch_lines(traversal *self) {
    const lines_plan items = lines_plan_items(self, true), chunks = lines_plan_totals(self, &items);
    operand totals;
    TRY(lines_take_totals(self, &items, &totals));
    if (items.chunks > 1) {
        TRY(TRAVERSAL_RUN(self, &self->base.more, "oclet_scan_chunk_totals", items.groups, LINES_ARGS(&items),
                          totals.whole));
        TRY(RUN_WITH(traversal_launch_without_inputs, self, &self->base.more, "oclet_scan_chunks", chunks.groups,
                     LINES_ARGS(&chunks), totals.whole));
    }
    const char *kernel = lines_rows_in_warp(self) > 0 ? "oclet_scan_narrow_lines" : "oclet_scan_lines";
    return TRAVERSAL_RUN(self, traversal_last_kernel(self), kernel, items.groups, LINES_ARGS(&items),
                         operand_memory(&totals), OPERAND_ARGS(main_output(self)));
}

static oclet_status scan(traversal *self, const oclet_scan_desc *desc) {
    list starts;
    TRY(bind(self, desc, &starts));
    const addressing *items = &self->addressing;
    if (has_own_lines(self)) {
        self->algorithm = &lines_algorithm;
        self->variant.options |= items->width == 1 ? LINES_ALONG : 0;
    } else if (items->outer > 1) {
        const shape all = shape_flat(self->count);
        self->variant.segments = SEGMENTS_BY_LENGTH;
        self->variant.is_wide |= walk_needs_width(&items->items, &all);
    }
    TRY(traversal_load(self, desc->label));
    if (self->count == 0)
        return operation_skip(&self->base, main_output(self)->buffer);
    TRY(traversal_prepare(self));
    if (desc->starts)
        TRY(starts_mark(self, &starts, NULL));
    TRY(has_own_lines(self) ? launch_lines(self) : launch_tiles(self));
    return traversal_finish(self, NULL, RESULT_VALUE);
}

oclet_status oclet_scan(oclet_queue *queue, const oclet_scan_desc *desc, const oclet_sync *sync) {
    traversal self;
    oclet_status status = traversal_begin(&self, &scan_algorithm, queue, desc, sync, __func__);
    return traversal_end(&self, status == OCLET_OK ? scan(&self, desc) : status);
}
