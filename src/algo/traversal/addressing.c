#include "algo/traversal/addressing.h"

#include "algo/traversal/mentions.h"
#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    SMALLEST_CROSSING = 256, // items; any fewer stay in the cache while they are read across
    CACHED_ITEMS = 1 << 19,
};

// A flat buffer with an element for each item takes their shape. Any other is broadcast.
static bool fit(const traversal *self, const operand *of, shape *result) {
    *result = of->count == self->count && (!of->shaped || of->count == 1) ? self->shape : operand_shape(of);
    return shape_broadcast(result, &self->shape);
}

static bool is_shared_by_all(const traversal *self, const input *each) {
    return !each->field && each->from.count == 1 && self->count != 1;
}

// Flat items take the shape of the other operands, if that has as many.
static void adopt_shape(traversal *self) {
    shape united = shape_flat(1);
    bool unites = true;
    for (const input *each = self->inputs; each < self->inputs + self->input_count; each++) {
        const shape own = operand_shape(&each->from);
        if (each->kind == INPUT_ITEMS && (each->from.shaped || each->from.count != self->count))
            unites &= shape_unite(&united, &own);
    }
    for (const output *each = self->outputs; each < self->outputs + self->output_count; each++) {
        const shape own = operand_shape(&each->to);
        if (each->kind == OUTPUT_ITEMS && each->to.shaped)
            unites &= shape_unite(&united, &own);
    }
    if (unites && shape_count(&united) == self->count)
        self->shape = united;
}

static bool has_shaped_operand(const traversal *self) {
    for (const input *each = self->inputs; each < self->inputs + self->input_count; each++)
        if (each->kind == INPUT_ITEMS && each->from.shaped)
            return true;
    for (const output *each = self->outputs; each < self->outputs + self->output_count; each++)
        if (each->kind == OUTPUT_ITEMS && each->to.shaped)
            return true;
    return false;
}

static oclet_status refuse_shape(const traversal *self, const operand *of, const char *name, const char *lead,
                                 bool is_input) {
    const shape own = operand_shape(of);
    const char *call = self->base.name;
    if (of->shaped || self->shape.rank > 1)
        return FAIL_INVALID("%s: %s has the shape %s, which %s %s, the shape of %s", call, name, SHAPE_NAME(&own),
                            is_input ? "does not broadcast to" : "differs from", SHAPE_NAME(&self->shape), lead);
    if (!is_input)
        return FAIL_INVALID("%s: %s has %zu element%s, but %s has %zu", call, lead, self->count, plural(self->count),
                            name, of->count);
    return FAIL_INVALID("%s: %s has %zu element%s, but there %s %zu item%s", call, name, of->count, plural(of->count),
                        self->count == 1 ? "is" : "are", self->count, plural(self->count));
}

static oclet_status check_shapes(const traversal *self, bool has_shapes, const char *lead) {
    shape fitted;
    for (const input *each = self->inputs; each < self->inputs + self->input_count; each++)
        if (each->kind == INPUT_ITEMS &&
            (has_shapes ? !fit(self, &each->from, &fitted) : each->from.count != self->count))
            return refuse_shape(self, &each->from, each->field ? each->field : each->name, lead, true);
    for (const output *each = self->outputs; each < self->outputs + self->output_count; each++) {
        if (each->kind != OUTPUT_ITEMS)
            continue;
        fitted = operand_shape(&each->to);
        if (each->to.shaped ? !shapes_have_same_sizes(&fitted, &self->shape) : each->to.count != self->count)
            return refuse_shape(self, &each->to, each->field, lead, false);
    }
    return OCLET_OK;
}

static bool has_input_named(const traversal *self, const char *name) {
    for (const input *each = self->inputs; each < self->inputs + self->input_count; each++)
        if (strcmp(each->name, name) == 0)
            return true;
    return false;
}

static oclet_status bind_indices(traversal *self, unsigned mentioned) {
    static const char names[OCLET_MAX_RANK][3] = {"i0", "i1", "i2", "i3", "i4", "i5", "i6", "i7"};
    for (unsigned axis = 0; axis < self->shape.rank; axis++)
        if ((mentioned >> axis & 1) && !has_input_named(self, names[axis]))
            TRY(traversal_add_input(self,
                                    &(input){names[axis], .kind = INPUT_INDEX, .from.type = OCLET_LONG, .axis = axis}));
    return OCLET_OK;
}

// An index is the offset in an array that does not exist.
static shape array_of_indices(const traversal *self) {
    shape array = self->shape;
    memset(array.strides, 0, sizeof array.strides);
    return array;
}

static oclet_status list_arrays(traversal *self, bool uses_numbers) {
    shape *next = self->addressing.arrays = memory_allocate(self->input_count + self->output_count + 1, sizeof *next);
    if (!next)
        return OCLET_ERROR_OUT_OF_MEMORY;
    for (const input *each = self->inputs; each < self->inputs + self->input_count; each++) {
        if (each->kind == INPUT_ITEMS) {
            fit(self, &each->from, next++);
        } else if (each->kind == INPUT_INDEX) {
            *next = array_of_indices(self);
            next++->strides[each->axis] = 1;
        }
    }
    for (const output *each = self->outputs; each < self->outputs + self->output_count; each++)
        if (each->kind == OUTPUT_ITEMS)
            fit(self, &each->to, next++);
    *next++ = uses_numbers ? self->shape : array_of_indices(self);
    self->addressing.array_count = (size_t)(next - self->addressing.arrays);
    return OCLET_OK;
}

oclet_status addressing_set_shape(traversal *self, const operand *lead, const char *field) {
    const shape given = operand_shape(lead);
    bool is_flat = !lead->shaped;
    self->count = lead->count;
    self->shape = shape_contiguous(given.rank, given.sizes);
    free(self->addressing.arrays);
    self->addressing = (addressing){.outer = 1, .length = self->count, .width = 1};
    for (input *each = self->inputs; each < self->inputs + self->input_count; each++)
        if (each->kind == INPUT_ITEMS && is_shared_by_all(self, each))
            each->kind = INPUT_DEVICE_SCALAR;
    bool has_shapes = has_shaped_operand(self);
    if (has_shapes && is_flat)
        adopt_shape(self);
    TRY(check_shapes(self, has_shapes, field));
    if (!has_shapes)
        return OCLET_OK;
    unsigned mentioned = mentions_indices(self);
    TRY(bind_indices(self, mentioned));
    return list_arrays(self, mentioned & MENTIONS_NUMBER);
}

// Along an axis where the array is repeated, nothing is gained by neighbours, so that counts as the longest stride.
static size_t distance(const shape *array, unsigned axis) {
    return array->strides[axis] == 0 || array->sizes[axis] == 1 ? SIZE_MAX : stride_length(array->strides[axis]);
}

// Lists those axes, and returns the place after them. If an array is given, its longest strides come first.
static unsigned char *list_axes(const traversal *self, unsigned axes, const shape *array, unsigned char *start) {
    unsigned char *end = start;
    for (unsigned char axis = 0; axis < self->shape.rank; axis++) {
        if (!(axes >> axis & 1))
            continue;
        unsigned char *place = end++;
        for (; array && place > start && distance(array, place[-1]) < distance(array, axis); place--)
            *place = place[-1];
        *place = axis;
    }
    return end;
}

// The array that is best read or written in the order of its memory: the first output, or else the largest input.
static const shape *leading_array(const traversal *self) {
    const shape *array = self->addressing.arrays, *largest = array;
    for (const input *each = self->inputs; each < self->inputs + self->input_count; array += is_walked(each++))
        if (each->kind == INPUT_ITEMS && shape_count_distinct(array) > shape_count_distinct(largest))
            largest = array;
    return self->output_count > 0 && self->outputs[0].kind == OUTPUT_ITEMS ? array : largest;
}

static void make_walk(traversal *self, const unsigned char *order) {
    addressing *plan = &self->addressing;
    shape *numbers = &plan->arrays[plan->array_count - 1];
    if (self->faults.is_needed) // their messages name the item
        *numbers = self->shape;
    if (self->count > 0)
        plan->items = walk_make(plan->arrays, plan->array_count, order, self->shape.rank);
    for (const shape *each = plan->arrays; each <= numbers; each++)
        if (each < numbers || shape_count_distinct(each) > 1)
            self->variant.is_strided |= !walk_is_linear(&plan->items, each);
    for (const input *each = self->inputs; each < self->inputs + self->input_count; each++)
        self->variant.is_strided |= each->kind == INPUT_INDEX;
    for (const shape *each = plan->arrays; self->variant.is_strided && each <= numbers; each++)
        self->variant.is_wide |= walk_needs_width(&plan->items, each);
}

// The kept axes along which elements are nearer than along any that is combined.
static unsigned inner_axes(const traversal *self, unsigned combined, const shape *lead) {
    size_t nearest = SIZE_MAX;
    unsigned inner = 0;
    for (unsigned axis = 0; axis < self->shape.rank; axis++)
        nearest = combined >> axis & 1 ? MIN(nearest, distance(lead, axis)) : nearest;
    for (unsigned axis = 0; axis < self->shape.rank; axis++)
        inner |= (unsigned)(distance(lead, axis) < nearest) << axis;
    return inner;
}

// Those of `inner` that follow every other kept axis, so that the results keep their order.
static unsigned trailing_axes(const traversal *self, unsigned combined, unsigned inner) {
    unsigned axis = self->shape.rank;
    while (axis > 0 && ((combined | inner) >> (axis - 1) & 1 || self->shape.sizes[axis - 1] == 1))
        axis--;
    return inner >> axis << axis;
}

void addressing_plan_lines(traversal *self, unsigned axes, unsigned fixed) {
    addressing *plan = &self->addressing;
    if (!plan->arrays)
        return;
    const shape *lead = leading_array(self), *kept_by = fixed & FIXED_KEPT ? NULL : lead;
    unsigned inner = inner_axes(self, axes, lead);
    inner = kept_by ? inner : trailing_axes(self, axes, inner);
    unsigned char order[OCLET_MAX_RANK], *next = list_axes(self, ~(axes | inner), kept_by, order);
    next = list_axes(self, axes, fixed & FIXED_COMBINED ? NULL : lead, next);
    list_axes(self, inner, kept_by, next);
    plan->outer = shape_count_along(&self->shape, ~(axes | inner));
    plan->length = shape_count_along(&self->shape, axes);
    plan->width = shape_count_along(&self->shape, inner);
    make_walk(self, order);
    if (self->variant.has_results_walk && plan->outer * plan->width > 0) {
        plan->results = walk_make(&plan->results_array, 1, order, self->shape.rank);
        self->variant.is_wide |= walk_needs_width(&plan->results, &plan->results_array);
    }
}

// The axis of the walk along which the array's elements are nearest.
static unsigned fastest_axis(const walk *items, const shape *array) {
    unsigned fastest = 0;
    for (unsigned axis = 1; axis < items->rank; axis++)
        if (distance(array, items->axes[axis]) < distance(array, items->axes[fastest]))
            fastest = axis;
    return fastest;
}

size_t addressing_distant_repeats(const traversal *self) {
    const walk *items = &self->addressing.items;
    const shape *array = self->addressing.arrays;
    for (const input *each = self->inputs; each < self->inputs + self->input_count; array += is_walked(each++)) {
        size_t between = 1;
        unsigned axis = 0;
        for (; each->kind == INPUT_ITEMS && walk_stride(items, array, axis) != 0; axis++)
            between *= items->sizes[axis];
        if (axis < items->rank && between > CACHED_ITEMS)
            return self->count / between;
    }
    return 1;
}

bool addressing_plan_map(traversal *self) {
    addressing_plan_lines(self, (1u << self->shape.rank) - 1, FIXED_NONE);
    walk *items = &self->addressing.items;
    const shape *array = self->addressing.arrays;
    if (!array || !self->variant.is_strided)
        return false;
    for (const input *each = self->inputs; each < self->inputs + self->input_count; array += is_walked(each++)) {
        if (each->kind != INPUT_ITEMS || walk_stride(items, array, 0) == 0)
            continue;
        unsigned axis = fastest_axis(items, array);
        if (axis == 0 || items->sizes[0] * items->sizes[axis] < SMALLEST_CROSSING)
            continue;
        const walk before = *items;
        for (unsigned moved = 1; moved <= axis; moved++) {
            items->sizes[moved] = before.sizes[moved == 1 ? axis : moved - 1];
            items->axes[moved] = before.axes[moved == 1 ? axis : moved - 1];
        }
        return true;
    }
    return false;
}

oclet_status addressing_set_results(traversal *self, unsigned axes) {
    const operand *out = main_output(self);
    shape kept = self->shape, dropped = {0}, given = operand_shape(out);
    for (unsigned axis = 0; axis < kept.rank; axis++) {
        if (axes >> axis & 1)
            kept.sizes[axis] = 1;
        else
            dropped.sizes[dropped.rank++] = kept.sizes[axis];
    }
    kept = shape_contiguous(kept.rank, kept.sizes);
    if (shapes_have_same_sizes(&given, &kept)) {
        kept = given;
    } else if (shapes_have_same_sizes(&given, &dropped)) {
        for (unsigned axis = 0, own = 0; axis < kept.rank; axis++)
            kept.strides[axis] = axes >> axis & 1 ? 0 : given.strides[own++];
    } else if (out->count != shape_count(&kept) || (out->shaped && out->count != 1)) {
        return FAIL_INVALID("%s: those axes of the shape %s leave %s, but out has the shape %s", self->base.name,
                            SHAPE_NAME(&self->shape), SHAPE_NAME(&kept), SHAPE_NAME(&given));
    }
    self->addressing.results_array = kept;
    self->variant.has_results_walk = out->count != 1;
    return OCLET_OK;
}

void addressing_walk_output(traversal *self) {
    addressing *plan = &self->addressing;
    if (operand_is_contiguous(main_output(self)))
        return;
    plan->results_array = operand_shape(main_output(self));
    plan->results = walk_make(&plan->results_array, 1, NULL, plan->results_array.rank);
    self->variant.has_results_walk = true;
    self->variant.is_wide |= walk_needs_width(&plan->results, &plan->results_array);
}

static bool operand_allows_pack(const traversal *self, const operand *of, size_t pack) {
    const walk *items = &self->addressing.items;
    shape array;
    if (self->variant.is_strided && fit(self, of, &array)) {
        if (walk_stride(items, &array, 0) != 1)
            return walk_stride(items, &array, 0) == 0;
        for (unsigned axis = 1; axis < items->rank; axis++)
            if (stride_length(walk_stride(items, &array, axis)) % pack != 0)
                return false;
    }
    return operand_address(of) % (pack * of->element_bytes) == 0;
}

bool addressing_allows_pack(const traversal *self, size_t pack) {
    if (self->variant.is_strided && (self->addressing.items.rank == 0 || self->addressing.items.sizes[0] % pack != 0))
        return false;
    for (const input *each = self->inputs; each < self->inputs + self->input_count; each++)
        if (each->kind == INPUT_ITEMS && !operand_allows_pack(self, &each->from, pack))
            return false;
    for (const output *each = self->outputs; each < self->outputs + self->output_count; each++)
        if (each->kind == OUTPUT_ITEMS && !operand_allows_pack(self, &each->to, pack))
            return false;
    return true;
}

bool addressing_coincides(const traversal *self, const operand *a, const operand *b) {
    shape first, second;
    return a->offset_bytes == b->offset_bytes && a->element_bytes == b->element_bytes && fit(self, a, &first) &&
           fit(self, b, &second) && memcmp(first.strides, second.strides, first.rank * sizeof *first.strides) == 0;
}

bool addressing_of_table(const input *table, shape *result) {
    *result = operand_shape(&table->from);
    if (table->index_count != 1 || result->rank == 1)
        return table->index_count == result->rank;
    const walk merged = table->from.count > 0 ? walk_make(result, 1, NULL, result->rank) : (walk){0};
    *result = (shape){1, {table->from.count}, {walk_stride(&merged, result, 0)}};
    return merged.rank <= 1;
}

oclet_status list_of(const traversal *self, const operand *elements, const char *field, list *result) {
    shape merged;
    *result = (list){*elements};
    if (!addressing_of_table(&(input){.from = *elements, .index_count = 1}, &merged))
        return FAIL_INVALID("%s: %s is a view that no single stride describes; oclet_copy it to or from a new buffer",
                            self->base.name, field);
    result->stride = merged.strides[0];
    return OCLET_OK;
}
