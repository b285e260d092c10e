/* What oclet_sort promises its caller, apart from sizes and types. */
#include "sort/reference.h"

TEST(a_descending_sort_keeps_equal_keys_in_order) {
    oclet_buffer *keys = BUFFER(OCLET_INT, int, 1, 1), *values = BUFFER(OCLET_INT, int, 'a', 'b');
    assert_ok(SORT(.keys = keys, .values = values, .descending = true));
    assert_holds(keys, int, 1, 1);
    assert_holds(values, int, 'a', 'b');
}

TEST(each_row_is_sorted_on_its_own) {
    oclet_buffer *keys = BUFFER(OCLET_INT, int, 3, -1, 2, 0, 0, -7), *values = BUFFER(OCLET_INT, int, 0, 1, 2, 3, 4, 5);
    assert_ok(SORT(.keys = keys, .values = values, .row_length = 1));
    assert_holds(keys, int, 3, -1, 2, 0, 0, -7);
    assert_ok(SORT(.keys = keys, .values = values, .row_length = 3));
    assert_holds(keys, int, -1, 2, 3, -7, 0, 0);
    assert_holds(values, int, 1, 2, 0, 5, 3, 4);
}

TEST(only_the_low_key_bits_are_compared) {
    oclet_buffer *keys = BUFFER(OCLET_INT, int, -1, 0x12, 0x21, 0x02), *values = BUFFER(OCLET_INT, int, 0, 1, 2, 3);
    assert_ok(SORT(.keys = keys, .values = values, .key_bits = 4));
    assert_holds(keys, int, 0x21, 0x12, 0x02, -1);
    assert_ok(SORT(.keys = keys, .values = values, .key_bits = 32));
    assert_holds(keys, int, -1, 0x02, 0x12, 0x21);
}

TEST(zeros_are_equal_and_nan_is_last_in_either_direction) {
    for (int descending = 0; descending <= 1; descending++) {
        oclet_buffer *keys = BUFFER(OCLET_FLOAT, float, -NAN, 0.0f, -0.0f, NAN, 1, 0.0f, -INFINITY, -0.0f);
        oclet_buffer *values = BUFFER(OCLET_INT, int, 0, 1, 2, 3, 4, 5, 6, 7);
        assert_ok(SORT(.keys = keys, .values = values, .descending = descending));
        if (descending) {
            assert_holds(keys, float, 1, 0.0f, -0.0f, 0.0f, -0.0f, -INFINITY, -NAN, NAN);
            assert_holds(values, int, 4, 1, 2, 5, 7, 6, 0, 3);
        } else {
            assert_holds(keys, float, -INFINITY, 0.0f, -0.0f, 0.0f, -0.0f, 1, -NAN, NAN);
            assert_holds(values, int, 6, 1, 2, 5, 7, 4, 0, 3);
        }
        CHECK_SORT(OCLET_FLOAT, .length = 12001, .descending = descending);
    }
}

TEST(keys_and_values_may_be_views_of_one_buffer_if_they_are_apart) {
    oclet_buffer *whole = BUFFER(OCLET_INT, int, 9, 3, 1, 2, 30, 10, 20, 9);
    oclet_buffer *keys = oclet_buffer_view(whole, &(oclet_view_desc){.offset = 1, .count = 3});
    oclet_buffer *close = oclet_buffer_view(whole, &(oclet_view_desc){.offset = 3, .count = 3});
    assert_refused(SORT(.keys = keys, .values = close), "overlap");
    assert_ok(SORT(.keys = keys, .values = oclet_buffer_view(whole, &(oclet_view_desc){.offset = 4, .count = 3})));
    assert_holds(whole, int, 9, 1, 2, 3, 10, 20, 30, 9);
}

TEST(bad_operands_are_refused_and_nothing_moves) {
    oclet_buffer *keys = BUFFER(OCLET_INT, int, 3, 2, 1);
    assert_refused(oclet_sort(test_queue(), NULL, NULL), "oclet_sort", "descriptor");
    assert_refused(SORT(.keys = test_buffer(OCLET_INT2, 3, NULL)), "keys must be scalars", "int2");
    assert_refused(SORT(.keys = keys, .values = test_buffer(OCLET_INT, 4, NULL)), "4 values for 3 keys");
    assert_refused(SORT(.keys = keys, .values = keys), "overlap");
    assert_refused(SORT(.keys = keys, .key_bits = 33), "key_bits is 33", "int has 32");
    assert_refused(SORT(.keys = test_buffer(OCLET_FLOAT, 3, NULL), .key_bits = 8), "integer keys", "float");
    assert_refused(SORT(.keys = keys, .row_length = 2), "row_length is 2", "3 keys");

    oclet_buffer_desc desc = {.label = "fixed", .type = OCLET_INT, .count = 3, .access = OCLET_READ_ONLY};
    assert_refused(SORT(.keys = oclet_buffer_create(test_context(), &desc)), "keys", "\"fixed\" is read-only");
    desc.access = OCLET_WRITE_ONLY;
    assert_refused(SORT(.keys = keys, .values = oclet_buffer_create(test_context(), &desc)), "values", "write-only");
    desc = (oclet_buffer_desc){.element_bytes = 4, .count = 3};
    assert_refused(SORT(.keys = oclet_buffer_create(test_context(), &desc)), "keys must be scalars", "struct");
    assert_holds(keys, int, 3, 2, 1);
}

TEST(an_axis_along_which_keys_are_neighbours_makes_rows) {
    oclet_buffer *keys = BUFFER(OCLET_INT, int, 3, -1, 2, 0, 0, -7), *values = BUFFER(OCLET_INT, int, 0, 1, 2, 3, 4, 5);
    assert_ok(SORT(.keys = NEW_VIEW(keys, OCLET_SHAPE(2, 3)), .values = values, .axes = OCLET_AXIS(-1)));
    assert_holds(keys, int, -1, 2, 3, -7, 0, 0);
    assert_holds(values, int, 1, 2, 0, 5, 3, 4);
    assert_ok(SORT(.keys = NEW_VIEW(keys, OCLET_SHAPE(3, 2), .strides = {1, 3}), .descending = true,
                   .axes = OCLET_AXIS(0), .values = NEW_VIEW(values, OCLET_SHAPE(3, 2), .strides = {1, 3})));
    assert_holds(keys, int, 3, 2, -1, 0, 0, -7);
    assert_ok(SORT(.keys = keys, .values = NEW_VIEW(values, OCLET_SHAPE(3, 2))));
    assert_holds(values, int, 5, 1, 3, 4, 2, 0);
}

TEST(an_empty_axis_or_one_of_a_single_key_leaves_nothing_to_do) {
    oclet_buffer *keys = BUFFER(OCLET_INT, int, 3, 2, 1);
    for (int axis = 0; axis < 2; axis++)
        assert_ok(SORT(.keys = NEW_VIEW(keys, OCLET_SHAPE(0, 3)), .values = test_buffer(OCLET_INT, 0, NULL),
                       .axes = OCLET_AXIS(axis)));
    assert_ok(SORT(.keys = NEW_VIEW(keys, OCLET_SHAPE(2, 1), .strides = {2, 1}), .axes = OCLET_AXIS(1)));
    assert_holds(keys, int, 3, 2, 1);
}

TEST(bad_axes_and_shapes_are_refused_and_nothing_moves) {
    oclet_buffer *whole = BUFFER(OCLET_INT, int, 6, 5, 4, 3, 2, 1), *keys = NEW_VIEW(whole, OCLET_SHAPE(2, 3));
    oclet_buffer *turned = NEW_VIEW(test_buffer(OCLET_INT, 6, NULL), OCLET_SHAPE(3, 2));
    assert_refused(SORT(.keys = keys, .axes = OCLET_AXIS(1), .row_length = 3), "axes and row_length");
    assert_refused(SORT(.keys = keys, .axes = OCLET_AXIS(0) | OCLET_AXIS(-1)), "several axes");
    assert_refused(SORT(.keys = keys, .axes = OCLET_AXIS(2)), "an axis that the shape (2, 3) lacks");
    assert_refused(SORT(.keys = whole, .axes = OCLET_AXIS(-2)), "an axis that the shape (6) lacks");
    assert_refused(SORT(.keys = keys, .values = turned), "(2, 3)", "(3, 2)");
    assert_refused(SORT(.keys = keys, .values = test_buffer(OCLET_INT, 5, NULL)), "(2, 3)", "(5)");
    assert_refused(SORT(.keys = whole, .values = turned, .axes = OCLET_AXIS(0)), "(6)", "(3, 2)");
    assert_refused(SORT(.keys = NEW_VIEW(whole, OCLET_SHAPE(2, 3), .strides = {0, 1})), "keys", "overlap each other");
    assert_refused(SORT(.keys = NEW_VIEW(whole, OCLET_SHAPE(2), .strides = {4}),
                        .values = NEW_VIEW(whole, .offset = 1, OCLET_SHAPE(2), .strides = {3})),
                   "the keys and the values overlap");
    assert_holds(whole, int, 6, 5, 4, 3, 2, 1);
}

TEST(values_that_could_not_be_made_do_not_mean_keys_alone) {
    oclet_buffer *keys = BUFFER(OCLET_INT, int, 3, 2, 1);
    oclet_buffer *failed = oclet_buffer_create(test_context(), &(oclet_buffer_desc){.count = 3});
    assert_refused(SORT(.keys = keys, .values = failed), "values", "give a type");
    assert_refused(SORT(.keys = failed), "keys");
    assert_holds(keys, int, 3, 2, 1);
}

static uint32_t *counting(size_t count, bool down) {
    uint32_t *words = test_memory(count * sizeof *words + 1);
    for (size_t i = 0; i < count; i++)
        words[i] = (uint32_t)(down ? count - 1 - i : i);
    return words;
}

TEST(a_sort_of_any_size_follows_its_wait_list_and_signals_once) {
    const size_t counts[] = {0, 1, 4, affordable(300007)};
    oclet_queue *queue = test_new_queue(true);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        oclet_buffer *keys = test_buffer(OCLET_INT, counts[i], counting(counts[i], true));
        oclet_buffer *values = test_buffer(OCLET_INT, counts[i], counting(counts[i], false));
        oclet_event *user_event = MADE(oclet_user_event_create(test_context(), NULL));
        oclet_event_list events = {0};
        assert_ok(oclet_event_list_add(&events, user_event));
        assert_ok(
            oclet_sort(queue, &(oclet_sort_desc){.keys = keys, .values = values}, &(oclet_sync){&events, &events}));
        assert_int_equal(events.count, 2);
        if (affordable(SIZE_MAX) == SIZE_MAX) // a poll flushes, which blocks on a simulator
            assert_false(oclet_event_poll(events.events[1]));
        assert_ok(oclet_user_event_complete(user_event));
        assert_ok(oclet_event_list_wait(&events));
        oclet_event_list_clear(&events);
        assert_words(keys, counting(counts[i], false), counts[i]);
        assert_words(values, counting(counts[i], true), counts[i]);
    }
}

enum { THREADS = 4, ROUNDS = 5 };

typedef struct crowd {
    oclet_queue *queues[2];
    oclet_buffer *keys[THREADS], *values[THREADS];
} crowd;

static bool sort_to_and_fro(size_t index, void *data) {
    const crowd *all = data;
    for (size_t round = 0; round < ROUNDS; round++) {
        oclet_sort_desc desc = {.keys = all->keys[index], .values = all->values[index], .descending = round % 2};
        if (oclet_sort(all->queues[(index + round) % 2], &desc, NULL) != OCLET_OK)
            return false;
    }
    return true;
}

TEST(threads_may_sort_at_once_on_shared_queues) {
    skip_unless(affordable(SIZE_MAX) == SIZE_MAX, "the simulator serves one thread");
    enum { COUNT = 300007 };
    const uint32_t *up = counting(COUNT, false), *down = counting(COUNT, true);
    crowd all = {.queues = {test_queue(), test_new_queue(true)}};
    for (size_t i = 0; i < THREADS; i++) {
        all.keys[i] = test_buffer(OCLET_INT, COUNT, down);
        all.values[i] = test_buffer(OCLET_INT, COUNT, up);
    }
    test_threads(THREADS, sort_to_and_fro, &all);
    for (size_t i = 0; i < THREADS; i++) {
        assert_words(all.keys[i], up, COUNT);
        assert_words(all.values[i], down, COUNT);
    }
}
