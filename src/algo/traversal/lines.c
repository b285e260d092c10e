/* The figures here were chosen by timing an H100 and PoCL. */
#include "algo/traversal/lines.h"

#include "algo/traversal/addressing.h"

enum {
    GPU_GROUP = 256,
    WIDEST_BLOCK = 64,    // lanes, so that a group has several places along its lines
    FEW_ROWS = 4,         // the loads that a strand makes at once, when it has too few left for a whole tile's
    STRAND_ITEMS = 32,    // a line gets more places while each would have so many
    LONGEST_STRAND = 512, // loads; a float total of more would lose small steps in its rounding
    ENOUGH_GROUPS = 4,    // for each compute unit; with fewer, lines are cut
    GPU_GROUPS = 16,      // what they are then cut for, if lanes load single items

    SHORT_LINES = 4, // for each lane
    LONGEST_SHORT_ALONG = 256,
    LONGEST_SHORT_ACROSS = 16,
    STAGE_BYTES = 64, // for each lane

    LONGEST_SCANNED_CHUNK = 1 << 15,
    MOST_SHUFFLED = 4, // words of an accumulator, and accumulators of a pack

    CPU_BLOCK_BYTES = 8192, // of accumulators
    CPU_SHORT_LINE = 256,
    CPU_GROUP_ITEMS = 1 << 15,
};

static bool is_along(const traversal *self) {
    return self->variant.options & LINES_ALONG;
}

static bool is_on_cpu(const traversal *self) {
    return self->base.strategy->path == PATH_CPU;
}

static size_t cpu_block(const traversal *self) {
    return MAX(CPU_BLOCK_BYTES / operator_accumulator_bytes(self), CPU_SHORT_LINE);
}

static size_t stage_rows(const traversal *self) {
    return MAX(STAGE_BYTES / MAX(operator_accumulator_bytes(self), sizeof(cl_uint)), 1);
}

tiling lines_choose_tiling(const traversal *self) {
    const strategy *how = self->base.strategy;
    size_t held = operator_accumulator_bytes(self);
    if (how->path == PATH_CPU)
        return tiling_for_reduction(self);
    unsigned pack = tiling_longest_pack(self);
    size_t row = is_along(self) ? self->addressing.length : self->addressing.width;
    pack = row % pack == 0 && addressing_allows_pack(self, pack) ? pack : 1;
    bool is_light = how->path == PATH_NVIDIA && pack == 1 && held <= sizeof(cl_ulong) && is_along(self);
    tiling tiles = {(unsigned)MIN(how->max_group, GPU_GROUP), is_light ? 2 * FEW_ROWS : FEW_ROWS, pack, pack};
    size_t shared = !is_along(self) ? pack : pack == 1 ? stage_rows(self) : 1;
    while (tiles.group > 1 && !tiling_fits(self, tiles.group * shared * held))
        tiles.group /= 2;
    return tiles;
}

size_t lines_in_short_group(const traversal *self) {
    size_t group = self->variant.tiles.group, length = self->addressing.length;
    if (is_on_cpu(self) || self->variant.tiles.pack > 1 || length == 0)
        return 0;
    if (!is_along(self))
        return length <= LONGEST_SHORT_ACROSS && self->count <= INT32_MAX ? SHORT_LINES * group : 0;
    return length <= LONGEST_SHORT_ALONG ? MIN(stage_rows(self) * group / length, SHORT_LINES * group) : 0;
}

// Through local memory, the exchanges would cost more than they save.
static bool can_shuffle_rows(const traversal *self) {
    const strategy *how = self->base.strategy;
    const tiling *tiles = &self->variant.tiles;
    bool has_warps = how->path == PATH_NVIDIA || (how->path == PATH_SUB_GROUPS && how->can_require_lanes);
    return has_warps && tiles->group >= how->max_lanes && !is_along(self) && tiles->pack <= MOST_SHUFFLED &&
           operator_accumulator_bytes(self) <= MOST_SHUFFLED * sizeof(cl_uint);
}

size_t lines_rows_in_warp(const traversal *self) {
    size_t rows = self->base.strategy->max_lanes * self->variant.tiles.pack / self->addressing.width;
    return can_shuffle_rows(self) && rows > 1 && self->addressing.length >= rows * FEW_ROWS ? rows : 0;
}

void lines_write_settings(const traversal *self, text *source) {
    operator_write_settings(self, source);
    source_define(source, "ALONG", is_along(self));
    source_define(source, "SHUFFLES_ROWS", can_shuffle_rows(self));
    source_define(source, "FEW_ROWS", FEW_ROWS);
    source_define(source, "SHORT_LINES", SHORT_LINES);
    source_define(source, "STAGE_ROWS", stage_rows(self));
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
    self->blocks = MAX(divide_up(columns, MAX(widest, 1)), 1);
    self->lanes = self->blocks == 1 ? columns : MIN(divide_up(divide_up(columns, self->blocks), unit) * unit, widest);
    self->blocks = divide_up(columns, self->lanes);
}

// Lines are cut only if they are too long, or too few to keep the device busy.
static size_t choose_chunk(size_t length, size_t wanted_chunks, size_t shortest, size_t longest) {
    size_t worthwhile = MIN(wanted_chunks, length / shortest), needed = divide_up(length, longest);
    size_t chunks = MAX(worthwhile, needed);
    return chunks == 0 ? shortest : divide_up(divide_up(length, chunks), shortest) * shortest;
}

static void divide_for_cpu(const traversal *self, division *plan, bool is_scanned) {
    size_t units = self->base.units, tile = tile_items(&self->variant.tiles);
    cut_blocks(plan, plan->width, cpu_block(self), tile);
    size_t shortest = divide_up(CPU_GROUP_ITEMS, plan->lanes), longest;
    size_t folded_rows = self->texts[TEXT_COMBINE] ? 1 : MAX(cpu_block(self) / plan->lanes, 1);
    if (is_scanned)
        longest = is_along(self) ? INT32_MAX / 2 : LONGEST_SCANNED_CHUNK;
    else
        longest = is_along(self) ? CPU_GROUP_ITEMS : MAX(LONGEST_STRAND * folded_rows, shortest);
    plan->chunk_length = choose_chunk(plan->length, divide_up(units, plan->outer * plan->blocks), shortest, longest);
    plan->layers = divide_up(CPU_GROUP_ITEMS, MAX(plan->lanes * MIN(plan->length, plan->chunk_length), 1));
}

// Neighbouring lanes should read a good piece of memory together. And few lines are better shared than left to wait.
static size_t wanted_places(const traversal *self, const division *plan, size_t loads, size_t most) {
    size_t pack = self->variant.tiles.pack, together = divide_up(8, plan->lanes);
    size_t idle = self->base.units * ENOUGH_GROUPS * most / (plan->outer * plan->blocks);
    return MAX(loads * pack / STRAND_ITEMS, MIN(MAX(together, idle), divide_up(loads, FEW_ROWS)));
}

static void divide_for_gpu(const traversal *self, division *plan, bool is_scanned) {
    const tiling *tiles = &self->variant.tiles;
    size_t step = is_along(self) ? tiles->pack : 1, loads = plan->length / step, units = self->base.units;
    bool is_long = !is_scanned && loads >= (size_t)2 * STRAND_ITEMS;
    cut_blocks(plan, is_along(self) ? 1 : plan->width / tiles->pack,
               MIN(tiles->group, is_long ? WIDEST_BLOCK : GPU_GROUP), 32);
    size_t rows = tiles->group / plan->lanes, most = is_scanned ? 1 : rows;
    plan->layers = rows / CLAMP(wanted_places(self, plan, loads, most), 1, most);
    plan->places = MIN(most, rows / plan->layers);
    size_t rows_in_warp = is_scanned ? lines_rows_in_warp(self) : 0;
    if (rows_in_warp > 0) {
        plan->layers = tiles->group / self->base.strategy->max_lanes;
        plan->places = rows_in_warp;
    }

    size_t lines = plan->outer * plan->blocks,
           groups = units * (tiles->pack > 1 || is_scanned ? GPU_GROUPS / 4 : GPU_GROUPS);
    size_t enough = units * ENOUGH_GROUPS / (is_scanned ? 4 : 1); // a second pass over the items must be worth its cost
    size_t chunks = lines / plan->layers >= enough ? 1 : groups * plan->layers / lines;
    plan->chunk_length = choose_chunk(plan->length, chunks, plan->places * step * 4 * FEW_ROWS,
                                      is_scanned ? LONGEST_SCANNED_CHUNK : plan->places * step * LONGEST_STRAND);
}

lines_plan lines_plan_items(const traversal *self, bool is_scanned) {
    const addressing *items = &self->addressing;
    division plan = {items->outer, items->length, items->width, .places = 1};
    (is_on_cpu(self) ? divide_for_cpu : divide_for_gpu)(self, &plan, is_scanned);
    return finish(&plan);
}

lines_plan lines_plan_totals(const traversal *self, const lines_plan *items) {
    size_t group = is_on_cpu(self) ? GPU_GROUP : self->variant.tiles.group;
    division plan = {self->addressing.outer, items->chunks, self->addressing.width, .chunk_length = items->chunks};
    size_t places =
        is_on_cpu(self) ? 1 : CLAMP(power_of_two_floor(divide_up(items->chunks, FEW_ROWS)), 1, MAX(group, 1));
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
