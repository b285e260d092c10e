/* Products, copies and element-wise work, against the host's. One program, as they share CLBlast's slow builds.
 * A CPU with vectors reaches CLBlast only in the second run of this, on a GPU's path. */
#include "matrices.h"

#include <math.h>

// The run on a GPU's path asks PoCL for continuations, which only PoCL 7 needs. With them, PoCL 6 crashes in CLBlast.
__attribute__((constructor)) static void spare_pocl_6(void) {
    const oclet_device *device = getenv("POCL_WORK_GROUP_METHOD") ? oclet_device_select(NULL) : NULL;
    if (device && strstr(oclet_platform_get_info(oclet_device_get_info(device)->platform)->version_text, "PoCL 6."))
        unsetenv("POCL_WORK_GROUP_METHOD");
}

TEST(a_17_by_33_times_a_33_by_5_is_right_in_double) {
    skip_unless(test_device()->doubles, "the device has no doubles");
    sample a = packed_sample(OCLET_DOUBLE, 17, 33), b = packed_sample(OCLET_DOUBLE, 33, 5);
    sample c = packed_sample(OCLET_DOUBLE, 17, 5);
    assert_ok(oclet_matmul(test_queue(), (oclet_matrix){c.matrix.buffer, 17, 5},
                           (oclet_matrix){a.matrix.buffer, 17, 33}, (oclet_matrix){b.matrix.buffer, 33, 5}, NULL));
    sample_multiply(&c, 1, &a, &b, 0);
    assert_matches(&c, 1e-12);
}

static void check_product(oclet_queue *queue, oclet_type type, size_t m, size_t n, size_t k) {
    sample a = any_sample(type, m, k), b = any_sample(type, k, n), c = any_sample(type, m, n);
    check_gemm(queue, &c, &a, &b);
}

static void check_products(oclet_type type, size_t count, const size_t *sides, size_t side_count) {
    oclet_queue *queues[] = {test_queue(), test_new_queue(true)};
    for (size_t i = 0; i < count; i++) {
        size_t m = sides[test_random_below(side_count)], n = sides[test_random_below(side_count)];
        check_product(queues[i % 2], type, m, n, sides[test_random_below(side_count)]);
    }
}

TEST(products_of_any_shape_and_layout_are_right_and_read_nothing_that_a_zero_multiplies) {
    const size_t sides[] = {0, 1, 1, 2, 3, 17, 33, 64, 65, 127, 128};
    check_products(OCLET_FLOAT, test_is_simulated() ? 20 : 300, sides, COUNT_OF(sides));
}

TEST(large_products_are_right_in_double) {
    skip_unless(!test_is_simulated(), "Oclgrind is too slow");
    skip_unless(test_device()->doubles, "the device has no doubles");
    const size_t sides[] = {81, 90, 129};
    check_products(OCLET_DOUBLE, 8, sides, COUNT_OF(sides));

    const size_t more[] = {0, 1, 2, 31, 64, 256, 333, 640, 701, 768, 900};
    check_products(OCLET_DOUBLE, sweep_count(), more, COUNT_OF(more));
    check_products(OCLET_FLOAT, sweep_count(), more, COUNT_OF(more));
}

TEST(a_matrix_times_a_vector_replaces_a_nan) {
    const size_t shapes[][2] = {{5, 3}, {1, 70}, {70, 1}, {256, 512}, {512, 256}, {4, 0}, {0, 4}};
    oclet_queue *queue = test_new_queue(true);
    for (size_t i = 0; i < 2 * COUNT_OF(shapes); i++) {
        size_t m = shapes[i / 2][0], k = shapes[i / 2][1];
        sample a = packed_sample(OCLET_FLOAT, m, k), x = packed_sample(OCLET_FLOAT, k, 1);
        sample y = packed_sample(OCLET_FLOAT, m, 1);
        a.matrix.column_major = i % 2;
        sample_spoil(&y);
        assert_ok(oclet_matvec(queue, y.matrix.buffer, a.matrix, x.matrix.buffer, NULL));
        sample_multiply(&y, 1, &a, &x, 0);
        assert_matches(&y, sum_tolerance(OCLET_FLOAT, k));
    }
}

TEST(blocks_of_one_matrix_may_be_multiplied_into_another_that_shares_no_element) {
    sample all = packed_sample(OCLET_FLOAT, 90, 90);
    sample a = sample_block(all, 20, 0, 70, 20), b = sample_block(all, 0, 20, 20, 70);
    sample c = sample_block(all, 20, 20, 70, 70);
    assert_ok(oclet_gemm(test_queue(), c.matrix, -1, a.matrix, b.matrix, 1, NULL));
    sample_multiply(&c, -1, &a, &b, 1);
    assert_matches(&all, sum_tolerance(OCLET_FLOAT, 20));
    assert_refused(oclet_matmul(test_queue(), sample_block(all, 20, 19, 70, 70).matrix, a.matrix, b.matrix, NULL),
                   "c (70 x 70) overlaps a (70 x 20)");
}

TEST(a_wide_product_is_not_padded_all_at_once) {
    skip_unless(!test_is_simulated(), "Oclgrind is too slow");
    enum { WIDE = 400001 }; // whose two halves are padded to different lengths
    sample a = packed_sample(OCLET_FLOAT, 2, 3), b = packed_sample(OCLET_FLOAT, 3, WIDE);
    sample c = packed_sample(OCLET_FLOAT, 2, WIDE);
    assert_ok(oclet_gemm(test_queue(), c.matrix, 1, a.matrix, b.matrix, 5, NULL));
    sample_multiply(&c, 1, &a, &b, 5);
    assert_matches(&c, sum_tolerance(OCLET_FLOAT, 3));
    assert_in_range(oclet_context_memory_usage(test_context()).peak_bytes, 0, 100 << 20);
}

TEST(thin_products_are_right) {
    skip_unless(!test_is_simulated(), "Oclgrind is too slow");
    check_product(test_queue(), OCLET_FLOAT, 7, 20, 5555);
    check_product(test_queue(), OCLET_FLOAT, 5555, 16, 9);
    check_product(test_queue(), OCLET_FLOAT, 30, 5555, 7);
}

// CLBlast would read a result that is a vector.
TEST(a_result_may_be_write_only) {
    const size_t shapes[][3] = {{5, 1, 3}, {1, 5, 3}, {5, 4, 3}, {7, 20, 5555}};
    for (size_t i = 0; i < COUNT_OF(shapes) - test_is_simulated(); i++) {
        size_t m = shapes[i][0], n = shapes[i][1], k = shapes[i][2];
        sample a = any_sample(OCLET_FLOAT, m, k), b = any_sample(OCLET_FLOAT, k, n), c = any_sample(OCLET_FLOAT, m, n);
        c.matrix.buffer = NEW_BUFFER(.type = OCLET_FLOAT, .count = c.count, .access = OCLET_WRITE_ONLY);
        sample_spoil(&c);
        assert_ok(oclet_matmul(test_queue(), c.matrix, a.matrix, b.matrix, NULL));
        sample_multiply(&c, 1, &a, &b, 0);
        assert_matches(&c, sum_tolerance(OCLET_FLOAT, k));
    }
}

TEST(a_chain_of_products_on_an_out_of_order_queue_needs_no_events) {
    skip_unless(!test_is_simulated(), "Oclgrind is too slow");
    enum { SIDE = 70 };
    oclet_queue *queue = test_new_queue(true);
    sample a = packed_sample(OCLET_FLOAT, SIDE, SIDE), x = packed_sample(OCLET_FLOAT, SIDE, SIDE);
    sample y = packed_sample(OCLET_FLOAT, SIDE, SIDE), turned = packed_sample(OCLET_FLOAT, SIDE, SIDE);
    sample y_turned = y;
    y_turned.matrix = oclet_transposed(y.matrix);
    for (int round = 0; round < 6; round++) {
        assert_ok(oclet_gemm(queue, y.matrix, 0.125, a.matrix, x.matrix, 0.5, NULL));
        assert_ok(oclet_transpose(queue, turned.matrix, y.matrix, NULL));
        assert_ok(oclet_gemm(queue, x.matrix, 0.125, turned.matrix, a.matrix, 0.5, NULL));
    }
    for (int round = 0; round < 6; round++) {
        sample_multiply(&y, 0.125, &a, &x, 0.5);
        sample_multiply(&x, 0.125, &y_turned, &a, 0.5);
    }
    assert_matches(&x, 1e-3);
}

#define assert_linear(call)                                                                                            \
    do {                                                                                                               \
        assert_ok(call);                                                                                               \
        assert_int_equal(events.implied, events.count - 1);                                                            \
    } while (0)

// Each event must be known to follow all before it, or every command of a long chain would wait for the whole list.
TEST(a_chain_on_one_list_stays_linear) {
    oclet_queue *queue = test_queue();
    const oclet_matrix a = packed_sample(OCLET_FLOAT, 8, 8).matrix, c = packed_sample(OCLET_FLOAT, 8, 8).matrix;
    const oclet_matrix block = oclet_matrix_block(c, 1, 1, 4, 4);
    oclet_buffer *x = test_buffer(OCLET_FLOAT, 8, NULL), *y = test_buffer(OCLET_FLOAT, 8, NULL);
    oclet_event *gate = MADE(oclet_user_event_create(test_context(), NULL));
    oclet_event_list events = {0};
    const oclet_sync chain = {&events, &events};
    assert_ok(oclet_event_list_add(&events, gate));
    assert_linear(oclet_matmul(queue, c, a, a, &chain));
    assert_linear(
        oclet_gemm(queue, block, 0, oclet_matrix_block(a, 0, 0, 4, 4), oclet_matrix_block(a, 0, 0, 4, 4), 2, &chain));
    assert_linear(oclet_matvec(queue, y, a, x, &chain));
    assert_linear(oclet_transpose(queue, c, c, &chain));
    assert_linear(oclet_matrix_copy(queue, block, oclet_matrix_block(c, 0, 0, 4, 4), &chain));
    assert_linear(oclet_matrix_evaluate(queue, &(oclet_matrix_evaluate_desc){.out = block, .expression = "0"}, &chain));
    assert_linear(oclet_matrix_reduce(queue, block, &(oclet_reduce_desc){.out = x}, &chain));
#if HAS_FFT
    oclet_buffer *spectrum = test_buffer(OCLET_FLOAT2, 8, NULL);
    assert_linear(oclet_fft(queue, &(oclet_fft_desc){x, spectrum, OCLET_SIZE(1, 8)}, &chain)); // in several launches
#endif
    assert_int_equal(events.count, 8 + HAS_FFT);
    assert_ok(oclet_user_event_complete(gate));
    assert_ok(oclet_event_list_wait(&events));
    oclet_event_list_clear(&events);
}

TEST(a_product_follows_its_wait_list_and_has_one_event) {
    oclet_queue *queue = MADE(
        oclet_queue_create(test_context(), &(oclet_queue_desc){.out_of_order_if_possible = true, .profiling = true}));
    sample a = packed_sample(OCLET_FLOAT, 70, 70), c = packed_sample(OCLET_FLOAT, 70, 70);
    oclet_event *user_event = MADE(oclet_user_event_create(test_context(), NULL));
    oclet_event_list before = {0}, after = {0};
    assert_ok(oclet_event_list_add(&before, user_event));
    assert_ok(oclet_matmul(queue, c.matrix, a.matrix, a.matrix, &(oclet_sync){&before, &after}));
    const oclet_matrix empty = {test_buffer(OCLET_FLOAT, 0, NULL)};
    assert_ok(oclet_matmul(test_new_queue(true), empty, empty, empty, &(oclet_sync){&before, &after}));
    assert_int_equal(after.count, 2);
    assert_fails(oclet_event_wait_for(after.events[0], 0.05), OCLET_ERROR_TIMEOUT, "");
    assert_false(oclet_event_poll(after.events[1]));

    assert_ok(oclet_user_event_complete(user_event));
    oclet_event_times times;
    assert_ok(oclet_event_get_times(after.events[0], &times));
    assert_true(times.ended > times.started);
    sample_multiply(&c, 1, &a, &a, 0);
    assert_matches(&c, sum_tolerance(OCLET_FLOAT, 70));
    oclet_event_list_clear(&before);
    oclet_event_list_clear(&after);
}

enum { THREADS = 4, ADDITIONS = 25 };

static bool add_products(size_t index, void *data) {
    const sample *operands = data;
    oclet_queue *queue = oclet_queue_create(oclet_context_of(operands->matrix.buffer),
                                            &(oclet_queue_desc){.out_of_order_if_possible = index % 2});
    bool passed = true;
    for (int i = 0; i < ADDITIONS; i++)
        passed &= oclet_gemm(queue, operands[0].matrix, 1, operands[1].matrix, operands[1].matrix, 1, NULL) == OCLET_OK;
    return passed;
}

TEST(threads_that_add_to_one_matrix_lose_nothing) {
    skip_unless(!test_is_simulated(), "Oclgrind aborts when two threads run kernels");
    sample operands[] = {packed_sample(OCLET_FLOAT, 70, 70), packed_sample(OCLET_FLOAT, 70, 70)};
    test_threads(THREADS, add_products, operands);
    sample_multiply(&operands[0], THREADS * ADDITIONS, &operands[1], &operands[1], 1);
    assert_matches(&operands[0], 0.02);
}

// The results are too many for a GPU to sum directly, so it takes CLBlast.
TEST(closing_a_context_frees_its_programs_and_leaves_others_working) {
    enum { SIDE = 12 };
    sample a = packed_sample(OCLET_FLOAT, SIDE, 3), x = packed_sample(OCLET_FLOAT, 3, SIDE);
    sample y = packed_sample(OCLET_FLOAT, SIDE, SIDE);
    assert_ok(oclet_matmul(test_queue(), y.matrix, a.matrix, x.matrix, NULL));

    oclet_context *outer = MADE(oclet_context_create(NULL));
    cl_uint before = references_to(oclet_context_handle(outer));
    oclet_context *inner = MADE(oclet_context_adopt(oclet_context_handle(outer), NULL));
    const oclet_buffer_desc square = {.type = OCLET_FLOAT, .count = (size_t)SIDE * SIDE};
    const oclet_matrix in = {oclet_buffer_create(inner, &square), SIDE, SIDE};
    const oclet_matrix out = {oclet_buffer_create(inner, &square), SIDE, SIDE};
    assert_ok(oclet_matmul(oclet_queue_create(inner, NULL), out, in, in, NULL));
    assert_ok(oclet_context_close(inner));
    assert_references_fall_to(oclet_context_handle(outer), before);
    assert_ok(oclet_context_close(outer));

    sample_spoil(&y);
    assert_ok(oclet_matmul(test_queue(), y.matrix, a.matrix, x.matrix, NULL));
    sample_multiply(&y, 1, &a, &x, 0);
    assert_matches(&y, 1e-5);
}

// On the host, as if all were read before any was written.
static void copy_on_host(const sample *to, sample from, bool transposes) {
    from.host = memcpy(test_memory(from.count * sizeof(double)), from.host, from.count * sizeof(double));
    for (size_t row = 0; row < to->matrix.rows; row++)
        for (size_t column = 0; column < to->matrix.columns; column++)
            *sample_at(to, row, column) = transposes ? *sample_at(&from, column, row) : *sample_at(&from, row, column);
}

TEST(copies_and_transposes_of_any_shape_and_layout_are_exact) {
    const size_t sides[] = {0, 1, 2, 7, 33, 64, 64, 100};
    oclet_queue *queue = test_new_queue(true);
    for (size_t i = 0; i < 200 + sweep_count(); i++) {
        size_t rows = sides[test_random_below(COUNT_OF(sides))], columns = sides[test_random_below(COUNT_OF(sides))];
        oclet_type type = i < 200 ? OCLET_FLOAT : OCLET_DOUBLE;
        bool transposes = i % 2;
        sample to = any_sample(type, rows, columns);
        sample from = transposes ? any_sample(type, columns, rows) : any_sample(type, rows, columns);
        assert_ok((transposes ? oclet_transpose : oclet_matrix_copy)(queue, to.matrix, from.matrix, NULL));
        copy_on_host(&to, from, transposes);
        assert_matches(&to, 0);
    }
}

TEST(a_copy_or_a_transpose_may_overlap_its_source) {
    sample all = packed_sample(OCLET_FLOAT, 40, 70), turned = all;
    sample corner = sample_block(all, 0, 0, 30, 50), moved = sample_block(all, 3, 1, 30, 50);
    assert_ok(oclet_matrix_copy(test_queue(), moved.matrix, corner.matrix, NULL));
    copy_on_host(&moved, corner, false);
    assert_matches(&all, 0);

    turned.matrix = (oclet_matrix){all.matrix.buffer, 70, 40};
    assert_ok(oclet_transpose(test_queue(), turned.matrix, all.matrix, NULL));
    copy_on_host(&turned, all, true);
    assert_matches(&all, 0);
}

TEST(an_expression_sees_only_the_elements_row_by_row) {
    for (size_t i = 0; i < 40; i++) {
        size_t rows = test_random_below(6), columns = test_random_below(9);
        sample a = any_sample(OCLET_FLOAT, rows, columns), b = any_sample(OCLET_FLOAT, rows, columns);
        const oclet_matrix_evaluate_desc desc = {a.matrix, "k * a - b + i",
                                                 OCLET_MATRICES({"a", a.matrix}, {"b", b.matrix}),
                                                 OCLET_INPUTS(OCLET_INPUT("k", 2.0f))};
        assert_ok(oclet_matrix_evaluate(test_queue(), &desc, NULL));
        for (size_t at = 0; at < rows * columns; at++) {
            double *element = sample_at(&a, at / columns, at % columns);
            *element = 2 * *element - *sample_at(&b, at / columns, at % columns) + (double)at;
        }
        assert_matches(&a, 1e-5);
    }
}

TEST(a_reduction_sees_only_the_elements_row_by_row) {
    for (size_t i = 0; i < 40; i++) {
        size_t rows = test_random_below(6), columns = test_random_below(9);
        sample a = any_sample(OCLET_FLOAT, rows, columns);
        double sum = 0, most = -INFINITY;
        uint64_t where = OCLET_NO_INDEX, got_where;
        for (size_t at = 0; at < rows * columns; at++) {
            double element = *sample_at(&a, at / columns, at % columns);
            sum += element;
            where = element > most ? at : where;
            most = fmax(most, element);
        }
        float got_sum;
        assert_ok(
            oclet_matrix_reduce(test_queue(), a.matrix, &(oclet_reduce_desc){.result = OCLET_RESULT(got_sum)}, NULL));
        assert_ok(oclet_matrix_reduce(
            test_queue(), a.matrix, &(oclet_reduce_desc){.result = OCLET_RESULT(got_where), .op = OCLET_ARGMAX}, NULL));
        assert_true(fabs(got_sum - sum) < 1e-5);
        assert_int_equal(got_where, where);
    }
}

TEST(a_reduction_takes_axes_and_an_expression_takes_flat_inputs) {
    const oclet_matrix a = {test_buffer(OCLET_FLOAT, 8, (float[]){1, 2, 0, 3, 4, 0, 5, 6}), 2, 3, 3,
                            .column_major = true};
    oclet_buffer *sums = test_buffer(OCLET_FLOAT, 2, NULL);
    oclet_buffer *each = test_buffer(OCLET_FLOAT, 6, (float[]){10, 20, 30, 40, 50, 60});
    assert_ok(oclet_matrix_reduce(test_queue(), a, &(oclet_reduce_desc){.out = sums, .axes = OCLET_AXIS(1)}, NULL));
    assert_holds(sums, float, 9, 12);
    const oclet_matrix_evaluate_desc desc = {
        a, "a + each - one", OCLET_MATRICES({"a", a}),
        OCLET_INPUTS(OCLET_INPUT("each", each), OCLET_INPUT("one", NEW_VIEW(sums, .count = 1)))};
    assert_ok(oclet_matrix_evaluate(test_queue(), &desc, NULL));
    assert_holds(a.buffer, float, 2, 33, 0, 14, 45, 0, 26, 57);
}

static void multiply_and_transpose(void) {
    const oclet_matrix a = {test_buffer(OCLET_FLOAT, 4, NULL), 2, 2};
    const oclet_matrix c = {MADE(NEW_BUFFER("weights", OCLET_FLOAT, .count = 4)), 2, 2};
    assert_ok(oclet_matmul(test_queue(), c, a, a, NULL));
    assert_ok(oclet_gemm(test_queue(), a, 2, c, c, 1, NULL));
    assert_ok(oclet_transpose(test_queue(), c, a, NULL));
    assert_ok(oclet_matrix_evaluate(test_queue(), &(oclet_matrix_evaluate_desc){c, "0", .label = "clear"}, NULL));
}

TEST(products_have_rows_in_the_profile) {
    const char *table = test_profile(multiply_and_transpose);
    assert_non_null(strstr(table, " oclet_matmul weights"));
    assert_non_null(strstr(table, " oclet_gemm"));
    assert_non_null(strstr(table, " oclet_transpose weights (range"));
    assert_non_null(strstr(table, " clear"));
}
