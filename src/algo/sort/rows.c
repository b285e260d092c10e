#include "algo/sort/rows.h"

#include "algo/axes.h"
#include "base/object.h"

static oclet_status match_shapes(const char *call, const oclet_sort_desc *desc, const operand *keys,
                                 const operand *values, sort_rows *rows) {
    rows->keys = operand_shape(keys);
    rows->values = operand_shape(values->buffer ? values : keys);
    if (shapes_have_same_sizes(&rows->keys, &rows->values))
        return OCLET_OK;
    const char *field = desc->indices ? "indices" : "values";
    if (!keys->shaped && !values->shaped)
        return FAIL_INVALID("%s: %s holds %zu %s%s for %zu key%s", call, NAME_OF(values->buffer), values->count,
                            desc->indices ? "element" : "value", plural(values->count), keys->count,
                            plural(keys->count));
    if (values->count == keys->count && !values->shaped)
        rows->values = shape_contiguous(rows->keys.rank, rows->keys.sizes);
    else if (values->count == keys->count && !keys->shaped && !desc->axes)
        rows->keys = shape_contiguous(rows->values.rank, rows->values.sizes);
    else
        return FAIL_INVALID("%s: keys has the shape %s, but %s has %s; give %s the same shape, or none and one for "
                            "each key",
                            call, SHAPE_NAME(&rows->keys), field, SHAPE_NAME(&rows->values), field);
    return OCLET_OK;
}

static oclet_status find_axis(const char *call, const oclet_sort_desc *desc, const shape *keys, unsigned *axis) {
    unsigned axes;
    if (desc->row_length)
        return FAIL_INVALID("%s: axes and row_length are both set; give only one", call);
    TRY(axes_resolve_one(call, keys, desc->axes, &axes));
    *axis = axes_first(axes);
    return OCLET_OK;
}

// Lines may be taken in any order. That of the keys' memory merges the most axes, and keeps neighbours together.
static void order_lines(const shape *keys, unsigned sorted_axis, unsigned char *order) {
    unsigned count = 0;
    for (unsigned char axis = 0; axis < keys->rank; axis++) {
        if (axis == sorted_axis)
            continue;
        unsigned at = count++;
        for (; at > 0 && stride_length(keys->strides[order[at - 1]]) < stride_length(keys->strides[axis]); at--)
            order[at] = order[at - 1];
        order[at] = axis;
    }
    order[count] = (unsigned char)sorted_axis;
}

static void find_layout(sort_rows *rows, const unsigned char *axes) {
    const shape *keys = &rows->keys, *values = &rows->values;
    rows->order = walk_make((const shape[]){*keys, *values}, 2, axes, keys->rank);
    const walk *order = &rows->order;
    if (walk_is_linear(order, keys) && walk_is_linear(order, values))
        return;
    size_t along = stride_length(walk_stride(order, keys, 0));
    rows->layout = order->sizes[0] % rows->length == 0 ? ROWS_LINES : ROWS_WALKED;
    rows->is_wide = walk_needs_width(order, keys) || walk_needs_width(order, values);
    rows->have_gaps = rows->layout == ROWS_WALKED || along > 1 || stride_length(walk_stride(order, values, 0)) > 1;
    rows->lie_side_by_side =
        order->rank > 1 && order->sizes[0] == rows->length && stride_length(walk_stride(order, keys, 1)) < along;
}

oclet_status sort_find_rows(const char *call, const oclet_sort_desc *desc, const operand *keys, const operand *values,
                            sort_rows *rows) {
    *rows = (sort_rows){.length = desc->row_length ? desc->row_length : keys->count};
    TRY(match_shapes(call, desc, keys, values, rows));
    unsigned char order[OCLET_MAX_RANK];
    if (desc->axes) {
        TRY(find_axis(call, desc, &rows->keys, &rows->axis));
        order_lines(&rows->keys, rows->axis, order);
        rows->length = rows->keys.sizes[rows->axis];
    }
    if (keys->count == 0)
        return OCLET_OK;
    if (keys->count % rows->length != 0)
        return FAIL_INVALID("%s: row_length is %zu, which does not divide the %zu key%s of %s", call, desc->row_length,
                            keys->count, plural(keys->count), NAME_OF(desc->keys));
    rows->count = keys->count / rows->length;
    find_layout(rows, desc->axes ? order : NULL);
    return OCLET_OK;
}
