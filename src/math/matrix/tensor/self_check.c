/* The inputs are small whole numbers, so every sum is exact. The result is checked by Freivalds' method, which compares
 * c x with a (b x) for one vector, and so costs the host far less than the product would. */
#include "math/matrix/tensor/self_check.h"

#include "base/memory.h"

#include <CL/cl_half.h>
#include <stdlib.h>

enum { RAGGED = 3, ALIGNMENT = 8 };

// From -4 to 3, with no pattern that a wrong index could keep.
static int input_at(size_t line, size_t term) {
    uint32_t mixed = (uint32_t)(line * 1021 + term + 1) * 2654435761U;
    return (int)((mixed ^ mixed >> 15) * 2246822519U >> 29) - 4;
}

// Both inputs are made as `side` x `terms`, and b's lines are numbered after a's.
typedef struct input {
    size_t first_line, side, terms;
    bool along_side;
} input;

// Its lines are aligned, so that they take the asynchronous copies.
static oclet_status make_input(const operation *self, oclet_type type, input from, oclet_matrix *made) {
    *made = (oclet_matrix){NULL, from.side, from.terms, .column_major = from.along_side, .batch = 1};
    made->stride = divide_up(line_length(made), ALIGNMENT) * ALIGNMENT;
    size_t count = line_count(made) * made->stride;
    void *elements = memory_allocate(count, oclet_type_size(type));
    if (!elements)
        return OCLET_ERROR_OUT_OF_MEMORY;
    for (size_t line = 0, at = 0; line < line_count(made); line++) {
        for (size_t i = 0; i < made->stride; i++, at++) {
            int value = from.along_side ? input_at(from.first_line + i, line) : input_at(from.first_line + line, i);
            if (type == OCLET_HALF)
                ((cl_half *)elements)[at] = cl_half_from_float((cl_float)value, CL_HALF_RTE);
            else if (type == OCLET_FLOAT)
                ((cl_float *)elements)[at] = (cl_float)value;
            else
                ((cl_double *)elements)[at] = value;
        }
    }
    made->buffer =
        oclet_buffer_create(self->context, &(oclet_buffer_desc){.type = type, .count = count, .data = elements});
    free(elements);
    return made->buffer ? OCLET_OK : operation_fail(self);
}

// `sums` is zeros for each term, and is left holding b x. The vector x counts up from 1.
static bool is_right(const product *done, const void *results, double *sums) {
    size_t m = done->c.rows, n = done->c.columns, k = done->a.columns;
    bool has_doubles = sum_type(done) == OCLET_DOUBLE;
    for (size_t column = 0; column < n; column++)
        for (size_t term = 0; term < k; term++)
            sums[term] += input_at(m + column, term) * (double)(column + 1);
    for (size_t row = 0; row < m; row++) {
        double difference = 0;
        for (size_t term = 0; term < k; term++)
            difference += input_at(row, term) * sums[term];
        for (size_t column = 0, at = row * done->c.stride; column < n; column++, at++)
            difference -= (has_doubles ? ((const cl_double *)results)[at] : ((const cl_float *)results)[at]) *
                          (double)(column + 1);
        if (difference != 0)
            return false;
    }
    return true;
}

static oclet_status compare(const operation *self, const product *done) {
    const oclet_layout *layout = layout_of(done->c.buffer);
    void *results = memory_allocate(layout->count, layout->element_bytes);
    double *sums = memory_allocate(done->a.columns, sizeof *sums);
    oclet_status status = !results || !sums ? OCLET_ERROR_OUT_OF_MEMORY
                                            : oclet_read(self->queue, done->c.buffer, 0, layout->count, results, NULL);
    if (status == OCLET_OK && !is_right(done, results, sums))
        status = FAIL(OCLET_ERROR_DRIVER, "a kernel for tensor cores got a product of %s wrong",
                      oclet_type_name(matrix_type(&done->a)));
    free(results);
    free(sums);
    return status;
}

// It has a whole tile and a ragged one, and goes round the ring of stages, but is too short to be split. A split would
// take scratch memory, which may be waiting for the caller's queue.
static oclet_status multiply(operation *self, const tensor_variant *variant, product *x) {
    const tiling *tiles = &variant->tiles;
    size_t m = tiles->rows, n = tiles->columns + RAGGED, k = variant->stages * tiles->terms + RAGGED;
    TRY(make_input(self, (oclet_type)tiles->type, (input){0, m, k, variant->a_along_side}, &x->a));
    TRY(make_input(self, (oclet_type)tiles->type, (input){m, n, k, variant->b_along_side}, &x->b));
    x->b = oclet_transposed(x->b);
    x->c = (oclet_matrix){NULL, m, n, .stride = n + 1, .batch = 1};
    if (!(x->c.buffer =
              oclet_buffer_create(self->context, &(oclet_buffer_desc){.type = sum_type(x), .count = m * x->c.stride})))
        return operation_fail(self);
    TRY(tiling_launch(self, x, tiles, NULL));
    return compare(self, x);
}

oclet_status tensor_self_check(const operation *caller, const tensor_variant *variant, oclet_program *program) {
    const oclet_queue_desc desc = {"self-check", oclet_queue_get_info(caller->queue)->device_index};
    oclet_queue *queue = oclet_queue_create(caller->context, &desc);
    product x = {.alpha = 1};
    operation self;
    oclet_status status = operation_begin(&self, queue, variant, NULL, desc.label);
    if (status == OCLET_OK) {
        self.program = oclet_keep(program);
        operation_set_label(&self, "self-check of tensor cores");
        status = multiply(&self, variant, &x);
    }
    operation_end(&self, status);
    oclet_release(x.a.buffer);
    oclet_release(x.b.buffer);
    oclet_release(x.c.buffer);
    oclet_release(queue);
    return status;
}
