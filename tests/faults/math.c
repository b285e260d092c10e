/* Workloads on oclet-math. */
#include "workloads.h"

#include <oclet/math.h>

#include <math.h>

static oclet_buffer *numbers(oclet_context *context, oclet_type type, size_t count, const float *data) {
    return oclet_buffer_create(context, &(oclet_buffer_desc){.type = type, .count = count, .data = data});
}

static oclet_status expect_floats(oclet_queue *queue, oclet_buffer *buffer, const float *expected, size_t count) {
    float got[32];
    TRY(oclet_read(queue, buffer, 0, count, got, NULL));
    for (size_t i = 0; i < count; i++)
        EXPECT(fabsf(got[i] - expected[i]) < 1e-4f);
    return OCLET_OK;
}

oclet_status use_matrices(oclet_context *context) {
    oclet_queue *queue = oclet_queue_create(context, &(oclet_queue_desc){.out_of_order_if_possible = true});
    const oclet_matrix a = {numbers(context, OCLET_FLOAT, 4, (float[]){1, 2, 3, 4}), 2, 2};
    oclet_buffer *x = numbers(context, OCLET_FLOAT, 2, (float[]){1, 10}), *y = numbers(context, OCLET_FLOAT, 2, NULL);
    TRY(oclet_transpose(queue, a, a, NULL));
    TRY(oclet_matvec(queue, y, a, x, NULL));
    TRY(oclet_matrix_copy(queue, oclet_matrix_block(a, 0, 1, 2, 1), (oclet_matrix){y, 2, 1}, NULL));
    TRY(expect_floats(queue, a.buffer, (float[]){1, 31, 2, 42}, 4));

    enum { SIDE = 12 }; // enough for a GPU to take CLBlast
    const oclet_matrix column = {numbers(context, OCLET_FLOAT, SIDE, (float[SIDE]){2, 3}), SIDE, 1};
    const oclet_matrix square = {numbers(context, OCLET_FLOAT, (size_t)SIDE * SIDE, NULL), SIDE, SIDE};
    TRY(oclet_matmul(queue, square, column, oclet_transposed(column), NULL));
    return expect_floats(queue, square.buffer, (float[]){4, 6, 0}, 3);
}

// The halves are a batch that shares b, and are long enough to be summed in parts. Both a and c are strided views.
oclet_status use_batches(oclet_context *context) {
    enum { TERMS = 1 << 19, HALF_ONE = 0x3c00 };
    static const cl_half ones[] = {HALF_ONE, 0, HALF_ONE, HALF_ONE};
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *halves =
        oclet_buffer_create(context, &(oclet_buffer_desc){.type = OCLET_HALF, .count = 4, .data = ones});
    oclet_buffer *a = oclet_buffer_view(halves, &(oclet_view_desc){OCLET_SHAPE(2, 2, TERMS), OCLET_STRIDES(2, 1, 0)});
    oclet_buffer *b = oclet_buffer_view(halves, &(oclet_view_desc){OCLET_SHAPE(TERMS, 1), OCLET_STRIDES(0, 0)});
    oclet_buffer *sums = numbers(context, OCLET_FLOAT, 5, NULL);
    oclet_buffer *c = oclet_buffer_view(sums, &(oclet_view_desc){OCLET_SHAPE(2, 2, 1), OCLET_STRIDES(3, 1, 1)});
    TRY(oclet_matmul(queue, oclet_matrix_of(c), oclet_matrix_of(a), oclet_matrix_of(b), NULL));
    return expect_floats(queue, sums, (float[]){TERMS, 0, 0, TERMS, TERMS}, 5);
}

// A prime length has tables, and the second axis makes the inverse copy its input.
oclet_status use_transforms(oclet_context *context) {
    static const float signal[34] = {1, 2, 3, [20] = -4};
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *x = numbers(context, OCLET_FLOAT, 34, signal), *y = numbers(context, OCLET_FLOAT, 34, NULL);
    oclet_buffer *spectrum = numbers(context, OCLET_FLOAT2, 18, NULL);
    TRY(oclet_fft(queue, &(oclet_fft_desc){x, spectrum, .size = {17, 2}}, NULL));
    TRY(oclet_fft(queue, &(oclet_fft_desc){spectrum, y, .size = {17, 2}, .inverse = true}, NULL));
    return expect_floats(queue, y, signal, 32);
}
