/* The kernels for tensor cores, against doubles on the host. A device that lacks an instruction runs its plain twin,
 * and as each is forced, a failure cannot hide behind another kernel. */
#include "matrices.h"

#include <math.h>

static bool is_on_card(void) {
    return strstr(oclet_platform_get_info(test_device()->platform)->name, "NVIDIA");
}

static void force(const char *instruction) {
    setenv("OCLET_TENSOR_CORES", instruction, 1);
    setenv("OCLGRIND_LOCAL_MEM_SIZE", "262144", 1);
    const char *version = oclet_platform_get_info(test_device()->platform)->version_text;
    skip_unless(!test_is_imitated() && (is_on_card() || strstr(version, "PoCL") || test_is_simulated()),
                "the twins are for PoCL and Oclgrind");
    if (strstr(version, "PoCL 7."))
        setenv("POCL_WORK_GROUP_METHOD", "cbs", 1); // its other method moves reads past barriers
}

// A program's loads are asynchronous only from lines that start at multiples of 16 bytes. The gaps hold NaN.
static sample lay_out(oclet_type type, size_t rows, size_t columns, bool column_major, bool is_aligned) {
    size_t length = column_major ? rows : columns, lines = column_major ? columns : rows;
    size_t stride = (length + 7) / 8 * 8 + !is_aligned;
    sample whole = packed_sample(type, lines, stride);
    for (size_t i = 0; i < whole.count; i++)
        if (i % stride >= length)
            whole.host[i] = NAN;
    sample_upload(&whole);
    whole.matrix = (oclet_matrix){whole.matrix.buffer, rows, columns, stride, .column_major = column_major};
    return whole;
}

// The bits of `layout` make a and b column-major. Each input is taken aligned and not, and c is packed and not.
static void check_shape(oclet_type in, oclet_type out, size_t m, size_t n, size_t k, unsigned layout) {
    for (size_t round = 0; round < 2; round++) {
        const sample a = lay_out(in, m, k, layout & 1, round), b = lay_out(in, k, n, layout & 2, !round);
        const sample c = sample_block(packed_sample(out, m + 1, n + round), round, 0, m, n);
        if (round == 0)
            sample_spoil(&c);
        oclet_status status = oclet_gemm(test_queue(), c.matrix, -0.75, a.matrix, b.matrix, round ? 2.5 : 0, NULL);
        skip_unless(status != OCLET_ERROR_UNSUPPORTED, "the device has no room for the tiles, or no doubles");
        assert_ok(status);
        sample_multiply(&c, -0.75, &a, &b, round ? 2.5 : 0);
        assert_matches(&c, sum_tolerance(in == OCLET_HALF ? OCLET_FLOAT : in, in == OCLET_HALF ? 8 : k));
    }
}

// Each layout is another program, so a quick run takes one for each shape, and OCLET_SWEEP all four.
static void check_layouts(oclet_type in, oclet_type out, size_t m, size_t n, size_t k, unsigned usual) {
    for (unsigned layout = 0; layout < 4; layout++)
        if (layout == usual || sweep_count() > 0 || is_on_card())
            check_shape(in, out, m, n, k, layout);
}

// Long enough to go round the ring of stages, with whole tiles and ragged ones.
static void check_large(oclet_type in, oclet_type out, size_t columns, unsigned usual) {
    skip_unless(!test_is_simulated() || sweep_count() > 0, "Oclgrind is too slow");
    check_layouts(in, out, 131, columns + 2, 333, usual);
}

TEST(thin_halves) {
    force("mma");
    check_layouts(OCLET_HALF, OCLET_FLOAT, 19, 70, 333, 1);
}

TEST(small_halves) {
    force("mma");
    check_layouts(OCLET_HALF, OCLET_HALF, 64, 70, 173, 2);
}

TEST(large_halves) {
    force("mma");
    check_large(OCLET_HALF, OCLET_HALF, 128, 0);
}

TEST(halves_by_warpgroups) {
    force("wgmma");
    check_large(OCLET_HALF, OCLET_HALF, 256, 0);
    check_large(OCLET_HALF, OCLET_FLOAT, 256, 3);
}

TEST(narrower_halves_by_warpgroups) {
    force("wgmma");
    check_large(OCLET_HALF, OCLET_FLOAT, 126, 2);
    check_large(OCLET_HALF, OCLET_HALF, 62, 1);
}

TEST(thin_floats) {
    force("mma");
    check_layouts(OCLET_FLOAT, OCLET_FLOAT, 19, 70, 173, 3);
}

TEST(small_floats) {
    force("mma");
    check_layouts(OCLET_FLOAT, OCLET_FLOAT, 64, 70, 133, 0);
}

TEST(large_doubles) {
    force("mma");
    check_large(OCLET_DOUBLE, OCLET_DOUBLE, 128, 0);
}

TEST(small_doubles) {
    force("mma");
    check_layouts(OCLET_DOUBLE, OCLET_DOUBLE, 64, 70, 77, 3);
}

// Each element is used so often that both inputs are first copied to aligned lines.
TEST(a_batch_and_its_shared_operand_are_aligned_by_copying) {
    force("mma");
    skip_unless(!test_is_simulated() || sweep_count() > 0, "Oclgrind is too slow");
    enum { BATCH = 3, M = 65, N = 193, K = 257 };
    sample a = packed_sample(OCLET_HALF, BATCH * K, M), b = packed_sample(OCLET_HALF, K, N);
    sample c = packed_sample(OCLET_FLOAT, BATCH * M, N);
    a.matrix = (oclet_matrix){a.matrix.buffer, M, K, .column_major = true, .batch = BATCH};
    c.matrix = (oclet_matrix){c.matrix.buffer, M, N, .batch = BATCH};
    assert_ok(oclet_matmul(test_queue(), c.matrix, a.matrix, b.matrix, NULL));
    sample_multiply(&c, 1, &a, &b, 0);
    assert_matches(&c, 0);
}

// In thin_halves's program. Zeros pad the tiles, and an infinity times one of those would be NaN.
TEST(a_long_batch_is_split_and_an_infinity_keeps_to_its_row) {
    force("mma");
    enum { BATCH = 2, M = 3, N = 40, K = 700 };
    sample a = packed_sample(OCLET_HALF, BATCH * K, M), b = packed_sample(OCLET_HALF, K, N);
    sample c = packed_sample(OCLET_FLOAT, BATCH * M, N);
    a.matrix = (oclet_matrix){a.matrix.buffer, M, K, .column_major = true, .batch = BATCH};
    c.matrix = (oclet_matrix){c.matrix.buffer, M, N, .batch = BATCH};
    sample_multiply(&c, 1, &a, &b, 0);
    a.host[a.count - 1] = INFINITY;
    sample_upload(&a);
    float got[BATCH * M * N];
    assert_ok(oclet_matmul(test_queue(), c.matrix, a.matrix, b.matrix, NULL));
    assert_ok(oclet_read(test_queue(), c.matrix.buffer, 0, c.count, got, NULL));
    for (size_t i = 0; i < c.count; i++) {
        double expected = i < c.count - N ? c.host[i] : INFINITY * *sample_at(&b, K - 1, i % N);
        assert_true(isnan(expected) ? isnan(got[i]) : got[i] == expected);
    }
}

TEST(the_self_check_does_not_wait_for_a_blocked_queue) {
    force("mma");
    const sample a = lay_out(OCLET_HALF, 3, 9, true, true), b = packed_sample(OCLET_HALF, 9, 40);
    const sample c = packed_sample(OCLET_HALF, 3, 40);
    oclet_event *gate = MADE(oclet_user_event_create(test_context(), NULL));
    oclet_event_list blockers = {0};
    assert_ok(oclet_event_list_add(&blockers, gate));
    assert_ok(oclet_matmul(test_queue(), c.matrix, a.matrix, b.matrix, &(oclet_sync){.wait = &blockers}));
    oclet_event_list_clear(&blockers);
    assert_ok(oclet_user_event_complete(gate));
    sample_multiply(&c, 1, &a, &b, 0);
    assert_matches(&c, 0);
}

TEST(an_unknown_instruction_is_refused) {
    setenv("OCLET_TENSOR_CORES", "tf32", 1);
    const sample a = packed_sample(OCLET_HALF, 2, 2), c = packed_sample(OCLET_HALF, 2, 2);
    assert_refused(oclet_matmul(test_queue(), c.matrix, a.matrix, a.matrix, NULL), "\"tf32\", not off, mma or wgmma");
}
