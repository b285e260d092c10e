/* Halves, complex numbers, batches, views and long sums, against doubles on the host. */
#include "matrices.h"

#include <math.h>

// On both sides of the sizes of vectors, blocks and tiles. Oclgrind is given only the first few.
static size_t any_side(void) {
    static const size_t sides[] = {0, 1, 2, 3, 5, 16, 17, 35, 7, 8, 64, 65, 80, 131, 257};
    return sides[test_random_below(test_is_simulated() ? 8 : COUNT_OF(sides))];
}

// Each input has the batch, or is shared.
static void check_batches(oclet_type in, oclet_type out, size_t count) {
    oclet_queue *queues[] = {test_queue(), test_new_queue(true)};
    for (size_t i = 0; i < (test_is_simulated() ? count / 10 : count) + sweep_count(); i++) {
        size_t m = any_side(), n = any_side(), k = any_side(), batch = test_random_below(4);
        sample a = any_batch(in, test_random_below(3) ? batch : 0, m, k);
        sample b = any_batch(in, test_random_below(3) ? batch : test_random_below(2), k, n);
        sample c = any_batch(out, batch, m, n);
        check_gemm(queues[i % 2], &c, &a, &b);
    }
}

TEST(halves) {
    check_batches(OCLET_HALF, OCLET_HALF, 80);
    check_batches(OCLET_HALF, OCLET_FLOAT, 40);
}

TEST(floats) {
    check_batches(OCLET_FLOAT, OCLET_FLOAT, 80);
}

TEST(complex_floats) {
    check_batches(OCLET_FLOAT2, OCLET_FLOAT2, 60);
}

TEST(doubles_real_and_complex) {
    skip_unless(test_device()->doubles, "the device has no doubles");
    check_batches(OCLET_DOUBLE, OCLET_DOUBLE, 40);
    check_batches(OCLET_DOUBLE2, OCLET_DOUBLE2, 40);
}

// 2049 and 2051 lie midway between halves, and 120,000 is past the largest.
TEST(halves_are_summed_in_float_and_rounded_once) {
    sample a = packed_sample(OCLET_HALF, 5, 3), b = packed_sample(OCLET_HALF, 3, 1);
    memcpy(a.host, (double[]){2048, 1, 1, 2048, 1, 0, 2048, 2, 1, 60000, 60000, -60000, 60000, 60000, 0},
           15 * sizeof(double));
    memcpy(b.host, (double[]){1, 1, 1}, 3 * sizeof(double));
    sample_upload(&a);
    sample_upload(&b);
    oclet_buffer *halves = test_buffer(OCLET_HALF, 5, NULL), *floats = test_buffer(OCLET_FLOAT, 5, NULL);
    assert_ok(oclet_matvec(test_queue(), floats, a.matrix, b.matrix.buffer, NULL));
    assert_ok(oclet_matvec(test_queue(), halves, a.matrix, b.matrix.buffer, NULL));
    assert_holds(floats, float, 2050, 2049, 2051, 60000, 120000);
    assert_holds(halves, cl_half, 0x6801, 0x6800, 0x6802, 0x7b53, 0x7c00);
}

// Tiles are padded, and an infinity times the padding's zeros would be NaN.
TEST(an_infinity_or_a_nan_reaches_only_its_own_row_or_column) {
    enum { M = 19, N = 21, K = 35 };
    sample a = packed_sample(OCLET_HALF, M, K), b = packed_sample(OCLET_HALF, K, N);
    sample c = packed_sample(OCLET_FLOAT, M, N);
    *sample_at(&a, M - 1, K - 1) = INFINITY;
    *sample_at(&b, K - 1, N - 1) = NAN;
    sample_upload(&a);
    sample_upload(&b);
    float got[M][N];
    assert_ok(oclet_matmul(test_queue(), c.matrix, a.matrix, b.matrix, NULL));
    assert_ok(oclet_read(test_queue(), c.matrix.buffer, 0, c.count, got[0], NULL));
    for (size_t row = 0; row < M; row++) {
        for (size_t column = 0; column < N; column++) {
            double sum = 0;
            for (size_t i = 0; i < K; i++)
                sum += *sample_at(&a, row, i) * *sample_at(&b, i, column);
            assert_true(isnan(sum) ? isnan(got[row][column]) : got[row][column] == sum);
        }
    }
}

TEST(long_sums_are_right) {
    const size_t shapes[][4] = {{0, 3, 2, 530}, {2, 9, 17, 9001}, {0, 1, 300, 8200}, {0, 40, 33, 8193}};
    for (size_t i = 0; i < (test_is_simulated() ? 3 : 3 * COUNT_OF(shapes)); i++) {
        size_t batch = shapes[i / 3][0], m = shapes[i / 3][1], n = shapes[i / 3][2], k = shapes[i / 3][3];
        oclet_type type = (oclet_type[]){OCLET_HALF, OCLET_FLOAT, OCLET_FLOAT2}[i % 3];
        sample a = any_batch(type, batch, m, k), b = any_batch(type, batch, k, n), c = any_batch(type, batch, m, n);
        sample_spoil(&c);
        assert_ok(oclet_matmul(test_queue(), c.matrix, a.matrix, b.matrix, NULL));
        assert_ok(oclet_gemm(test_queue(), c.matrix, -0.75, a.matrix, b.matrix, 0.5, NULL));
        sample_multiply(&c, 1, &a, &b, 0);
        sample_multiply(&c, -0.75, &a, &b, 0.5);
        assert_matches(&c, sum_tolerance(type, k) / 10);
    }
}

TEST(a_long_sum_has_the_same_bits_every_time_and_one_event) {
    skip_unless(!test_is_simulated(), "Oclgrind is too slow");
    enum { SIDE = 12, COUNT = SIDE * SIDE, TERMS = 40001, RUNS = 10 };
    oclet_queue *queue = test_new_queue(true);
    const sample a = packed_sample(OCLET_FLOAT, SIDE, TERMS), b = packed_sample(OCLET_FLOAT, TERMS, SIDE);
    oclet_buffer *all = test_buffer(OCLET_FLOAT, RUNS * COUNT, NULL);
    oclet_event_list events = {0};
    for (size_t i = 0; i < RUNS; i++)
        assert_ok(oclet_matmul(queue, (oclet_matrix){all, SIDE, SIDE, .offset = i * COUNT}, a.matrix, b.matrix,
                               &(oclet_sync){NULL, &events}));
    assert_int_equal(events.count, RUNS);
    oclet_event_list_clear(&events);
    float got[RUNS][COUNT];
    assert_ok(oclet_read(queue, all, 0, RUNS * COUNT, got[0], NULL));
    for (size_t i = 1; i < RUNS; i++)
        assert_memory_equal(got[i], got[0], sizeof got[0]);
}

// b is zeros but for its diagonal, so that the host has little to do.
TEST(a_batch_of_large_products) {
    skip_unless(!test_is_simulated(), "Oclgrind is too slow");
    enum { SIDE = 1024, COUNT = SIDE * SIDE };
    sample a = packed_sample(OCLET_FLOAT, 2 * SIDE, SIDE), b = packed_sample(OCLET_FLOAT, 2 * SIDE, SIDE);
    sample c = packed_sample(OCLET_FLOAT, 2 * SIDE, SIDE);
    for (size_t i = 0; i < c.count; i++) {
        double factor = i < COUNT ? 2 : -4;
        b.host[i] = i % COUNT % (SIDE + 1) == 0 ? factor : 0;
        c.host[i] = factor * a.host[i];
    }
    sample_upload(&b);
    assert_ok(oclet_matmul(test_queue(), (oclet_matrix){c.matrix.buffer, SIDE, SIDE, .batch = 2},
                           (oclet_matrix){a.matrix.buffer, SIDE, SIDE, .batch = 2},
                           (oclet_matrix){b.matrix.buffer, SIDE, SIDE, .batch = 2}, NULL));
    assert_matches(&c, 0);
}

TEST(an_empty_batch_touches_nothing) {
    sample a = packed_sample(OCLET_FLOAT, 2, 2), c = packed_sample(OCLET_FLOAT, 2, 2);
    const oclet_matrix none = oclet_matrix_of(NEW_VIEW(c.matrix.buffer, OCLET_SHAPE(3, 0, 2, 2)));
    assert_ok(oclet_matmul(test_queue(), none, a.matrix, a.matrix, NULL));
    assert_ok(
        oclet_gemm(test_queue(), (oclet_matrix){c.matrix.buffer, 2, 2, .has_batch = true}, 0, none, none, 0, NULL));
    assert_ok(oclet_transpose(test_queue(), none, a.matrix, NULL));
    assert_matches(&c, 0);
}

// A view of (batch, rows, columns), whose axes lie in any order, may run backwards or skip, and may repeat in an input.
typedef struct any_view {
    sample whole;
    oclet_view_desc desc;
    oclet_matrix matrix;
} any_view;

static any_view make_view(size_t batch, size_t rows, size_t columns, bool may_repeat) {
    oclet_view_desc desc = {OCLET_SHAPE(batch, rows, columns), .has_strides = true};
    size_t span = 1, first = test_random_below(3), turn = 1 + test_random_below(2);
    for (size_t i = 0; i < 3; i++) {
        size_t axis = (first + i * turn) % 3, kind = test_random_below(12), stride = kind == 0 ? 2 * span : span;
        if (kind == 1 && may_repeat)
            continue;
        desc.strides[axis] = kind == 2 ? -(ptrdiff_t)stride : (ptrdiff_t)stride;
        desc.offset += kind == 2 ? (desc.shape[axis] - 1) * stride : 0;
        span = desc.shape[axis] * stride;
    }
    const sample whole = packed_sample(OCLET_FLOAT, 1, span);
    return (any_view){whole, desc, oclet_matrix_of(oclet_buffer_view(whole.matrix.buffer, &desc))};
}

static double *view_at(const any_view *self, size_t index, size_t row, size_t column) {
    const ptrdiff_t *strides = self->desc.strides;
    return self->whole.host + self->desc.offset +
           ((ptrdiff_t)index * strides[0] + (ptrdiff_t)row * strides[1] + (ptrdiff_t)column * strides[2]);
}

TEST(a_view_with_any_strides_is_a_matrix_that_can_be_turned_and_cut) {
    for (size_t round = 0; round < (test_is_simulated() ? 6 : 100) + sweep_count(); round++) {
        size_t batch = 1 + test_random_below(3), m = 1 + test_random_below(20), n = 1 + test_random_below(20);
        size_t k = 1 + test_random_below(20);
        const any_view a = make_view(batch, m + 1, k + 2, true), b = make_view(batch, n, k, true);
        const any_view c = make_view(batch, m, n, false);
        assert_ok(oclet_gemm(test_queue(), c.matrix, 1, oclet_matrix_block(a.matrix, 1, 2, m, k),
                             oclet_transposed(b.matrix), 1, NULL));
        for (size_t at = 0; at < batch * m * n; at++) {
            size_t index = at / n / m, row = at / n % m, column = at % n;
            for (size_t i = 0; i < k; i++)
                *view_at(&c, index, row, column) +=
                    *view_at(&a, index, row + 1, i + 2) * *view_at(&b, index, column, i);
        }
        assert_matches(&c.whole, sum_tolerance(OCLET_FLOAT, k));
    }
}

TEST(leading_axes_make_the_batch_and_a_single_axis_a_column) {
    oclet_buffer *a = NEW_BUFFER(OCLET_SHAPE(2, 2, 1, 2), OCLET_DATA(((float[]){1, 2, 3, 4, 5, 6, 7, 8})));
    oclet_buffer *x = oclet_buffer_slice(test_buffer(OCLET_FLOAT, 3, (float[]){10, 0, 1}), 0, 2, 2, -2);
    oclet_buffer *c = NEW_BUFFER(.type = OCLET_FLOAT, OCLET_SHAPE(4, 1, 1));
    assert_ok(oclet_matmul(test_queue(), oclet_matrix_of(c), oclet_matrix_of(a), oclet_matrix_of(x), NULL));
    assert_holds(c, float, 21, 43, 65, 87);
    assert_ok(oclet_matvec(test_queue(), oclet_buffer_slice(c, 0, 3, 4, -1), (oclet_matrix){a, 4, 2}, x, NULL));
    assert_holds(c, float, 87, 65, 43, 21);
}

TEST(a_batch_is_one_more_axis_of_an_expression_or_a_reduction) {
    const oclet_matrix a = {test_buffer(OCLET_FLOAT, 5, (float[]){1, 2, 0, 3, 4}), 1, 2, .batch = 2, .batch_stride = 3};
    const oclet_matrix shared = {test_buffer(OCLET_FLOAT, 2, (float[]){10, 20}), 1, 2};
    const oclet_matrix_evaluate_desc desc = {a, "a + shared + 100 * i0", OCLET_MATRICES({"a", a}, {"shared", shared})};
    assert_ok(oclet_matrix_evaluate(test_queue(), &desc, NULL));
    assert_holds(a.buffer, float, 11, 22, 0, 113, 124);
    assert_ok(
        oclet_matrix_reduce(test_queue(), a, &(oclet_reduce_desc){.out = shared.buffer, .axes = OCLET_AXIS(-1)}, NULL));
    assert_holds(shared.buffer, float, 33, 237);
}

// Random bytes include signalling NaNs, and the fourth lane of a 3-vector.
TEST(a_batch_of_any_type_is_transposed_and_copied_bit_for_bit) {
    enum { BATCH = 2, ROWS = 5, COLUMNS = 7, EACH = ROWS * COLUMNS, COUNT = BATCH * EACH };
    const oclet_type types[] = {OCLET_CHAR, OCLET_HALF, OCLET_FLOAT3, OCLET_DOUBLE2, OCLET_STRUCT};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        size_t size = types[i] == OCLET_STRUCT ? 6 : oclet_type_size(types[i]);
        unsigned char *given = test_memory(COUNT * size), *expected = test_memory(COUNT * size);
        for (size_t at = 0; at < COUNT * size; at++)
            given[at] = (unsigned char)test_random();
        oclet_buffer *buffer = NEW_BUFFER(.type = types[i], .element_bytes = size, .count = COUNT, .data = given);
        const oclet_matrix turned = {buffer, COLUMNS, ROWS, .batch = BATCH};
        assert_ok(oclet_transpose(test_queue(), turned, (oclet_matrix){buffer, ROWS, COLUMNS, .batch = BATCH}, NULL));
        for (size_t at = 0; at < COUNT; at++)
            memcpy(expected + (at - at % EACH + at % COLUMNS * ROWS + at % EACH / COLUMNS) * size, given + at * size,
                   size);
        test_check_contents(buffer, expected, COUNT * size, __FILE__, __LINE__);

        assert_ok(oclet_matrix_copy(test_queue(), turned, (oclet_matrix){buffer, COLUMNS, ROWS, .offset = EACH}, NULL));
        memcpy(expected, expected + EACH * size, EACH * size);
        test_check_contents(buffer, expected, COUNT * size, __FILE__, __LINE__);
    }
}
