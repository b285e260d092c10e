/* Results and outputs of another type than the items. pairing_test.c has the rarer pairs. */
#include "common.h"

TEST(bytes_sum_into_a_wide_result) {
    uint8_t data[1000];
    memset(data, 200, sizeof data);
    unsigned long total = 0;
    assert_ok(REDUCE(.in = test_buffer(OCLET_UCHAR, sizeof data, data), .result = OCLET_RESULT(total)));
    assert_int_equal(total, 200000);
}

TEST(a_condition_on_floats_is_counted_as_an_integer) {
    oclet_buffer *floats = BUFFER(OCLET_FLOAT, float, 0.5f, 2, 3, 4);
    int count = 0;
    assert_ok(REDUCE(.in = floats, .expression = "x > 0", .result = OCLET_RESULT(count)));
    assert_int_equal(count, 4);
}

TEST(items_are_compared_in_the_type_of_the_expression) {
    int where[2] = {-7, -7};
    assert_ok(REDUCE(.in = BUFFER(OCLET_INT, int, 1, 2, 3, 4), .expression = "fabs(x - 2.9f)", .op = OCLET_ARGMIN,
                     .result = OCLET_RESULT(where[0])));
    assert_memory_equal(where, ((int[]){2, -7}), sizeof where);
}

TEST(an_index_fits_its_result_or_is_an_error) {
    int data[300] = {[299] = 1};
    uint8_t narrow = 9;
    short enough = 0;
    float real;
    oclet_buffer *in = test_buffer(OCLET_INT, COUNT_OF(data), data), *none = test_buffer(OCLET_INT, 0, NULL);
    assert_refused(REDUCE(.in = in, .op = OCLET_ARGMAX, .result = OCLET_RESULT(narrow)), "299", "uchar, cannot hold");
    assert_int_equal(narrow, 9);
    assert_refused(REDUCE(.in = in, .op = OCLET_ARGMAX, .result = OCLET_RESULT(real)), "must be an integer");
    assert_ok(REDUCE(.in = in, .op = OCLET_ARGMAX, .result = OCLET_RESULT(enough)));
    assert_int_equal(enough, 299);
    assert_ok(REDUCE(.in = none, .op = OCLET_ARGMAX, .result = OCLET_RESULT(enough)));
    assert_true(enough == -1);
}

TEST(fractions_are_dropped_only_on_request) {
    oclet_buffer *odd = BUFFER(OCLET_INT, int, 1, 3, 5), *floats = test_buffer(OCLET_FLOAT, 3, NULL);
    int whole = 0;
    float real = 0;
    assert_refused(REDUCE(.in = odd, .expression = "x * 0.5f", .result = OCLET_RESULT(whole)), "the items are float",
                   "result is of type int", "set type");
    assert_refused(REDUCE(.in = odd, .expression = "x * 0.5f", .out = odd), "out is of type int");
    assert_refused(SCAN(.in = odd, .expression = "x * 0.5f", .out = odd), "out is of type int");
    assert_refused(SELECT(.in = odd, .expression = "x * 0.5f", .out = odd, .predicate = "1"), "out is of type int");
    assert_refused(REDUCE(.in = floats, .result = OCLET_RESULT(whole)), "the items are float");
    assert_holds(odd, int, 1, 3, 5);

    assert_ok(REDUCE(.in = odd, .expression = "x * 0.5f", .result = OCLET_RESULT(real)));
    assert_true(real == 4.5f);
    assert_refused(REDUCE(.in = odd, .expression = "x * 0.5f", .type = OCLET_FLOAT, .result = OCLET_RESULT(whole)),
                   "the answer is 4.5");
    assert_ok(REDUCE(.in = odd, .expression = "x * 0.5f", .type = OCLET_INT, .result = OCLET_RESULT(whole)));
    assert_int_equal(whole, 3);
}

TEST(a_narrow_result_gets_the_answer_or_an_error) {
    uint8_t narrow = 0;
    assert_ok(REDUCE(.in = BUFFER(OCLET_INT, int, 300, -295), .result = OCLET_RESULT(narrow)));
    assert_refused(REDUCE(.in = BUFFER(OCLET_INT, int, 100, 200), .result = OCLET_RESULT(narrow)), "the answer is 300");
    assert_refused(REDUCE(.in = BUFFER(OCLET_INT, int, 1, -2), .result = OCLET_RESULT(narrow)), "the answer is -1");
    assert_int_equal(narrow, 5);
}

TEST(the_least_is_found_before_it_is_narrowed) {
    oclet_buffer *in = BUFFER(OCLET_INT, int, 257, 5), *out = test_buffer(OCLET_UCHAR, 1, NULL);
    oclet_buffer *none = test_buffer(OCLET_INT, 0, NULL);
    uint8_t least = 0;
    assert_ok(REDUCE(.in = in, .op = OCLET_MIN, .out = out, .result = OCLET_RESULT(least)));
    assert_int_equal(least, 5);
    assert_holds(out, uint8_t, 5);
    assert_ok(REDUCE(.in = none, .op = OCLET_MIN, .out = out, .result = OCLET_RESULT(least)));
    assert_int_equal(least, 255);
    assert_holds(out, uint8_t, 255);

    oclet_buffer *negative = BUFFER(OCLET_INT, int, 5, -1);
    assert_refused(REDUCE(.in = negative, .op = OCLET_MIN, .out = out, .result = OCLET_RESULT(least)), "does not fit");
    assert_ok(REDUCE(.in = negative, .op = OCLET_MIN, .out = out));
    assert_refused(oclet_queue_finish(test_queue()), "oclet_reduce: result 0 does not fit in the uchar");
}

TEST(a_result_without_a_type_is_refused) {
    oclet_buffer *in = BUFFER(OCLET_INT, int, 1, 2);
    int sum = 9;
    assert_refused(REDUCE(.in = in, .result = {&sum}), "OCLET_RESULT(variable)");
    assert_refused(REDUCE(.in = in, .result = {&sum, sizeof sum, OCLET_LONG}), "OCLET_RESULT(variable)");
    assert_refused(SELECT(.in = in, .out = in, .predicate = "x", .result = {&sum}), "OCLET_RESULT(variable)");
    assert_int_equal(sum, 9);
}

// Intel's compiler for CPUs has crashed on this.
TEST(the_greatest_int_goes_into_a_long) {
    int64_t greatest;
    assert_ok(REDUCE(.in = BUFFER(OCLET_INT, int, -7, -3, -9), .op = OCLET_MAX, .result = OCLET_RESULT(greatest)));
    assert_int_equal(greatest, -3);
}
