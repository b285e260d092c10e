/* Element-wise expressions and select, and what all expressions share. */
#include "common.h"

#include <math.h>

TEST(mixed_types_and_scalars_on_either_side) {
    oclet_buffer *bytes = BUFFER(OCLET_UCHAR, uint8_t, 1, 2, 250), *longs = BUFFER(OCLET_LONG, int64_t, -1, 0, 1);
    oclet_buffer *scale = BUFFER(OCLET_FLOAT, float, 0.5f), *out = test_buffer(OCLET_FLOAT, 3, NULL);
    // The names are ones that the library's own kernels use.
    assert_ok(
        EVALUATE(.out = out, .expression = "count * TILE + first * out.y + source + i // a comment",
                 OCLET_INPUTS(OCLET_INPUT("count", bytes), OCLET_INPUT("TILE", scale), OCLET_INPUT("first", longs),
                              OCLET_INPUT("out", (cl_int2){{0, 100}}), OCLET_INPUT("source", 0.25))));
    assert_holds(out, float, -99.25f, 2.25f, 227.25f);
}

TEST(many_inputs) {
    enum { COUNT = 40 };
    oclet_input inputs[COUNT];
    char names[COUNT][8], expression[COUNT * 8] = "0";
    for (int i = 0; i < COUNT; i++) {
        snprintf(names[i], sizeof names[i], "v%d", i);
        snprintf(expression + strlen(expression), 8, "+v%d", i);
        oclet_buffer *buffer = BUFFER(OCLET_INT, int, i, -2 * i);
        inputs[i] = OCLET_INPUT(names[i], buffer);
    }
    oclet_buffer *out = test_buffer(OCLET_INT, 2, NULL);
    assert_ok(EVALUATE(.out = out, .expression = expression, .inputs = inputs, .input_count = COUNT));
    assert_holds(out, int, 780, -1560);
}

TEST(errors_point_at_the_text) {
    oclet_buffer *x = BUFFER(OCLET_INT, int, 1, 2);
    int result;
    assert_fails(EVALUATE(.out = x, .expression = "x + missing", OCLET_INPUTS(OCLET_INPUT("x", x))), OCLET_ERROR_BUILD,
                 "oclet_evaluate", "expression:1:5", "expression: x + missing", "inputs: int x, long i");
    assert_fails(EVALUATE(.out = x, .expression = "f()", .preamble = "\nint f(void) { return nothing; }"),
                 OCLET_ERROR_BUILD, "preamble:2:22");
    assert_fails(SELECT(.in = x, .out = x, .predicate = "x = 1"), OCLET_ERROR_BUILD, "predicate:1:");
    assert_fails(REDUCE(.in = x, .result = OCLET_RESULT(result), .combine = "a + c", .identity = "0"),
                 OCLET_ERROR_BUILD, "combine:1:5");
    assert_holds(x, int, 1, 2);
}

TEST(bad_inputs_are_refused) {
    oclet_buffer *x = BUFFER(OCLET_INT, int, 1, 2), *longer = test_buffer(OCLET_INT, 3, NULL);
    static const char *const not_names[] = {NULL, "", "2x", "a b", "x) { return 0; } //", "é"};
    for (size_t i = 0; i < COUNT_OF(not_names); i++)
        assert_refused(EVALUATE(.out = x, .expression = "0", OCLET_INPUTS(OCLET_INPUT(not_names[i], 1))),
                       "is not a C identifier");
    assert_refused(EVALUATE(.out = x), "the expression is NULL");
    assert_refused(EVALUATE(.out = x, .expression = "i", OCLET_INPUTS(OCLET_INPUT("i", 1))),
                   "taken by the item's index");
    assert_refused(EVALUATE(.out = x, .expression = "a", OCLET_INPUTS(OCLET_INPUT("a", 1), OCLET_INPUT("a", x))),
                   "\"a\" is taken by an earlier input");
    assert_refused(SCAN(.in = x, .out = x, OCLET_INPUTS(OCLET_INPUT("x", 1))), "\"x\" is taken by the element of in");
    assert_refused(EVALUATE(.out = x, .expression = "a", OCLET_INPUTS(OCLET_INPUT("a", longer))),
                   "a has 3 elements, but there are 2 items");
    assert_refused(EVALUATE(.out = x, .expression = "a", OCLET_INPUTS(OCLET_INPUT("a", OCLET_LOCAL(4)))),
                   "neither a number nor");
    assert_refused(EVALUATE(.out = x, .expression = "0", .input_count = 1), "inputs is NULL");
    assert_refused(EVALUATE(.out = x, .expression = "0", .input_count = OCLET_MAX_INPUTS + 1), "over the limit of 256");
    assert_holds(x, int, 1, 2);
}

TEST(select_in_place_with_the_count_on_the_device) {
    size_t count = affordable(200001), passed = 0, found;
    uint32_t *data = random_words(count);
    oclet_buffer *items = test_buffer(OCLET_UINT, count, data), *counts = BUFFER(OCLET_INT, int, -1, -1);
    for (size_t i = 0; i < count; i++)
        if (data[i] % 4 != 0)
            data[passed++] = data[i];
    assert_ok(SELECT(.in = items, .out = items, .predicate = "x % 4", .count = counts, .count_offset = 1,
                     .result = OCLET_RESULT(found)));
    assert_int_equal(found, passed);
    assert_holds(counts, int, -1, (int)passed);
    assert_words(items, data, count);
}

TEST(select_indices_by_flags_into_a_short_buffer) {
    oclet_buffer *flags = BUFFER(OCLET_UCHAR, uint8_t, 0, 1, 1, 0, 7, 1);
    oclet_buffer *two = test_buffer(OCLET_ULONG, 2, NULL), *none = test_buffer(OCLET_ULONG, 0, NULL);
    size_t found[2];
    assert_ok(SELECT(.in = flags, .out = two, .predicate = "x", .expression = "i", .result = OCLET_RESULT(found[0])));
    assert_ok(SELECT(.in = flags, .out = none, .predicate = "x", .expression = "i", .result = OCLET_RESULT(found[1])));
    assert_holds(two, uint64_t, 1, 2);
    assert_int_equal(found[0], 4);
    assert_int_equal(found[1], 4);
}

TEST(select_mistakes_are_refused) {
    oclet_buffer *x = BUFFER(OCLET_INT, int, 1, 2), *floats = test_buffer(OCLET_FLOAT, 1, NULL);
    assert_refused(SELECT(.in = x, .out = x), "the predicate is NULL");
    assert_refused(SELECT(.in = x, .out = x, .predicate = "x", .count = floats), "count must hold int");
    assert_refused(SELECT(.in = x, .out = x, .predicate = "x", .count = x), "count lies within out");
    assert_holds(x, int, 1, 2);
}

TEST(the_index_is_signed) {
    oclet_buffer *out = test_buffer(OCLET_FLOAT, 3, NULL);
    assert_ok(EVALUATE(.out = out, .expression = "(i - 2) + (i - u) * 10 + (i + 65536) * (i + 65536) / 0x40000000",
                       OCLET_INPUTS(OCLET_INPUT("u", 1u))));
    assert_holds(out, float, -8, 3, 14);
}

TEST(select_fails_if_items_would_be_dropped_unseen) {
    size_t count = affordable(100001);
    uint32_t *data = test_memory(count * sizeof *data);
    data[1] = 5, data[count / 2] = 6, data[count - 1] = 7;
    oclet_buffer *in = test_buffer(OCLET_UINT, count, data), *two = test_buffer(OCLET_UINT, 2, NULL);
    oclet_buffer *three = test_buffer(OCLET_UINT, 3, NULL), *counter = test_buffer(OCLET_INT, 1, NULL);
    assert_ok(SELECT(.in = in, .out = three, .predicate = "x % 4"));
    assert_holds(three, uint32_t, 5, 6, 7);
    assert_ok(SELECT(.in = in, .out = two, .predicate = "x % 4", .count = counter));
    assert_holds(two, uint32_t, 5, 6);
    assert_holds(counter, int, 3);

    oclet_event_list events = {0};
    const oclet_select_desc desc = {.in = in, .out = two, .predicate = "x % 4"};
    assert_ok(oclet_select(test_queue(), &desc, &(oclet_sync){.signal = &events}));
    assert_refused(oclet_read(test_queue(), two, 0, 2, data, NULL), "oclet_select: 3 passed, but out holds only 2");
    assert_int_equal(events.count, 1);
    assert_refused(oclet_event_list_wait(&events), "3 passed");
    oclet_event_list_clear(&events);
    assert_ok(SELECT(.in = in, .out = test_buffer(OCLET_UINT, 0, NULL), .predicate = "x % 4"));
    assert_refused(oclet_queue_finish(test_queue()), "3 passed");
}

TEST(an_algorithm_mends_only_the_failed_elements_that_it_overwrites) {
    oclet_buffer *in = BUFFER(OCLET_UINT, uint32_t, 1, 2, 3, 5), *whole = BUFFER(OCLET_UINT, uint32_t, 9, 9, 9, 9);
    oclet_buffer *first = NEW_VIEW(whole, .count = 2), *third = NEW_VIEW(whole, .offset = 2, .count = 1);
    oclet_buffer *last = NEW_VIEW(whole, .offset = 3, .count = 1);
    uint32_t found[4];
    assert_ok(SELECT(.in = in, .out = NEW_VIEW(whole, .count = 3), .predicate = "x % 4"));
    assert_refused(oclet_queue_finish(test_queue()), "4 passed");
    assert_refused(SCAN(.in = first, .out = first), "4 passed");
    assert_refused(SELECT(.in = last, .out = first, .predicate = "x % 4"), "4 passed");
    assert_ok(SCAN(.in = NEW_VIEW(in, .count = 2), .out = first));
    assert_holds(first, uint32_t, 0, 1);
    assert_refused(oclet_read(test_queue(), third, 0, 1, found, NULL), "4 passed");
    assert_ok(REDUCE(.in = last, .out = whole, .out_offset = 2));
    assert_holds(whole, uint32_t, 0, 1, 9, 9);
}

TEST(each_expression_has_a_row_in_the_profile) {
    setenv("OCLET_PROFILE", "1", 1);
    oclet_buffer *x = BUFFER(OCLET_INT, int, 1, 2);
    unsetenv("OCLET_PROFILE");
#define LONG_START "/* the two texts agree for longer than a column is wide */ "
    assert_ok(EVALUATE(.out = x, .expression = LONG_START "1"));
    assert_ok(EVALUATE(.out = x, .expression = LONG_START "2"));
    assert_ok(EVALUATE(.out = x, .expression = LONG_START "2", .label = "twos"));
    assert_ok(REDUCE(.in = x, .out = x));
    test_capture_begin();
    oclet_status status = test_close_context();
    const char *table = test_capture_end();
    assert_ok(status);
    assert_non_null(strstr(table, "launch evaluate: " LONG_START "1 ("));
    assert_non_null(strstr(table, "launch evaluate: " LONG_START "2 ("));
    assert_non_null(strstr(table, "launch twos ("));
    assert_non_null(strstr(table, "launch reduce sum: x ("));
}
