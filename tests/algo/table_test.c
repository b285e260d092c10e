/* Tables, structs, indices, several outputs, and what is refused of shapes. */
#include "common.h"

#define INTS(values, ...) MADE(NEW_BUFFER(.type = OCLET_INT, .data = (values), OCLET_SHAPE(__VA_ARGS__)))

static const int counting[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};

TEST(an_expression_sees_each_index) {
    oclet_buffer *out = INTS(NULL, 3, 2);
    assert_ok(EVALUATE(.out = MADE(oclet_buffer_transpose(out, NULL, 0)), .expression = "100 * i0 + 10 * i1 + i"));
    assert_holds(out, int, 0, 103, 11, 114, 22, 125);
}

TEST(the_preamble_keeps_its_own_names) {
    oclet_buffer *out = INTS(NULL, 2, 1, 1, 2);
    assert_ok(EVALUATE(.out = out, .expression = "i0(i1) + i2 + LAST",
                       .preamble = "constant int i1 = 10; enum { i2 = 100 }; int i0(int i3) { return 2 * i3; }\n"
                                   "#define LAST i3"));
    assert_holds(out, int, 120, 121, 120, 121);
}

TEST(a_flat_output_takes_the_shape_of_its_inputs) {
    oclet_buffer *out = test_buffer(OCLET_INT, 6, NULL), *row = BUFFER(OCLET_INT, int, 10, 20, 30);
    oclet_buffer *each = test_buffer(OCLET_INT, 6, counting);
    assert_ok(EVALUATE(.out = out, .expression = "row + column + 100 * each",
                       OCLET_INPUTS(OCLET_INPUT("row", row), OCLET_INPUT("column", INTS(counting + 1, 2, 1)),
                                    OCLET_INPUT("each", each))));
    assert_holds(out, int, 11, 121, 231, 312, 422, 532);
}

TEST(an_array_may_be_turned_in_place) {
    oclet_buffer *square = INTS(counting, 3, 3), *turned = MADE(oclet_buffer_transpose(square, NULL, 0));
    assert_ok(EVALUATE(.out = square, .expression = "x", OCLET_INPUTS(OCLET_INPUT("x", turned))));
    assert_holds(square, int, 0, 3, 6, 1, 4, 7, 2, 5, 8);
    oclet_buffer *first_row = MADE(oclet_buffer_slice(square, 0, 0, 1, 1));
    assert_ok(EVALUATE(.out = square, .expression = "x", OCLET_INPUTS(OCLET_INPUT("x", first_row))));
    assert_holds(square, int, 0, 3, 6, 0, 3, 6, 0, 3, 6);
}

TEST(several_outputs_see_the_inputs_as_they_were) {
    enum { COUNT = 2500 };
    const uint32_t *words = random_words((size_t)2 * COUNT);
    uint32_t expected[COUNT][2];
    oclet_buffer *pairs = MADE(NEW_BUFFER(.type = OCLET_UINT, .data = words, OCLET_SHAPE(COUNT, 2)));
    oclet_buffer *a = MADE(oclet_buffer_slice(pairs, 1, 0, 1, 1)), *b = MADE(oclet_buffer_slice(pairs, 1, 1, 1, 1));
    oclet_buffer *halves = test_buffer(OCLET_FLOAT, COUNT, NULL);
    assert_ok(EVALUATE(OCLET_OUTPUTS({a, "a + b"}, {b, "a - b"}, {halves, "a % 64 / 2.0f"}),
                       OCLET_INPUTS(OCLET_INPUT("a", a), OCLET_INPUT("b", b))));
    const float *found = contents(halves);
    for (size_t i = 0; i < COUNT; i++) {
        expected[i][0] = words[2 * i] + words[2 * i + 1];
        expected[i][1] = words[2 * i] - words[2 * i + 1];
        assert_true(found[i] == (float)(words[2 * i] % 64) / 2);
    }
    assert_words(pairs, expected[0], (size_t)2 * COUNT);
    assert_refused(EVALUATE(.out = a, .expression = "1", OCLET_OUTPUTS({a, "2"})), "outputs[0] overlaps out");
    assert_refused(EVALUATE(OCLET_OUTPUTS({a, "1"}, {INTS(NULL, 3), "2"})), "outputs[1]", "(3)", "(2500, 1)");
    assert_refused(EVALUATE(OCLET_OUTPUTS({a, "1"}, {b, NULL})), "the expression is NULL for outputs[1]");
}

static oclet_status look_up(oclet_buffer *out, oclet_buffer *table, oclet_buffer *keys) {
    oclet_status status =
        EVALUATE(.out = out, .expression = "t(k)", OCLET_INPUTS(OCLET_INPUT("k", keys), OCLET_TABLE("t", table)));
    return status == OCLET_OK ? oclet_queue_finish(test_queue()) : status;
}

TEST(a_table_is_read_at_any_index) {
    oclet_buffer *keys = BUFFER(OCLET_INT, int, 2, 0, 3, 1), *out = test_buffer(OCLET_INT, 4, NULL);
    assert_ok(look_up(out, INTS(counting + 4, 2, 2), keys));
    assert_holds(out, int, 6, 4, 7, 5);
    assert_ok(look_up(out, MADE(oclet_buffer_slice(INTS(counting, 12), 0, 11, 4, -3)), keys));
    assert_holds(out, int, 5, 11, 2, 8);
    assert_ok(look_up(keys, keys, keys));
    assert_holds(keys, int, 3, 2, 1, 0);
}

TEST(a_bad_index_fails_the_command) {
    size_t count = affordable(50000);
    int *indices = test_memory(count * sizeof *indices);
    oclet_buffer *table = test_buffer(OCLET_INT, 12, counting), *out = test_buffer(OCLET_INT, count, NULL);
    indices[count - 1] = 12;
    indices[777] = -2000000000;
    assert_refused(look_up(out, table, test_buffer(OCLET_INT, count, indices)),
                   "oclet_evaluate: item 777 reads the table t at index -2000000000, but it has 12 elements");
    assert_refused(oclet_read(test_queue(), out, 0, 1, indices, NULL), "item 777");
    assert_refused(look_up(out, test_buffer(OCLET_INT, 0, NULL), test_buffer(OCLET_INT, count, NULL)),
                   "at index 0, but it has 0 elements");
    assert_ok(look_up(out, table, test_buffer(OCLET_INT, count, NULL)));
    assert_int_equal(((int *)contents(out))[777], 0);
}

// More checks are in flight than there is pinned memory for.
TEST(only_the_bad_one_of_many_commands_fails) {
    enum { COMMANDS = 150 };
    oclet_buffer *table = test_buffer(OCLET_INT, 12, counting), *outs[COMMANDS];
    oclet_buffer *good = BUFFER(OCLET_INT, int, 4, 5), *bad = BUFFER(OCLET_INT, int, 4, 50);
    for (size_t i = 0; i < COMMANDS; i++)
        assert_ok(EVALUATE(.out = outs[i] = test_buffer(OCLET_INT, 2, NULL), .expression = "t(k)",
                           OCLET_INPUTS(OCLET_INPUT("k", i == 30 ? bad : good), OCLET_TABLE("t", table))));
    assert_refused(oclet_queue_finish(test_queue()), "item 1 reads the table t at index 50");
    assert_refused(oclet_read(test_queue(), outs[30], 0, 1, &(int){0}, NULL), "index 50");
    for (size_t i = 0; i < COMMANDS; i++)
        if (i != 30)
            assert_holds(outs[i], int, 4, 5);
}

TEST(a_failure_spares_the_gaps_of_its_output) {
    oclet_buffer *grid = INTS(counting, 3, 4), *table = test_buffer(OCLET_INT, 12, counting);
    oclet_buffer *even = MADE(oclet_buffer_slice(MADE(oclet_buffer_slice(grid, 0, 2, 2, -2)), 1, 0, 2, 2));
    assert_refused(look_up(even, table, BUFFER(OCLET_INT, int, 1, 1, 1, 12)), "item 3");
    assert_holds(MADE(oclet_buffer_slice(grid, 1, 1, 2, 2)), int, 1, 3, 5, 7, 9, 11);
    assert_holds(MADE(oclet_buffer_slice(grid, 0, 1, 1, 1)), int, 4, 5, 6, 7);
    oclet_buffer *odd = MADE(oclet_buffer_slice(grid, 1, 1, 2, 2));
    assert_ok(look_up(odd, odd, BUFFER(OCLET_INT, int, 0, 1, 2, 3, 4, 5)));
    assert_refused(oclet_read(test_queue(), grid, 10, 1, &(int){0}, NULL), "item 3");
    assert_ok(look_up(even, table, BUFFER(OCLET_INT, int, 1, 3, 5, 7)));
    assert_holds(grid, int, 5, 1, 7, 3, 4, 5, 6, 7, 1, 9, 3, 11);
}

TEST(each_axis_of_a_table_is_checked) {
    oclet_buffer *table = MADE(oclet_buffer_transpose(INTS(counting, 3, 4), NULL, 0));
    oclet_buffer *weights = BUFFER(OCLET_HALF, cl_half, 0x3c00, 0x4000, 0x4200, 0x4400); // 1, 2, 3, 4
    float sum;
#define WEIGH(rows)                                                                                                    \
    REDUCE(.in = (rows), .expression = "w(i) * t(min(x, 3), i)", .result = OCLET_RESULT(sum),                          \
           OCLET_INPUTS(OCLET_TABLE("w", weights), OCLET_TABLE("t", table)))
    assert_ok(WEIGH(BUFFER(OCLET_INT, int, 1, 9, 0)));
    assert_true(sum == 1 * 1 + 2 * 7 + 3 * 8);
    assert_refused(WEIGH(BUFFER(OCLET_INT, int, 0, 0, 0, 0)),
                   "item 3 reads the table t at index 3 along axis 1, but it has 3 elements there");

    oclet_buffer *out = test_buffer(OCLET_INT, 1, NULL);
    assert_refused(look_up(out, table, out), "the table t is read with 1 index", "(4, 3)", "not contiguous");
    assert_refused(EVALUATE(.out = out, .expression = "t(0, 0, 0)", OCLET_INPUTS(OCLET_TABLE("t", table))), "3 indices",
                   "(4, 3)");
    assert_fails(EVALUATE(.out = out, .expression = "t(0.5f, 0)", OCLET_INPUTS(OCLET_TABLE("t", table))),
                 OCLET_ERROR_BUILD, "int t(long, long)");
}

TEST(a_predicate_guards_a_table) {
    oclet_buffer *out = test_buffer(OCLET_INT, 3, NULL);
    assert_ok(SELECT(.in = BUFFER(OCLET_INT, int, 2, -1, 0, 99, 1), .out = out, .predicate = "x >= 0 && x < 3",
                     .expression = "t(x)", OCLET_INPUTS(OCLET_TABLE("t", INTS(counting + 7, 3)))));
    assert_holds(out, int, 9, 7, 8);
}

typedef struct star {
    cl_float mass;
    cl_int id, next;
} star;

#define STAR "typedef struct { float mass; int id, next; } star;\n"

static oclet_buffer *stars(size_t count, const star *data, const char *name) {
    return MADE(NEW_BUFFER(.element_bytes = sizeof(star), .count = count, .data = data, .struct_name = name));
}

TEST(structs_are_elements) {
    size_t count = affordable(20000), heavy = 0, found;
    star *data = test_memory(count * sizeof *data), *expected = test_memory(count * sizeof *data);
    for (size_t i = 0; i < count; i++)
        data[i] = (star){(float)test_random_below(100), (int)i, (int)test_random_below(count)};
    oclet_buffer *all = stars(count, data, "star"), *kept = stars(count, NULL, NULL);
    assert_ok(EVALUATE(.out = all, .expression = "merge(s, others(s.next))",
                       .preamble = STAR "star merge(star a, star b) { a.mass += b.mass; return a; }",
                       OCLET_INPUTS(OCLET_INPUT("s", all), OCLET_TABLE("others", all))));
    assert_ok(
        SELECT(.in = all, .out = kept, .predicate = "x.mass > 99", .preamble = STAR, .result = OCLET_RESULT(found)));
    for (size_t i = 0; i < count; i++)
        if (data[i].mass + data[data[i].next].mass > 99)
            expected[heavy++] = (star){data[i].mass + data[data[i].next].mass, data[i].id, data[i].next};
    assert_int_equal(found, heavy);
    assert_memory_equal(contents(kept), expected, count * sizeof *expected);

    long ids;
    assert_ok(REDUCE(.in = all, .expression = "x.id", .preamble = STAR, .result = OCLET_RESULT(ids)));
    assert_int_equal(ids, count * (count - 1) / 2);
}

TEST(a_struct_needs_its_type) {
    oclet_buffer *named = stars(1, NULL, "star"), *nameless = stars(1, NULL, NULL),
                 *out = test_buffer(OCLET_INT, 1, NULL);
    assert_refused(EVALUATE(.out = out, .expression = "s.id", OCLET_INPUTS(OCLET_INPUT("s", nameless))),
                   "s holds structs", "struct_name");
    assert_refused(EVALUATE(.out = nameless, .expression = "0"), "out holds structs", "struct_name");
    assert_refused(SELECT(.in = named, .out = out, .predicate = "1"), "12-byte structs", "int");
    assert_refused(SELECT(.in = named, .out = stars(1, NULL, "moon"), .predicate = "1"), "star", "moon");
    assert_refused(SCAN(.in = named, .out = out), "in is not a scalar or a vector");
    assert_fails(EVALUATE(.out = named, .expression = "0", .preamble = STAR), OCLET_ERROR_BUILD, "expression: 0");
    assert_fails(EVALUATE(.out = out, .expression = "s.id", .preamble = "typedef struct { int id; } star;",
                          OCLET_INPUTS(OCLET_INPUT("s", named))),
                 OCLET_ERROR_BUILD, "size_of_star_must_be_12_bytes");
    oclet_buffer *large = MADE(NEW_BUFFER(.element_bytes = 1025, .count = 1, .struct_name = "star"));
    assert_fails(EVALUATE(.out = large, .expression = "0"), OCLET_ERROR_UNSUPPORTED, "the limit is 1024");
}

TEST(shapes_that_do_not_fit_are_both_named) {
    oclet_buffer *x = INTS(counting, 3, 4), *other = INTS(NULL, 4, 3), *row = INTS(NULL, 3);
    int sum;
    assert_refused(EVALUATE(.out = x, .expression = "y", OCLET_INPUTS(OCLET_INPUT("y", row))), "y has the shape (3)",
                   "(3, 4)");
    assert_refused(EVALUATE(.out = row, .expression = "y", OCLET_INPUTS(OCLET_INPUT("y", x))), "(3, 4)", "(3)");
    assert_refused(SCAN(.in = x, .out = other), "out has the shape (4, 3)", "(3, 4)");
    assert_refused(REDUCE(.in = x, .out = row, .axes = OCLET_AXIS(0)), "(3, 4)", "(1, 4)", "out has the shape (3)");
    assert_refused(REDUCE(.in = x, .out = row, .axes = OCLET_AXIS(2)), "an axis that the shape (3, 4) lacks");
    assert_refused(REDUCE(.in = x, .out = row, .axes = OCLET_AXIS(-3)), "an axis that the shape (3, 4) lacks");
    assert_refused(REDUCE(.in = x, .out = row, .axes = OCLET_AXIS(40)), "an axis that the shape (3, 4) lacks");
    assert_refused(REDUCE(.in = x, .axes = OCLET_AXIS(1), .result = OCLET_RESULT(sum)), "result takes one value");
    assert_refused(REDUCE(.in = x, .out = other, .out_offset = 1, .axes = OCLET_AXIS(1)), "out_offset");
    assert_refused(REDUCE(.in = x, .out = row, .axes = 1), "OCLET_AXIS(axis)");
    assert_refused(REDUCE(.in = x, .out = row), "give axes");
    assert_refused(SCAN(.in = x, .out = x, .axes = OCLET_AXIS(0) | OCLET_AXIS(1)), "one axis");
    oclet_buffer *repeated = MADE(oclet_buffer_broadcast(row, &(oclet_shape){OCLET_SHAPE(4, 3)}));
    assert_refused(EVALUATE(.out = repeated, .expression = "i"), "out is written", "overlap each other");
    assert_holds(row, int, 0, 0, 0);
}

TEST(a_long_column_keeps_its_small_steps) {
    skip_unless(!is_oclgrind(), "it has too many items to interpret");
    enum { LENGTH = 1000000 };
    oclet_buffer *tenths = MADE(NEW_BUFFER(.type = OCLET_FLOAT, OCLET_SHAPE(LENGTH, 2)));
    oclet_buffer *sums = test_buffer(OCLET_FLOAT, 2, NULL);
    assert_ok(oclet_fill(test_queue(), tenths, 0, (size_t)2 * LENGTH, &(float){0.1f}, 1, NULL));
    assert_ok(REDUCE(.in = tenths, .out = sums, .axes = OCLET_AXIS(0), .combine = "a + b", .identity = "0"));
    assert_float_equal(((float *)contents(sums))[1], LENGTH * 0.1f, 50);
}

TEST(a_result_that_does_not_fit_is_named_by_its_number) {
    oclet_buffer *x = INTS(((int[]){1, 2, 3, 300, 5, 6, 7, 8}), 2, 2, 2);
    oclet_buffer *out = test_buffer(OCLET_UCHAR, 4, NULL), *turned = MADE(oclet_buffer_transpose(x, NULL, 0));
    oclet_status status = REDUCE(.in = turned, .out = out, .op = OCLET_MAX, .axes = OCLET_AXIS(1));
    assert_refused(status ? status : oclet_queue_finish(test_queue()), "result 2 does not fit");
}

TEST(a_synchronous_call_reports_its_own_bad_index) {
    setenv("OCLET_SYNC", "1", 1);
    oclet_buffer *keys = BUFFER(OCLET_INT, int, 1, 2), *out = test_buffer(OCLET_INT, 2, NULL);
    oclet_status status =
        EVALUATE(.out = out, .expression = "t(k)", OCLET_INPUTS(OCLET_INPUT("k", keys), OCLET_TABLE("t", keys)));
    unsetenv("OCLET_SYNC");
    assert_refused(status, "item 1 reads the table t at index 2");
}
