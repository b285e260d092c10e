#include "math/matrix/matrix.h"

#include "base/overlap.h"

#include <stdio.h>

oclet_matrix oclet_transposed(oclet_matrix matrix) {
    return (oclet_matrix){matrix.buffer, matrix.columns, matrix.rows,
                          matrix.stride, matrix.offset,  !matrix.column_major};
}

static bool is_within(size_t first, size_t count, size_t total) {
    return first <= total && count <= total - first;
}

// SIZE_MAX if it overflows, which no buffer reaches.
static size_t position(const oclet_matrix *matrix, size_t line, size_t element) {
    size_t sum;
    bool overflows = __builtin_mul_overflow(line, matrix->stride, &sum) ||
                     __builtin_add_overflow(sum, matrix->offset, &sum) || __builtin_add_overflow(sum, element, &sum);
    return overflows ? SIZE_MAX : sum;
}

oclet_matrix oclet_matrix_block(oclet_matrix matrix, size_t first_row, size_t first_column, size_t rows,
                                size_t columns) {
    if (matrix.buffer &&
        (!is_within(first_row, rows, matrix.rows) || !is_within(first_column, columns, matrix.columns))) {
        oclet_set_error(OCLET_ERROR_INVALID, CL_SUCCESS,
                        "%s: a block of %zu x %zu at row %zu, column %zu does not fit in %zu x %zu", __func__, rows,
                        columns, first_row, first_column, SHAPE_OF(&matrix));
        matrix.buffer = NULL;
    }
    matrix.stride = matrix.stride ? matrix.stride : line_length(&matrix);
    matrix.offset =
        matrix.column_major ? position(&matrix, first_column, first_row) : position(&matrix, first_row, first_column);
    matrix.rows = rows;
    matrix.columns = columns;
    return matrix;
}

oclet_status matrix_check(const operation *self, oclet_matrix *matrix, const char *parameter, unsigned use) {
    TRY(check_buffer(self, matrix->buffer, parameter, use));
    const oclet_layout *layout = layout_of(matrix->buffer);
    if (layout->type != OCLET_FLOAT && layout->type != OCLET_DOUBLE)
        return FAIL_INVALID("%s: %s holds %s, but a matrix holds float or double", self->name, parameter,
                            oclet_type_name(layout->type));
    if (matrix->rows > PTRDIFF_MAX || matrix->columns > PTRDIFF_MAX)
        return FAIL_INVALID("%s: %s has a negative size", self->name, parameter);
    size_t lines = line_count(matrix), length = line_length(matrix);
    if (lines == 0 || length == 0) { // it lies nowhere
        matrix->offset = matrix->stride = 0;
        return OCLET_OK;
    }
    if (matrix->stride > 0 && matrix->stride < length)
        return FAIL_INVALID("%s: %s is %zu x %zu, so a stride of %zu is shorter than a %s", self->name, parameter,
                            SHAPE_OF(matrix), matrix->stride, matrix->column_major ? "column" : "row");
    if (matrix->stride == 0 || lines == 1)
        matrix->stride = length;
    if (position(matrix, lines - 1, length) > layout->count)
        return FAIL_INVALID("%s: %s is %zu x %zu, with a stride of %zu and an offset of %zu, but its buffer has only "
                            "%zu element%s",
                            self->name, parameter, SHAPE_OF(matrix), matrix->stride, matrix->offset, layout->count,
                            plural(layout->count));
    return OCLET_OK;
}

size_t matrix_start(const oclet_matrix *matrix) {
    const oclet_buffer_info *info = oclet_buffer_get_info(matrix->buffer);
    return info->offset_bytes / info->layout.element_bytes + matrix->offset;
}

static placed_shape placement_of(const oclet_matrix *matrix) {
    size_t element_bytes = layout_of(matrix->buffer)->element_bytes;
    return (placed_shape){matrix_shape(matrix), matrix_start(matrix) * element_bytes, element_bytes};
}

bool matrices_overlap(const oclet_matrix *a, const oclet_matrix *b) {
    if (oclet_buffer_borrow(a->buffer) != oclet_buffer_borrow(b->buffer))
        return false;
    const placed_shape first = placement_of(a), second = placement_of(b);
    return shapes_overlap(&first, &second);
}

oclet_status matrix_view(operation *self, const oclet_matrix *matrix, oclet_type type, oclet_buffer **view) {
    const shape own = matrix_shape(matrix);
    const oclet_view_desc desc = {.offset = matrix->offset,
                                  .type = type,
                                  OCLET_SHAPE(matrix->rows, matrix->columns),
                                  OCLET_STRIDES(own.strides[0], own.strides[1])};
    return operation_view(self, matrix->buffer, &desc, view);
}

oclet_status matrix_scratch(operation *self, const oclet_matrix *model, oclet_matrix *made) {
    *made = (oclet_matrix){NULL, model->rows, model->columns, line_length(model), .column_major = model->column_major};
    return operation_scratch(self, matrix_type(model), element_count(model), &made->buffer);
}

product_label label_product(const operation *self) {
    const char *result = oclet_label(self->result);
    product_label label;
    snprintf(label.text, sizeof label.text, "%s%s%s", self->name, *result ? " " : "", result);
    return label;
}
