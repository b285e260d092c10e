/* <oclet/group.cl>, against a model on the host. A CPU's driver compiles a kernel again for each shape of group, so by
 * default every operator is run in one awkward shape, and a few functions in others. */
#include "support/programs.h"

#include <math.h>

enum { GROUPS = 2, WARP = 32 };

typedef enum combiner { ADD, MIN, MAX, OPERATORS } combiner;
static const char *const operator_names[] = {"add", "min", "max"};

// A value of any type is kept as its bits, in the low end of a uint64_t.
typedef struct number_type {
    const char *name;
    bool is_wide, is_signed, is_float;
} number_type;

static const number_type integers[] = {{"int", false, true}, {"ulong", true}, {"uint"}, {"long", true, true}};
static const number_type floats = {"float", false, true, true}, doubles = {"double", true, true, true};

static uint64_t mask_of(const number_type *type) {
    return type->is_wide ? UINT64_MAX : UINT32_MAX;
}

static uint64_t sign_of(const number_type *type) {
    return type->is_signed ? mask_of(type) / 2 + 1 : 0;
}

typedef union wide_bits {
    uint64_t bits;
    double real;
} wide_bits;

typedef union narrow_bits {
    uint32_t bits;
    float real;
} narrow_bits;

static double real_of(const number_type *type, uint64_t bits) {
    return type->is_wide ? (wide_bits){bits}.real : (double)(narrow_bits){(uint32_t)bits}.real;
}

static uint64_t bits_of(const number_type *type, double real) {
    return type->is_wide ? (wide_bits){.real = real}.bits : (narrow_bits){.real = (float)real}.bits;
}

static uint64_t combine(const number_type *type, combiner op, uint64_t a, uint64_t b) {
    if (!type->is_float) {
        bool is_less = (a ^ sign_of(type)) < (b ^ sign_of(type));
        return op == ADD ? (a + b) & mask_of(type) : is_less == (op == MIN) ? a : b;
    }
    double x = real_of(type, a), y = real_of(type, b);
    if (op == ADD)
        return bits_of(type, x + y);
    if (isnan(x) || isnan(y))
        return isnan(y) ? a : b;
    bool is_less = x < y || (x == y && signbit(x));
    return is_less == (op == MIN) ? a : b;
}

static uint64_t empty(const number_type *type, combiner op) {
    if (op == ADD)
        return 0;
    if (type->is_float)
        return bits_of(type, op == MIN ? (double)INFINITY : -(double)INFINITY);
    return (op == MIN ? mask_of(type) : 0) ^ sign_of(type);
}

static const double specials[] = {(double)NAN, -(double)NAN, 0.0, -0.0, 1.5, -1.5, 2.5, -2.5, HUGE_VAL, -HUGE_VAL};

// Floats have exact sums in any order. For min and max, the first are NaN, and zeros follow, before they are outdone.
static uint64_t draw(const number_type *type, combiner op, size_t item) {
    if (!type->is_float)
        return test_random() & mask_of(type);
    double ordinary = ((double)test_random_below(4001) - 2000) / 4;
    if (op == ADD)
        return bits_of(type, item == 0 ? -0.0 : ordinary);
    bool is_special = item < 12 || test_random_below(4) == 0;
    return bits_of(type, is_special ? specials[test_random_below(item < 2 ? 2 : item < 12 ? 4 : 8)] : ordinary);
}

static void check(const number_type *type, uint64_t found, uint64_t expected, const char *what, size_t item) {
    bool are_nan = type->is_float && isnan(real_of(type, found)) && isnan(real_of(type, expected));
    if (found != expected && !are_nan)
        fail_msg("%s of %s, item %zu: %llx, not %llx", what, type->name, item, (unsigned long long)found,
                 (unsigned long long)expected);
}

// Kernels see their values as T, through GET and PUT.
static oclet_kernel *build(const number_type *type, const char *options, const char *body) {
    enum { CAPACITY = 4096 };
    char *source = test_memory(CAPACITY);
    snprintf(source, CAPACITY,
             "#include <oclet/group.cl>\n"
             "#define T %s\n#define BITS %s\n#define NAMED(start) start##_%s\n"
             "#define GET(k) NAMED(as)((BITS)in[(k) * count + at])\n"
             "#define PUT(k, value) out[(k) * count + at] = as_%s(value)\n"
             "kernel void run(global ulong *out, global const ulong *in) {\n"
             "    size_t size = get_local_size(0) * get_local_size(1) * get_local_size(2);\n"
             "    size_t count = get_num_groups(0) * size, at = get_group_id(0) * size + get_local_id(0) +\n"
             "        get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));\n"
             "%s}\n",
             type->name, type->is_wide ? "ulong" : "uint", type->name, type->is_wide ? "ulong" : "uint", body);
    return MADE(oclet_program_kernel(BUILD(.source = source, .options = options, .cache.off = true), "run"));
}

typedef struct shape {
    size_t x, y, z;
} shape;

static size_t size_of(shape group) {
    return group.x * group.y * group.z;
}

static shape fitted(shape group, oclet_kernel *kernel) {
    while (size_of(group) > oclet_kernel_get_limits(kernel, 0)->max_group_size) {
        size_t *longest = group.x >= group.y && group.x >= group.z ? &group.x
                          : group.y >= group.z                     ? &group.y
                                                                   : &group.z;
        --*longest;
    }
    return group;
}

// Both the input and the result are columns, with a row for each item of GROUPS groups.
static uint64_t *run(oclet_kernel *kernel, shape group, const uint64_t *in, size_t inputs, size_t outputs) {
    size_t count = GROUPS * size_of(group);
    uint64_t *found = test_memory(outputs * count * sizeof *found);
    oclet_buffer *out = test_buffer(OCLET_ULONG, outputs * count, found);
    assert_ok(
        oclet_run(test_queue(), kernel,
                  OCLET_LAUNCH(OCLET_GLOBAL(GROUPS * group.x, group.y, group.z), .local = {group.x, group.y, group.z}),
                  out, test_buffer(OCLET_ULONG, inputs * count, in)));
    assert_ok(oclet_read(test_queue(), out, 0, outputs * count, found, NULL));
    return found;
}

// `found` is three columns: the exclusive scan, the inclusive one, and the reduction.
static void check_operator(const number_type *type, combiner op, size_t size, const uint64_t *in,
                           const uint64_t *found) {
    size_t count = GROUPS * size;
    for (size_t first = 0; first < count; first += size) {
        uint64_t so_far = empty(type, op);
        for (size_t i = first; i < first + size; i++) {
            check(type, found[i], so_far, operator_names[op], i);
            so_far = i == first ? in[i] : combine(type, op, so_far, in[i]);
            check(type, found[count + i], so_far, operator_names[op], count + i);
        }
        for (size_t i = first; i < first + size; i++)
            check(type, found[2 * count + i], so_far, operator_names[op], 2 * count + i);
    }
}

static void check_shuffle(const number_type *type, size_t size, const uint64_t *values, const uint64_t *lanes,
                          const uint64_t *found) {
    for (size_t first = 0; first < GROUPS * size; first += size)
        for (size_t item = 0; item < size; item++) {
            size_t i = first + item, other = item / WARP * WARP + lanes[i];
            check(type, found[i], values[lanes[i] < WARP && other < size ? first + other : i], "shuffle", i);
        }
}

static uint64_t draw_lane(void) {
    return test_random_below(10) == 0 ? UINT32_MAX : test_random_below(WARP + 4);
}

#define OPERATOR(op, k)                                                                                                \
    "PUT(3 * " #k ", NAMED(oclet_group_scan_exclusive_" #op ")(scratch, GET(" #k ")));\n"                              \
    "PUT(3 * " #k " + 1, NAMED(oclet_group_scan_inclusive_" #op ")(scratch, GET(" #k ")));\n"                          \
    "PUT(3 * " #k " + 2, NAMED(oclet_group_reduce_" #op ")(scratch, GET(" #k ")));\n"
#define SCRATCH "local oclet_group_scratch scratch;\n"

static const shape shapes[] = {{1, 1, 1},
                               {11, 5, 7},
                               // The rest only when the tests are exhaustive.
                               {2, 1, 1},
                               {33, 1, 1},
                               {32, 32, 1},
                               {31, 1, 1},
                               {32, 1, 1},
                               {1, 64, 1},
                               {256, 1, 1},
                               {257, 1, 1},
                               {4096, 1, 1}};

static bool is_exhaustive(void) {
    return getenv("OCLET_TEST_EXHAUSTIVE") != NULL;
}

static bool is_on(const char *platform) {
    return strcmp(oclet_platform_get_info(test_device()->platform)->name, platform) == 0;
}

// PoCL takes seconds to optimise a kernel with many calls.
static const char *quick_options(void) {
    return (is_on("Portable Computing Language") || test_is_imitated()) && !is_exhaustive() ? "-cl-opt-disable" : NULL;
}

static void check_type_in(const number_type *type, oclet_kernel *kernel, shape group) {
    size_t size = size_of(group), count = GROUPS * size;
    uint64_t *in = test_memory((OPERATORS + 1) * count * sizeof *in), *lanes = in + OPERATORS * count;
    for (size_t i = 0; i < count; i++) {
        for (combiner op = ADD; op < OPERATORS; op++)
            in[op * count + i] = draw(type, op, i % size);
        lanes[i] = draw_lane();
    }
    const uint64_t *found = run(kernel, group, in, OPERATORS + 1, 3 * OPERATORS + 1);
    for (combiner op = ADD; op < OPERATORS; op++)
        check_operator(type, op, size, in + op * count, found + 3 * count * op);
    check_shuffle(type, size, in, lanes, found + 3 * count * OPERATORS);
}

static void check_type(const number_type *type) {
    oclet_kernel *kernel =
        build(type, quick_options(),
              SCRATCH OPERATOR(add, 0) OPERATOR(min, 1)
                  OPERATOR(max, 2) "PUT(9, NAMED(oclet_warp_shuffle)(scratch, GET(0), (uint)in[3 * count + at]));\n");
    check_type_in(type, kernel, fitted((shape){23, 13, 1}, kernel));
    for (size_t i = 0; is_exhaustive() && i < COUNT_OF(shapes); i++)
        check_type_in(type, kernel, fitted(shapes[i], kernel));
}

TEST(integers_are_reduced_scanned_and_shuffled) {
    for (size_t i = 0; i < (is_exhaustive() ? COUNT_OF(integers) : 2); i++)
        check_type(&integers[i]);
}

TEST(floats_are_reduced_scanned_and_shuffled) {
    check_type(&floats);
    if (test_device()->doubles)
        check_type(&doubles);
}

// The answers of oclet_warp_any and oclet_warp_all are above the ballot's bits.
static void check_votes(size_t size, const uint64_t *votes, const uint64_t *found) {
    for (size_t i = 0; i < size; i++) {
        size_t lane = i % WARP, start = i - lane;
        uint64_t ballot = 0, all = 1;
        for (size_t other = 0; other < WARP && start + other < size; other++) {
            ballot |= votes[i - lane + other] << other;
            all &= votes[i - lane + other];
        }
        assert_int_equal(found[i], all << 33 | (uint64_t)(ballot != 0) << 32 | ballot);
    }
}

// Sums that round must not depend on the run, or on which of the three calls made them.
static void check_rounding(oclet_kernel *kernel, shape group, uint64_t *in) {
    size_t size = size_of(group), count = GROUPS * size;
    for (size_t i = 0; i < count; i++)
        in[i] = bits_of(&floats, 1 / (double)(3 + test_random_below(1000)));
    const uint64_t *found = run(kernel, group, in, 3, 5);
    assert_memory_equal(found, run(kernel, group, in, 3, 5), 3 * count * sizeof *found);
    double exact = 0;
    for (size_t i = 0; i < size; i++) {
        exact += real_of(&floats, in[i]);
        assert_true(fabs(real_of(&floats, found[count + i]) - exact) <= 1e-5 * exact);
        assert_int_equal(found[count + i], i + 1 < size ? found[i + 1] : found[2 * count]);
    }
}

TEST(a_group_may_have_any_shape) {
    oclet_kernel *kernel =
        build(&floats, quick_options(),
              SCRATCH OPERATOR(add, 0) "PUT(3, oclet_warp_shuffle_float(scratch, GET(0), (uint)in[count + at]));\n"
                                       "bool vote = in[2 * count + at];\n"
                                       "ulong votes = oclet_warp_ballot(scratch, vote);\n"
                                       "votes |= (ulong)oclet_warp_any(scratch, vote) << 32;\n"
                                       "out[4 * count + at] = votes | (ulong)oclet_warp_all(scratch, vote) << 33;\n");
    for (size_t k = 0; k < (is_exhaustive() ? COUNT_OF(shapes) : 2); k++) {
        shape group = fitted(shapes[k], kernel);
        size_t size = size_of(group), count = GROUPS * size;
        uint64_t *in = test_memory(3 * count * sizeof *in), *lanes = in + count, *votes = lanes + count;
        for (size_t i = 0; i < count; i++) {
            size_t mood = (i % size / WARP + i / size) % 3; // whole warps vote no, yes, or at random
            in[i] = draw(&floats, ADD, i % size);
            lanes[i] = draw_lane();
            votes[i] = mood < 2 ? mood : test_random_below(2);
        }
        const uint64_t *found = run(kernel, group, in, 3, 5);
        check_operator(&floats, ADD, size, in, found);
        check_shuffle(&floats, size, in, lanes, found + 3 * count);
        for (size_t first = 0; first < count; first += size)
            check_votes(size, votes + first, found + 4 * count + first);
        check_rounding(kernel, group, in);
    }
}

// This one is always optimised, as it has the shape of the kernel in which PoCL 7 moves a read past a barrier.
TEST(a_result_outlives_later_calls) {
    oclet_kernel *kernel = build(&floats, "-Werror",
                                 SCRATCH "float first = oclet_warp_shuffle_float(scratch, GET(0), oclet_lane() ^ 1);\n"
                                         "PUT(1, oclet_group_reduce_add_float(scratch, 1));\n"
                                         "PUT(0, first);\n");
    shape group = fitted((shape){64, 1, 1}, kernel);
    size_t count = GROUPS * group.x;
    uint64_t *in = test_memory(2 * count * sizeof *in), *lanes = in + count;
    for (size_t i = 0; i < count; i++) {
        in[i] = draw(&floats, ADD, i);
        lanes[i] = (i % group.x % WARP) ^ 1;
    }
    const uint64_t *found = run(kernel, group, in, 1, 2);
    check_shuffle(&floats, group.x, in, lanes, found);
    for (size_t i = 0; i < count; i++)
        check(&floats, found[count + i], bits_of(&floats, (double)group.x), "the count", i);
}

// Each item first has cells of its own, where it combines a pair. Then all those of a group contend for one.
static const char atomics[] = "local T own[128], common[3];\n"
                              "size_t id = get_local_id(0), first = at - id;\n"
                              "#define CELL(k, item) ((global T *)&out[(k) * count + (item)])\n"
                              "#define APPLY(op, k) \\\n"
                              "    *CELL(6 * k, at) = own[id] = GET(0); \\\n"
                              "    if (id == 0) *CELL(6 * k + 4, at) = common[k] = GET(2 + k); \\\n"
                              "    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); \\\n"
                              "    PUT(6 * k + 1, NAMED(oclet_atomic_##op)(CELL(6 * k, at), GET(1))); \\\n"
                              "    PUT(6 * k + 3, NAMED(oclet_atomic_##op##_local)(&own[id], GET(1))); \\\n"
                              "    if (id > 0) { \\\n"
                              "        NAMED(oclet_atomic_##op)(CELL(6 * k + 4, first), GET(2 + k)); \\\n"
                              "        NAMED(oclet_atomic_##op##_local)(&common[k], GET(2 + k)); \\\n"
                              "    } \\\n"
                              "    barrier(CLK_LOCAL_MEM_FENCE); \\\n"
                              "    PUT(6 * k + 2, own[id]); \\\n"
                              "    PUT(6 * k + 5, common[k]);\n"
                              "APPLY(add, 0) APPLY(min, 1) APPLY(max, 2)\n";

static void check_atomics(const number_type *type) {
    oclet_kernel *kernel = build(type, quick_options(), atomics);
    size_t kinds = COUNT_OF(specials), size = fitted((shape){kinds * kinds, 1, 1}, kernel).x, count = GROUPS * size;
    uint64_t *in = test_memory((2 + OPERATORS) * count * sizeof *in);
    for (size_t i = 0; i < count; i++) {
        in[i] = bits_of(type, specials[i % kinds]);
        in[count + i] = bits_of(type, specials[i / kinds % kinds]);
        for (combiner op = ADD; op < OPERATORS; op++)
            in[(2 + op) * count + i] = draw(type, op, i % size);
    }
    const uint64_t *found = run(kernel, (shape){size, 1, 1}, in, 2 + OPERATORS, 6 * OPERATORS);
    for (combiner op = ADD; op < OPERATORS; op++, found += 6 * count) {
        const uint64_t *values = in + (2 + op) * count;
        uint64_t all = 0;
        for (size_t i = 0; i < count; i++) {
            for (size_t column = 0; column < 4; column++)
                check(type, found[column * count + i], column % 2 ? in[i] : combine(type, op, in[i], in[count + i]),
                      operator_names[op], column * count + i);
            all = i % size == 0 ? values[i] : combine(type, op, all, values[i]);
            if (i % size == size - 1) {
                check(type, found[4 * count + i + 1 - size], all, "a global cell", i);
                check(type, found[5 * count + i], all, "a local cell", i);
            }
        }
    }
}

TEST(atomics_on_floats) {
    check_atomics(&floats);
}

TEST(atomics_on_doubles) {
    const oclet_device *device = oclet_context_get_info(test_context())->devices[0];
    skip_unless(test_device()->doubles && oclet_device_has_extension(device, "cl_khr_int64_base_atomics") &&
                    oclet_device_has_extension(device, "cl_khr_int64_extended_atomics"),
                "the device has no atomics for doubles");
    check_atomics(&doubles);
}

static const char users[] =
    "#include <oclet/group.cl>\n"
    "#include <oclet/random.cl>\n"
    "kernel void tickets(global float *next, global uchar *taken) {\n"
    "    taken[(uint)oclet_atomic_add_float(next, 1)] = 1;\n"
    "}\n"
    "kernel void plain(global uint *out) { out[get_global_id(0)] = OCLET_WARP_SIZE; }\n"
    "kernel void lane(global uint *out) { out[get_global_id(0)] = oclet_lane(); }\n"
    "kernel void warp(global uint *out) { out[get_global_id(0)] = oclet_warp(); }\n"
    "kernel void size(global uint *out) { out[get_global_id(0)] = oclet_group_size(); }\n"
    "kernel void sum(global int *out) { out[get_global_id(0)] = oclet_group_reduce_add_int(0, 1); }\n";

static oclet_program *build_users(void) {
    return BUILD(.source = users, .options = quick_options(), .cache.off = true);
}

TEST(no_addition_is_lost_between_groups) {
    enum { COUNT = 1 << 14 };
    oclet_buffer *next = test_buffer(OCLET_FLOAT, 1, &(float){0});
    cl_uchar *found = test_memory(COUNT);
    oclet_buffer *taken = test_buffer(OCLET_UCHAR, COUNT, found);
    assert_ok(
        oclet_run(test_queue(), MADE(oclet_program_kernel(build_users(), "tickets")), OCLET_RANGE(COUNT), next, taken));
    assert_holds(next, float, COUNT);
    assert_ok(oclet_read(test_queue(), taken, 0, COUNT, found, NULL));
    assert_null(memchr(found, 0, COUNT));
}

TEST(only_kernels_that_call_the_header_lose_their_freedom) {
    static const char *const names[] = {"plain", "lane", "warp", "size", "sum"};
    oclet_program *program = build_users();
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_int_equal(oclet_kernel_get_freedom(MADE(oclet_program_kernel(program, names[i])))->level,
                         i == 0 ? OCLET_FREE : OCLET_NOT_FREE);
}

TEST(a_preamble_can_include_the_header) {
    oclet_buffer *in = test_buffer(OCLET_UINT, 3, (cl_uint[]){1, 2, 3}), *out = test_buffer(OCLET_UINT, 3, NULL);
    assert_ok(oclet_scan(test_queue(),
                         &(oclet_scan_desc){.in = in,
                                            .out = out,
                                            .inclusive = true,
                                            .expression = "x * (uint)sizeof(oclet_group_scratch)",
                                            .preamble = "#include <oclet/group.cl>"},
                         NULL));
    cl_uint bytes = is_on("NVIDIA CUDA") ? 256 : 2048; // which shows whether the header has chosen PTX
    assert_holds(out, cl_uint, bytes, 3 * bytes, 6 * bytes);
}
