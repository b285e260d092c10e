#include "math/matrix/matrix.h"

#include "base/overlap.h"

#include <stdio.h>
#include <string.h>

oclet_matrix oclet_matrix_of(oclet_buffer *buffer) {
    if (oclet_check_argument(buffer, "buffer", NULL, __func__, "the buffer") != OCLET_OK)
        return (oclet_matrix){0};
    const oclet_buffer_info *info = oclet_buffer_get_info(buffer);
    if (info->rank < 2)
        return (oclet_matrix){buffer, info->layout.count, 1};
    oclet_matrix matrix = {buffer, info->shape[info->rank - 2], info->shape[info->rank - 1]};
    matrix.batch = matrix.has_batch = info->rank > 2;
    for (unsigned axis = 0; axis < info->rank - 2; axis++)
        matrix.batch *= info->shape[axis];
    return matrix;
}

oclet_matrix oclet_transposed(oclet_matrix matrix) {
    oclet_matrix turned = matrix;
    turned.rows = matrix.columns;
    turned.columns = matrix.rows;
    turned.column_major = !matrix.column_major;
    return turned;
}

static bool is_within(size_t first, size_t count, size_t total) {
    return first <= total && count <= total - first;
}

// first + steps * stride, or SIZE_MAX if that overflows, which no buffer reaches.
static size_t advance(size_t first, size_t steps, size_t stride) {
    size_t sum;
    return __builtin_mul_overflow(steps, stride, &sum) || __builtin_add_overflow(sum, first, &sum) ? SIZE_MAX : sum;
}

static size_t position(const oclet_matrix *matrix, size_t line, size_t element) {
    return advance(advance(matrix->offset, line, matrix->stride), element, 1);
}

static void fill_in_strides(oclet_matrix *matrix) {
    if (matrix->stride == 0)
        matrix->stride = line_length(matrix);
    if (matrix->batch_stride == 0 && matrix->batch > 1)
        matrix->batch_stride = advance(0, line_count(matrix), matrix->stride);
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
    fill_in_strides(&matrix);
    matrix.offset =
        matrix.column_major ? position(&matrix, first_column, first_row) : position(&matrix, first_row, first_column);
    matrix.rows = rows;
    matrix.columns = columns;
    return matrix;
}

// In the buffer's order.
static shape matrix_shape(const oclet_matrix *matrix) {
    ptrdiff_t stride = (ptrdiff_t)matrix->stride;
    ptrdiff_t down = matrix->column_major ? 1 : stride, across = matrix->column_major ? stride : 1;
    if (!matrix->has_batch)
        return (shape){2, {matrix->rows, matrix->columns}, {down, across}};
    return (shape){3, {matrix->batch, matrix->rows, matrix->columns}, {(ptrdiff_t)matrix->batch_stride, down, across}};
}

static oclet_status check_extent(const operation *self, oclet_matrix *matrix, const char *parameter) {
    size_t lines = line_count(matrix), length = line_length(matrix), room = layout_of(matrix->buffer)->count;
    if (matrix->stride < length)
        return FAIL_INVALID("%s: %s is %zu x %zu, so a stride of %zu is shorter than a %s", self->name, parameter,
                            SHAPE_OF(matrix), matrix->stride, matrix->column_major ? "column" : "row");
    if (lines == 1)
        matrix->stride = length;
    if (matrix->batch == 1)
        matrix->batch_stride = 0;
    size_t end = position(matrix, lines - 1, length);
    if (end > room)
        return FAIL_INVALID("%s: %s is %zu x %zu, with a stride of %zu and an offset of %zu, but its buffer has only "
                            "%zu element%s",
                            self->name, parameter, SHAPE_OF(matrix), matrix->stride, matrix->offset, room,
                            plural(room));
    if (advance(end, matrix->batch - 1, matrix->batch_stride) > room)
        return FAIL_INVALID(
            "%s: %s is a batch of %zu of %zu x %zu, with a batch stride of %zu, but its buffer has only "
            "%zu element%s",
            self->name, parameter, matrix->batch, SHAPE_OF(matrix), matrix->batch_stride, room, plural(room));
    if (advance(0, matrix->batch, element_count(matrix)) > PTRDIFF_MAX)
        return FAIL_INVALID("%s: %s, a batch of %zu of %zu x %zu, has too many elements to count", self->name,
                            parameter, matrix->batch, SHAPE_OF(matrix));
    return OCLET_OK;
}

static oclet_status check_reach(operation *self, const oclet_matrix *matrix, const char *parameter) {
    oclet_buffer *view;
    oclet_status status = matrix_is_flat(matrix) ? OCLET_OK : matrix_view(self, matrix, 0, &view);
    if (status != OCLET_ERROR_INVALID)
        return status;
    const shape own = matrix_shape(matrix);
    return FAIL_INVALID("%s: %s has the shape %s, which no strides can give it, as its buffer is a view that is not "
                        "contiguous; oclet_copy that to a new buffer, to pack it",
                        self->name, parameter, SHAPE_NAME(&own));
}

oclet_status matrix_check(operation *self, oclet_matrix *matrix, const char *parameter, unsigned use) {
    operand checked;
    TRY(operation_operand(self, matrix->buffer, parameter, use | USE_STRIDED, &checked));
    if (matrix->rows > PTRDIFF_MAX || matrix->columns > PTRDIFF_MAX || matrix->batch > PTRDIFF_MAX)
        return FAIL_INVALID("%s: %s has a negative size", self->name, parameter);
    matrix->has_batch |= matrix->batch > 0;
    if (!matrix->has_batch)
        matrix->batch = 1;
    if (matrix->rows == 0 || matrix->columns == 0 || matrix->batch == 0) { // it lies nowhere
        matrix->offset = matrix->stride = matrix->batch_stride = 0;
        return OCLET_OK;
    }
    fill_in_strides(matrix);
    TRY(check_extent(self, matrix, parameter));
    const shape own = matrix_shape(matrix);
    if ((use & USE_WRITE) && matrix->batch > 1 && shape_overlaps_itself(&own))
        return FAIL_INVALID("%s: %s is written, but with a stride of %zu and a batch stride of %zu its matrices of "
                            "%zu x %zu overlap each other",
                            self->name, parameter, matrix->stride, matrix->batch_stride, SHAPE_OF(matrix));
    return check_reach(self, matrix, parameter);
}

oclet_status matrix_match_batch(const operation *self, oclet_matrix *input, const char *input_name,
                                const oclet_matrix *result, const char *result_name) {
    if (input->batch != 1 && input->batch != result->batch)
        return FAIL_INVALID("%s: %s is a batch of %zu, so %s must be too, but it has %zu matri%s", self->name,
                            input_name, input->batch, result_name, result->batch, result->batch == 1 ? "x" : "ces");
    input->batch = result->batch;
    input->has_batch = result->has_batch;
    return OCLET_OK;
}

oclet_status matrix_view(operation *self, const oclet_matrix *matrix, oclet_type type, oclet_buffer **view) {
    const shape own = matrix_shape(matrix);
    oclet_view_desc desc = {.offset = matrix->offset, .type = type, .rank = own.rank, .has_strides = true};
    memcpy(desc.shape, own.sizes, sizeof desc.shape);
    memcpy(desc.strides, own.strides, sizeof desc.strides);
    return operation_view(self, matrix->buffer, &desc, view);
}

// Whether it has lines of that length, whose elements are neighbours, and which follow each other without overlap.
static bool lies_in_lines(size_t count, ptrdiff_t stride, size_t length, ptrdiff_t step) {
    return (length == 1 || step == 1) && (count == 1 || stride >= (ptrdiff_t)length);
}

oclet_status matrix_flatten(operation *self, oclet_matrix *matrix) {
    if (matrix_is_flat(matrix))
        return OCLET_OK;
    oclet_matrix flat = *matrix;
    oclet_buffer *view;
    flat.has_batch = true;
    TRY(matrix_view(self, &flat, 0, &view));
    const oclet_buffer_info *info = oclet_buffer_get_info(view);
    ptrdiff_t next = flat.batch > 1 ? info->strides[0] : 0, down = info->strides[1], across = info->strides[2];
    flat.column_major = !lies_in_lines(flat.rows, down, flat.columns, across);
    if (next < 0 || (flat.column_major && !lies_in_lines(flat.columns, across, flat.rows, down)))
        return OCLET_OK;
    flat.offset = 0;
    flat.stride = line_count(&flat) == 1 ? line_length(&flat) : (size_t)(flat.column_major ? across : down);
    flat.batch_stride = (size_t)next;

    const operand elements = operand_of(view);
    oclet_buffer *bytes = operand_view(&elements);
    if (!bytes)
        return operation_fail(self);
    const oclet_view_desc span = {.count = layout_of(bytes)->count, .type = elements.type, .access = info->access};
    oclet_status status = operation_view(self, bytes, &span, &flat.buffer);
    oclet_release(bytes);
    if (status == OCLET_OK)
        *matrix = flat;
    return status;
}

size_t matrix_start(const oclet_matrix *matrix) {
    const oclet_buffer_info *info = oclet_buffer_get_info(matrix->buffer);
    return info->offset_bytes / info->layout.element_bytes + matrix->offset;
}

oclet_status matrices_overlap(operation *self, const oclet_matrix *a, const oclet_matrix *b, bool *overlap) {
    *overlap = false;
    if (oclet_buffer_borrow(a->buffer) != oclet_buffer_borrow(b->buffer))
        return OCLET_OK;
    oclet_buffer *of_a, *of_b;
    TRY(matrix_view(self, a, 0, &of_a));
    TRY(matrix_view(self, b, 0, &of_b));
    const operand first = operand_of(of_a), second = operand_of(of_b);
    *overlap = operands_overlap(&first, &second);
    return OCLET_OK;
}

product_label label_product(const operation *self) {
    const char *result = oclet_label(self->result);
    product_label label;
    snprintf(label.text, sizeof label.text, "%s%s%s", self->name, *result ? " " : "", result);
    return label;
}
