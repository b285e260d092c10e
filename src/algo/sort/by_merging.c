/* A merge sort of packed keys, for segments and for the user's own order. parts.cl explains it. */
#include "algo/segments/segments.h"
#include "algo/sort/steps.h"
#include "algo/traversal/addressing.h"
#include "algo/traversal/tiling.h"
#include "algo/traversal/types.h"

#include <limits.h>

enum {
    MERGING_FLOAT_KEYS = 1, // the variant's options
    MERGING_DESCENDING = 2,
    MERGING_SOME_BITS = 4,

    MOST_PASSES = 32,
    GPU_GROUP = 256,
    LANE_BYTES = 68,     // of keys
    KEYS_REGISTERS = 64, // left alone, NVIDIA's assembler takes so many that only two groups share a unit
    PAIRS_REGISTERS = 80,
    LONGEST_SLACK = 256,
    ITEM_NOTE_BYTES = 24, // what each item of a group keeps in local memory, besides the stage
    SERIAL_RUN = 32,
    MERGED_TILE_BYTES = 1 << 17,
    RADIX_TILE_BYTES = 1 << 22, // a key in its own order costs no more in a longer tile, and is then merged less often
    SHORTEST_SERIAL_TILE = 1 << 12, // keys: fewer are done before another core would wake
};

typedef struct merging {
    traversal *items;
    const sort_job *job;
    list starts;
    cl_uint pitch, slack, tiles, passes;
    operand spares[2], crossed, notes;
} merging;

static tiling choose_tiling(const traversal *self) {
    const strategy *how = self->base.strategy;
    size_t key_bytes = main_output(self)->element_bytes;
    size_t staged_bytes = key_bytes + (self->output_count > 1 ? sizeof(cl_ushort) : 0);
    unsigned items = (unsigned)(MAX(LANE_BYTES / MAX(key_bytes, sizeof(cl_uint)), 1) - 1) | 1;
    tiling tiles = {how->path == PATH_CPU ? 1 : (unsigned)MIN(how->max_group, GPU_GROUP), items, 1, 1};
    while (tiles.group > 1 && !tiling_fits(self, (tile_items(&tiles) + items) * staged_bytes +
                                                     (tiles.group + 1) * (size_t)ITEM_NOTE_BYTES))
        tiles.group /= 2;
    if (key_bytes <= WIDEST_CARRIED)
        tiles.registers = self->output_count > 1 ? PAIRS_REGISTERS : KEYS_REGISTERS;
    if (tiles.group == 1)
        tiles.rows = self->texts[TEXT_LESS] ? 1 : SERIAL_RUN;
    return tiles;
}

static void write_settings(const traversal *self, text *source) {
    bool has_values = self->output_count > 1;
    text_print(source, "#define KEY oclet_out_stored\n#define WORD %s\n", has_values ? "oclet_out1_stored" : "uchar");
    text_print(source, "#define ITEMS ROWS\n");
    source_define(source, "WORDS", has_values);
    source_define(source, "FLOAT_KEYS", !!(self->variant.options & MERGING_FLOAT_KEYS));
    source_define(source, "DESCENDING", !!(self->variant.options & MERGING_DESCENDING));
    source_define(source, "MOST_PASSES", MOST_PASSES);
    text_print(source, "#define COMPARED_BITS %s\n",
               self->variant.options & MERGING_SOME_BITS ? "key_bits" : "KEY_WIDTH");
    starts_write_settings(self, source);
}

#define MERGING_FILES                                                                                                  \
    "algo/sort/stage.cl", "algo/segments/starts.cl", "algo/sort/parts.cl", "algo/sort/parts_group.cl",                 \
        "algo/sort/parts_serial.cl"

static const algorithm in_own_order = {"sort",
                                       {"algo/sort/pairs.cl", "algo/sort/keys.cl", "algo/sort/order.cl", MERGING_FILES},
                                       choose_tiling,
                                       write_settings};
static const algorithm by_less = {
    "sort", {"algo/sort/pairs.cl", "algo/sort/less.cl", MERGING_FILES}, choose_tiling, write_settings};

static operand flat(operand elements) {
    elements.shaped = NULL;
    return elements;
}

// The keys are bound as inputs only so that the texts get their type.
static oclet_status bind_less(traversal *self, const oclet_sort_desc *desc) {
    self->algorithm = &by_less;
    self->texts[TEXT_PREAMBLE] = desc->preamble;
    self->texts[TEXT_LESS] = desc->less;
    self->variant.options = desc->descending ? MERGING_DESCENDING : 0;
    TRY(traversal_bind_items(self, desc->keys, "keys", "a"));
    TRY(traversal_bind_items(self, desc->keys, "keys", "b"));
    TRY(traversal_bind_inputs(self, desc->inputs, desc->input_count));
    for (input *each = self->inputs; each < self->inputs + self->input_count; each++) {
        if (each->kind != INPUT_ITEMS)
            continue;
        if (!each->field && each->from.count != 1)
            return FAIL_INVALID("%s: less cannot read %s, as its items would not move with the keys; make it a table, "
                                "or sort by an expression",
                                self->base.name, each->name);
        each->kind = each->field ? INPUT_ITEMS : INPUT_DEVICE_SCALAR;
        each->from = flat(each->from);
    }
    return OCLET_OK;
}

static oclet_status bind(merging *self) {
    traversal *items = self->items;
    const sort_job *job = self->job;
    const operand keys = flat(job->desc->less ? job->keys : operand_as_bits(job->keys));
    if (job->desc->less) {
        TRY(bind_less(items, job->desc));
    } else {
        items->variant.options = oclet_type_is_float(job->keys.type) ? MERGING_FLOAT_KEYS : 0;
        items->variant.options |= job->key_bits < keys.element_bytes * CHAR_BIT ? MERGING_SOME_BITS : 0;
        TRY(traversal_add_input(items, &(input){"x", "keys", INPUT_ITEMS, keys}));
    }
    items->variant.item_type = items->variant.own_type = keys.type;
    items->outputs[items->output_count++] = (output){"keys", OUTPUT_SCATTERED, keys};
    if (job->values.buffer)
        items->outputs[items->output_count++] =
            (output){"values", OUTPUT_SCATTERED, flat(operand_as_bits(job->values))};
    TRY(addressing_set_shape(items, &keys, "keys"));
    if (!job->desc->starts)
        return OCLET_OK;
    items->variant.segments = SEGMENTS_BY_BITS;
    return starts_bind(items, job->desc->starts, &self->starts);
}

static size_t longest_tile(const merging *self) {
    const traversal *items = self->items;
    if (items->variant.tiles.group > 1)
        return tile_items(&items->variant.tiles);
    size_t bytes = items->texts[TEXT_LESS] ? MERGED_TILE_BYTES : RADIX_TILE_BYTES;
    size_t cached = bytes / (self->job->keys.element_bytes + self->job->values.element_bytes);
    return MIN(power_of_two_floor(cached), MAX(divide_up(items->count, items->base.units), SHORTEST_SERIAL_TILE));
}

static void plan_tiles(merging *self) {
    size_t count = self->items->count, tile = longest_tile(self), length = MAX(self->job->rows.length, 1);
    bool rows_fit = length <= tile;
    self->slack = self->starts.elements.buffer && !rows_fit ? (cl_uint)MIN(tile / 4, LONGEST_SLACK) : 0;
    self->pitch = (cl_uint)MAX(rows_fit ? tile / length * length : tile - self->slack, 1);
    self->tiles = (cl_uint)MAX(divide_up(count, self->pitch), 1);
    size_t parts = rows_fit ? 1 : MIN(divide_up(length, self->pitch) + 1, self->tiles);
    while ((size_t)1 << self->passes < parts)
        self->passes++;
}

static oclet_status take_scratch(merging *self) {
    traversal *items = self->items;
    operation *op = &items->base;
    for (size_t i = 0; i < items->output_count && (self->passes > 0 || items->variant.tiles.group == 1); i++)
        TRY(operation_scratch_operand(op, OCLET_UCHAR, items->count * items->outputs[i].to.element_bytes,
                                      &self->spares[i]));
    if (self->passes > 0 && self->starts.elements.buffer)
        TRY(operation_scratch_operand(op, OCLET_UINT2, self->tiles, &self->crossed));
    return self->passes > 0 ? operation_scratch_operand(op, OCLET_UINT, 1 + MOST_PASSES, &self->notes) : OCLET_OK;
}

// The rest of MERGING_PARAMETERS.
#define MERGING_ARGS(self)                                                                                             \
    OPERAND_ARGS(&(self)->items->outputs[0].to), OPERAND_ARGS(&(self)->items->outputs[1].to),                          \
        operand_memory(&(self)->spares[0]), operand_memory(&(self)->spares[1]), (self)->job->flip,                     \
        (self)->job->key_bits, (cl_uint)(self)->job->rows.length, (self)->pitch, (self)->slack,                        \
        operand_memory(&(self)->crossed), operand_memory(&(self)->notes)

// Half the items of a group are enough to find the borders of all its parts.
static size_t merging_groups(const merging *self) {
    const tiling *tiles = &self->items->variant.tiles;
    size_t busy = MIN(self->items->base.units * tiling_resident_groups(tiles), self->tiles);
    return tiles->group < 2 ? busy : MAX(busy, divide_up(2 * (size_t)self->tiles, tiles->group / 2));
}

static oclet_status find_crossed(merging *self) {
    traversal *items = self->items;
    size_t group = items->variant.tiles.group, warps = group / strategy_lanes(items->base.strategy, group);
    return RUN_WITH(traversal_launch_without_inputs, items, &items->base.more, "oclet_find_crossed",
                    divide_up(self->tiles, warps), LIST_ARGS(&self->starts), (cl_uint)self->starts.elements.count,
                    (cl_uint)items->count, self->pitch, self->tiles, self->crossed.whole, self->notes.whole);
}

static oclet_status sort_tiles(merging *self, const oclet_sync *sync) {
    traversal *items = self->items;
    if (!self->starts.elements.buffer)
        return TRAVERSAL_RUN(items, sync, "oclet_sort_tiles", self->tiles, MERGING_ARGS(self));
    marking left = {self->starts};
    TRY(starts_mark(items, &self->starts, self->tiles == 1 ? &left : NULL));
    TRY(self->crossed.buffer ? find_crossed(self) : OCLET_OK);
    return TRAVERSAL_RUN(items, sync, "oclet_sort_tiles", self->tiles, MERGING_ARGS(self), MARKING_ARGS(&left));
}

static oclet_status issue(merging *self) {
    traversal *items = self->items;
    const oclet_sync *more = &items->base.more, *last = traversal_last_kernel(items);
    cl_uint launches = self->passes + (self->passes > 0 && items->texts[TEXT_LESS]); // one to mend a broken pass
    TRY(sort_tiles(self, launches > 0 ? more : last));
    for (cl_uint pass = 0; pass < launches; pass++)
        TRY(TRAVERSAL_RUN(items, pass + 1 < launches ? more : last, "oclet_merge_parts", merging_groups(self),
                          MERGING_ARGS(self), self->tiles, pass));
    return OCLET_OK;
}

oclet_status sort_by_merging(operation *op, const sort_job *job) {
    traversal *items = &job->steps->merging;
    merging self = {items, job};
    TRY(traversal_begin(items, &in_own_order, op->queue, job, &op->last, op->name));
    TRY(bind(&self));
    TRY(traversal_load(items, job->desc->label));
    for (input *each = items->inputs; each < items->inputs + items->input_count && each->field; each++)
        each->from.whole = NULL; // no kernel reads the keys as inputs, so they need no copy
    plan_tiles(&self);
    TRY(take_scratch(&self));
    TRY(traversal_prepare(items));
    return issue(&self);
}
