#include "algo/evaluate.h"

#include "algo/traversal/addressing.h"
#include "algo/traversal/tiling.h"

enum {
    EVALUATE_CROSSED = 1, // the variant's option
    CPU_GROUP_ITEMS = 1 << 14,
    WIDEST_BAND = 256, // rectangles
    WIDEST_GPU_BAND = 32,
    GPU_ROWS = 32,   // of a rectangle of words
    SECTOR = 8,      // items
    CACHE_LINE = 16, // items
    MOST_WORDS = 4,  // that a copy moves as one element
};

static bool is_crossed(const traversal *self) {
    return self->variant.options & EVALUATE_CROSSED;
}

static tiling choose_tiling(const traversal *self) {
    return is_crossed(self) ? tiling_for_rectangles(self) : tiling_for_map(self);
}

static size_t tiles_in_group(const traversal *self) {
    bool is_serial = tiling_maps_serially(self) && !is_crossed(self);
    return is_serial ? CPU_GROUP_ITEMS / tile_items(&self->variant.tiles) : 1;
}

static void write_settings(const traversal *self, text *source) {
    source_define(source, "OUTPUTS", self->output_count);
    source_define(source, "CROSSED", is_crossed(self));
    source_define(source, "STAGE_ITEMS", tiling_stage_items(&self->variant.tiles));
    source_define(source, "TILES", tiles_in_group(self));
}

const algorithm evaluate_algorithm = {"evaluate", {"algo/evaluate.cl"}, choose_tiling, write_settings};

// The side of rectangles of at most `longest` that cover `size` evenly. If it is of whole sectors, so are they.
static size_t even_side(size_t size, size_t longest) {
    size_t unit = size % SECTOR == 0 && longest >= SECTOR ? SECTOR : 1, parts = divide_up(size, longest / unit * unit);
    return divide_up(size / unit, parts) * unit;
}

// An odd number of words spreads a column over a GPU's banks, and an odd number of cache lines over a CPU's sets.
static size_t choose_pitch(const traversal *self, size_t columns, size_t most) {
    size_t lines = divide_up(columns, CACHE_LINE) | 1;
    bool pads_lines = self->base.strategy->path == PATH_CPU && columns > CACHE_LINE && lines * CACHE_LINE <= most;
    return pads_lines ? lines * CACHE_LINE : columns | 1;
}

// A rectangle is about square, unless one axis is too short for that.
static oclet_status launch_rectangles(traversal *self, oclet_arg *args, size_t arg_count) {
    size_t width = self->addressing.items.sizes[0], height = self->addressing.items.sizes[1], side = 1;
    size_t area = tile_items(&self->variant.tiles), stage = tiling_stage_items(&self->variant.tiles);
    while (4 * side * side <= area)
        side *= 2;
    // A GPU reads whole cache lines from so few rows, and wider ones end in fewer sectors that are written in part.
    if (self->base.strategy->path != PATH_CPU)
        side = MIN(side, MAX(GPU_ROWS, GPU_ROWS * sizeof(cl_uint) / main_output(self)->element_bytes));
    size_t rows = even_side(height, MIN(MAX(side, area / width), stage / (MIN(width, side) | 1)));
    size_t widest = MIN(area / rows, (stage / rows - 1) | 1);
    size_t columns = even_side(width, width > widest && widest > SECTOR ? widest / SECTOR * SECTOR : widest);
    size_t across = divide_up(width, columns),
           bands = divide_up(across, self->base.strategy->path == PATH_CPU ? WIDEST_BAND : WIDEST_GPU_BAND);
    cl_uint4 divisors[] = {divisor_of(columns), divisor_of(rows)};
    divisors[0].s[3] = (cl_uint)choose_pitch(self, columns, stage / rows);
    const cl_ulong4 grid = {{bands, divide_up(height, rows), height, divide_up(across, bands)}};
    args[0] = OCLET_ARG(divisors[0]);
    args[1] = OCLET_ARG(divisors[1]);
    args[2] = OCLET_ARG(grid);
    size_t groups = (size_t)(bands * grid.s[1] * grid.s[3]) * (self->count / width / height);
    return traversal_launch(self, traversal_last_kernel(self), "oclet_evaluate_rectangles", groups, args, arg_count);
}

static oclet_status launch_tiles(traversal *self, oclet_arg *args, size_t arg_count) {
    size_t groups = divide_up(self->count, tile_items(&self->variant.tiles) * tiles_in_group(self));
    if (self->variant.is_strided) {
        cl_uint4 stripes = divisor_of(groups <= INT32_MAX / 2 ? addressing_distant_repeats(self) : 1);
        stripes.s[3] = (cl_uint)divide_up(groups, stripes.s[2]);
        groups = divide_up(groups, stripes.s[2]) * stripes.s[2];
        args[0] = OCLET_ARG(stripes);
    }
    return traversal_launch(self, traversal_last_kernel(self), "oclet_evaluate_tiles", groups, args, arg_count);
}

// Each kernel's own arguments come before the outputs.
oclet_status evaluate_launch(traversal *self) {
    enum { RECTANGLE_ARGS = 3 };
    oclet_arg args[RECTANGLE_ARGS + 2 * OCLET_MAX_OUTPUTS];
    size_t count = is_crossed(self) ? RECTANGLE_ARGS : self->variant.is_strided;
    for (const output *each = self->outputs; each < self->outputs + self->output_count; each++) {
        args[count++] = operand_memory(&each->to);
        args[count++] = operand_offset(&each->to);
    }
    return (is_crossed(self) ? launch_rectangles : launch_tiles)(self, args, count);
}

oclet_status evaluate_load(traversal *self, const char *label) {
    TRY(addressing_set_shape(self, main_output(self), self->outputs[0].field));
    self->variant.item_type = self->variant.own_type = self->output_count > 1 ? OCLET_STRUCT : main_output(self)->type;
    self->variant.options = addressing_plan_map(self) ? EVALUATE_CROSSED : 0;
    return traversal_load(self, label);
}

static oclet_status run(traversal *self, const char *label) {
    TRY(evaluate_load(self, label));
    if (self->count == 0)
        return operation_skip(&self->base, main_output(self)->buffer);
    TRY(traversal_prepare(self));
    return evaluate_launch(self);
}

static oclet_status bind_output(traversal *self, oclet_output given, const char *field) {
    const char *call = self->base.name;
    output *added = &self->outputs[self->output_count];
    TRY(traversal_bind_output(self, given.out, field, OUTPUT_ITEMS));
    if (!given.expression)
        return FAIL_INVALID("%s: the expression is NULL for %s", call, field);
    TRY(traversal_check_struct_output(self, added));
    for (const output *other = self->outputs; other < added; other++)
        if (operands_overlap(&other->to, &added->to))
            return FAIL_INVALID("%s: %s overlaps %s", call, field, other->field);
    *(added == self->outputs ? &self->texts[TEXT_EXPRESSION] : &added->expression) = given.expression;
    return OCLET_OK;
}

static oclet_status evaluate(traversal *self, const oclet_evaluate_desc *desc) {
    static const char *const fields[OCLET_MAX_OUTPUTS] = {"outputs[0]", "outputs[1]", "outputs[2]", "outputs[3]",
                                                          "outputs[4]", "outputs[5]", "outputs[6]", "outputs[7]"};
    bool has_out = desc->out || desc->expression || desc->output_count == 0;
    if (desc->output_count > (size_t)OCLET_MAX_OUTPUTS - has_out)
        return FAIL_INVALID("%s: there are more than %d outputs", self->base.name, OCLET_MAX_OUTPUTS);
    if (desc->output_count > 0 && !desc->outputs)
        return FAIL_INVALID("%s: output_count is %zu, but outputs is NULL", self->base.name, desc->output_count);
    if (has_out)
        TRY(bind_output(self, (oclet_output){desc->out, desc->expression}, "out"));
    for (size_t i = 0; i < desc->output_count; i++)
        TRY(bind_output(self, desc->outputs[i], fields[i]));
    self->texts[TEXT_PREAMBLE] = desc->preamble;
    TRY(traversal_bind_inputs(self, desc->inputs, desc->input_count));
    TRY(run(self, desc->label));
    return self->count > 0 ? traversal_finish(self, NULL, RESULT_VALUE) : OCLET_OK;
}

oclet_status evaluate_outputs(traversal *self, const oclet_output *outputs, size_t count, const char *label) {
    for (size_t i = 0; i < count; i++)
        TRY(bind_output(self, outputs[i], "expression"));
    return run(self, label);
}

oclet_status oclet_evaluate(oclet_queue *queue, const oclet_evaluate_desc *desc, const oclet_sync *sync) {
    traversal self;
    oclet_status status = traversal_begin(&self, &evaluate_algorithm, queue, desc, sync, __func__);
    return traversal_end(&self, status == OCLET_OK ? evaluate(&self, desc) : status);
}

// Makes the words of each element a last axis, in the place of any axis of size 1. False if there is no room for it.
static bool split_elements(operand *of, const shape *array, size_t word_bytes, oclet_buffer_info *seen) {
    size_t words = of->element_bytes / word_bytes;
    *seen = (oclet_buffer_info){0};
    for (unsigned axis = 0; axis < array->rank; axis++) {
        seen->shape[seen->rank] = array->sizes[axis];
        seen->strides[seen->rank] = array->strides[axis] * (ptrdiff_t)words;
        seen->rank += array->sizes[axis] != 1;
    }
    if (seen->rank == OCLET_MAX_RANK)
        return false;
    seen->shape[seen->rank] = words;
    seen->strides[seen->rank++] = 1;
    of->shaped = seen;
    of->count = shape_count(array) * words;
    of->element_bytes = word_bytes;
    return true;
}

// Elements are moved as unsigned words, or as structs of them. So no bit changes, and few programs serve all types.
static oclet_status copy(traversal *self, operand to, operand from, oclet_buffer_info seen[2]) {
    static const oclet_type words[] = {
        [1] = OCLET_UCHAR, [2] = OCLET_USHORT, [4] = OCLET_UINT, [8] = OCLET_UINT2, [16] = OCLET_UINT4};
    shape items = operand_shape(&to), source = operand_shape(&from);
    if (to.count == from.count && operand_is_contiguous(&from))
        from.shaped = NULL, source = shape_contiguous(items.rank, items.sizes);
    else if (to.count == from.count && operand_is_contiguous(&to))
        to.shaped = NULL, items = shape_contiguous(source.rank, source.sizes);

    size_t bits = to.element_bytes | operand_address(&to) | operand_address(&from) | sizeof(cl_uint4);
    size_t word_bytes = bits & (0 - bits);
    if (to.element_bytes > MOST_WORDS * word_bytes && shape_broadcast(&source, &items) &&
        split_elements(&to, &items, word_bytes, &seen[0]))
        split_elements(&from, &source, word_bytes, &seen[1]);
    to.type = from.type = to.element_bytes == word_bytes ? words[word_bytes] : OCLET_STRUCT;
    to.is_overwritten = true;
    TRY(traversal_check_elements(self, &to, "a view with 8 axes"));
    self->outputs[self->output_count++] = (output){"the destination", OUTPUT_ITEMS, to};
    TRY(traversal_add_input(self, &(input){"x", "the source", INPUT_ITEMS, from}));
    return run(self, "copy");
}

oclet_status evaluate_copy(oclet_queue *queue, oclet_buffer *to, oclet_buffer *from, const oclet_sync *sync,
                           const char *call) {
    traversal self;
    oclet_buffer_info seen[2];
    oclet_status status = traversal_begin(&self, &evaluate_algorithm, queue, to, sync, call);
    return traversal_end(&self, status == OCLET_OK ? copy(&self, operand_of(to), operand_of(from), seen) : status);
}
