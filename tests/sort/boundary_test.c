/* The sizes at which the sort changes its method or starts another tile. CTest runs this on every path. */
#include "sort/reference.h"

// Every digit varies, yet many keys are equal, so the values show whether the sort is stable.
#define TIES UINT64_C(0x7e7e7e7e7e7e7e7e)

static void check_around(size_t length, size_t rows) {
    for (size_t n = length - 1; n <= length + 1; n++)
        CHECK_SORT(OCLET_INT, .length = n, .rows = rows, .value_bytes = 4, .descending = test_random() % 2,
                   .fixed_bits = n == length ? 0 : TIES, .margin = test_random_below(4));
}

// The largest group that the sort uses. PoCL takes long to build, so sizes for other groups are left out.
static size_t largest_group(void) {
    const char *path = getenv("OCLET_ALGO_PATH");
    if (path ? strcmp(path, "cpu") == 0 : test_device()->type == OCLET_DEVICE_CPU)
        return 1;
    size_t group = test_device()->vendor_id == 0x10de && !path ? 512 : 256;
    while (group > test_device()->max_group_size)
        group /= 2;
    return group;
}

TEST(short_rows) {
    size_t group = largest_group(), longest = group == 1 ? 64 : 17 * group;
    CHECK_SORT(OCLET_INT, .length = 41, .rows = 1001, .value_bytes = 4, .fixed_bits = TIES);
    for (size_t sharers = 2; sharers < group; sharers *= 2)
        check_around(17 * sharers, 2 * group / sharers + 1);
    check_around(longest, 3);
    if (!is_exhaustive())
        return;
    for (size_t length = 2; length <= 70; length++)
        CHECK_SORT(OCLET_INT, .length = length, .rows = 257, .value_bytes = 4, .fixed_bits = TIES);
    check_around(13 * group, 2);
}

TEST(whole_and_partial_tiles) {
    size_t group = largest_group(), tile = group == 512 ? group * 22 : group * 12;
    for (size_t tiles = 1; tiles <= 6 && group >= 32; tiles++)
        check_around(tiles * tile, 0);
}

TEST(keys_that_are_a_power_of_two_apart) {
    size_t count = affordable(1 << 16);
    uint32_t *up = test_memory(count * sizeof *up), *down = test_memory(count * sizeof *down);
    for (size_t i = 0; i < count; i++)
        up[i] = down[count - 1 - i] = (uint32_t)i;
    oclet_buffer *keys = test_buffer(OCLET_INT, count, down), *values = test_buffer(OCLET_INT, count, up);
    assert_ok(SORT(.keys = keys, .values = values));
    assert_words(keys, up, count);
    assert_words(values, down, count);
}

TEST(long_rows) {
    check_around(1 << 18, 0);
    check_around(4500, 3);
    CHECK_SORT(OCLET_INT, .length = 300007, .rows = 3, .value_bytes = 4, .fixed_bits = TIES, .margin = 1);
    CHECK_SORT(OCLET_INT, .length = 1000003, .value_bytes = 4, .descending = true);
}

TEST(more_rows_than_groups) {
    size_t rows = 4 * test_device()->compute_units + 1;
    CHECK_SORT(OCLET_INT, .length = 300, .rows = rows, .value_bytes = 4, .fixed_bits = TIES);
    CHECK_SORT(OCLET_INT, .length = 12001, .rows = rows, .value_bytes = 4, .fixed_bits = TIES, .margin = 3);
}

TEST(every_set_of_digits_that_need_no_pass) {
    for (uint64_t set = 0; set < 16; set++) {
        uint64_t fixed_bits = (set * 0x204081 & 0x01010101) * 0xff;
        CHECK_SORT(OCLET_INT, .length = 300007, .value_bytes = 4, .fixed_bits = fixed_bits);
        CHECK_SORT(OCLET_INT, .length = 8001, .value_bytes = 4, .fixed_bits = fixed_bits);
    }
}

TEST(a_limit_on_key_bits) {
    static const size_t lengths[] = {33, 8001, 300007};
    for (unsigned bits = 1; bits <= 32; bits += is_exhaustive() ? 1 : 1 + bits % 8 / 2 * 5)
        for (size_t i = 0; i < COUNT_OF(lengths); i++)
            CHECK_SORT(OCLET_INT, .length = lengths[i], .value_bytes = 4, .key_bits = bits, .descending = bits % 2);
}

TEST(a_digit_that_differs_in_one_key_only) {
    size_t count = affordable(300007), places[] = {0, count / 2, count - 1};
    uint32_t *expected = test_memory(count * sizeof *expected);
    expected[count - 1] = 1 << 20;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        oclet_buffer *keys = test_buffer(OCLET_INT, count, NULL);
        assert_ok(oclet_write(test_queue(), keys, places[i], 1, &expected[count - 1], NULL));
        assert_ok(SORT(.keys = keys, .values = test_buffer(OCLET_INT, count, NULL)));
        assert_words(keys, expected, count);
    }
}
