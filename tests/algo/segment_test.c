/* Reduce and scan by starts and by keys, against loops on the host. */
#include "common.h"

#include <math.h>

// Composes maps of the form x -> scale * x + shift, modulo 2^16, so that the order matters.
#define IN_ORDER                                                                                                       \
    .combine = "(a >> 16) * (b >> 16) << 16 | ((a & 0xffff) * (b >> 16) + b) & 0xffff", .identity = "0x10000"
enum { NO_CHANGE = 0x10000 };

static uint32_t compose(uint32_t a, uint32_t b) {
    return (a >> 16) * (b >> 16) << 16 | (((a & 0xffff) * (b >> 16) + b) & 0xffff);
}

typedef struct trial {
    size_t count, segments;
    uint32_t *items, *keys, *starts, *expected;
    oclet_buffer *in, *by_keys, *by_starts, *out;
} trial;

// Lengths are tiny, as long as one lane adds up or one more, about a tile, or mostly 0; and one segment may have nearly
// everything.
static size_t random_length(size_t style, size_t count) {
    static const size_t longest[] = {2, 9, 16, 17, 130, 9000};
    if (style < COUNT_OF(longest))
        return test_random_below(longest[style]);
    if (style == COUNT_OF(longest))
        return (size_t)1 << (4 + test_random_below(10));
    return test_random_below(3000) == 0 ? count : test_random_below(500) == 0;
}

static trial begin_trial(size_t round, bool covers_all) {
    static const size_t counts[] = {0, 1, 63, 1024, 3840, 4097, 8192, 70001, 150000};
    trial self = {affordable(counts[round % COUNT_OF(counts)])};
    size_t most = self.count + affordable(20000), style = test_random_below(8);
    self.items = malloc(4 * (most + 2) * sizeof(uint32_t));
    self.keys = self.items + most + 2, self.starts = self.keys + most + 2, self.expected = self.starts + most + 2;
    size_t end = self.count - (covers_all ? 0 : test_random_below(self.count / 8 + 1));
    self.starts[0] = covers_all ? 0 : (uint32_t)test_random_below(end / 8 + 1);
    while (self.segments < most && (self.starts[self.segments] < end || test_random_below(20) > 0)) {
        size_t next = self.starts[self.segments++] + random_length(style, self.count);
        self.starts[self.segments] = (uint32_t)(next < end && self.segments < most ? next : end);
    }
    for (size_t i = 0, segment = 0; i < self.count; i++) {
        bool changes = false;
        for (; segment <= self.segments && self.starts[segment] == i; segment++)
            changes = true;
        self.items[i] = (uint32_t)test_random() | NO_CHANGE;
        self.keys[i] = i == 0    ? 0
                       : changes ? (self.keys[i - 1] + 1 + (uint32_t)test_random_below(2)) % 3
                                 : self.keys[i - 1];
    }
    self.in = test_buffer(OCLET_UINT, self.count, self.items);
    self.by_keys = test_buffer(OCLET_UINT, self.count, self.keys);
    self.by_starts = test_buffer(OCLET_UINT, self.segments + 1, self.starts);
    return self;
}

static void end_trial(trial *self) {
    oclet_buffer *buffers[] = {self->in, self->by_keys, self->by_starts, self->out};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        oclet_release(buffers[i]);
    free(self->items);
}

static size_t rounds(void) {
    return is_exhaustive() ? 900 : is_oclgrind() ? 9 : 90;
}

TEST(reduce_by_starts) {
    for (size_t round = 0; round < rounds(); round++) {
        trial self = begin_trial(round, round % 2);
        for (size_t segment = 0; segment < self.segments; segment++) {
            self.expected[segment] = NO_CHANGE;
            for (size_t i = self.starts[segment]; i < self.starts[segment + 1]; i++)
                self.expected[segment] = compose(self.expected[segment], self.items[i]);
        }
        self.out = test_buffer(OCLET_UINT, self.segments, NULL);
        assert_ok(REDUCE(.in = self.in, .out = self.out, .starts = self.by_starts, IN_ORDER));
        assert_words(self.out, self.expected, self.segments);
        end_trial(&self);
    }
}

// The keys and the items are written over.
TEST(reduce_by_keys) {
    for (size_t round = 0; round < rounds(); round++) {
        trial self = begin_trial(round, true);
        size_t runs = 0, found;
        for (size_t i = 0; i < self.count; i++) {
            if (i == 0 || self.keys[i] != self.keys[i - 1])
                self.starts[runs] = self.keys[i], self.expected[runs++] = 0;
            self.expected[runs - 1] += self.items[i];
        }
        memcpy(self.items, self.expected, runs * sizeof *self.items);
        memcpy(self.keys, self.starts, runs * sizeof *self.keys);
        assert_ok(REDUCE(.in = self.in, .keys = self.by_keys, .out = self.in, .out_keys = self.by_keys,
                         .result = OCLET_RESULT(found)));
        assert_int_equal(found, runs);
        assert_words(self.in, self.items, self.count);
        assert_words(self.by_keys, self.keys, self.count);
        end_trial(&self);
    }
}

static void check_scan(bool by_keys, bool is_inclusive) {
    for (size_t round = 0; round < rounds(); round++) {
        trial self = begin_trial(round, round % 2);
        uint32_t total = NO_CHANGE;
        for (size_t i = 0; i < self.count; i++) {
            uint32_t before = i > 0 && self.keys[i] == self.keys[i - 1] ? total : NO_CHANGE;
            total = compose(before, self.items[i]);
            self.expected[i] = is_inclusive ? total : before;
        }
        oclet_buffer *out = by_keys ? self.by_keys : self.in;
        assert_ok(SCAN(.in = self.in, .out = out, .keys = by_keys ? self.by_keys : NULL,
                       .starts = by_keys ? NULL : self.by_starts, .inclusive = is_inclusive, IN_ORDER));
        assert_words(out, self.expected, self.count);
        end_trial(&self);
    }
}

TEST(scan_by_keys) {
    check_scan(true, false);
    if (is_exhaustive())
        check_scan(true, true);
}

TEST(scan_by_starts) {
    check_scan(false, true);
    if (is_exhaustive())
        check_scan(false, false);
}

static oclet_status finished(oclet_status status) {
    return status == OCLET_OK ? oclet_queue_finish(test_queue()) : status;
}

TEST(bad_starts_fail_the_command) {
    size_t count = affordable(70000);
    oclet_buffer *in = test_buffer(OCLET_UINT, count, NULL), *out = test_buffer(OCLET_UINT, 3, NULL);
#define WITH_STARTS(...)                                                                                               \
    finished(REDUCE(.in = in, .out = out, .starts = BUFFER(OCLET_UINT, uint32_t, __VA_ARGS__), IN_ORDER))
    assert_refused(WITH_STARTS(0, 9, 8, 10), "element 2 of starts is less than the one before it");
    assert_refused(WITH_STARTS(0, 1, 2, (uint32_t)count + 1), "element 3 of starts");
    assert_refused(WITH_STARTS(UINT32_MAX, 1, 2, 3), "element 0 of starts");
    assert_refused(WITH_STARTS(0, 1, 2), "there are 2 segments, but out has 3");
    oclet_buffer *few = test_buffer(OCLET_UINT, 10, NULL), *falling = BUFFER(OCLET_UINT, uint32_t, 0, 9, 8, 10);
    assert_refused(finished(REDUCE(.in = few, .out = out, .starts = falling, IN_ORDER)), "element 2 of starts");
    assert_ok(WITH_STARTS(5, 5, 5, 5));
    assert_holds(out, uint32_t, NO_CHANGE, NO_CHANGE, NO_CHANGE);

    uint32_t *words = random_words(count);
    for (size_t i = 0; i < count; i++)
        words[i] = i + 1 == count ? (uint32_t)count : i == 0 ? 0 : words[i] >> test_random_below(24);
    oclet_buffer *noise = test_buffer(OCLET_UINT, count, words), *many = test_buffer(OCLET_UINT, count - 1, NULL);
    assert_refused(finished(REDUCE(.in = in, .out = many, .starts = noise, IN_ORDER)), "of starts");
    assert_refused(finished(SCAN(.in = in, .out = in, .starts = noise, .inclusive = true, IN_ORDER)), "of starts");
}

// Wherever the work is cut, every start is checked, and the first bad one is named.
TEST(the_first_bad_start_is_named) {
    for (size_t round = 0; round < rounds() / 3; round++) {
        trial self = begin_trial(3 + round % 6, round % 2);
        size_t spoilt = test_random_below(self.segments + 1), bad = 0;
        size_t end = test_random_below(2) ? spoilt + 1 : self.segments + 1;
        for (size_t i = spoilt; i < end; i++)
            self.starts[i] = (uint32_t)test_random_below(self.count + self.count / 4);
        while (bad <= self.segments && self.starts[bad] <= self.count &&
               (bad == 0 || self.starts[bad] >= self.starts[bad - 1]))
            bad++;
        char message[64];
        snprintf(message, sizeof message, "element %zu of starts", bad);
        assert_ok(oclet_write(test_queue(), self.by_starts, 0, self.segments + 1, self.starts, NULL));
        self.out = test_buffer(OCLET_UINT, self.segments, NULL);
        if (bad <= self.segments) {
            assert_refused(finished(REDUCE(.in = self.in, .out = self.out, .starts = self.by_starts, IN_ORDER)),
                           message);
            assert_refused(
                finished(SCAN(.in = self.in, .out = self.in, .starts = self.by_starts, .inclusive = true, IN_ORDER)),
                message);
        }
        end_trial(&self);
    }
}

// So wide a total leaves a lane only one item.
TEST(wide_totals_of_short_and_long_segments) {
    enum { COUNT = 40 };
    float items[COUNT][4];
    for (size_t i = 0; i < COUNT; i++)
        items[i][0] = items[i][1] = items[i][2] = (float)i + 1, items[i][3] = -1;
    oclet_buffer *in = test_buffer(OCLET_FLOAT4, COUNT, items), *out = test_buffer(OCLET_FLOAT4, 2, NULL);
    assert_ok(REDUCE(.in = in, .out = out, .starts = BUFFER(OCLET_INT, int, 0, 16, 40)));
    assert_holds(out, float, 136, 136, 136, -16, 684, 684, 684, -24);
    assert_ok(REDUCE(.in = in, .out = out, .starts = BUFFER(OCLET_INT, int, 0, 3, 6)));
    assert_holds(out, float, 6, 6, 6, -3, 15, 15, 15, -3);
}

TEST(starts_and_results_may_have_gaps) {
    const size_t segments = affordable(9000), count = 3 * segments;
    uint32_t *items = random_words(count), *starts = random_words(2 * segments + 2), *sums = random_words(segments);
    for (size_t i = 0; i <= segments; i++)
        starts[2 * i] = (uint32_t)(3 * i - i % 3);
    for (size_t i = 0; i < segments; i++) {
        sums[segments - 1 - i] = 0;
        for (size_t at = starts[2 * i]; at < starts[2 * i + 2]; at++)
            sums[segments - 1 - i] += items[at];
    }
    oclet_buffer *out = test_buffer(OCLET_UINT, segments, NULL),
                 *all = test_buffer(OCLET_UINT, 2 * segments + 2, starts);
    assert_ok(REDUCE(.in = test_buffer(OCLET_UINT, count, items),
                     .out = MADE(oclet_buffer_slice(out, 0, segments - 1, segments, -1)),
                     .starts = MADE(oclet_buffer_slice(all, 0, 0, segments + 1, 2))));
    assert_words(out, sums, segments);
}

TEST(unique_keys_and_their_counts) {
    oclet_buffer *all = BUFFER(OCLET_FLOAT, float, 2, 9, 2, 9, -0.0f, 9, 0, 9, NAN, 9, -NAN, 9, 2, 9);
    oclet_buffer *keys = MADE(oclet_buffer_slice(all, 0, 0, 7, 2)), *found = test_buffer(OCLET_FLOAT, 3, NULL);
    oclet_buffer *lengths = test_buffer(OCLET_INT, 4, NULL), *runs = test_buffer(OCLET_INT, 1, NULL);
    assert_ok(REDUCE(.keys = keys, .out_keys = found, .count = runs));
    assert_holds(found, float, 2, -0.0f, NAN);
    assert_holds(runs, int, 4);
    assert_ok(REDUCE(.keys = keys, .expression = "1", .out = MADE(oclet_buffer_slice(lengths, 0, 3, 4, -1))));
    assert_holds(lengths, int, 1, 2, 2, 2);
    assert_refused(finished(REDUCE(.keys = keys, .out_keys = found)), "4 runs were found, but out_keys holds only 3");
}

TEST(a_sparse_matrix_times_a_vector) {
    oclet_buffer *y = test_buffer(OCLET_FLOAT, 3, NULL), *vector = BUFFER(OCLET_FLOAT, float, 1, 10, 100);
    assert_ok(REDUCE(.in = BUFFER(OCLET_FLOAT, float, 1, 2, 3), .out = y,
                     .starts = BUFFER(OCLET_LONG, int64_t, 0, 2, 2, 3), .expression = "x * v(column)",
                     OCLET_INPUTS(OCLET_INPUT("column", BUFFER(OCLET_INT, int, 0, 2, 1)), OCLET_TABLE("v", vector))));
    assert_holds(y, float, 201, 0, 30);
    assert_refused(finished(REDUCE(.in = vector, .out = y, .starts = BUFFER(OCLET_LONG, int64_t, 0, 1, 2, 3),
                                   .expression = "x * v(column)",
                                   OCLET_INPUTS(OCLET_INPUT("column", BUFFER(OCLET_INT, int, 0, 3, 1)),
                                                OCLET_TABLE("v", vector)))),
                   "item 1 reads the table v at index 3");
    assert_refused(finished(REDUCE(.in = vector, .out = y, .starts = BUFFER(OCLET_LONG, int64_t, 0, 1, 2, 3),
                                   .expression = "x * v(column)",
                                   OCLET_INPUTS(OCLET_INPUT("column", BUFFER(OCLET_INT, int, 0, 0, 0)),
                                                OCLET_TABLE("v", test_buffer(OCLET_FLOAT, 0, NULL))))),
                   "item 0 reads the table v at index 0, but it has 0 elements");
}

TEST(refusals) {
    oclet_buffer *ints = BUFFER(OCLET_INT, int, 0, 1), *floats = test_buffer(OCLET_FLOAT, 2, NULL),
                 *one = test_buffer(OCLET_INT, 1, NULL);
    assert_refused(REDUCE(.in = ints, .out = one, .starts = ints, .keys = ints), "only one of");
    assert_refused(SCAN(.in = ints, .out = ints, .keys = ints, .axes = OCLET_AXIS(0)), "only one of");
    assert_refused(REDUCE(.in = ints, .out = one, .starts = floats), "starts must hold int");
    assert_refused(REDUCE(.in = ints, .out = one, .starts = test_buffer(OCLET_INT, 0, NULL)), "starts is empty");
    assert_refused(SCAN(.in = ints, .out = ints, .starts = ints), "starts overlaps out");
    assert_refused(REDUCE(.in = ints, .out = one, .keys = one), "keys has 1 element");
    assert_refused(REDUCE(.keys = ints, .out_keys = floats), "out_keys holds float");
    assert_refused(REDUCE(.keys = ints, .count = one), "give out or out_keys");
    assert_refused(REDUCE(.in = ints, .out = one, .out_keys = ints), "for a reduce by keys");
}
