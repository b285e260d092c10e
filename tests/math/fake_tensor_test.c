/* The choice of tensor cores on cards that are not here, and whether NVIDIA's assembler takes each kernel. */
#include "fake/compiler.h"
#include "fake/fake.h"
#include "support/programs.h"

#include <oclet/math.h>

enum { AMPERE = 8, HOPPER = 9 };

// Its kernels do nothing, so every self-check fails.
static void add_card(const char *name, cl_uint generation) {
    fake_add_known_device((fake_device){name, .extensions = "cl_nv_device_attribute_query cl_khr_fp64",
                                        .max_group_size = 1024, .nvidia_generation = generation});
#define MATRIX(name, access) "long4 " name "0, global " access " void *" name ", ulong " name "1, "
    fake_add_kernel(
        "multiply",
        MATRIX("c", "") "float alpha, float beta, " MATRIX("a", "const") MATRIX("b", "const") "ulong8 sizes", NULL);
}

// The bits of `layout` make a and b column-major.
static oclet_status multiply(oclet_type type, size_t m, size_t n, unsigned layout) {
    enum { K = 8 };
    const oclet_matrix a = {test_buffer(type, m * K, NULL), m, K, .column_major = layout & 1};
    const oclet_matrix b = {test_buffer(type, K * n, NULL), K, n, .column_major = layout & 2};
    return oclet_matmul(test_queue(), (oclet_matrix){test_buffer(type, m * n, NULL), m, n}, a, b, NULL);
}

static size_t tensor_builds, other_builds;

static void count_build(const char *source) {
    ++*(strstr(source, "mma.sync") ? &tensor_builds : &other_builds);
}

TEST(kernels_that_fail_their_self_check_give_way_and_are_not_tried_again) {
    add_card("NVIDIA H100", HOPPER);
    fake_before_build(count_build);
    assert_ok(multiply(OCLET_HALF, 1024, 1024, 0));
    assert_int_equal(tensor_builds, 8); // one for each size of tile
    assert_int_equal(other_builds, 1);
    assert_ok(multiply(OCLET_HALF, 1024, 1024, 1));
    assert_int_equal(tensor_builds + other_builds, 9);
}

TEST(a_card_from_before_ampere_is_given_no_such_kernel) {
    add_card("NVIDIA T4", AMPERE - 1);
    fake_before_build(count_build);
    assert_ok(multiply(OCLET_HALF, 1024, 1024, 0));
    assert_int_equal(tensor_builds, 0);
}

static oclet_status multiply_small(oclet_status so_far, void *matrices) {
    const oclet_matrix *m = matrices;
    return so_far == OCLET_OK ? oclet_matmul(test_queue(), m[0], m[1], m[1], NULL) : so_far;
}

TEST(a_host_function_that_may_not_wait_for_the_self_check_does_not_condemn_the_kernel) {
    add_card("NVIDIA H100", HOPPER);
    fake_before_build(count_build);
    oclet_matrix matrices[] = {{test_buffer(OCLET_HALF, 400, NULL), 20, 20},
                               {test_buffer(OCLET_HALF, 400, NULL), 20, 20}};
    oclet_queue *other = test_new_queue(false);
    assert_ok(oclet_queue_finish(test_queue()));
    assert_ok(oclet_run_on_host(other, multiply_small, matrices, NULL));
    assert_ok(oclet_queue_finish(other));
    assert_int_equal(tensor_builds, 1);
    assert_ok(multiply_small(OCLET_OK, matrices));
    assert_int_equal(tensor_builds, 2);
}

TEST(tensor_cores_can_be_switched_off) {
    setenv("OCLET_TENSOR_CORES", "off", 1);
    add_card("NVIDIA H100", HOPPER);
    fake_before_build(count_build);
    assert_ok(multiply(OCLET_HALF, 1024, 1024, 0));
    assert_int_equal(tensor_builds, 0);
}

TEST(a_checked_context_does_not_use_them) {
    setenv("OCLET_CHECK", "1", 1);
    add_card("NVIDIA H100", HOPPER);
    fake_before_build(count_build);
    assert_ok(multiply(OCLET_HALF, 64, 64, 0));
    assert_int_equal(tensor_builds, 0);
}

TEST(a_binary_that_is_not_ptx_is_not_changed) {
    setenv("OCLET_TENSOR_CORES", "wgmma", 1);
    add_card("NVIDIA H100", HOPPER);
    assert_fails(multiply(OCLET_HALF, 1024, 1024, 0), OCLET_ERROR_UNSUPPORTED, "not PTX for sm_90");
}

// Without the driver's library, the functions that the kernels call must be given.
static const char built_ins[] =
    "#define BUILT_IN static inline __attribute__((overloadable, always_inline))\n"
    "typedef unsigned char uchar; typedef unsigned short ushort; typedef unsigned uint; typedef unsigned long ulong;\n"
    "typedef ulong size_t;\n"
    "#define PAIR(type) typedef type type##2 __attribute__((ext_vector_type(2)));\n"
    "PAIR(ulong) PAIR(float) PAIR(double)\n"
    "typedef long long4 __attribute__((ext_vector_type(4))); typedef ulong ulong4 "
    "__attribute__((ext_vector_type(4)));\n"
    "typedef ulong ulong8 __attribute__((ext_vector_type(8)));\n"
    "#define CLK_LOCAL_MEM_FENCE 1\n"
    "#define barrier(fence) __syncthreads()\n"
    "#define get_local_id(axis) __nvvm_read_ptx_sreg_tid_x()\n"
    "#define get_group_id(axis) (size_t)(uint)__nvvm_read_ptx_sreg_ctaid_x()\n"
    "#define popcount __builtin_popcount\n"
    "#define min(a, b) ((a) < (b) ? (a) : (b))\n"
    "#define max(a, b) ((a) < (b) ? (b) : (a))\n"
    "#define clamp(x, low, high) min(max(x, low), high)\n"
    "#define vload_half(i, from) __builtin_load_halff((from) + (i))\n"
    "#define vloada_half2(i, from) ((float2)(vload_half(0, from), vload_half(1, from)))\n"
    "#define vstore_half_rte(x, i, to) __builtin_store_halff(x, (to) + (i))\n"
    "#define vstorea_half2_rte(pair, i, to) (vstore_half_rte((pair).x, 0, to), vstore_half_rte((pair).y, 1, to))\n";

static const char *target;

// Runs a command in the test's folder, and returns what it printed.
static const char *run(const char *command) {
    // NOLINTNEXTLINE(cert-env33-c): the commands are this file's own
    int status = system(test_print("cd '%s' && (%s) >log 2>&1", test_folder(), command));
    const char *log = test_read_file(test_path("log")).data;
    if (status != 0)
        fail_msg("%s:\n%s", command, log);
    return log;
}

static char *compile_to_ptx(const char *source) {
    test_text_file("kernel.cl", test_print("%s%s", built_ins, source));
    run(test_print("'" CLANG
                   "' -target nvptx64-nvidia-nvcl -march=sm_80 -cl-std=CL1.2 -cl-no-stdinc -O3 -S kernel.cl -o - "
                   "| sed -e 's/^.version .*/.version 8.0/' -e 's/^.target sm_80/.target %s/' >kernel.ptx",
                   target));
    return strdup(test_read_file(test_path("kernel.ptx")).data);
}

static void check_assembly(oclet_type type, size_t m, size_t n, unsigned layout, const char *instruction) {
    skip_unless(*CLANG && *PTXAS, "it needs clang and ptxas");
    fake_translate_with(compile_to_ptx);
    assert_fails(multiply(type, m, n, layout), OCLET_ERROR_DRIVER, "a kernel for tensor cores got a product", "wrong");
    const char *ptx = fake_last_built();
    assert_mentions(ptx, instruction);
    assert_null(strstr(ptx, "hidden"));
    test_text_file("kernel.ptx", ptx);
    // Unlike the driver's, this assembler takes arrays of over 48 KiB only for sm_90a.
    const char *suffix = strcmp(target, "sm_90") == 0 ? "a" : "";
    const char *log = run(test_print("'" PTXAS "' -v -arch=%s%s kernel.ptx", target, suffix));
    assert_mentions(log, "'multiply'");
    assert_null(strstr(log, "serialized")); // as wgmma is, if anything touches its registers too soon
}

TEST(halves_assemble_for_ampere) {
    setenv("OCLET_TENSOR_CORES", "mma", 1);
    add_card("NVIDIA GeForce RTX 3060", AMPERE);
    target = "sm_86";
    check_assembly(OCLET_HALF, 1024, 1024, 0, "m16n8k16");
    check_assembly(OCLET_HALF, 64, 64, 3, "m16n8k16");
    check_assembly(OCLET_HALF, 16, 64, 1, "m16n8k16");
}

TEST(halves_assemble_for_hopper) {
    setenv("OCLET_TENSOR_CORES", "wgmma", 1);
    add_card("NVIDIA H100", HOPPER);
    target = "sm_90";
    check_assembly(OCLET_HALF, 1024, 1024, 0, "m64n256k16");
    check_assembly(OCLET_HALF, 1024, 1024, 3, "m64n256k16");
    check_assembly(OCLET_HALF, 1024, 128, 2, "m64n128k16");
    check_assembly(OCLET_HALF, 1024, 64, 1, "m64n64k16");
    check_assembly(OCLET_HALF, 64, 64, 2, "m16n8k16");
}

TEST(floats_and_doubles_assemble_for_hopper) {
    setenv("OCLET_TENSOR_CORES", "mma", 1);
    add_card("NVIDIA H100", HOPPER);
    target = "sm_90";
    check_assembly(OCLET_DOUBLE, 1024, 1024, 0, "m16n8k4");
    check_assembly(OCLET_FLOAT, 64, 64, 3, "m16n8k4");
    check_assembly(OCLET_DOUBLE, 16, 64, 2, "m16n8k4");
}
