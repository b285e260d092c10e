/* Search, histogram and scatter against models on the host. */
#include "common.h"

#include <math.h>

#define SEARCH(...) oclet_search(test_queue(), &(oclet_search_desc){__VA_ARGS__}, NULL)
#define HISTOGRAM(...) oclet_histogram(test_queue(), &(oclet_histogram_desc){__VA_ARGS__}, NULL)
#define SCATTER(...) oclet_scatter(test_queue(), &(oclet_scatter_desc){__VA_ARGS__}, NULL)

// Around the sizes of tiles, and enough for several groups on every path.
static const size_t item_counts[] = {0, 1, 17, 1023, 2048, 4097, 8192, 8193, 100003};
// Around what fits in local memory.
static const size_t bin_counts[] = {1, 3, 256, 4096, 4097, 8192, 8193, 70001};

typedef enum skew { EVEN, ALL_IN_ONE, HALF_IN_ONE, RUNS, SKEWS } skew;

static int *draw_bins(size_t count, size_t bins, skew how) {
    int *drawn = test_memory(count * sizeof *drawn), crowded = (int)test_random_below(bins);
    for (size_t i = 0; i < count; i++) {
        bool is_crowded = how == ALL_IN_ONE || (how == HALF_IN_ONE && test_random_below(2));
        bool repeats = how == RUNS && i > 0 && test_random_below(700) > 0;
        drawn[i] = is_crowded ? crowded : repeats ? drawn[i - 1] : (int)test_random_below(bins);
    }
    return drawn;
}

// By default each pair of sizes gets one skew, and Oclgrind gets a fifth of the pairs.
static void for_each_case(void (*check)(size_t count, size_t bins, skew how)) {
    for (size_t i = 0; i < COUNT_OF(item_counts); i++)
        for (size_t j = 0; j < COUNT_OF(bin_counts); j++)
            for (skew how = EVEN; how < SKEWS; how++)
                if (is_exhaustive() || (how == (i + j) % SKEWS && (!is_oclgrind() || (i + 2 * j) % 5 == 0)))
                    check(affordable(item_counts[i]), affordable(bin_counts[j]), how);
    if (!is_oclgrind())
        check(3000017, 5000, HALF_IN_ONE);
}

static oclet_buffer *slice(oclet_buffer *buffer, size_t first, size_t count, ptrdiff_t step) {
    return MADE(oclet_buffer_slice(buffer, 0, first, count, step));
}

static bool has_doubles(void) {
    return oclet_context_get_info(test_context())->doubles;
}

// Each further type is another program, which a CPU's compiler takes most of a second over.
static void skip_if_slow_to_build(void) {
    skip_unless(is_exhaustive() || is_oclgrind() || test_device()->type != OCLET_DEVICE_CPU, "not exhaustive");
}

static int compare_ints(const void *a, const void *b) {
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

// Keys and items are small, so the model counts the keys below each value.
static void check_search(size_t count, size_t key_count, skew how) {
    size_t values = key_count + 2;
    int *keys = draw_bins(key_count, key_count, how), *items = draw_bins(count, values, EVEN);
    uint32_t *below = test_memory((values + 1) * sizeof *below), *expected = test_memory(count * sizeof *expected);
    qsort(keys, key_count, sizeof *keys, compare_ints);
    for (size_t i = 0; i < key_count; i++)
        below[++keys[i] + 1]++;
    for (size_t value = 1; value <= values; value++)
        below[value] += below[value - 1];
    oclet_buffer *sorted = test_buffer(OCLET_INT, key_count, keys), *in = test_buffer(OCLET_INT, count, items);
    oclet_buffer *out = test_buffer(OCLET_UINT, count, NULL);
    for (int right = 0; right < 2; right++) {
        for (size_t i = 0; i < count; i++)
            expected[i] = below[items[i] + right];
        assert_ok(SEARCH(.sorted = sorted, .in = in, .out = out, .right = right));
        assert_words(out, expected, count);
    }
}

TEST(search_matches_the_model) {
    for_each_case(check_search);
}

TEST(search_orders_floats_as_sort_does) {
    oclet_buffer *sorted = BUFFER(OCLET_FLOAT, float, -INFINITY, 0.0f, -0.0f, 1, INFINITY, NAN, -NAN);
    oclet_buffer *in = BUFFER(OCLET_FLOAT, float, -INFINITY, -0.0f, 0.0f, 0.5f, INFINITY, -NAN);
    oclet_buffer *out = test_buffer(OCLET_LONG, 6, NULL);
    assert_ok(SEARCH(.sorted = sorted, .in = in, .out = out));
    assert_holds(out, int64_t, 0, 1, 1, 3, 4, 5);
    assert_ok(SEARCH(.sorted = sorted, .in = in, .out = out, .right = true));
    assert_holds(out, int64_t, 1, 3, 3, 3, 5, 7);
    assert_ok(SEARCH(.sorted = test_buffer(OCLET_FLOAT, 0, NULL), .in = in, .out = out));
    assert_holds(out, int64_t, 0, 0, 0, 0, 0, 0);
}

TEST(search_compares_mixed_types_exactly) {
    skip_if_slow_to_build();
    oclet_buffer *in = BUFFER(OCLET_INT, int, -1, 16777217), *out = test_buffer(OCLET_UINT, 2, NULL);
    assert_ok(SEARCH(.sorted = BUFFER(OCLET_UINT, uint32_t, 0, 4000000000), .in = in, .out = out));
    assert_holds(out, uint32_t, 0, 1);
    assert_ok(SEARCH(.sorted = BUFFER(OCLET_HALF, cl_half, 0xbc00, 0x3400, 0x3c00), // -1, 0.25 and 1
                     .in = BUFFER(OCLET_FLOAT, float, 0.25f, 0.2501f), .out = out));
    assert_holds(out, uint32_t, 1, 2);
    oclet_buffer *longs = test_buffer(OCLET_ULONG, 2, NULL), *floats = BUFFER(OCLET_FLOAT, float, 16777216);
    assert_refused(SEARCH(.sorted = longs, .in = in, .out = out), "int", "ulong", "cannot be compared exactly");
    assert_refused(SEARCH(.sorted = floats, .in = longs, .out = out), "cannot be compared exactly");
    skip_unless(has_doubles(), "no doubles");
    assert_ok(SEARCH(.sorted = floats, .in = in, .out = out));
    assert_holds(out, uint32_t, 0, 1);
}

TEST(search_takes_views_expressions_and_overlaps) {
    oclet_buffer *all = BUFFER(OCLET_INT, int, 50, 1, 30, 2, 20, 3, 10, 0);
    assert_ok(SEARCH(.sorted = slice(all, 6, 4, -2), .in = slice(all, 1, 4, 2), .out = slice(all, 0, 4, 2),
                     .expression = "t(x) + i", OCLET_INPUTS(OCLET_TABLE("t", BUFFER(OCLET_INT, int, 48, 10, 20, 28)))));
    assert_holds(all, int, 0, 1, 2, 2, 2, 3, 4, 0);
}

static void check_histogram(size_t count, size_t bins, skew how) {
    int *items = draw_bins(count, bins, how);
    uint32_t *weights = random_words(count), *counts = test_memory(bins * sizeof *counts);
    uint32_t *sums = test_memory(bins * sizeof *sums);
    for (size_t i = 0; i < count; i++) {
        if (test_random_below(50) == 0) {
            items[i] = i % 2 ? -1 : (int)bins;
            continue;
        }
        counts[items[i]]++;
        sums[items[i]] += weights[i];
    }
    oclet_buffer *in = test_buffer(OCLET_INT, count, items), *out = test_buffer(OCLET_UINT, bins, random_words(bins));
    assert_ok(HISTOGRAM(.in = in, .out = out));
    assert_words(out, counts, bins);
    assert_ok(HISTOGRAM(.in = in, .out = out, .weights = test_buffer(OCLET_UINT, count, weights)));
    assert_words(out, sums, bins);
}

TEST(histogram_matches_the_model) {
    for_each_case(check_histogram);
}

TEST(histogram_of_bytes_at_any_offset) {
    skip_if_slow_to_build();
    size_t count = affordable(200000);
    uint8_t *bytes = (uint8_t *)random_words(count / 4 + 1);
    oclet_buffer *all = test_buffer(OCLET_UCHAR, count, bytes), *out = test_buffer(OCLET_ULONG, 256, NULL);
    for (size_t first = 0; first < 2; first++) {
        uint64_t expected[256] = {0};
        for (size_t i = first; i < count; i++)
            expected[bytes[i]]++;
        assert_ok(HISTOGRAM(.in = slice(all, first, count - first, 1), .out = out));
        assert_memory_equal(contents(out), expected, sizeof expected);
    }
}

static double edge_of(size_t bin, size_t bins, double low, double high) {
    volatile double offset = (double)bin * ((high - low) / (double)bins); // not to be fused with the sum
    return bin == bins ? high : offset + low;
}

// The items are the edges and their neighbours, and the model looks through the edges for each.
static void check_range(size_t bins, double low, double high) {
    size_t count = 3 * (bins + 1);
    double *items = test_memory(count * sizeof *items);
    uint32_t *expected = test_memory(bins * sizeof *expected);
    for (size_t i = 0; i < count; i++) {
        double edge = edge_of(i / 3, bins, low, high);
        items[i] = i % 3 == 0 ? edge : nextafter(edge, i % 3 == 1 ? -INFINITY : INFINITY);
        items[i] = i % 7 == 4 ? NAN : items[i];
        size_t bin = 0;
        while (bin + 1 < bins && items[i] >= edge_of(bin + 1, bins, low, high))
            bin++;
        expected[bin] += items[i] >= low && items[i] <= high;
    }
    oclet_buffer *out = test_buffer(OCLET_UINT, bins, NULL);
    assert_ok(HISTOGRAM(.in = test_buffer(OCLET_DOUBLE, count, items), .out = out, .low = low, .high = high));
    assert_words(out, expected, bins);
}

TEST(histogram_of_a_range) {
    oclet_buffer *out = test_buffer(OCLET_FLOAT, 4, NULL);
    assert_ok(HISTOGRAM(.in = BUFFER(OCLET_FLOAT, float, -1, -0.0f, 0.49f, 0.5f, 1, 1.01f, NAN, -INFINITY), .out = out,
                        .weights = BUFFER(OCLET_FLOAT, float, 1, 2, 4, 8, 0.5f, 32, 64, 128), .low = -1, .high = 1));
    assert_holds(out, float, 1, 0, 6, 8.5f);
    skip_unless(has_doubles(), "no doubles");
    check_range(1, 2, 3);
    check_range(10, 0, 1);
    check_range(997, -0.3, 1.1);
    check_range(300, 1e9, 1e9 + 0.7);
}

// The kernels include a part of that header too.
TEST(histogram_of_double_weights_with_the_group_header) {
    skip_if_slow_to_build();
    skip_unless(has_doubles() && oclet_device_has_extension(oclet_context_get_info(test_context())->devices[0],
                                                            "cl_khr_int64_base_atomics"),
                "no doubles");
    oclet_buffer *out = test_buffer(OCLET_DOUBLE, 2, NULL);
    assert_ok(HISTOGRAM(.in = BUFFER(OCLET_INT, int, 1, 0, 1), .weights = BUFFER(OCLET_DOUBLE, double, 1e10, 2, 0.5),
                        .out = out, .preamble = "#include <oclet/group.cl>"));
    assert_holds(out, double, 2, 1e10 + 0.5);
}

TEST(histogram_takes_views_predicates_and_overlaps) {
    oclet_buffer *all = BUFFER(OCLET_INT, int, 0, 1, 10, 2, 25, 4, 11, 8, 5, 16, 99, 32);
    assert_ok(HISTOGRAM(.in = slice(all, 0, 6, 2), .weights = slice(all, 1, 6, 2), .out = slice(all, 4, 3, -2),
                        .expression = "x / 10", .predicate = "weight != 4"));
    assert_holds(all, int, 0, 1, 10, 2, 17, 4, 11, 8, 5, 16, 99, 32);
}

TEST(histogram_counts_beyond_32_bits) {
    skip_unless(is_exhaustive() && !is_oclgrind(), "not exhaustive");
    oclet_buffer *in =
        MADE(NEW_VIEW(BUFFER(OCLET_UCHAR, uint8_t, 1, 1), OCLET_SHAPE(65537, 32768, 2), .strides = {0, 0, 1}));
    oclet_buffer *out = test_buffer(OCLET_ULONG, 2, NULL);
    assert_refused(HISTOGRAM(.in = in, .out = test_buffer(OCLET_UINT, 2, NULL)), "cannot count");
    assert_ok(HISTOGRAM(.in = in, .out = out));
    assert_holds(out, uint64_t, 0, UINT64_C(65537) * 65536);
}

enum { REPLACES = -1 };
static int scatter_op;

static uint32_t combine(uint32_t element, uint32_t item) {
    if (scatter_op == OCLET_MIN || scatter_op == OCLET_MAX)
        return ((int)item < (int)element) == (scatter_op == OCLET_MIN) ? item : element;
    return scatter_op == OCLET_SUM ? element + item : scatter_op == OCLET_PRODUCT ? element * item : item;
}

static void check_scatter(size_t count, size_t bins, skew how) {
    int *indices = draw_bins(count, bins, how);
    uint32_t *items = random_words(count), *expected = random_words(bins);
    oclet_buffer *out = test_buffer(OCLET_INT, bins, expected);
    for (size_t i = 0; i < count; i++) {
        items[i] |= scatter_op == OCLET_PRODUCT; // or every product would soon be 0
        expected[indices[i]] = combine(expected[indices[i]], items[i]);
    }
    assert_ok(SCATTER(.in = test_buffer(OCLET_INT, count, items), .indices = test_buffer(OCLET_INT, count, indices),
                      .out = out, .combines = scatter_op != REPLACES,
                      .op = scatter_op == REPLACES ? OCLET_SUM : (oclet_op)scatter_op));
    assert_words(out, expected, bins);
}

TEST(scatter_matches_the_model) {
    for (scatter_op = REPLACES; scatter_op <= OCLET_MAX; scatter_op++)
        if (is_exhaustive() || scatter_op == REPLACES || scatter_op == OCLET_MIN)
            for_each_case(check_scatter);
}

// The values are small whole numbers, so their sums are exact in any order.
TEST(scatter_adds_floats) {
    skip_if_slow_to_build();
    for (size_t bins = 50; bins < 10000; bins += 8900) {
        size_t count = affordable(100000);
        int *indices = draw_bins(count, bins - 1, HALF_IN_ONE);
        float *items = test_memory(count * sizeof *items), *expected = test_memory(bins * sizeof *expected);
        expected[bins - 1] = -0.0f;
        oclet_buffer *out = test_buffer(OCLET_FLOAT, bins, expected);
        for (size_t i = 0; i < count; i++)
            expected[indices[i]] += items[i] = (float)test_random_below(9) - 3;
        assert_ok(SCATTER(.in = test_buffer(OCLET_FLOAT, count, items),
                          .indices = test_buffer(OCLET_INT, count, indices), .out = out, .combines = true));
        assert_memory_equal(contents(out), expected, bins * sizeof *expected);
    }
}

TEST(scatter_combines_every_width) {
    skip_if_slow_to_build();
    oclet_buffer *indices = BUFFER(OCLET_UCHAR, uint8_t, 0, 0, 1, 1, 2);
    oclet_buffer *floats = BUFFER(OCLET_FLOAT, float, -5, -0.0f, 7, -9);
    assert_ok(SCATTER(.in = BUFFER(OCLET_FLOAT, float, NAN, 3, 0.0f, -0.0f, 2), .indices = indices, .out = floats,
                      .combines = true, .op = OCLET_MAX));
    const float *found = contents(floats);
    assert_true(isnan(found[0]) && found[1] == 0 && !signbit(found[1]) && found[2] == 7 && found[3] == -9);

    oclet_buffer *bytes = BUFFER(OCLET_UCHAR, uint8_t, 200, 1, 2, 3);
    assert_ok(SCATTER(.in = BUFFER(OCLET_UCHAR, uint8_t, 50, 10, 1, 2, 3), .indices = indices, .out = bytes,
                      .combines = true));
    assert_holds(bytes, uint8_t, 4, 4, 5, 3);

    oclet_buffer *longs = BUFFER(OCLET_LONG, int64_t, 2, -1, 1, 3);
    assert_ok(SCATTER(.in = BUFFER(OCLET_INT, int, 1 << 30, 1 << 30, -2, 3, 0), .indices = indices, .out = longs,
                      .combines = true, .op = OCLET_PRODUCT));
    assert_holds(longs, int64_t, INT64_C(1) << 61, 6, 0, 3);
}

TEST(scatter_takes_structs_views_and_overlaps) {
    oclet_buffer *triples = MADE(NEW_BUFFER(.element_bytes = 3, .count = 3, .data = "abcdefghi"));
    assert_ok(SCATTER(.in = triples, .indices = BUFFER(OCLET_LONG, int64_t, 2, 0, 2), .out = triples));
    assert_memory_equal(contents(triples), "defdefghi", 9);

    // The last item in the view's order is not the last in memory.
    oclet_buffer *grid =
        MADE(oclet_buffer_reshape(BUFFER(OCLET_INT, int, 1, 2, 3, 4), &(oclet_shape){OCLET_SHAPE(2, 2)}));
    oclet_buffer *out = BUFFER(OCLET_INT, int, 0, 0, 0, 0);
    assert_ok(SCATTER(.in = MADE(oclet_buffer_transpose(grid, NULL, 0)), .indices = BUFFER(OCLET_INT, int, 1, 0, 0, -1),
                      .out = slice(out, 3, 2, -2), .expression = "10 * x", .predicate = "index >= 0"));
    assert_holds(out, int, 0, 10, 0, 20);
}

TEST(scatter_fails_on_a_bad_index_and_touches_nothing_else) {
    size_t count = affordable(50000);
    int *indices = test_memory(count * sizeof *indices);
    indices[777] = -1;
    indices[count - 1] = 2;
    oclet_buffer *bad = test_buffer(OCLET_INT, count, indices), *all = BUFFER(OCLET_INT, int, 5, 6, 7, 8);
    oclet_buffer *out = slice(all, 1, 2, 1);
    assert_ok(SCATTER(.in = bad, .indices = bad, .out = out));
    assert_refused(oclet_queue_finish(test_queue()),
                   "oclet_scatter: item 777 has the index -1, but out has 2 elements");
    assert_holds(slice(all, 0, 1, 1), int, 5);
    assert_holds(slice(all, 3, 1, 1), int, 8);
    assert_ok(SCATTER(.in = bad, .indices = bad, .out = test_buffer(OCLET_INT, 0, NULL)));
    assert_refused(oclet_queue_finish(test_queue()), "item 0 has the index 0, but out has 0 elements");
}

TEST(bad_descriptors_are_refused) {
    oclet_buffer *ints = BUFFER(OCLET_INT, int, 1, 0), *floats = test_buffer(OCLET_FLOAT, 2, NULL);
    oclet_buffer *pairs = test_buffer(OCLET_INT2, 2, NULL), *three = test_buffer(OCLET_INT, 3, NULL);
    assert_refused(SEARCH(.in = ints, .out = ints), "sorted");
    assert_refused(SEARCH(.sorted = pairs, .in = ints, .out = ints), "sorted must hold scalars");
    assert_refused(SEARCH(.sorted = ints, .in = pairs, .out = ints), "in must hold scalars");
    assert_refused(SEARCH(.sorted = ints, .in = ints, .out = floats), "out must hold int");
    assert_refused(SEARCH(.sorted = ints, .in = three, .out = ints), "in has 3 elements, but out has 2");
    assert_refused(HISTOGRAM(.in = floats, .out = ints), "set low and high");
    assert_refused(HISTOGRAM(.in = floats, .out = ints, .low = 1, .high = 1), "low must be less than high");
    assert_refused(HISTOGRAM(.in = floats, .out = ints, .high = INFINITY), "finite");
    assert_refused(HISTOGRAM(.in = floats, .out = ints, .low = NAN), "finite");
    assert_refused(HISTOGRAM(.in = ints, .out = ints, .weights = floats), "fractions");
    assert_refused(HISTOGRAM(.in = ints, .out = ints, .weights = three), "weights has 3 elements");
    assert_refused(HISTOGRAM(.in = ints, .out = test_buffer(OCLET_UCHAR, 2, NULL)), "out must hold int");
    assert_refused(SCATTER(.in = ints, .out = ints), "indices");
    assert_refused(SCATTER(.in = ints, .indices = floats, .out = ints), "indices must hold integers");
    assert_refused(SCATTER(.in = ints, .indices = three, .out = ints), "indices has 3 elements");
    assert_refused(SCATTER(.in = floats, .indices = ints, .out = ints), "fractions");
    assert_refused(SCATTER(.in = ints, .indices = ints, .out = ints, .op = OCLET_MAX), "set combines");
    assert_refused(SCATTER(.in = ints, .indices = ints, .out = ints, .combines = true, .op = OCLET_ARGMAX), "op must");
    assert_refused(SCATTER(.in = pairs, .indices = ints, .out = pairs, .combines = true), "out must hold scalars");
    assert_holds(ints, int, 1, 0);
}
