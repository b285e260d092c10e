#include "math/matrix/tensor/inputs.h"

#include "math/matrix/elements.h"

enum {
    ALIGNMENT = 16,
    MIN_COPIED_USES = 192,     // of each element, for a copy to cost less than the slow loads that it saves
    MIN_COPIED_WORK = 1 << 30, // the multiplications that are worth another launch
    MAX_COPIED_ELEMENTS = 1 << 28,
};

// A single row counts as lying along its terms, whichever way it was described.
bool input_lies_along_side(const oclet_matrix *input) {
    return input->column_major && input->rows > 1;
}

static size_t matrix_count(const oclet_matrix *input) {
    return input->batch_stride == 0 ? 1 : input->batch;
}

static bool is_aligned(const oclet_matrix *input) {
    if (!matrix_is_flat(input) || (input->rows == 1 && vector_step(input) != 1))
        return false;
    const operand elements = operand_of(input->buffer);
    size_t strides = (input->rows > 1 && line_count(input) > 1 ? input->stride : 0) |
                     (matrix_count(input) > 1 ? input->batch_stride : 0);
    size_t first = operand_address(&elements) + input->offset * elements.element_bytes;
    return (first | strides * elements.element_bytes) % ALIGNMENT == 0;
}

// Wider numbers have asynchronous copies of single elements, and take longer to multiply.
bool input_should_be_aligned(const oclet_matrix *input, const oclet_matrix *c, bool is_forced) {
    if (is_aligned(input))
        return true;
    double elements = (double)matrix_count(input) * (double)element_count(input);
    double work = (double)c->batch * (double)element_count(c) * (double)input->columns;
    return matrix_type(input) == OCLET_HALF && elements <= MAX_COPIED_ELEMENTS && work >= MIN_COPIED_USES * elements &&
           (is_forced || work >= MIN_COPIED_WORK);
}

oclet_status input_align(operation *self, oclet_matrix *input) {
    if (is_aligned(input))
        return OCLET_OK;
    size_t run = ALIGNMENT / sizeof(cl_half);
    oclet_matrix from = *input;
    from.batch = matrix_count(input);
    oclet_matrix to = {NULL,
                       from.rows,
                       from.columns,
                       .column_major = input_lies_along_side(input),
                       .batch = from.batch,
                       .has_batch = from.has_batch};
    to.stride = divide_up(line_length(&to), run) * run;
    to.batch_stride = line_count(&to) * to.stride;
    TRY(operation_scratch(self, OCLET_HALF, to.batch * to.batch_stride, &to.buffer));
    TRY(elements_move(self, &to, &from, &self->more));
    if (to.batch == 1)
        to.batch_stride = 0;
    to.batch = input->batch;
    *input = to;
    return OCLET_OK;
}
