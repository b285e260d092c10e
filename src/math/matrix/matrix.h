/* Where a matrix's elements lie. In memory it is a run of *lines*: its rows or, if it is column-major, its columns. */
#pragma once

#include "math/common.h"

/* Checks the buffer and that the matrix fits in it, and fills in its defaults. The rest are for checked matrices.
 * In those, `batch` is the number of matrices, `has_batch` says whether that is an axis, and a `batch_stride` of 0
 * means what it says. */
oclet_status matrix_check(operation *self, oclet_matrix *matrix, const char *parameter, unsigned use);

/* Gives an input the batch of the result, if it has as many matrices or only one. */
oclet_status matrix_match_batch(const operation *self, oclet_matrix *input, const char *input_name,
                                const oclet_matrix *result, const char *result_name);

static inline size_t line_count(const oclet_matrix *matrix) {
    return matrix->column_major ? matrix->columns : matrix->rows;
}

static inline size_t line_length(const oclet_matrix *matrix) {
    return matrix->column_major ? matrix->rows : matrix->columns;
}

/* This and the next two are of one matrix of a batch. */
static inline size_t element_count(const oclet_matrix *matrix) {
    return matrix->rows * matrix->columns;
}

/* From its first element to past its last. */
static inline size_t matrix_span(const oclet_matrix *matrix) {
    return element_count(matrix) == 0 ? 0 : (line_count(matrix) - 1) * matrix->stride + line_length(matrix);
}

static inline bool matrix_is_vector(const oclet_matrix *matrix) {
    return matrix->rows <= 1 || matrix->columns <= 1;
}

/* From one element of a vector to the next. */
static inline size_t vector_step(const oclet_matrix *vector) {
    return line_count(vector) > 1 ? vector->stride : 1;
}

static inline oclet_type matrix_type(const oclet_matrix *matrix) {
    return layout_of(matrix->buffer)->type;
}

/* Whether its strides count elements of memory, as they do over a contiguous buffer. */
static inline bool matrix_is_flat(const oclet_matrix *matrix) {
    return oclet_buffer_get_info(matrix->buffer)->is_contiguous;
}

/* Makes a matrix that is not empty flat, if its elements lie in memory as a flat one's can. */
oclet_status matrix_flatten(operation *self, oclet_matrix *matrix);

/* Where the first element of a flat matrix is in the allocation. */
size_t matrix_start(const oclet_matrix *matrix);

/* Whether they share an element. */
oclet_status matrices_overlap(operation *self, const oclet_matrix *a, const oclet_matrix *b, bool *overlap);

/* A view of its elements, whose axes are its batch if it has one, its rows and its columns. The view lasts until
 * operation_end, and may have another `type` of the same size; 0 keeps the matrix's. */
oclet_status matrix_view(operation *self, const oclet_matrix *matrix, oclet_type type, oclet_buffer **view);

/* What profiles and traces call an operation's products: its name, and its result's label. */
typedef struct product_label {
    char text[160];
} product_label;
product_label label_product(const operation *self);

/* For "%zu x %zu". */
#define SHAPE_OF(matrix) (matrix)->rows, (matrix)->columns
