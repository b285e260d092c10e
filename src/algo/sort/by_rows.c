/* Sorts rows of one length in the keys' own order, in place, by the methods of plan.h. */
#include "algo/sort/by_rows.h"

#include <limits.h>
#include <string.h>

static void define_unsigned(text *source, const char *name, size_t bytes) {
    static const char *const types[] = {[1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong", [16] = "uint4"};
    text_print(source, "#define %s %s\n", name, types[bytes]);
}

static void write_radix_source(const sort_variant *variant, text *source) {
    define_unsigned(source, "POSITION", variant->position_bytes);
    source_define(source, "WIDE", variant->position_bytes > sizeof(cl_uint));
    source_define(source, "GROUP_PER_ROW", variant->method == SORT_GROUP_PER_ROW);
    source_define(source, "LOOK_BACK", variant->method == SORT_LOOK_BACK);
    source_define(source, "STAGE_VALUES", variant->stage_values);
    source_define(source, "COUNTED", variant->counted_places);
    source_define(source, "TILES_AHEAD", variant->tiles_ahead);
    source_define(source, "RUN_BYTES", variant->run_bytes);
    source_define(source, "RADIX", RADIX);
    source_define(source, "WINDOW", LOOK_BACK_WINDOW);
    source_define(source, "LONGEST_CHUNK", LONGEST_CHUNK);
    source_define(source, "CHUNK_NOTES", CHUNK_NOTES);
    source_add_file(source, "algo/sort/pass.cl");
    if (variant->method == SORT_LOOK_BACK)
        source_add_file(source, "algo/sort/look_back.cl");
    if (variant->group > 1)
        source_add_file(source, "algo/sort/rank.cl");
    source_add_file(source, variant->group > 1 ? "algo/sort/tile.cl" : "algo/sort/serial.cl");
    source_add_file(source, "algo/sort/radix.cl");
    if (variant->method == SORT_SPLIT)
        source_add_file(source, "algo/sort/split.cl");
}

static void write_source(const void *data, const strategy *device, text *source) {
    const sort_variant *variant = data;
    define_unsigned(source, "KEY", variant->key_bytes);
    define_unsigned(source, "WORD", variant->word_bytes);
    source_define(source, "FLOAT_KEYS", variant->float_keys);
    source_define(source, "WORDS", variant->words);
    source_define(source, "ITEMS", variant->items);
    source_define(source, "STRIDED", variant->layout != ROWS_PACKED);
    source_define(source, "LINES", variant->layout == ROWS_LINES);
    source_define(source, "WIDE_WALK", variant->wide_walk);

    // Sub-groups would only spare some barriers. With them, each barrier becomes a branch between two kinds of
    // barrier, and compilers can take exponential time over the many such branches in a tile.
    strategy lanes = *device;
    if (device->path == PATH_SUB_GROUPS) {
        lanes.path = PATH_LOCAL;
        lanes.can_require_lanes = false;
    }
    source_add_lanes(source, &lanes, variant->group);
    if (variant->layout != ROWS_PACKED)
        source_add_file(source, "operation/walk.cl");
    source_add_file(source, "algo/sort/pairs.cl");
    source_add_file(source, "algo/sort/keys.cl");
    if (variant->method != SORT_MERGE) {
        write_radix_source(variant, source);
        return;
    }
    text_print(source, "#define COMPARED_BITS key_bits\n");
    source_add_file(source, "algo/sort/order.cl");
    source_add_file(source, "algo/sort/stage.cl");
    source_add_file(source, "algo/sort/merge.cl");
}

static oclet_status load_program(sorting *self) {
    size_t addresses = self->job->values.element_bytes | operand_address(&self->job->values);
    sort_problem problem = {.rows = self->job->rows.count,
                            .row_length = self->job->rows.length,
                            .key_bytes = self->job->keys.element_bytes,
                            .float_keys = oclet_type_is_float(self->job->keys.type),
                            .value_bytes = self->job->values.element_bytes,
                            .value_alignment = addresses & -addresses,
                            .layout = self->job->rows.layout,
                            .is_wide = self->job->rows.is_wide,
                            .lie_side_by_side = self->job->rows.lie_side_by_side};
    self->plan = sort_choose(&problem, self->op->strategy, self->op->units);
    const sort_variant *variant = &self->plan.variant;
    recipe wanted = {
        .label = "sort", .write = write_source, .data = variant, .key = variant, .key_bytes = sizeof *variant};
    wanted.max_registers = (unsigned)variant->max_registers;
    wanted.group = variant->group;
    return operation_load(self->op, &wanted);
}

static oclet_status take_scratch(sorting *self) {
    const sort_plan *plan = &self->plan;
    size_t spare = plan->spare_rows * self->job->rows.length;
    const struct {
        operand *memory;
        oclet_type type;
        size_t count;
    } needs[] = {
        {&self->spare_keys, OCLET_UCHAR, spare * self->job->keys.element_bytes},
        {&self->spare_values, OCLET_UCHAR, spare * self->job->values.element_bytes},
        {&self->table, OCLET_UCHAR, plan->table_bytes},
        {&self->notes, OCLET_UINT, plan->note_count},
    };
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (needs[i].count > 0)
            TRY(operation_scratch_operand(self->op, needs[i].type, needs[i].count, needs[i].memory));
    return OCLET_OK;
}

// Puts the SORT_PARAMETERS of keys.cl before the kernel's own arguments.
static oclet_status launch(const sorting *self, const oclet_sync *sync, const char *kernel, size_t groups,
                           const oclet_arg *own, size_t own_count) {
    enum { COMMON_ARGS = 8, LAYOUT_ARGS = 3, MOST_OWN_ARGS = 8 };
    const sort_rows *rows = &self->job->rows;
    oclet_arg args[COMMON_ARGS + LAYOUT_ARGS + MOST_OWN_ARGS] = {
        OPERAND_ARGS(&self->job->keys),    OPERAND_ARGS(&self->job->values), OCLET_ARG(self->rows),
        OCLET_ARG((cl_ulong)rows->length), OCLET_ARG(self->job->flip),       OCLET_ARG(self->job->key_bits)};
    walk_value walked[3];
    size_t count = COMMON_ARGS;
    if (rows->layout != ROWS_PACKED) {
        args[count++] = walk_arg(&rows->order, rows->is_wide, &walked[0]);
        args[count++] = walk_steps_arg(&rows->order, &rows->keys, rows->is_wide, &walked[1]);
        args[count++] = walk_steps_arg(&rows->order, &rows->values, rows->is_wide, &walked[2]);
    }
    memcpy(args + count, own, own_count * sizeof *own);
    return operation_launch(self->op, sync, kernel, groups, args, count + own_count);
}

#define SORT_RUN(self, sync, kernel, ...) RUN_WITH(launch, self, sync, kernel, __VA_ARGS__)

// These fill the other *_PARAMETERS of the kernels.
#define SPARE_ARGS(self) operand_memory(&(self)->spare_keys), operand_memory(&(self)->spare_values)
#define TABLE_ARGS(self, place) (self)->table.whole, (self)->notes.whole, (cl_uint)(self)->plan.chunks, place

static oclet_status count_digits(sorting *self, cl_uint place, cl_uint is_first) {
    const sort_plan *plan = &self->plan;
    TRY(SORT_RUN(self, &self->op->more, "count_digits", self->rows * plan->chunks, SPARE_ARGS(self),
                 TABLE_ARGS(self, place), is_first, (cl_uint)plan->chunk_length));
    size_t items = self->rows * plan->columns * plan->slices;
    return OPERATION_RUN(self->op, &self->op->more, "sum_counts", divide_up(items, plan->variant.group) + 1, self->rows,
                         TABLE_ARGS(self, place), is_first, (cl_uint)plan->slices);
}

static oclet_status try_splitting(sorting *self, cl_uint place, cl_uint passes) {
    const sort_plan *plan = &self->plan;
    TRY(count_digits(self, place, true));
    TRY(SORT_RUN(self, &self->op->more, "split_row", plan->chunks, SPARE_ARGS(self), TABLE_ARGS(self, place),
                 (cl_uint)plan->chunk_length));
    return SORT_RUN(self, &self->op->more, "sort_buckets", plan->chunks, SPARE_ARGS(self), TABLE_ARGS(self, place),
                    passes);
}

static oclet_status issue_passes(sorting *self, cl_uint places, cl_uint passes, const oclet_sync *last) {
    const sort_plan *plan = &self->plan;
    bool splits = plan->variant.method == SORT_SPLIT && places > 1;
    if (splits)
        TRY(try_splitting(self, places - 1, passes));
    for (cl_uint place = 0; place < passes; place++) {
        if (place < places && place % plan->variant.counted_places == 0)
            TRY(count_digits(self, place, place == 0 && !splits));
        TRY(SORT_RUN(self, place + 1 < passes ? &self->op->more : last, "scatter", self->rows * plan->parts,
                     SPARE_ARGS(self), TABLE_ARGS(self, place), (cl_uint)plan->parts, (cl_uint)plan->part_length));
    }
    return OCLET_OK;
}

oclet_status sorting_issue(sorting *self, size_t rows, const oclet_sync *last) {
    const sort_plan *plan = &self->plan;
    self->rows = rows;
    if (plan->variant.method == SORT_MERGE)
        return SORT_RUN(self, last, "sort_short_rows", divide_up(rows, plan->group_rows), (cl_uint)plan->group_rows,
                        (cl_uint)plan->abreast);

    // Only after an even number of passes are the keys back where they started.
    cl_uint places = (cl_uint)divide_up(self->job->key_bits, CHAR_BIT), passes = places + places % 2;
    if (plan->variant.method == SORT_GROUP_PER_ROW)
        return SORT_RUN(self, last, "sort_rows", plan->groups, SPARE_ARGS(self), passes);
    return issue_passes(self, places, passes, last);
}

oclet_status sorting_prepare(sorting *self, operation *op, const sort_job *job) {
    *self = (sorting){op, job};
    operation_set_label(op, job->desc->label);
    do
        TRY(load_program(self));
    while (operation_narrow(op));
    return take_scratch(self);
}

oclet_status sort_by_rows(operation *op, const sort_job *job) {
    sorting self;
    if (job->rows.count == 0 || job->rows.length == 1)
        return operation_skip(op, job->keys.whole);
    TRY(sorting_prepare(&self, op, job));
    return sorting_issue(&self, job->rows.count, &op->last);
}
