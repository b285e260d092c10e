/* Wrong calls. None gets as far as building a kernel. */
#include "matrices.h"

static oclet_matrix zeros(oclet_type type, size_t rows, size_t columns) {
    return (oclet_matrix){test_buffer(type, rows * columns, NULL), rows, columns};
}

#define FLOATS(rows, columns) zeros(OCLET_FLOAT, rows, columns)
#define MULTIPLY(...) oclet_matmul(test_queue(), __VA_ARGS__, NULL)
#define TRANSFORM(...) oclet_fft(test_queue(), &(oclet_fft_desc){__VA_ARGS__}, NULL)

TEST(shapes_that_do_not_fit_together_are_named) {
    assert_refused(MULTIPLY(FLOATS(3, 2), FLOATS(3, 5), FLOATS(4, 2)), "oclet_matmul: a is 3 x 5", "5 rows", "4 x 2");
    assert_refused(MULTIPLY(FLOATS(3, 4), FLOATS(3, 5), FLOATS(5, 2)),
                   "a (3 x 5) times b (5 x 2) is 3 x 2, but c is 3 x 4");
    assert_refused(oclet_matvec(test_queue(), FLOATS(3, 1).buffer, FLOATS(3, 5), FLOATS(4, 1).buffer, NULL),
                   "x must have 5 rows");
    assert_refused(oclet_transpose(test_queue(), FLOATS(3, 5), FLOATS(3, 5), NULL), "must be 5 x 3", "it is 3 x 5");
    assert_refused(oclet_matrix_copy(test_queue(), FLOATS(5, 3), FLOATS(3, 5), NULL), "must be 3 x 5");
    const oclet_matrix_evaluate_desc desc = {FLOATS(2, 3), "m", OCLET_MATRICES({"m", FLOATS(3, 2)})};
    assert_refused(oclet_matrix_evaluate(test_queue(), &desc, NULL), "\"m\" is 3 x 2", "`out` is 2 x 3");
}

TEST(a_matrix_must_lie_in_its_buffer) {
    oclet_buffer *twelve = FLOATS(3, 4).buffer;
    const oclet_matrix b = FLOATS(4, 2), c = FLOATS(3, 2);
    assert_refused(MULTIPLY(c, (oclet_matrix){twelve, 3, 4, .offset = 1}, b), "an offset of 1", "only 12");
    assert_refused(MULTIPLY(c, (oclet_matrix){twelve, 3, 4, .stride = 5}, b), "a stride of 5", "only 12");
    assert_refused(MULTIPLY(c, (oclet_matrix){twelve, 3, 4, .stride = 3}, b), "shorter than a row");
    assert_refused(MULTIPLY(c, (oclet_matrix){twelve, 3, 4, .stride = SIZE_MAX / 2 + 1}, b), "only 12");
    assert_refused(MULTIPLY(c, (oclet_matrix){twelve, 3, 4, .offset = SIZE_MAX - 3}, b), "only 12");
    assert_refused(MULTIPLY(c, (oclet_matrix){twelve, (size_t)-3, 0}, b), "negative");
}

TEST(a_block_that_does_not_fit_fails_the_call_that_gets_it) {
    const oclet_matrix a = FLOATS(3, 4), b = FLOATS(2, 2), c = FLOATS(2, 2);
    assert_refused(MULTIPLY(c, oclet_matrix_block(oclet_matrix_block(a, 2, 1, 2, 2), 0, 0, 2, 2), b), "a is NULL",
                   "2 x 2 at row 2, column 1 does not fit in 3 x 4");
    assert_null(oclet_matrix_block(a, SIZE_MAX, 0, 2, 2).buffer);
}

TEST(types_and_access_are_checked) {
    const oclet_matrix a = FLOATS(2, 2), c = FLOATS(2, 2);
    oclet_matrix restricted = a;
    assert_refused(MULTIPLY(c, a, zeros(OCLET_INT, 2, 2)), "b holds int");
    assert_refused(oclet_gemm(test_queue(), c, 1e300, a, a, 0, NULL), "alpha", "does not fit a float");
    restricted.buffer = NEW_VIEW(c.buffer, .count = 4, .access = OCLET_READ_ONLY);
    assert_refused(MULTIPLY(restricted, a, a), "c is written", "read-only");
    restricted.buffer = NEW_VIEW(c.buffer, .count = 4, .access = OCLET_WRITE_ONLY);
    assert_refused(oclet_gemm(test_queue(), restricted, 1, a, a, 1, NULL), "c is read", "write-only");
    skip_unless(test_device()->doubles, "the device has no doubles");
    assert_refused(MULTIPLY(c, a, zeros(OCLET_DOUBLE, 2, 2)), "c holds float, a float and b double");
    assert_refused(oclet_matrix_copy(test_queue(), c, zeros(OCLET_DOUBLE, 2, 2), NULL), "`from` holds double");
}

TEST(only_halves_may_give_another_type) {
    const oclet_matrix halves = zeros(OCLET_HALF, 2, 2), floats = FLOATS(2, 2), pairs = zeros(OCLET_FLOAT2, 2, 2);
    assert_refused(MULTIPLY(halves, floats, floats), "c holds half, a float and b float", "halves may give floats");
    assert_refused(MULTIPLY(floats, halves, FLOATS(2, 2)), "a half and b float");
    assert_refused(MULTIPLY(pairs, floats, floats), "c holds float2");
    assert_refused(MULTIPLY(floats, zeros(OCLET_HALF2, 2, 2), halves), "a holds half2", "complex");
    assert_refused(oclet_gemm(test_queue(), floats, 1, halves, halves, 1e300, NULL), "beta", "does not fit a float");
    const oclet_matrix small = {NEW_BUFFER(.element_bytes = 3, .count = 4), 2, 2};
    const oclet_matrix large = {NEW_BUFFER(.element_bytes = 6, .count = 4), 2, 2};
    assert_refused(oclet_transpose(test_queue(), small, large, NULL), "oclet_transpose", "3", "6");
}

TEST(batches_must_agree_and_lie_in_their_buffers) {
    oclet_buffer *in = FLOATS(1, 12).buffer, *out = FLOATS(1, 12).buffer;
    const oclet_matrix one = {in, 2, 2}, two = {in, 2, 2, .batch = 2}, c = {out, 2, 2, .batch = 3};
    assert_refused(MULTIPLY(c, one, two), "b is a batch of 2, so c must be too, but it has 3 matrices");
    assert_refused(MULTIPLY((oclet_matrix){out, 2, 2}, two, one), "a is a batch of 2", "1 matrix");
    assert_refused(MULTIPLY(c, (oclet_matrix){in, 2, 2, .has_batch = true}, one), "a is a batch of 0");
    assert_refused(oclet_matrix_copy(test_queue(), c, two, NULL), "`from` is a batch of 2");
    assert_refused(MULTIPLY(c, (oclet_matrix){in, 2, 2, .batch = 3, .batch_stride = 5}, one), "a is a batch of 3",
                   "batch stride of 5", "only 12");
    assert_refused(MULTIPLY(c, (oclet_matrix){in, 2, 2, .batch = 3, .batch_stride = SIZE_MAX / 2 + 1}, one), "only 12");
    assert_refused(MULTIPLY(c, (oclet_matrix){in, 2, 2, .batch = (size_t)-3}, one), "negative");
    assert_refused(MULTIPLY((oclet_matrix){out, 2, 2, .batch = 3, .batch_stride = 3}, one, one), "c is written",
                   "overlap each other");
    assert_refused(MULTIPLY(c, (oclet_matrix){out, 2, 2, .offset = 8}, one), "c (2 x 2) overlaps a");
}

TEST(a_matrix_of_a_view_needs_strides_that_reach_it) {
    oclet_buffer *all = NEW_BUFFER(.type = OCLET_FLOAT, OCLET_SHAPE(2, 3, 2, 2));
    const oclet_matrix b = FLOATS(2, 2), c = {FLOATS(6, 4).buffer, 2, 2, .batch = 6};
    assert_refused(MULTIPLY(c, oclet_matrix_of(oclet_buffer_transpose(all, (int[]){1, 0, 2, 3}, 4)), b),
                   "a has the shape (6, 2, 2)", "oclet_copy");
    assert_refused(
        MULTIPLY(oclet_matrix_of(oclet_buffer_transpose(all, (int[]){0, 1, 3, 2}, 4)), oclet_matrix_of(all), b),
        "overlaps a");
    oclet_buffer *repeated = NEW_VIEW(all, OCLET_SHAPE(2, 2), OCLET_STRIDES(0, 1));
    assert_refused(MULTIPLY(oclet_matrix_of(repeated), b, b), "c is written", "overlap each other");
    assert_refused(MULTIPLY(c, oclet_matrix_of(oclet_buffer_slice(all, 9, 0, 1, 1)), b), "a is NULL", "axis");
}

TEST(an_overlap_is_seen_through_views_and_adopted_handles) {
    const oclet_matrix a = FLOATS(2, 2);
    oclet_buffer *all = FLOATS(1, 7).buffer, *tail = NEW_VIEW(all, .offset = 3, .count = 4);
    oclet_buffer *twin =
        oclet_buffer_adopt(test_context(), oclet_buffer_handle(all), &(oclet_buffer_desc){.type = OCLET_FLOAT});
    assert_refused(MULTIPLY(a, a, a), "c (2 x 2) overlaps a");
    assert_refused(MULTIPLY((oclet_matrix){tail, 2, 2}, a, (oclet_matrix){twin, 2, 2}), "overlaps b");
}

TEST(wrong_handles_are_refused_with_their_cause) {
    const oclet_matrix a = FLOATS(2, 2);
    oclet_context *other = MADE(oclet_context_create(NULL));
    oclet_buffer *foreign = oclet_buffer_create(other, &(oclet_buffer_desc){.type = OCLET_FLOAT, .count = 4});
    assert_refused(MULTIPLY((oclet_matrix){foreign, 2, 2}, a, a), "another context");
    assert_ok(oclet_context_close(other));
    assert_refused(MULTIPLY((oclet_matrix){(oclet_buffer *)test_queue(), 2, 2}, a, a), "where the buffer belongs");
    oclet_queue *failed = oclet_queue_create(test_context(), &(oclet_queue_desc){.device_index = 99});
    assert_refused(oclet_matmul(failed, a, a, a, NULL), "the queue is NULL", "99");
    assert_refused(oclet_matrix_evaluate(test_queue(), NULL, NULL), "descriptor");
    assert_refused(oclet_matrix_reduce(test_queue(), a, &(oclet_reduce_desc){a.buffer}, NULL), "`in` left out");
}

TEST(a_transform_needs_the_right_types) {
    skip_unless(HAS_FFT, "there is no VkFFT");
    assert_refused(oclet_fft(test_queue(), NULL, NULL), "descriptor");
    oclet_buffer *real = test_buffer(OCLET_FLOAT, 8, NULL), *complex = test_buffer(OCLET_FLOAT2, 8, NULL);
    assert_refused(TRANSFORM(complex, .size = {8}), "`out` is NULL");
    assert_refused(TRANSFORM(real, real, .size = {8}), "`in` holds float and `out` float");
    assert_refused(TRANSFORM(complex, real, .size = {8}), "a forward transform is from");
    assert_refused(TRANSFORM(real, complex, .size = {8}, .inverse = true), "an inverse transform is from");
    assert_refused(TRANSFORM(test_buffer(OCLET_INT2, 8, NULL), complex, .size = {8}), "int2");
}

TEST(a_transform_needs_buffers_of_exactly_its_size) {
    skip_unless(HAS_FFT, "there is no VkFFT");
    oclet_buffer *real = test_buffer(OCLET_FLOAT, 8, NULL), *complex = test_buffer(OCLET_FLOAT2, 8, NULL);
    assert_refused(TRANSFORM(complex, complex, .size = {4}), "for 4 points, `in` must have 4 elements, but it has 8");
    assert_refused(TRANSFORM(complex, complex), "for 0 points");
    assert_refused(TRANSFORM(complex, complex, .size = {2, 2}, .batch = 3), "a batch of 3 of 2 x 2", "12 elements");
    assert_refused(TRANSFORM(real, complex, .size = {4, 2}), "`out` must have 6 elements", "width / 2 + 1");
    assert_refused(TRANSFORM(complex, complex, .size = {8, 0, 1}), "8 x 0 x 1");
    assert_refused(TRANSFORM(complex, complex, .rank = 1, .size = {4, 2}), "dimension 1");
    assert_refused(TRANSFORM(complex, complex, .rank = 4, .size = {8}), "rank is 4");
    assert_refused(TRANSFORM(complex, complex, .size = {(size_t)-8}), "negative");
    assert_refused(TRANSFORM(complex, complex, .size = {8, 1u << 31, 1u << 31}), "too large");
}
