/* Copies, and the core's algorithms, which take matrices as strided views. */
#include "math/matrix/elements.h"

#include <stdio.h>

// The unsigned integers that are as large as an element, or OCLET_STRUCT for a struct.
static oclet_type bits_of(oclet_type type) {
    static const oclet_type words[] = {[1] = OCLET_UCHAR, [2] = OCLET_USHORT, [4] = OCLET_UINT, [8] = OCLET_ULONG};
    if (type == OCLET_STRUCT)
        return type;
    size_t scalar_bytes = oclet_type_size(oclet_type_scalar(type));
    return oclet_type_vector(words[scalar_bytes], (unsigned)(oclet_type_size(type) / scalar_bytes));
}

// A transpose is an expression, so that it can have a label. As integers, its elements keep their bits.
oclet_status elements_move(operation *self, const oclet_matrix *to, const oclet_matrix *from, const oclet_sync *sync) {
    const oclet_matrix into = to->column_major ? oclet_transposed(*to) : *to;
    const oclet_matrix out_of = to->column_major ? oclet_transposed(*from) : *from;
    oclet_type bits = bits_of(matrix_type(to));
    oclet_buffer *target, *source;
    TRY(matrix_view(self, &into, bits, &target));
    TRY(matrix_view(self, &out_of, bits, &source));
    if (!out_of.column_major || matrix_is_vector(to) || bits == OCLET_STRUCT)
        return operation_try(self, oclet_copy(self->queue, target, 0, source, 0, layout_of(target)->count, sync));
    const product_label label = label_product(self);
    const oclet_evaluate_desc desc = {target, "x", OCLET_INPUTS(OCLET_INPUT("x", source)), .label = label.text};
    return operation_try(self, oclet_evaluate(self->queue, &desc, sync));
}

static oclet_status copy(operation *self, oclet_matrix to, oclet_matrix from, bool transposes) {
    TRY(matrix_check(self, &to, "`to`", USE_WRITE));
    TRY(matrix_check(self, &from, "`from`", USE_READ));
    TRY(matrix_match_batch(self, &from, "`from`", &to, "`to`"));
    const oclet_matrix source = transposes ? oclet_transposed(from) : from;
    if (to.rows != source.rows || to.columns != source.columns)
        return FAIL_INVALID("%s: `from` is %zu x %zu, so `to` must be %zu x %zu, but it is %zu x %zu", self->name,
                            SHAPE_OF(&from), SHAPE_OF(&source), SHAPE_OF(&to));
    if (matrix_type(&to) != matrix_type(&from))
        return FAIL_INVALID("%s: `to` holds %s, but `from` holds %s; oclet_matrix_evaluate converts", self->name,
                            oclet_type_name(matrix_type(&to)), oclet_type_name(matrix_type(&from)));
    self->result = to.buffer;
    return elements_move(self, &to, &source, &self->last);
}

oclet_status oclet_matrix_copy(oclet_queue *queue, oclet_matrix to, oclet_matrix from, const oclet_sync *sync) {
    operation self;
    oclet_status status = operation_begin(&self, queue, &to, sync, __func__);
    return operation_end(&self, status == OCLET_OK ? copy(&self, to, from, false) : status);
}

oclet_status oclet_transpose(oclet_queue *queue, oclet_matrix to, oclet_matrix from, const oclet_sync *sync) {
    operation self;
    oclet_status status = operation_begin(&self, queue, &to, sync, __func__);
    return operation_end(&self, status == OCLET_OK ? copy(&self, to, from, true) : status);
}

oclet_status elements_scale(operation *self, const oclet_matrix *matrix, double factor) {
    const oclet_matrix by_rows = matrix->column_major ? oclet_transposed(*matrix) : *matrix;
    oclet_buffer *elements;
    TRY(matrix_view(self, &by_rows, 0, &elements));
    const oclet_input inputs[] = {
        OCLET_INPUT("c", elements),
        oclet_type_scalar(matrix_type(matrix)) == OCLET_DOUBLE ? OCLET_INPUT("beta", factor)
                                                               : OCLET_INPUT("beta", (float)factor),
    };
    const oclet_evaluate_desc desc = {elements, factor == 0 ? "0" : "beta * c", inputs,
                                      factor == 0 ? 0 : COUNT_OF(inputs), .label = self->name};
    return operation_try(self, oclet_evaluate(self->queue, &desc, &self->last));
}

static oclet_status take_input(operation *self, oclet_matrix_input given, const oclet_matrix *out, oclet_input *input) {
    char parameter[80];
    snprintf(parameter, sizeof parameter, "matrix \"%.64s\"", given.name ? given.name : "");
    TRY(matrix_check(self, &given.matrix, parameter, USE_READ));
    if (given.matrix.rows != out->rows || given.matrix.columns != out->columns)
        return FAIL_INVALID("%s: %s is %zu x %zu, but `out` is %zu x %zu", self->name, parameter,
                            SHAPE_OF(&given.matrix), SHAPE_OF(out));
    TRY(matrix_match_batch(self, &given.matrix, parameter, out, "`out`"));
    oclet_buffer *elements;
    TRY(matrix_view(self, &given.matrix, 0, &elements));
    *input = OCLET_INPUT(given.name, elements);
    return OCLET_OK;
}

static oclet_status evaluate(operation *self, const oclet_matrix_evaluate_desc *desc) {
    if ((desc->matrix_count > 0 && !desc->matrices) || (desc->input_count > 0 && !desc->inputs))
        return FAIL_INVALID("%s: `matrices` or `inputs` is NULL, but has a count", self->name);
    if (desc->matrix_count > OCLET_MAX_INPUTS || desc->input_count > OCLET_MAX_INPUTS - desc->matrix_count)
        return FAIL_INVALID("%s: there are more than %d matrices and inputs", self->name, OCLET_MAX_INPUTS);
    oclet_matrix out = desc->out;
    TRY(matrix_check(self, &out, "`out`", USE_WRITE));
    oclet_input inputs[OCLET_MAX_INPUTS];
    size_t count = 0;
    for (; count < desc->input_count; count++)
        inputs[count] = desc->inputs[count];
    for (size_t i = 0; i < desc->matrix_count; i++)
        TRY(take_input(self, desc->matrices[i], &out, &inputs[count++]));
    oclet_evaluate_desc whole = {NULL, desc->expression, inputs, count, desc->preamble, desc->label};
    TRY(matrix_view(self, &out, 0, &whole.out));
    return operation_try(self, oclet_evaluate(self->queue, &whole, &self->last));
}

oclet_status oclet_matrix_evaluate(oclet_queue *queue, const oclet_matrix_evaluate_desc *desc, const oclet_sync *sync) {
    operation self;
    oclet_status status = operation_begin(&self, queue, desc, sync, __func__);
    return operation_end(&self, status == OCLET_OK ? evaluate(&self, desc) : status);
}

static oclet_status reduce(operation *self, oclet_matrix in, const oclet_reduce_desc *desc) {
    if (desc->in)
        return FAIL_INVALID("%s: it needs a descriptor, with `in` left out", self->name);
    oclet_reduce_desc whole = *desc;
    TRY(matrix_check(self, &in, "`in`", USE_READ));
    TRY(matrix_view(self, &in, 0, &whole.in));
    return operation_try(self, oclet_reduce(self->queue, &whole, &self->last));
}

oclet_status oclet_matrix_reduce(oclet_queue *queue, oclet_matrix in, const oclet_reduce_desc *desc,
                                 const oclet_sync *sync) {
    operation self;
    oclet_status status = operation_begin(&self, queue, desc, sync, __func__);
    return operation_end(&self, status == OCLET_OK ? reduce(&self, in, desc) : status);
}
