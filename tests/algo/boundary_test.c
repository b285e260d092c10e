/* Each algorithm against the host, at every size where a tile, a block of tiles or a span could end. CTest runs this on
 * each path (OCLET_ALGO_PATH) and under several limits on the size of a group. */
#include "common.h"

enum { UNTOUCHED = 0x5a5a5a5a };

typedef struct trial {
    size_t count;
    const uint32_t *data;
    uint32_t *expected;
    oclet_buffer *in, *out; // `out` starts as UNTOUCHED
} trial;

static void try_size(trial self, void (*check)(const trial *self)) {
    memset(self.expected, UNTOUCHED & 0xff, self.count * sizeof *self.expected);
    self.in = test_buffer(OCLET_UINT, self.count, self.data);
    self.out = test_buffer(OCLET_UINT, self.count, self.expected);
    check(&self);
    assert_words(self.out, self.expected, self.count);
    oclet_release(self.in);
    oclet_release(self.out);
}

// Tiles hold 2^k or 3 * 2^k items.
static void at_every_boundary(void (*check)(const trial *self)) {
    skip_unless_the_path_is_open();
    size_t limit = affordable(is_exhaustive() ? 1 << 25 : test_device()->type == OCLET_DEVICE_CPU ? 1 << 18 : 1 << 22);
    trial self = {.data = random_words(limit + 1), .expected = test_memory((limit + 1) * sizeof(uint32_t))};
    for (size_t power = 1; power <= limit; power *= 2)
        for (size_t edge = power; edge <= 3 * power && edge <= limit; edge += 2 * power)
            for (self.count = edge - 1; self.count <= edge + 1; self.count++)
                try_size(self, check);
}

static void check_sum(const trial *self) {
    uint32_t sum = 0, found = UNTOUCHED;
    for (size_t i = 0; i < self->count; i++)
        sum += self->data[i];
    assert_ok(REDUCE(.in = self->in, .result = OCLET_RESULT(found)));
    assert_int_equal(found, sum);
}

TEST(sum) {
    at_every_boundary(check_sum);
}

// A word is the function x -> odd * x + low, modulo 2^16, and the operator applies one after the other. It is not
// commutative, and no item can be lost, repeated or moved without changing the result.
#define CHAIN                                                                                                          \
    .expression = "x | 0x10000", .identity = "0x10000",                                                                \
    .combine = "(a >> 16) * (b >> 16) << 16 | ((a * (b >> 16) + b) & 0xffff)"

static uint32_t chain(uint32_t first, uint32_t item) {
    uint32_t factor = item >> 16 | 1;
    return (first >> 16) * factor << 16 | ((first * factor + item) & 0xffff);
}

static void check_ordered_reduce(const trial *self) {
    uint32_t total = 0x10000, found = UNTOUCHED;
    for (size_t i = 0; i < self->count; i++)
        total = chain(total, self->data[i]);
    assert_ok(REDUCE(.in = self->in, .result = OCLET_RESULT(found), CHAIN));
    assert_int_equal(found, total);
}

TEST(reduce_keeps_order) {
    at_every_boundary(check_ordered_reduce);
}

static void check_scan(const trial *self) {
    uint32_t total = 0x10000;
    for (size_t i = 0; i < self->count; i++)
        self->expected[i] = total = chain(total, self->data[i]);
    assert_ok(SCAN(.in = self->in, .out = self->out, .inclusive = true, CHAIN));
    assert_ok(SCAN(.in = self->in, .out = self->in, CHAIN));
    uint32_t *shifted = malloc((self->count + 1) * sizeof *shifted);
    shifted[0] = 0x10000;
    memcpy(shifted + 1, self->expected, self->count * sizeof *shifted);
    assert_words(self->in, shifted, self->count);
    free(shifted);
}

TEST(scan_inclusive_and_in_place) {
    at_every_boundary(check_scan);
}

static void check_select(const trial *self) {
    static const uint32_t limits[] = {0, 1u << 24, 1u << 31, UINT32_MAX}; // each result covers the one before
    for (size_t turn = 0; turn < COUNT_OF(limits); turn++) {
        size_t passed = 0, found = UNTOUCHED;
        for (size_t i = 0; i < self->count; i++)
            if (self->data[i] < limits[turn])
                self->expected[passed++] = self->data[i];
        assert_ok(SELECT(.in = self->in, .out = self->out, .predicate = "x < limit", .result = OCLET_RESULT(found),
                         OCLET_INPUTS(OCLET_INPUT("limit", limits[turn]))));
        assert_int_equal(found, passed);
        assert_words(self->out, self->expected, self->count);
    }
}

TEST(select_none_few_half_and_all) {
    at_every_boundary(check_select);
}

static void check_evaluate(const trial *self) {
    for (size_t i = 0; i < self->count; i++)
        self->expected[i] += 3 * self->data[i] + (uint32_t)i;
    assert_ok(EVALUATE(.out = self->out, .expression = "y + a * x + i",
                       OCLET_INPUTS(OCLET_INPUT("y", self->out), OCLET_INPUT("a", 3), OCLET_INPUT("x", self->in))));
}

TEST(evaluate_in_place) {
    at_every_boundary(check_evaluate);
}

static void check_random(const trial *self) {
    uint64_t offset = (UINT64_C(4) << 32) - 1000 + self->count % 5; // the block number's low word wraps
    for (size_t i = 0; i < self->count; i++)
        self->expected[i] = (uint32_t)reference_bits(0x123456789abcdef, 7, offset + i, 32, 0);
    assert_ok(RANDOM(.out = self->out, .seed = 0x123456789abcdef, .stream = 7, .offset = offset));
}

TEST(random_words_at_any_offset) {
    at_every_boundary(check_random);
}
