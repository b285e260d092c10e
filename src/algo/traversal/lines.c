/* The figures here were chosen by timing an H100 and PoCL. */
#include "algo/traversal/lines.h"

#include "algo/traversal/addressing.h"

enum {
    GPU_GROUP = 256,
    WIDEST_BLOCK = 64,    // lanes, so that a group has several places along its lines
    FEW_ROWS = 4,         // the loads that a strand makes at once, when it has too few left for a whole tile's
    STRAND_LOADS = 16,    // a line gets more places while each would have so many
    LONGEST_STRAND = 512, // loads; a float total of more would lose small steps in its rounding
    GPU_GROUPS = 16,      // for each compute unit

    CPU_BLOCK_BYTES = 8192, // of accumulators
    CPU_SHORT_LINE = 64,
    CPU_GROUP_ITEMS = 1 << 15,
};

static bool is_along(const traversal *self) {
    return self->variant.options & LINES_ALONG;
}

static bool is_on_cpu(const traversal *self) {
    return self->base.strategy->path == PATH_CPU;
}

static size_t cpu_block(const traversal *self) {
    return MAX(CPU_BLOCK_BYTES / operator_accumulator_bytes(self), 2 * CPU_SHORT_LINE);
}

tiling lines_choose_tiling(const traversal *self) {
    const strategy *how = self->base.strategy;
    size_t held = operator_accumulator_bytes(self);
    if (how->path == PATH_CPU)
        return tiling_for_reduction(self);
    unsigned pack = tiling_longest_pack(self);
    size_t row = is_along(self) ? self->addressing.length : self->addressing.width;
    pack = row % pack == 0 && addressing_allows_pack(self, pack) ? pack : 1;
    bool is_light = how->path == PATH_NVIDIA && held * pack <= 16;
    tiling tiles = {(unsigned)MIN(how->max_group, GPU_GROUP), is_light ? (unsigned)TUNE("LROWS", 8) : FEW_ROWS, pack,
                    pack};
    while (tiles.group > 1 && !tiling_fits(self, tiles.group * (is_along(self) ? 1 : pack) * held))
        tiles.group /= 2;
    return tiles;
}

void lines_write_settings(const traversal *self, text *source) {
    operator_write_settings(self, source);
    source_define(source, "ALONG", is_along(self));
    source_define(source, "FEW_ROWS", FEW_ROWS);
    source_define(source, "BLOCK", cpu_block(self));
    source_define(source, "SHORT_LINE", CPU_SHORT_LINE);
}

typedef struct division {
    size_t outer, length, width;
    size_t lanes, blocks, places, layers, chunk_length;
} division;

static lines_plan finish(const division *self) {
    size_t chunks = MAX(divide_up(self->length, self->chunk_length), 1), pieces = self->outer * chunks;
    return (lines_plan){{{pieces, self->length, self->width, self->chunk_length, chunks, self->layers, self->blocks}},
                        divisor_of(self->lanes),
                        divisor_of(self->places),
                        chunks,
                        divide_up(pieces, self->layers) * self->blocks};
}

// Blocks are of even width, in whole units.
static void cut_blocks(division *self, size_t columns, size_t widest, size_t unit) {
    self->blocks = divide_up(columns, widest);
    self->lanes = self->blocks == 1 ? columns : MIN(divide_up(divide_up(columns, self->blocks), unit) * unit, widest);
    self->blocks = divide_up(columns, self->lanes);
}

// Lines are cut only if they are too long, or too few to keep the device busy.
static size_t choose_chunk(size_t length, size_t wanted_chunks, size_t shortest, size_t longest) {
    size_t chunks = MAX(MIN(wanted_chunks, length / shortest), MAX(divide_up(length, longest), 1));
    return MAX(divide_up(divide_up(length, chunks), shortest), 1) * shortest;
}

static void divide_for_cpu(const traversal *self, division *plan, bool has_one_place) {
    size_t units = self->base.units, tile = tile_items(&self->variant.tiles);
    cut_blocks(plan, plan->width, cpu_block(self), tile);
    size_t shortest = divide_up(CPU_GROUP_ITEMS, plan->lanes), rows = MAX(cpu_block(self) / plan->lanes, 1);
    size_t longest = has_one_place    ? INT32_MAX / 2
                     : is_along(self) ? CPU_GROUP_ITEMS
                                      : MAX(LONGEST_STRAND * rows, shortest);
    plan->chunk_length = choose_chunk(plan->length, divide_up(units, plan->outer * plan->blocks), shortest, longest);
    plan->layers = divide_up(CPU_GROUP_ITEMS, plan->lanes * CLAMP(plan->length, 1, plan->chunk_length));
}

static void divide_for_gpu(const traversal *self, division *plan, bool has_one_place) {
    const tiling *tiles = &self->variant.tiles;
    size_t step = is_along(self) ? tiles->pack : 1, loads = plan->length / step;
    size_t wanted_groups = self->base.units * TUNE("GROUPS", GPU_GROUPS), strand = TUNE("LOADS", STRAND_LOADS);
    bool is_long = !has_one_place && loads >= 4 * strand;
    cut_blocks(plan, is_along(self) ? 1 : plan->width / tiles->pack,
               MIN(tiles->group, is_long ? TUNE("WIDEST", WIDEST_BLOCK) : GPU_GROUP), 32);

    // Neighbouring lanes should read at least a sector together. And few lines are better shared than left to wait.
    size_t most = has_one_place ? 1 : tiles->group / plan->lanes,
           row_bytes = plan->lanes * tiles->pack * sizeof(cl_uint);
    size_t places = MAX(loads / strand, MIN(divide_up(TUNE("SECTOR", 32), row_bytes), divide_up(loads, FEW_ROWS)));
    places = MAX(places, MIN(wanted_groups * most / (plan->outer * plan->blocks), divide_up(loads, FEW_ROWS)));
    plan->layers = tiles->group / plan->lanes / CLAMP(places, 1, most);
    plan->places = MIN(most, tiles->group / plan->lanes / plan->layers);

    size_t wanted_chunks = wanted_groups * plan->layers / (plan->outer * plan->blocks);
    wanted_chunks = has_one_place && wanted_chunks < 8 ? 1 : wanted_chunks; // a second pass must be worth its cost
    plan->chunk_length = choose_chunk(plan->length, wanted_chunks, plan->places * step * 2 * tiles->rows,
                                      has_one_place ? INT32_MAX / 2 : plan->places * step * LONGEST_STRAND);
}

lines_plan lines_plan_items(const traversal *self, bool has_one_place) {
    const addressing *items = &self->addressing;
    division plan = {items->outer, items->length, items->width, .places = 1};
    (is_on_cpu(self) ? divide_for_cpu : divide_for_gpu)(self, &plan, has_one_place);
    return finish(&plan);
}

lines_plan lines_plan_totals(const traversal *self, const lines_plan *items) {
    size_t group = is_on_cpu(self) ? GPU_GROUP : self->variant.tiles.group;
    division plan = {self->addressing.outer, items->chunks, self->addressing.width, .chunk_length = items->chunks};
    size_t places = is_on_cpu(self) ? 1 : MIN(power_of_two_floor(divide_up(items->chunks, FEW_ROWS)), group);
    cut_blocks(&plan, plan.width, group / places, 1);
    plan.places = places;
    plan.layers = group / places / plan.lanes;
    return finish(&plan);
}

oclet_status lines_take_totals(traversal *self, const lines_plan *items, operand *totals) {
    size_t count = self->addressing.outer * items->chunks * self->addressing.width;
    *totals = (operand){0};
    return items->chunks > 1
               ? operation_scratch_operand(&self->base, OCLET_UCHAR, count * operator_accumulator_bytes(self), totals)
               : OCLET_OK;
}
