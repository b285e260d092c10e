/* The figures here were chosen by timing an H100, PoCL and Intel's CPU runtime. */
#include "algo/traversal/tiling.h"

#include "algo/traversal/addressing.h"

enum {
    PACK_BYTES = 16, // a GPU's widest load
    GPU_GROUP = 256,
    CPU_RECTANGLE_BYTES = 1 << 18,
    CPU_STRIDED_BYTES = 1024, // of each operand, between two looks at its strides

    // The bytes that a lane holds at once. The larger tiles are, the less time groups spend waiting for earlier ones.
    NVIDIA_LANE_BYTES = 128,
    NVIDIA_REGISTERS = 64,
    SEGMENTED_REGISTERS = 80,
    NVIDIA_RECTANGLE_BYTES = 64,
    PORTABLE_LANE_BYTES = 32,

    GPU_SPANS = 16,         // for each compute unit
    MIN_CPU_SPAN = 1 << 15, // items: fewer are done before another core would wake
    LOCAL_PADDING = 256,    // bytes, for the compiler to align local arrays with
};

static bool is_streamed(const input *each) {
    return each->kind == INPUT_ITEMS;
}

size_t tiling_streamed_bytes(const traversal *self) {
    size_t bytes = 0;
    for (const input *each = self->inputs; each < self->inputs + self->input_count; each++)
        bytes += is_streamed(each) ? each->from.element_bytes : 0;
    return bytes;
}

static size_t widest_element(const traversal *self) {
    size_t bytes = 1;
    for (const output *each = self->outputs; each < self->outputs + self->output_count; each++)
        if (each->kind == OUTPUT_ITEMS || each->kind == OUTPUT_SCATTERED)
            bytes = MAX(bytes, each->to.element_bytes);
    for (const input *each = self->inputs; each < self->inputs + self->input_count; each++)
        bytes = MAX(bytes, is_streamed(each) ? each->from.element_bytes : 0);
    return bytes;
}

unsigned tiling_longest_pack(const traversal *self) {
    return self->variant.word_bytes ? 1 : (unsigned)MAX(PACK_BYTES / widest_element(self), 1);
}

bool tiling_fits(const traversal *self, size_t local_bytes) {
    return local_bytes + LOCAL_PADDING <= self->base.strategy->local_bytes;
}

bool tiling_maps_serially(const traversal *self) {
    return self->base.strategy->path == PATH_CPU && (self->variant.is_strided || self->faults.tables.length > 0);
}

tiling tiling_for_map(const traversal *self) {
    unsigned pack = tiling_longest_pack(self);
    const strategy *how = self->base.strategy;
    bool is_strided = self->variant.is_strided;
    tiling tiles = {.group = (unsigned)how->loose_group, .rows = 1, .run = 1, .pack = 1};
    if (tiling_maps_serially(self))
        return (tiling){1, 1, (unsigned)CLAMP(CPU_STRIDED_BYTES / widest_element(self), 1, 256), 1};
    if (how->path != PATH_CPU && addressing_allows_pack(self, pack))
        tiles.run = tiles.pack = pack;
    else if (how->path != PATH_CPU)
        tiles.rows = MIN(pack, is_strided ? 4 : pack);
    return tiles;
}

size_t tiling_stage_items(const tiling *tiles) {
    return tile_items(tiles) + tile_items(tiles) / 8;
}

// A CPU keeps the whole rectangle of every stream at once, and a GPU that of one stream at a time.
tiling tiling_for_rectangles(const traversal *self) {
    const strategy *how = self->base.strategy;
    size_t streamed = tiling_streamed_bytes(self), staged = how->path == PATH_CPU ? streamed : widest_element(self);
    size_t lane_bytes = how->path == PATH_CPU      ? CPU_RECTANGLE_BYTES
                        : how->path == PATH_NVIDIA ? NVIDIA_RECTANGLE_BYTES
                                                   : PACK_BYTES;
    size_t rows = power_of_two_floor(lane_bytes / MAX(streamed, sizeof(cl_uint)));
    tiling tiles = {(unsigned)MIN(how->max_group, GPU_GROUP), (unsigned)MAX(rows, 1), 1, 1};
    while (tile_items(&tiles) > 1 && !tiling_fits(self, tiling_stage_items(&tiles) * staged))
        *(tiles.rows > 1 ? &tiles.rows : &tiles.group) /= 2;
    return tiles;
}

static size_t local_bytes_needed(const traversal *self, const tiling *tiles, size_t item_bytes) {
    size_t warps = tiles->group / strategy_lanes(self->base.strategy, tiles->group);
    return (warps + 1) * operator_accumulator_bytes(self) + tile_items(tiles) * item_bytes;
}

// Alignment decides only how a run is loaded. So it does not change the order in which floats are combined.
tiling tiling_for_operator(const traversal *self, tile_needs needs) {
    const strategy *how = self->base.strategy;
    unsigned pack = tiling_longest_pack(self), held = (unsigned)MAX(widest_element(self), needs.held_bytes);
    held = MAX(held, sizeof(cl_uint)); // a register
    tiling tiles = {.group = (unsigned)MIN(how->max_group, GPU_GROUP), .rows = 1};
    tiles.pack = how->path != PATH_CPU && addressing_allows_pack(self, pack) ? pack : 1;

    if (how->path == PATH_CPU) {
        tiles.run = needs.cpu_run ? needs.cpu_run : MAX(needs.cpu_run_bytes / held, 1);
    } else if (how->path == PATH_NVIDIA) {
        tiles.run = MAX(needs.nvidia_run_bytes / held / pack, 1) * pack;
        tiles.rows = MAX(NVIDIA_LANE_BYTES / held / tiles.run / (self->variant.is_strided ? 2 : 1), 1);
        bool is_marked = self->variant.segments && self->variant.segments != SEGMENTS_BY_KEYS;
        bool is_light =
            tiles.run * held <= NVIDIA_LANE_BYTES && held <= PACK_BYTES && tiling_streamed_bytes(self) <= PACK_BYTES;
        tiles.registers = needs.looks_back && is_light ? (is_marked ? SEGMENTED_REGISTERS : NVIDIA_REGISTERS) : 0;
    } else {
        tiles.run = MAX(PORTABLE_LANE_BYTES / held / pack, 1) * pack; // one row, as each may cost many barriers
    }
    while (tiles.group > 1 && !tiling_fits(self, local_bytes_needed(self, &tiles, needs.local_bytes)))
        tiles.group /= 2;
    return tiles;
}

tiling tiling_for_reduction(const traversal *self) {
    bool has_scalars = oclet_type_lanes(self->variant.item_type) == 1;
    return tiling_for_operator(self, (tile_needs){.held_bytes = operator_partial_bytes(self),
                                                  .cpu_run = has_scalars ? 32 : 0,
                                                  .cpu_run_bytes = 128});
}

spans tiling_spans(const traversal *self) {
    bool on_cpu = self->base.strategy->path == PATH_CPU;
    size_t pair = 2 * tile_items(&self->variant.tiles);
    size_t items = MAX(divide_up(self->count, self->base.units * (on_cpu ? 1 : GPU_SPANS)), on_cpu ? MIN_CPU_SPAN : 1);
    items = divide_up(items, pair) * pair;
    return (spans){MAX(divide_up(self->count, items), 1), items};
}

size_t tiling_resident_groups(const tiling *tiles) {
    enum { UNIT_REGISTERS = 1 << 16, USUAL_GROUPS = 8 };
    return tiles->registers ? MIN(UNIT_REGISTERS / (tiles->group * tiles->registers), USUAL_GROUPS) : USUAL_GROUPS;
}

size_t tiling_turns_each(const traversal *self) {
    enum { GPU_TURNS = 4, CPU_TURNS = 4096 };
    return self->base.strategy->path == PATH_CPU ? CPU_TURNS : GPU_TURNS;
}

size_t tiling_plain_groups(const traversal *self, size_t count) {
    return divide_up(MAX(count, 1), self->variant.tiles.group * tiling_turns_each(self));
}
