/* For a few results, each work-item keeps a list of the best items that it has met, and the lists are merged. For more,
 * the parts of the lines that can hold them are sorted. */
#include <oclet/top.h>

#include "algo/axes.h"
#include "algo/traversal/addressing.h"
#include "algo/traversal/tiling.h"

#include <limits.h>

enum {
    TOP_HAS_OUT = 1, // the variant's options
    TOP_LONG_LISTS = 2,

    SHORT_LEVELS = 3, // a list has 2 to that power of entries
    LONG_LEVELS = 5,

    GPU_GROUP = 128,
    GPU_UNIT_STRANDS = 2048, // that keep a compute unit busy
    CPU_UNIT_STRANDS = 4,
    MIN_CPU_STRAND = 1 << 15, // items: fewer are done before another core would wake
    SECTOR_STRANDS = 8,       // neighbours that use all of what a GPU fetches for one of them
    WARP_LINES = 32,

    SHORTEST_BLOCK = 4,
    LONGEST_BLOCK = 64,        // so that a GPU has enough of them
    MIN_SHORTLISTED = 1 << 13, // items: fewer are sorted in less time than two more sorts would take to start
};

// An output, and where its elements are if they are numbered line by line.
typedef struct target {
    operand to;
    shape array;
    walk order;
    walk_value values[2];
} target;

typedef struct ranking {
    traversal *items;
    size_t lines, wanted; // `wanted` from each line
    cl_ulong flip;        // as in keys.cl
    target out, indices;
} ranking;

static bool has_wide_keys(const traversal *self) {
    return oclet_type_size(self->variant.item_type) > sizeof(cl_uint);
}

static oclet_type key_type(const traversal *self) {
    return has_wide_keys(self) ? OCLET_ULONG : OCLET_UINT;
}

static size_t entry_bytes(const traversal *self) {
    return 2 * oclet_type_size(key_type(self));
}

static unsigned list_levels(const traversal *self) {
    return self->variant.options & TOP_LONG_LISTS ? LONG_LEVELS : SHORT_LEVELS;
}

static tiling choose_tiling(const traversal *self) {
    const strategy *how = self->base.strategy;
    size_t group = how->path == PATH_CPU ? 1 : power_of_two_floor(MIN(how->max_group, GPU_GROUP));
    while (group > 1 && !tiling_fits(self, (group + 1) * entry_bytes(self) << list_levels(self)))
        group /= 2;
    return (tiling){(unsigned)group, 1, 1, 1};
}

static void write_settings(const traversal *self, text *source) {
    text_print(source, "#define KEY %s\n", oclet_type_name(key_type(self)));
    source_define(source, "WIDE_KEYS", has_wide_keys(self));
    source_define(source, "FLOAT_KEYS", oclet_type_is_float(self->variant.item_type));
    source_define(source, "LEVELS", list_levels(self));
    source_define(source, "TURNS_EACH", tiling_turns_each(self));
    source_define(source, "HAS_OUT", self->variant.options & TOP_HAS_OUT);
    source_define(source, "CHECKS_RESULTS", self->variant.checks_results);
}

static const algorithm top_algorithm = {
    "top", {"algo/sort/keys.cl", "algo/top.cl"}, choose_tiling, write_settings, .divides = true};

// `whole` is the items' shape, with the lines along `axis`. Gives how many results of each line the output holds.
static oclet_status fit_target(const ranking *self, const shape *whole, unsigned axis, const char *field, target *which,
                               size_t *wanted) {
    const char *call = self->items->base.name;
    shape given = operand_shape(&which->to), needed = *whole;
    bool is_flat = !which->to.shaped && whole->rank > 1;
    *wanted = is_flat ? which->to.count / MAX(self->lines, 1) : given.rank == whole->rank ? given.sizes[axis] : 0;
    needed.sizes[axis] = *wanted;
    which->array = is_flat ? shape_contiguous(needed.rank, needed.sizes) : given;
    if (!shapes_have_same_sizes(&which->array, &needed) || shape_count(&needed) != which->to.count)
        return whole->rank == 1
                   ? FAIL_INVALID("%s: the items are one line, but %s has the shape %s; give axes, or an output with "
                                  "one axis",
                                  call, field, SHAPE_NAME(&given))
                   : FAIL_INVALID(
                         "%s: %s has the shape %s, but may differ from %s, the shape of in, only along axis %u", call,
                         field, SHAPE_NAME(&given), SHAPE_NAME(whole), axis);
    if (*wanted > whole->sizes[axis])
        return FAIL_INVALID("%s: %s holds %zu for each line, but a line has only %zu item%s; give a shorter view", call,
                            field, *wanted, whole->sizes[axis], plural(whole->sizes[axis]));
    if (which->to.count == 0)
        return OCLET_OK;
    unsigned char order[OCLET_MAX_RANK];
    for (unsigned turn = 0; turn < OCLET_MAX_RANK; turn++)
        order[turn] = (unsigned char)(turn + 1 == whole->rank ? axis : turn + (turn >= axis));
    which->order = walk_make(&which->array, 1, order, whole->rank);
    self->items->variant.is_wide |= walk_needs_width(&which->order, &which->array);
    return OCLET_OK;
}

static oclet_status bind_target(traversal *items, oclet_buffer *buffer, const char *field, target *which) {
    if (!buffer)
        return oclet_check_optional("buffer", items->base.name, field);
    TRY(traversal_bind_output(items, buffer, field, items->output_count == 0 ? OUTPUT_VALUE : OUTPUT_UNTYPED));
    which->to = items->outputs[items->output_count - 1].to;
    return traversal_check_scalars(items, which->to.type, field);
}

static oclet_status bind_outputs(ranking *self, const oclet_top_desc *desc, unsigned axes) {
    traversal *items = self->items;
    const char *call = items->base.name;
    const shape whole = desc->axes ? items->shape : shape_flat(items->count);
    unsigned axis = desc->axes ? axes_first(axes) : 0;
    size_t length = whole.sizes[axis], index_count = 0;
    self->lines = shape_count_along(&whole, ~(1u << axis));
    if (length > INT32_MAX)
        return FAIL(OCLET_ERROR_UNSUPPORTED, "%s: a line has %zu items, but the limit is %d; take the top of each part",
                    call, length, INT32_MAX);

    TRY(bind_target(items, desc->out, "out", &self->out));
    TRY(bind_target(items, desc->indices, "indices", &self->indices));
    if (items->output_count == 0)
        return FAIL_INVALID("%s: give out or indices, or both", call);
    if (desc->out)
        TRY(fit_target(self, &whole, axis, "out", &self->out, &self->wanted));
    if (!desc->indices)
        return OCLET_OK;
    TRY(traversal_check_counter(items, self->indices.to.type, length, "indices"));
    TRY(fit_target(self, &whole, axis, "indices", &self->indices, desc->out ? &index_count : &self->wanted));
    if (desc->out && self->lines > 0 && index_count != self->wanted)
        return FAIL_INVALID("%s: out holds %zu for each line, but indices holds %zu", call, self->wanted, index_count);
    if (desc->out && operands_overlap(&self->out.to, &self->indices.to))
        return FAIL_INVALID("%s: out and indices overlap", call);
    return OCLET_OK;
}

static oclet_status set_types(ranking *self, bool smallest) {
    traversal *items = self->items;
    TRY(traversal_find_scalar_items(items));
    oclet_type own = items->variant.item_type = items->variant.own_type, out = self->out.to.type;
    size_t key_bits = oclet_type_size(key_type(items)) * CHAR_BIT;
    self->flip = (cl_ulong)oclet_type_is_signed(own) << (key_bits - 1) ^ (smallest ? 0 : CL_ULONG_MAX);
    if (!self->out.to.buffer)
        return OCLET_OK;
    TRY(traversal_check_fractions(items, out, "out", false));
    traversal_check_results(items, own);
    return OCLET_OK;
}

// The arguments for TOP_PARAMETERS.
#define TARGET_ARGS(items, which)                                                                                      \
    OPERAND_ARGS(&(which)->to), walk_arg(&(which)->order, (items)->variant.is_wide, &(which)->values[0]),              \
        walk_steps_arg(&(which)->order, &(which)->array, (items)->variant.is_wide, &(which)->values[1])
#define TOP_ARGS(items, out, indices)                                                                                  \
    (cl_uint)(items)->addressing.length, (cl_ulong)(items)->addressing.width, TARGET_ARGS(items, out),                 \
        TARGET_ARGS(items, indices), (cl_uint)(indices)->to.element_bytes

// A line of `extent` items is cut into chunks, and so many work-items of a group share each chunk.
typedef struct sharing {
    size_t extent, chunks, strands;
} sharing;

// A line gets more strands only while the device has room for them, as each leaves a list to be merged.
static sharing share_lines(const ranking *self, size_t extent, size_t width) {
    const traversal *items = self->items;
    bool on_cpu = items->base.strategy->path == PATH_CPU;
    size_t group = items->variant.tiles.group, shortest = on_cpu ? MIN_CPU_STRAND : (size_t)2 << list_levels(items);
    size_t room = items->base.units * (on_cpu ? CPU_UNIT_STRANDS : GPU_UNIT_STRANDS) / self->lines;
    size_t strands = MAX(MIN(MAX(room, width == 1 && !on_cpu ? SECTOR_STRANDS : 1), extent / shortest), 1);
    size_t most = group; // less what it takes for a warp to read lines that lie side by side
    for (size_t side_by_side = 1; side_by_side < MIN(width, WARP_LINES) && most > 1; side_by_side *= 2)
        most /= 2;
    return (sharing){extent, MAX(strands / most, 1), MIN(power_of_two_floor(strands), most)};
}

static oclet_status launch_chunks(ranking *self, sharing plan, const operand *earlier, const operand *later) {
    traversal *items = self->items;
    target none = {0}, *out = later->whole ? &none : &self->out, *indices = later->whole ? &none : &self->indices;
    size_t blocks = divide_up(self->lines, items->variant.tiles.group / plan.strands);
    size_t chunk_length = divide_up(divide_up(plan.extent, plan.chunks), plan.strands) * plan.strands;
    return TRAVERSAL_RUN(items, later->whole ? &items->base.more : traversal_last_kernel(items), "oclet_top_chunks",
                         blocks * plan.chunks, (cl_ulong)self->lines, divisor_of(self->wanted), self->flip,
                         (cl_uint)plan.extent, (cl_uint)chunk_length, (cl_uint)plan.chunks, (cl_uint)plan.strands,
                         operand_memory(earlier), operand_memory(later), TOP_ARGS(items, out, indices));
}

static oclet_status take_by_lists(ranking *self) {
    traversal *items = self->items;
    const operand none = {0};
    const sharing first = share_lines(self, items->addressing.length, items->addressing.width);
    if (first.chunks == 1)
        return launch_chunks(self, first, &none, &none);
    sharing second = share_lines(self, first.chunks * self->wanted, 1);
    second.chunks = 1;
    operand entries;
    TRY(operation_scratch_operand(&items->base, OCLET_UCHAR, self->lines * second.extent * entry_bytes(items),
                                  &entries));
    TRY(launch_chunks(self, first, &none, &entries));
    return launch_chunks(self, second, &entries, &none);
}

// Lines that are cut into blocks. A line's results all lie in the `wanted` blocks whose best items are the best.
typedef struct shortlist {
    size_t block_length, blocks;
    operand chosen; // a row of `blocks` for each line, which starts with the numbers of those, in rising order
} shortlist;

// The least is sorted if there are as many blocks as there are items in the chosen ones. 1 means that it does not pay.
static size_t choose_block_length(const ranking *self) {
    size_t length = LONGEST_BLOCK;
    while (length >= SHORTEST_BLOCK && self->items->addressing.length / length / length < self->wanted)
        length /= 2;
    return length >= SHORTEST_BLOCK && self->items->count >= MIN_SHORTLISTED ? length : 1;
}

#define LINE_ARGS(self, cut)                                                                                           \
    (cl_ulong)(self)->lines, (self)->flip, (cl_uint)(self)->items->addressing.length,                                  \
        (cl_ulong)(self)->items->addressing.width, (cl_uint)(cut)->block_length, (cl_uint)(cut)->blocks

// Sorts are stable, so with the blocks back in their order, earlier items come first among equals.
static oclet_status choose_blocks(ranking *self, shortlist *cut, const char *label) {
    traversal *items = self->items;
    operation *op = &items->base;
    size_t count = self->lines * cut->blocks;
    oclet_sort_desc by_key = {.row_length = cut->blocks, .label = label};
    oclet_sort_desc by_number = {.axes = OCLET_AXIS(1), .label = label};
    const oclet_view_desc best = {OCLET_SHAPE(self->lines, self->wanted), OCLET_STRIDES((ptrdiff_t)cut->blocks, 1)};
    TRY(operation_scratch(op, key_type(items), count, &by_key.keys));
    TRY(operation_scratch_operand(op, OCLET_UINT, count, &cut->chosen));
    by_key.values = cut->chosen.buffer;
    TRY(operation_view(op, by_key.values, &best, &by_number.keys));
    TRY(TRAVERSAL_RUN(items, &op->more, "oclet_top_blocks", tiling_plain_groups(items, count), LINE_ARGS(self, cut),
                      by_key.keys, by_key.values));
    TRY(operation_try(op, oclet_sort(op->queue, &by_key, &op->more)));
    return operation_try(op, oclet_sort(op->queue, &by_number, &op->more));
}

static oclet_status take_by_sorting(ranking *self, const char *label) {
    traversal *items = self->items;
    operation *op = &items->base;
    size_t extent = items->addressing.length;
    shortlist cut = {choose_block_length(self)};
    if (cut.block_length > 1) {
        cut.blocks = divide_up(extent, cut.block_length);
        extent = self->wanted * cut.block_length;
        TRY(choose_blocks(self, &cut, label));
    }
    size_t count = self->lines * extent;
    oclet_sort_desc sort = {.row_length = extent, .label = label};
    TRY(operation_scratch(op, key_type(items), count, &sort.keys));
    TRY(operation_scratch(op, OCLET_UINT, count, &sort.values));
    TRY(TRAVERSAL_RUN(items, &op->more, "oclet_top_keys", tiling_plain_groups(items, count), LINE_ARGS(self, &cut),
                      operand_memory(&cut.chosen), (cl_uint)extent, sort.keys, sort.values));
    TRY(operation_try(op, oclet_sort(op->queue, &sort, &op->more)));
    return TRAVERSAL_RUN(items, traversal_last_kernel(items), "oclet_top_sorted",
                         tiling_plain_groups(items, self->lines * self->wanted), (cl_ulong)self->lines,
                         (cl_uint)self->wanted, (cl_uint)extent, sort.values,
                         TOP_ARGS(items, &self->out, &self->indices));
}

static oclet_status top(traversal *items, const oclet_top_desc *desc) {
    ranking self = {items};
    unsigned axes;
    items->texts[TEXT_PREAMBLE] = desc->preamble;
    items->texts[TEXT_EXPRESSION] = desc->expression;
    TRY(traversal_bind_items(items, desc->in, "in", "x"));
    TRY(traversal_bind_inputs(items, desc->inputs, desc->input_count));
    const operand in = items->inputs[0].from;
    TRY(addressing_set_shape(items, &in, "in"));
    TRY(axes_resolve_one(items->base.name, &items->shape, desc->axes, &axes));
    TRY(bind_outputs(&self, desc, axes));
    TRY(set_types(&self, desc->smallest));
    bool fits_lists = self.wanted <= 1 << LONG_LEVELS;
    items->variant.options =
        (desc->out ? TOP_HAS_OUT : 0) | (fits_lists && self.wanted > 1 << SHORT_LEVELS ? TOP_LONG_LISTS : 0);
    addressing_plan_lines(items, axes, FIXED_COMBINED | FIXED_KEPT);
    TRY(traversal_load(items, desc->label));
    if (main_output(items)->count == 0)
        return operation_skip(&items->base, main_output(items)->buffer);
    TRY(traversal_prepare(items));
    TRY(fits_lists ? take_by_lists(&self) : take_by_sorting(&self, desc->label));
    return traversal_finish(items, NULL, RESULT_VALUE);
}

oclet_status oclet_top(oclet_queue *queue, const oclet_top_desc *desc, const oclet_sync *sync) {
    traversal self;
    oclet_status status = traversal_begin(&self, &top_algorithm, queue, desc, sync, __func__);
    return traversal_end(&self, status == OCLET_OK ? top(&self, desc) : status);
}
