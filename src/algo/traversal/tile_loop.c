#include "algo/traversal/tile_loop.h"

enum {
    TICKET_WORDS = 16,          // LINE_BYTES in tile_loop.cl
    PREFETCH_BYTES = 24 * 1024, // for each compute unit: about what is in flight at full speed
};

// The groups share a ticket counter, and then an entry for each tile and each block of tiles. All must start as zero.
static oclet_status prepare_look_back(traversal *self, tile_loop *result) {
    size_t tile = tile_items(&self->variant.tiles), tiles = MAX(divide_up(self->count, tile), 1);
    size_t ahead = divide_up(self->base.units * PREFETCH_BYTES, tile * tiling_streamed_bytes(self));
    *result = (tile_loop){.stride = ahead * tile, .groups = tiles};
    if (tiles == 1)
        return OCLET_OK;
    size_t entries = tiles + divide_up(tiles, strategy_lanes(self->base.strategy, self->variant.tiles.group));
    size_t words = TICKET_WORDS +
                   entries * (divide_up(operator_partial_bytes(self), sizeof(cl_uint)) + self->variant.counts_segments);
    TRY(operation_scratch_operand(&self->base, OCLET_ULONG, words, &result->shared));
    return OPERATION_RUN(&self->base, &self->base.more, "oclet_tile_loop_clear",
                         divide_up(words, self->variant.tiles.group), result->shared.whole, (cl_ulong)words);
}

// Reduces each half of every span but the last. Halves keep both cores busy where there are only two.
static oclet_status prepare_totals(traversal *self, tile_loop *result) {
    spans parts = tiling_spans(self);
    *result = (tile_loop){.stride = parts.items, .groups = parts.count};
    if (parts.count == 1)
        return OCLET_OK;
    size_t halves = 2 * (parts.count - 1);
    TRY(operation_scratch_operand(&self->base, OCLET_UCHAR, halves * operator_accumulator_bytes(self),
                                  &result->shared));
    return TRAVERSAL_RUN(self, &self->base.more, "oclet_tile_loop_totals", halves, TILE_LOOP_ARGS(result));
}

oclet_status tile_loop_prepare(traversal *self, tile_loop *result) {
    return self->base.strategy->path == PATH_NVIDIA ? prepare_look_back(self, result) : prepare_totals(self, result);
}
