#include "common.h"

#include <CL/cl_half.h>
#include <math.h>

enum { SEED = 2027, COUNT = 4001 };

// From kat_vectors in Random123: the counter, the key, and the result.
static const uint32_t known[3][10] = {
    {0, 0, 0, 0, 0, 0, 0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8},
    {~0u, ~0u, ~0u, ~0u, ~0u, ~0u, 0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd},
    {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344, 0xa4093822, 0x299f31d0, 0xd16cfe09, 0x94fdcceb, 0x5001e420,
     0x24126ea1},
};

TEST(the_reference_gives_the_published_vectors) {
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        uint32_t words[4] = {known[i][0], known[i][1], known[i][2], known[i][3]};
        reference_philox(words, (uint64_t)known[i][5] << 32 | known[i][4]);
        assert_memory_equal(words, &known[i][6], sizeof words);
    }
}

static const char kernels[] =
    "#include <oclet/random.cl>\n"
    "kernel void philox(global uint4 *out, uint4 counter, uint2 key) { *out = oclet_philox(counter, key); }\n"
    "kernel void draw(global float4 *out, ulong seed) {\n"
    "    out[get_global_id(0)] = oclet_random_normal_float4(seed, 5, get_global_id(0));\n"
    "}\n";

TEST(a_kernel_can_use_the_header) {
    oclet_program *program = test_program(kernels);
    oclet_buffer *words = test_buffer(OCLET_UINT, 4, NULL);
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        const uint32_t *row = known[i];
        assert_ok(oclet_run(test_queue(), oclet_program_kernel(program, "philox"), OCLET_RANGE(1), words,
                            ((cl_uint4){{row[0], row[1], row[2], row[3]}}), ((cl_uint2){{row[4], row[5]}})));
        assert_words(words, &row[6], 4);
    }
    oclet_buffer *ours = test_buffer(OCLET_FLOAT4, 256, NULL), *theirs = test_buffer(OCLET_FLOAT4, 256, NULL);
    assert_ok(oclet_run(test_queue(), oclet_program_kernel(program, "draw"), OCLET_RANGE(256), ours, SEED));
    assert_ok(RANDOM(.out = theirs, .seed = SEED, .stream = 5, .distribution = OCLET_NORMAL));
    assert_memory_equal(contents(ours), contents(theirs), 256 * sizeof(cl_float4));
}

static void *drawn(oclet_type type, size_t count, oclet_random_desc desc) {
    desc.out = test_buffer(type, count, NULL);
    desc.seed = SEED;
    assert_ok(oclet_random(test_queue(), &desc, NULL));
    return contents(desc.out);
}

TEST(uniform_floats_are_the_top_bits) {
    const float *floats = drawn(OCLET_FLOAT2, COUNT, (oclet_random_desc){0});
    for (size_t i = 0; i < 2 * COUNT; i++)
        assert_true(floats[i] == ldexp((double)(reference_bits(SEED, 0, i, 32, 0) >> 8), -24) && floats[i] < 1);
    skip_unless(test_device()->doubles, "the device has no doubles");
    const double *doubles = drawn(OCLET_DOUBLE, COUNT, (oclet_random_desc){.offset = 3});
    for (size_t i = 0; i < COUNT; i++)
        assert_true(doubles[i] == ldexp((double)(reference_bits(SEED, 0, i + 3, 64, 0) >> 11), -53) && doubles[i] < 1);
}

TEST(rounding_never_leaves_the_range) {
    const float *floats = drawn(OCLET_FLOAT, COUNT, (oclet_random_desc){.range = OCLET_BETWEEN(16777216.5, 16777222)});
    size_t least = 0;
    for (size_t i = 0; i < COUNT; i++) {
        assert_true(floats[i] == 16777218.0f || floats[i] == 16777220.0f);
        least += floats[i] == 16777218.0f;
    }
    assert_in_range(least, 1, COUNT - 1);
    const cl_half *halves = drawn(OCLET_HALF, 8 * COUNT, (oclet_random_desc){0});
    for (size_t i = 0; i < 8 * COUNT; i++) {
        double half = cl_half_to_float(halves[i]), exact = ldexp((double)reference_bits(SEED, 0, i, 32, 0), -32);
        assert_true(half >= 0 && half < 1 && fabs(half - exact) <= 0x1p-11);
    }
}

__extension__ typedef unsigned __int128 wide;

// Lemire's method, by its definition: keep a draw unless its fraction is among the 2^bits mod bound smallest.
static uint64_t reference_below(uint64_t position, unsigned bits, uint64_t bound) {
    wide range = (wide)1 << bits, scaled;
    uint32_t attempt = 0;
    do
        scaled = (wide)reference_bits(SEED, 0, position, bits, attempt++) * bound;
    while (scaled % range < range % bound);
    return (uint64_t)(scaled / range);
}

// With three quarters of the range, a generator that never rejected would give multiples of 3 half the time.
TEST(bounded_integers_have_no_bias) {
    const uint64_t bound = UINT64_C(3) << 30, long_bound = (UINT64_C(1) << 63) + 1;
    const uint32_t *words = drawn(OCLET_UINT, COUNT, (oclet_random_desc){.range = OCLET_BELOW(bound)});
    const uint64_t *longs = drawn(OCLET_ULONG, COUNT, (oclet_random_desc){.range = OCLET_BELOW(long_bound)});
    const int8_t *dice = drawn(OCLET_CHAR, COUNT, (oclet_random_desc){.range = OCLET_BELOW(6)});
    size_t multiples = 0;
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(words[i], reference_below(i, 32, bound));
        assert_int_equal(longs[i], reference_below(i, 64, long_bound));
        assert_int_equal(dice[i], reference_below(i, 32, 6));
        multiples += words[i] % 3 == 0;
    }
    assert_in_range(multiples, COUNT / 3 - 120, COUNT / 3 + 120); // four deviations
}

// The Box-Muller transform through the C library. The angle's bits are a quarter turn and a signed part of one.
static double reference_normal(uint64_t position, unsigned bits) {
    uint64_t radius_bits = reference_bits(SEED, 0, position & ~1ul, bits, 0);
    uint64_t angle_bits = reference_bits(SEED, 0, position | 1, bits, 0) << (64 - bits);
    double uniform =
        bits == 32 ? fmaf((float)radius_bits, 0x1p-32f, 0x1p-33f) : fma((double)radius_bits, 0x1p-64, 0x1p-65);
    double angle = M_PI_2 * ((double)(angle_bits >> 62) + ldexp((double)(int64_t)(angle_bits << 2), -64));
    return sqrt(-2 * log(uniform)) * (position % 2 ? sin(angle) : cos(angle));
}

// FNV-1a.
static uint64_t digest(const void *data, size_t bytes) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = 0; i < bytes; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3;
    return hash;
}

// The reference shows that the numbers are right. The digests only pin their last bits, for every device and release.
TEST(normal_numbers) {
    size_t count = affordable(400000);
    const float *floats = drawn(OCLET_FLOAT, count, (oclet_random_desc){.distribution = OCLET_NORMAL});
    double sum = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        assert_true(fabs(floats[i] - reference_normal(i, 32)) < 2e-6);
        sum += floats[i];
        squares += floats[i] * floats[i];
    }
    assert_true(fabs(sum) < 4 * sqrt((double)count) && fabs(squares - (double)count) < 4 * sqrt(2.0 * (double)count));
    assert_int_equal(digest(floats, 9000 * sizeof *floats), 0x82a21fa0f2ecd927);

    skip_unless(test_device()->doubles, "the device has no doubles");
    const double *doubles =
        drawn(OCLET_DOUBLE, count, (oclet_random_desc){.distribution = OCLET_NORMAL, .range = OCLET_AROUND(3, 0.5)});
    for (size_t i = 0; i < count; i++)
        assert_true(fabs(doubles[i] - (3 + 0.5 * reference_normal(i, 64))) < 4e-15);
    assert_int_equal(digest(doubles, 9000 * sizeof *doubles), 0x3ec262906fa9f318);
}

TEST(a_zero_in_a_range_is_a_number) {
    oclet_buffer *floats = BUFFER(OCLET_FLOAT, float, 5, 5, 5), *words = BUFFER(OCLET_UINT, uint32_t, 5);
    assert_ok(RANDOM(.out = floats, .range = OCLET_BETWEEN(0, 0)));
    assert_holds(floats, float, 0, 0, 0);
    assert_ok(RANDOM(.out = floats, .range = OCLET_BETWEEN(0.1, 0.1)));
    assert_holds(floats, float, 0.1f, 0.1f, 0.1f);
    assert_ok(RANDOM(.out = floats, .distribution = OCLET_NORMAL, .range = OCLET_AROUND(0, 0)));
    float zeros[3]; // of either sign
    assert_ok(oclet_read(test_queue(), floats, 0, 3, zeros, NULL));
    assert_true(zeros[0] == 0 && zeros[1] == 0 && zeros[2] == 0);
    assert_refused(RANDOM(.out = words, .range = OCLET_BELOW(0)), "no integer lies in [0, 0)");
    assert_refused(RANDOM(.out = words, .range.bound = 6), "must be OCLET_BELOW(bound)");
    assert_holds(words, uint32_t, 5);
    assert_ok(RANDOM(.out = test_buffer(OCLET_UINT, 0, NULL), .range = OCLET_BELOW(0)));
}

// The whole array starts as other numbers, which must stay wherever the view has a gap.
static void check_view(oclet_type type, size_t total, oclet_view_desc view) {
    size_t bytes = oclet_type_size(type), scalar = oclet_type_size(oclet_type_scalar(type)), count = 1;
    char *expected = (char *)random_words(total * bytes / sizeof(uint32_t) + 1);
    oclet_buffer *whole = test_buffer(type, total, expected);
    uint64_t position = test_random_below(7);
    assert_ok(RANDOM(.out = MADE(oclet_buffer_view(whole, &view)), .seed = SEED, .offset = position));
    for (unsigned axis = 0; axis < view.rank; axis++)
        count *= view.shape[axis];
    for (size_t i = 0; i < count; i++) {
        size_t place = view.offset;
        for (size_t axis = view.rank, rest = i; axis-- > 0; rest /= view.shape[axis])
            place += rest % view.shape[axis] * (size_t)view.strides[axis];
        for (size_t byte = 0; byte < bytes; byte += scalar) {
            uint64_t bits = reference_bits(SEED, 0, position++, 8 * (unsigned)scalar, 0);
            memcpy(expected + place * bytes + byte, &bits, scalar);
        }
    }
    assert_memory_equal(contents(whole), expected, total * bytes);
}

TEST(a_view_gets_its_numbers_in_order_and_keeps_its_gaps) {
    check_view(OCLET_UINT, 6, (oclet_view_desc){OCLET_SHAPE(3, 0), .strides = {2, 1}});
    check_view(OCLET_UINT, 9001, (oclet_view_desc){.offset = 9000, OCLET_SHAPE(9001), .strides = {-1}});
    check_view(OCLET_UINT, 20000, (oclet_view_desc){.offset = 3, OCLET_SHAPE(97, 101), .strides = {2, 196}});
    check_view(OCLET_UINT3, 9000, (oclet_view_desc){.offset = 60, OCLET_SHAPE(7, 20, 19), .strides = {1200, -3, 60}});
    check_view(OCLET_UINT16, 50, (oclet_view_desc){.offset = 40, OCLET_SHAPE(5, 3), .strides = {-10, 2}});
    check_view(OCLET_ULONG2, 9000,
               (oclet_view_desc){.offset = 14, OCLET_SHAPE(2, 3, 2, 3, 2, 60), .strides = {1, -7, 3, 45, 22, 140}});
}

TEST(mistakes_are_refused) {
    oclet_buffer *bytes = BUFFER(OCLET_CHAR, int8_t, 5, 5), *floats = BUFFER(OCLET_FLOAT, float, 5);
    assert_refused(RANDOM(.out = bytes, .range = OCLET_BELOW(129)), "the bound is 129, but char ends at 127");
    assert_refused(RANDOM(.out = bytes, .distribution = OCLET_NORMAL), "normal numbers are floats");
    assert_refused(RANDOM(.out = bytes, .range = OCLET_BETWEEN(0, 6)), "must be OCLET_BELOW(bound)");
    assert_refused(RANDOM(.out = bytes, .offset = UINT64_MAX), "pass the stream's end");
    assert_refused(RANDOM(.out = floats, .range = OCLET_BELOW(6)), "must be OCLET_BETWEEN(low, high)");
    assert_refused(RANDOM(.out = floats, .range = OCLET_AROUND(1, 1)), "or set distribution");
    assert_refused(RANDOM(.out = floats, .range = OCLET_BETWEEN(2, 1)), "no float lies in [2, 1)");
    assert_refused(RANDOM(.out = floats, .range = OCLET_BETWEEN(0, 1e39)), "beyond the range of float");
    assert_refused(RANDOM(.out = floats, .range = OCLET_BETWEEN(0, NAN)), "beyond the range of float");
    assert_refused(RANDOM(.out = floats, .distribution = OCLET_NORMAL, .range = OCLET_AROUND(0, -1)), "deviation -1");
    assert_refused(RANDOM(.out = floats, .distribution = (oclet_distribution)9), "9 is not an oclet_distribution");
    assert_refused(RANDOM(.out = oclet_buffer_view(floats, &(oclet_view_desc){OCLET_SHAPE(2), OCLET_STRIDES(0)})),
                   "overlap each other");
    assert_holds(bytes, int8_t, 5, 5);
    assert_holds(floats, float, 5);
}
