/* oclet_top against a stable sort on the host. */
#include "array.h"

#include <math.h>

#define TOP(...) oclet_top(test_queue(), &(oclet_top_desc){__VA_ARGS__}, NULL)

typedef struct ranked {
    uint64_t key;
    size_t place;
} ranked;

static int compare_ranked(const void *first, const void *second) {
    const ranked *a = first, *b = second;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->place < b->place ? -1 : 1;
}

// An axis that the shape lacks stands for all the items.
static void check_top(sizes shape, unsigned axis, size_t wanted, oclet_type type, layout kind) {
    bool has_axis = axis < shape.rank, smallest = one_in(2);
    sizes whole = has_axis ? shape : (sizes){1, {count_of(&shape)}}, taken = whole;
    axis = has_axis ? axis : 0;
    size_t length = whole.of[axis], width = 1;
    for (unsigned later = axis + 1; later < whole.rank; later++)
        width *= whole.of[later];
    taken.of[axis] = wanted = wanted < length ? wanted : length;
    array in = random_array(shape, type, kind, one_in(2) ? 1 + test_random_below(4) : one_in(2) ? 250 : 60000);
    array out = random_array(taken, type, ANY_STRIDES, 9);
    array indices = random_array(taken, one_in(2) ? OCLET_UINT : OCLET_ULONG, ANY_STRIDES, 9);
    ranked *line = malloc(length * sizeof *line + 1);
    for (size_t number = 0; wanted > 0 && number < count_of(&whole) / length; number++) {
        size_t outer = number / width, inner = number % width;
        for (size_t place = 0; place < length; place++) {
            uint64_t item = *element_at(&in, (outer * length + place) * width + inner);
            line[place] = (ranked){smallest ? item : ~item, place};
        }
        qsort(line, length, sizeof *line, compare_ranked);
        for (size_t rank = 0; rank < wanted; rank++) {
            size_t result = (outer * wanted + rank) * width + inner;
            *element_at(&out, result) = smallest ? line[rank].key : ~line[rank].key;
            *element_at(&indices, result) = line[rank].place;
        }
    }
    free(line);
    assert_ok(TOP(in.view, out.view, indices.view, has_axis ? OCLET_AXIS(axis) : 0, smallest));
    if (!is_as_expected(&indices) || !is_as_expected(&out)) {
        print_array("in", &in);
        print_array("out", &out);
        fail_msg("the top %zu along axis %u is wrong", wanted, axis);
    }
    array_free(&in);
    array_free(&out);
    array_free(&indices);
}

static void check_random_shapes(oclet_type type, layout kind, unsigned most_axes, size_t least, size_t most) {
    for (size_t round = 0; round < (is_oclgrind() ? 5 : is_exhaustive() ? 100 : 30); round++) {
        sizes shape = random_sizes(most_axes, is_oclgrind() ? 600 : round % 8 == 0 ? 70000 : 3000);
        check_top(shape, (unsigned)test_random_below(shape.rank + 1), least + test_random_below(most - least + 1), type,
                  kind);
    }
}

TEST(few_match_the_model) {
    check_random_shapes(OCLET_FLOAT, CONTIGUOUS, 3, 0, 8);
    check_random_shapes(OCLET_FLOAT, MAY_REPEAT, 4, 1, 8);
}

TEST(long_lines_are_shared_out) {
    size_t length = is_oclgrind() ? 1100 : 1 << 16;
    for (size_t extra = 0; extra < 3; extra++)
        check_top((sizes){1, {length + extra - 1}}, 0, 8 - extra, OCLET_FLOAT, CONTIGUOUS);
    check_top((sizes){2, {2, length + 9}}, 1, 8, OCLET_FLOAT, CONTIGUOUS);
    check_top((sizes){2, {length + 9, 3}}, 0, 3, OCLET_FLOAT, CONTIGUOUS);
}

TEST(more_match_the_model) {
    if (!is_exhaustive())
        skip();
    check_random_shapes(OCLET_FLOAT, CONTIGUOUS, 2, 9, 32);
    check_top((sizes){1, {affordable(100001)}}, 0, 32, OCLET_FLOAT, CONTIGUOUS);
}

TEST(many_match_the_model) {
    check_top((sizes){2, {7, 33}}, 1, 33, OCLET_FLOAT, CONTIGUOUS);
    check_top((sizes){3, {3, 100, 5}}, 1, 40, OCLET_FLOAT, CONTIGUOUS);
}

// The lengths end in whole and in partial blocks, of each size.
TEST(many_of_a_long_line_match_the_model) {
    check_top((sizes){2, {16, 16 * 33 + 1}}, 1, 33, OCLET_FLOAT, CONTIGUOUS);
    for (size_t round = 0; round < (is_oclgrind() ? 0 : 12); round++) {
        size_t wanted = 33 + test_random_below(20), length = (wanted << (4 + round % 5 * 2)) + test_random_below(3);
        size_t lines = 9000 / length + 1;
        check_top((sizes){2, {lines, length}}, 1, wanted, OCLET_FLOAT, CONTIGUOUS);
        check_top((sizes){3, {2, length, lines + 1}}, 1, wanted, OCLET_FLOAT, CONTIGUOUS);
    }
}

TEST(nothing_past_a_line_is_taken_for_a_nan) {
    enum { LENGTH = 8193, WANTED = 40 };
    oclet_buffer *in = test_buffer(OCLET_FLOAT, LENGTH, NULL), *indices = test_buffer(OCLET_INT, WANTED, NULL);
    assert_ok(TOP(in, .indices = indices, .expression = "i == 8192 ? 1 : NAN"));
    const int *found = contents(indices);
    for (int rank = 0; rank < WANTED; rank++)
        assert_int_equal(found[rank], rank == 0 ? LENGTH - 1 : rank - 1);
}

TEST(other_types_and_ranks_match_the_model) {
    if (!is_exhaustive())
        skip();
    check_random_shapes(OCLET_ULONG, CONTIGUOUS, 2, 1, 32);
    check_random_shapes(OCLET_USHORT, MAY_REPEAT, 7, 1, 8);
    check_random_shapes(OCLET_ULONG, MAY_REPEAT, 2, 33, 5000);
    check_top((sizes){3, {2, 9001, 3}}, 1, 50, OCLET_ULONG, MAY_REPEAT);
}

TEST(nans_come_last_and_zeros_keep_their_signs) {
    oclet_buffer *in = BUFFER(OCLET_FLOAT, float, -NAN, -0.0f, INFINITY, 0, NAN, -INFINITY, -1);
    oclet_buffer *out = test_buffer(OCLET_FLOAT, 7, NULL), *indices = test_buffer(OCLET_INT, 7, NULL);
    assert_ok(TOP(in, out, indices));
    assert_holds(indices, int, 2, 1, 3, 6, 5, 0, 4);
    assert_ok(TOP(in, in, indices, .smallest = true));
    assert_holds(indices, int, 5, 6, 1, 3, 2, 0, 4);
    const float expected[] = {-INFINITY, -1, -0.0f, 0, INFINITY, -NAN, NAN};
    assert_memory_equal(contents(in), expected, sizeof expected);
}

TEST(expressions_rank_rows_into_a_flat_output) {
    oclet_buffer *in = BUFFER(OCLET_INT, int, 0, 1, 2, 2, 2, 0), *table = BUFFER(OCLET_INT, int, -5, 7, -9);
    oclet_buffer *rows = MADE(oclet_buffer_reshape(in, &(oclet_shape){OCLET_SHAPE(2, 3)}));
    oclet_buffer *indices = test_buffer(OCLET_INT, 4, NULL);
    assert_ok(TOP(rows, .indices = indices, .axes = OCLET_AXIS(-1), .expression = "t(x)",
                  OCLET_INPUTS(OCLET_TABLE("t", table))));
    assert_holds(indices, int, 1, 0, 2, 0);
    oclet_release(rows);
}

TEST(only_the_results_must_fit) {
    if (!is_exhaustive())
        skip();
    oclet_buffer *in = BUFFER(OCLET_INT, int, 3, -1, 200), *out = test_buffer(OCLET_UCHAR, 2, NULL);
    assert_ok(TOP(in, out));
    assert_holds(out, uint8_t, 200, 3);
    assert_ok(TOP(in, out, .smallest = true));
    assert_refused(oclet_queue_finish(test_queue()), "oclet_top: result 0 does not fit in the uchar");
}

TEST(bad_calls_are_refused) {
    oclet_buffer *in = test_buffer(OCLET_FLOAT, 6, NULL), *two = BUFFER(OCLET_INT, int, 4, 5);
    oclet_buffer *rows = MADE(oclet_buffer_reshape(in, &(oclet_shape){OCLET_SHAPE(2, 3)}));
    oclet_buffer *seven = test_buffer(OCLET_FLOAT, 7, NULL);
    assert_refused(TOP(in), "give out or indices");
    assert_refused(TOP(in, seven), "a line has only 6 items");
    assert_refused(TOP(rows, seven, .axes = OCLET_AXIS(1)), "only along axis 1");
    assert_refused(TOP(rows, rows), "give axes");
    assert_refused(TOP(rows, in, .axes = OCLET_AXIS(0) | OCLET_AXIS(1)), "one axis");
    assert_refused(TOP(in, in, two), "indices holds 2");
    assert_refused(TOP(in, .indices = in), "indices must hold int");
    assert_refused(TOP(in, two), "fractions");
    assert_refused(TOP(two, two, two), "overlap");
    assert_holds(two, int, 4, 5);
    oclet_release(rows);
}
