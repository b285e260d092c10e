/* Where a matrix's elements lie. In memory it is a run of *lines*: its rows or, if it is column-major, its columns. */
#pragma once

#include "math/common.h"

/* Checks the buffer and that the matrix fits in it, and fills in the stride. The rest are for checked matrices. */
oclet_status matrix_check(const operation *self, oclet_matrix *matrix, const char *parameter, unsigned use);

static inline size_t line_count(const oclet_matrix *matrix) {
    return matrix->column_major ? matrix->columns : matrix->rows;
}

static inline size_t line_length(const oclet_matrix *matrix) {
    return matrix->column_major ? matrix->rows : matrix->columns;
}

static inline size_t element_count(const oclet_matrix *matrix) {
    return matrix->rows * matrix->columns;
}

/* From its first element to past its last. */
static inline size_t matrix_span(const oclet_matrix *matrix) {
    return element_count(matrix) == 0 ? 0 : (line_count(matrix) - 1) * matrix->stride + line_length(matrix);
}

static inline bool matrix_has_gaps(const oclet_matrix *matrix) {
    return matrix_span(matrix) != element_count(matrix);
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

static inline shape matrix_shape(const oclet_matrix *matrix) {
    shape self = {2, {matrix->rows, matrix->columns}, {1, 1}};
    self.strides[matrix->column_major] = (ptrdiff_t)matrix->stride;
    return self;
}

/* Where its first element is in the allocation. */
size_t matrix_start(const oclet_matrix *matrix);

/* Whether they share an element. */
bool matrices_overlap(const oclet_matrix *a, const oclet_matrix *b);

/* Both last until operation_end: a view of its elements with its rows and columns as axes, and a matrix of its shape,
 * type and order with no gaps. The view may have another `type` of the same size; 0 keeps the matrix's. */
oclet_status matrix_view(operation *self, const oclet_matrix *matrix, oclet_type type, oclet_buffer **view);
oclet_status matrix_scratch(operation *self, const oclet_matrix *model, oclet_matrix *made);

/* What profiles and traces call an operation's products: its name, and its result's label. */
typedef struct product_label {
    char text[160];
} product_label;
product_label label_product(const operation *self);

/* For "%zu x %zu". */
#define SHAPE_OF(matrix) (matrix)->rows, (matrix)->columns
