#include "algo/segments/segments.h"
#include "algo/traversal/addressing.h"
#include "algo/traversal/tiling.h"

enum {
    PACKED_LISTS = 1, // the variant's option: neither the starts nor the results have gaps

    GPU_GROUP = 256,
    LANE_BYTES = 64,         // of items
    WAVES = 2,               // of groups, each as many as the device runs at once
    MOST_SHARES = 31,        // that a group takes
    LIGHT_STREAMS = 12,      // bytes for each item, as of a sparse matrix of doubles
    LIGHT_REGISTERS = 48,    // with which five groups share a unit of NVIDIA's
    LIGHTEST_REGISTERS = 32, // and eight
    MIN_CPU_SHARE = 1 << 15, // units: fewer are done before another core would wake
};

static size_t local_bytes(const traversal *self, const tiling *tiles) {
    return (tile_items(tiles) + 1) * (operator_partial_bytes(self) + sizeof(cl_ushort)) +
           tiles->group * sizeof(cl_uint4) + (tiles->group / 32 + 2) * operator_accumulator_bytes(self) +
           (MOST_SHARES + 2) * sizeof(cl_uint);
}

// A lane has an odd number of units, so that its neighbours' items are in other banks of local memory. A light one
// holds all that it has read in few registers.
static tiling choose_tiling(const traversal *self) {
    const strategy *how = self->base.strategy;
    size_t bytes = MAX(operator_partial_bytes(self), sizeof(cl_uint)), streamed = tiling_streamed_bytes(self);
    bool is_light = bytes <= sizeof(cl_ulong) && streamed <= LIGHT_STREAMS;
    size_t lane_bytes = how->path == PATH_NVIDIA ? LANE_BYTES : LANE_BYTES / 2;
    unsigned rows = (unsigned)(MAX(lane_bytes / (is_light ? MAX(bytes, streamed) : bytes), 1) - 1) | 1;
    tiling tiles = {(unsigned)MIN(how->max_group, GPU_GROUP), how->path == PATH_CPU ? 1 : rows, 1, 1};
    while (tiles.group > 1 && !tiling_fits(self, local_bytes(self, &tiles)))
        tiles.group /= 2;
    if (is_light)
        tiles.registers = bytes == sizeof(cl_uint) && streamed > bytes ? LIGHTEST_REGISTERS : LIGHT_REGISTERS;
    return tiles;
}

static void write_settings(const traversal *self, text *source) {
    operator_write_settings(self, source);
    starts_write_settings(self, source);
    source_define(source, "MOST_SHARES", MOST_SHARES);
    source_define(source, "LISTS_ARE_PACKED", self->variant.options & PACKED_LISTS);
}

static const algorithm by_starts = {
    "reduce",
    {REDUCTION_FILES, "algo/segments/starts.cl", "algo/segments/pieces.cl", "algo/segments/by_starts.cl"},
    choose_tiling,
    write_settings,
    operator_write_label};

static oclet_status launch(traversal *self, const list *starts, const list *out) {
    const cl_uint segments = (cl_uint)out->elements.count;
    bool is_on_cpu = self->base.strategy->path == PATH_CPU;
    size_t units = MAX(self->count + segments, 1);
    size_t length =
        is_on_cpu ? MAX(divide_up(units, self->base.units), MIN_CPU_SHARE) : tile_items(&self->variant.tiles);
    size_t share_count = divide_up(units, length);
    size_t most_groups = self->base.units * WAVES * tiling_resident_groups(&self->variant.tiles);
    size_t shares = is_on_cpu ? 1 : MIN(divide_up(share_count, most_groups), MOST_SHARES);
    size_t groups = divide_up(share_count, shares);
    operand pieces;
    TRY(pieces_take(self, groups, &pieces));
    TRY(TRAVERSAL_RUN(self, &self->base.more, "oclet_reduce_segments", groups, LIST_ARGS(starts), segments,
                      (cl_uint)length, (cl_uint)shares, operand_memory(&pieces), LIST_ARGS(out)));
    return groups > 1 ? pieces_join(self, groups, &pieces, out, segments) : OCLET_OK;
}

oclet_status reduce_by_starts(traversal *self, const oclet_reduce_desc *desc) {
    const char *call = self->base.name;
    list starts, out;
    self->algorithm = &by_starts;
    self->variant.segments = SEGMENTS_UNMARKED;
    if (desc->result.address || desc->out_offset)
        return FAIL_INVALID("%s: with starts, the results go to out alone, with no result or out_offset", call);
    TRY(traversal_bind_output(self, desc->out, "out", OUTPUT_VALUE));
    TRY(list_of(self, main_output(self), "out", &out));
    TRY(starts_bind(self, desc->starts, &starts));
    if (starts.elements.count != out.elements.count + 1)
        return FAIL_INVALID("%s: starts has %zu element%s, so there are %zu segments, but out has %zu", call,
                            starts.elements.count, plural(starts.elements.count), starts.elements.count - 1,
                            out.elements.count);
    self->variant.options |= starts.stride == 1 && out.stride == 1 ? PACKED_LISTS : 0;
    TRY(operator_set_types(self, desc->type, ~0u, &desc->result));
    addressing_plan_lines(self, ~0u, FIXED_COMBINED);
    TRY(traversal_load(self, desc->label));
    TRY(traversal_prepare(self));
    TRY(launch(self, &starts, &out));
    return traversal_finish(self, NULL, RESULT_VALUE);
}
