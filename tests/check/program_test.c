/* Which programs can be checked, what is said of those that cannot, and how a fault reaches the user. */
#include "support.h"
#include "support/programs.h"

#include <sys/stat.h>

enum { COUNT = 100 };

static const char source[] = "kernel void fill(global int *out, int width) {\n"
                             "    out[get_global_id(1) * width + get_global_id(0)] = 7;\n"
                             "}\n"
                             "kernel void search(global int *out) {\n"
                             "    local int votes[4], *held[] = {votes};\n"
                             "    held[0][get_local_id(0)] = out[get_global_id(0)];\n"
                             "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                             "    out[get_global_id(0) % 4] = votes[0];\n"
                             "}\n";

static oclet_kernel *fill_of(oclet_program *program) {
    return MADE(oclet_program_kernel(MADE(program), "fill"));
}

static oclet_status run_to_end(oclet_kernel *kernel, size_t items, oclet_buffer *out) {
    assert_ok(oclet_run(test_queue(), kernel, OCLET_RANGE(items), out, 0));
    return oclet_queue_finish(test_queue());
}

static void run_awkward_kernel(int results[COUNT]) {
    int counting[COUNT];
    for (int i = 0; i < COUNT; i++)
        counting[i] = i;
    oclet_program *program =
        MADE(oclet_program_build(test_context(), &(oclet_program_desc){.path = SOURCE_FOLDER "/right.cl",
                                                                       .options = "-D FROM_OPTIONS=40 -D site=1"}));
    oclet_kernel *kernel = MADE(oclet_program_kernel(program, "awkward"));
    if (getenv("OCLET_CHECK") && oclet_kernel_unchecked(kernel))
        fail_msg("%s", oclet_kernel_unchecked(kernel));
    oclet_buffer *out = test_buffer(OCLET_INT, COUNT, NULL);
    assert_ok(oclet_run(test_queue(), kernel, OCLET_RANGE(4), out, test_buffer(OCLET_INT, COUNT, counting)));
    assert_ok(oclet_read(test_queue(), out, 0, COUNT, results, NULL));
}

TEST(awkward_code_means_the_same_with_checks) {
    int expected[COUNT], found[COUNT];
    use_checks();
    run_awkward_kernel(found);
    stop_checking();
    run_awkward_kernel(expected);
    assert_memory_equal(found, expected, sizeof found);
}

TEST(a_fault_names_the_first_work_item_and_fails_what_needs_its_results) {
    use_checks();
    oclet_kernel *fill = fill_of(test_program(source));
    oclet_buffer *photo = MADE(NEW_BUFFER("photo", OCLET_INT, .count = COUNT));
    assert_ok(oclet_run(test_queue(), fill, OCLET_LAUNCH(OCLET_GLOBAL(13, 7), .offset = {0, 2}), photo, 13));
    int results[COUNT];
    assert_refused(
        oclet_read(test_queue(), photo, 0, COUNT, results, NULL),
        "<source>:2: fill: work-item (9, 7) writes element 100 of argument 1 (out), but buffer \"photo\" has 100");

    // The next launch has a clean log.
    oclet_buffer *other = test_buffer(OCLET_INT, 3, NULL);
    assert_ok(run_to_end(fill, 3, other));
    assert_holds(other, int, 7, 7, 7);
    stop_checking();
}

TEST(the_range_may_be_rounded_up_and_a_raw_handle_has_its_bound) {
    use_checks();
    oclet_kernel *fill = fill_of(test_program(source));
    cl_mem raw = oclet_buffer_handle(test_buffer(OCLET_INT, 5, NULL));
    assert_ok(oclet_run(test_queue(), fill, OCLET_LAUNCH(OCLET_GLOBAL(5), .local = {4}, .round_up = true), raw, 0));
    assert_refused(oclet_queue_finish(test_queue()), "work-item 5 writes element 5 of argument 1 (out), but it has 5");
    stop_checking();
}

TEST(a_fault_before_a_barrier_does_not_hold_up_the_group) {
    use_checks();
    assert_ok(oclet_run(test_queue(), test_kernel(source, "search"), OCLET_LAUNCH(OCLET_GLOBAL(4), .local = {4}),
                        test_buffer(OCLET_INT, 3, NULL)));
    assert_refused(oclet_queue_finish(test_queue()), "<source>:6: search: work-item 3 reads element 3");
    stop_checking();
}

// PoCL is apt to miscompile what follows a barrier that is under a condition.
TEST(a_barrier_that_a_group_may_skip_gives_the_same_results) {
    use_checks();
    oclet_kernel *turn = test_kernel("kernel void turn(global int *out, int skips) {\n"
                                     "    local int tile[4];\n"
                                     "    size_t id = get_local_id(0);\n"
                                     "    if (skips) return;\n"
                                     "    tile[id] = 10 + id;\n"
                                     "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                                     "    if (id < 2) out[id] = tile[3 - id];\n"
                                     "}\n",
                                     "turn");
    oclet_buffer *out = test_buffer(OCLET_INT, 4, NULL);
    assert_ok(oclet_run(test_queue(), turn, OCLET_LAUNCH(OCLET_GLOBAL(4), .local = {4}), out, 0));
    assert_holds(out, int, 13, 12, 0, 0);
    stop_checking();
}

// PoCL 7 puts a barrier of its own into such a loop.
TEST(a_loop_that_a_group_may_skip_gives_the_same_results) {
    use_checks();
    oclet_kernel *sum = test_kernel("kernel void sum(global int *out, global const int *in, int more) {\n"
                                    "    size_t id = get_global_id(0);\n"
                                    "    int total = id + 1;\n"
                                    "    if (more > 3) return;\n"
                                    "    for (int i = 0; i < 3 + more; i++) total += in[id + i];\n"
                                    "    out[id] += total;\n"
                                    "}\n",
                                    "sum");
    oclet_buffer *out = test_buffer(OCLET_INT, 4, NULL), *in = test_buffer(OCLET_INT, 6, (int[]){0, 1, 2, 3, 4, 5});
    assert_ok(oclet_run(test_queue(), sum, OCLET_LAUNCH(OCLET_GLOBAL(4), .local = {4}), out, in, 0));
    assert_holds(out, int, 4, 8, 12, 16);
    stop_checking();
}

// A compiler may assume that a function is never given an undefined value.
TEST(a_bad_read_of_private_memory_is_not_optimised_away) {
    use_checks();
    oclet_kernel *pick = test_kernel("kernel void pick(global int *out, int first) {\n"
                                     "    int own[4] = {1, 2, 3, 4};\n"
                                     "    out[get_global_id(0)] = abs(own[first + get_global_id(0)]);\n"
                                     "}\n",
                                     "pick");
    assert_refused(run_to_end(pick, 5, test_buffer(OCLET_INT, 5, NULL)),
                   "<source>:3: pick: work-item 4 reads element 4");
    stop_checking();
}

TEST(the_generic_address_space_is_followed) {
    skip_unless(!strstr(test_device()->name, "Oclgrind"), "Oclgrind cannot make a local array's address generic");
    skip_unless(!test_is_rusticl(), "rusticl has no generic address space, though it builds such a kernel");
    assert_ok(test_close_context());
    use_checks();
    static const char generic[] = "global int counter;\n"
                                  "void put(int *to, int i) { to[i] = 1; }\n"
                                  "kernel void fill(global int *out, int extra) {\n"
                                  "    local int tile[2];\n"
                                  "    int own[2], *held[] = {own, tile};\n"
                                  "    put(held[0], 1), put(held[1], 1), put(own, 1), put(tile, 1 + extra);\n"
                                  "    put(out, get_global_id(0));\n"
                                  "}\n";
    oclet_program *program =
        oclet_program_build(test_context(), &(oclet_program_desc){.source = generic, .options = "-cl-std=CL2.0"});
    if (!program)
        stop_checking();
    skip_unless(program, "the device has no OpenCL C 2.0");
    assert_ok(run_to_end(fill_of(program), 1, test_buffer(OCLET_INT, 1, NULL)));
    assert_ok(oclet_run(test_queue(), fill_of(program), OCLET_RANGE(1), test_buffer(OCLET_INT, 1, NULL), 1));
    assert_refused(oclet_queue_finish(test_queue()), ":2: fill: work-item 0 writes element 2 of the local array tile");
    stop_checking();
}

TEST(the_oldest_dialect_can_be_checked) {
    use_checks();
    oclet_kernel *fill = fill_of(
        oclet_program_build(test_context(), &(oclet_program_desc){.source = source, .options = "-cl-std=CL1.1"}));
    assert_refused(run_to_end(fill, 2, test_buffer(OCLET_INT, 1, NULL)), "<source>:2: fill: work-item 1");
    stop_checking();
}

TEST(the_second_dialect_can_be_checked_whatever_the_driver_leaves_out_of_it) {
    skip_unless(!test_is_simulated() && !test_is_rusticl(), "the driver cannot run code with generic addresses");
    assert_ok(test_close_context());
    use_checks();
    oclet_program *program =
        oclet_program_build(test_context(), &(oclet_program_desc){.source = source, .options = "-cl-std=CL2.0"});
    const char *gap = program ? oclet_kernel_unchecked(fill_of(program)) : NULL;
    if (gap)
        fail_msg("%s", gap);
    stop_checking();
    skip_unless(program, "the device has no OpenCL C 2.0");
}

TEST(a_fault_in_a_header_has_that_files_name) {
    use_checks();
    test_text_file("put.h", "#pragma once\nvoid put(global int *to, int i) {\n    to[i] = 1;\n}\n");
    const char *path = test_text_file("main.cl", "#include \"put.h\"\n#include \"put.h\"\n"
                                                 "kernel void fill(global int *out, int i) { put(out, 1); }\n");
    oclet_kernel *fill = fill_of(oclet_program_build(test_context(), &(oclet_program_desc){.path = path}));
    assert_refused(run_to_end(fill, 1, test_buffer(OCLET_INT, 1, NULL)), "put.h:3: fill: work-item 0 writes element 1");
    stop_checking();
}

// On NVIDIA, this access is in PTX.
TEST(a_bundled_header_is_checked_like_any_other) {
    use_checks();
    oclet_kernel *add = test_kernel("#include <oclet/atomic.cl>\n"
                                    "#include <oclet/group.cl>\n" // whose names must not meet those of the checks
                                    "kernel void add(global float *sums, int zero) {\n"
                                    "    oclet_atomic_add_float(sums + get_global_id(0), 1);\n"
                                    "}\n",
                                    "add");
    assert_null(oclet_kernel_unchecked(add));
    assert_refused(run_to_end(add, 3, test_buffer(OCLET_FLOAT, 2, NULL)),
                   "atomic.cl:", "add: work-item 2 updates element 2 of argument 1 (sums)");
    stop_checking();
}

// The library's kernels get such names from their plain ones.
TEST(names_with_the_librarys_prefix_do_not_meet_those_of_the_checks) {
    use_checks();
    oclet_kernel *fill = test_kernel("typedef int oclet_state;\n"
                                     "kernel void fill(global int *oclet_log, oclet_state oclet_origin) {\n"
                                     "    int oclet_s = 1, oclet_o0 = oclet_origin;\n"
                                     "    oclet_log[oclet_s] = oclet_o0;\n"
                                     "}\n",
                                     "fill");
    assert_null(oclet_kernel_unchecked(fill));
    assert_refused(run_to_end(fill, 1, test_buffer(OCLET_INT, 1, NULL)),
                   "<source>:4: fill: work-item 0 writes element 1");
    stop_checking();
}

TEST(what_is_saved_or_cached_with_checks_has_none) {
    const char *path = test_text_file("fill.oclet", "");
    use_checks();
    oclet_program *program = test_program(source);
    assert_null(oclet_kernel_unchecked(fill_of(program)));
    assert_ok(oclet_program_save(program, path, NULL));
    assert_refused(run_to_end(fill_of(oclet_program_load(test_context(), path)), 2, test_buffer(OCLET_INT, 1, NULL)),
                   "<source>:2: fill: work-item 1");
    stop_checking();

    // Without checks, the overrun of a view reaches its parent.
    oclet_program *again[] = {oclet_program_load(test_context(), path), test_program(source)};
    for (size_t i = 0; i < COUNT_OF(again); i++) {
        oclet_buffer *parent = test_buffer(OCLET_INT, 3, NULL);
        assert_string_equal(oclet_kernel_unchecked(fill_of(again[i])), "its context does not check");
        assert_ok(run_to_end(fill_of(again[i]), 2, MADE(NEW_VIEW(parent, .count = 1))));
        assert_holds(parent, int, 7, 7, 0);
    }
}

static void assert_named_once(oclet_kernel *fill, const char *warning, const char *reason) {
    oclet_buffer *out = test_buffer(OCLET_INT, 2, NULL);
    cl_int zero = 0;
    test_capture_begin();
    oclet_status first = oclet_run(test_queue(), fill, OCLET_RANGE(2), out, OCLET_VALUE(zero));
    oclet_status second = oclet_run(test_queue(), fill, OCLET_RANGE(2), out, OCLET_VALUE(zero));
    const char *printed = test_capture_end();
    assert_ok(first);
    assert_ok(second);
    assert_holds(out, int, 7, 7);
    assert_int_equal(count_of(warning, printed), 1);
    assert_int_equal(count_of(reason, printed), 1);
    assert_int_equal(count_of(reason, MADE(oclet_kernel_unchecked(fill))), 1);
}

TEST(a_binary_runs_unchecked_and_is_named_once) {
    use_checks();
    oclet_bytes binary;
    assert_ok(oclet_program_binary(test_program(source), 0, &binary));
    oclet_kernel *fill =
        fill_of(oclet_program_build(test_context(), &(oclet_program_desc){.binaries = &binary, .binary_count = 1}));
    assert_named_once(fill, "run unchecked", "its source is not known");
    stop_checking();
}

static oclet_kernel *fill_from(const char *generator) {
    const char *given = getenv("OCLET_GENERATOR"), *kept = given ? test_print("%s", given) : NULL;
    assert_int_equal(setenv("OCLET_GENERATOR", generator, 1), 0);
    oclet_kernel *fill = fill_of(test_program(source));
    assert_int_equal(kept ? setenv("OCLET_GENERATOR", kept, 1) : unsetenv("OCLET_GENERATOR"), 0);
    return fill;
}

TEST(a_missing_generator_is_named_with_what_to_install) {
    use_checks();
    assert_named_once(fill_from("/nowhere/oclet-gen"), "run unchecked", "which is missing; install");
    stop_checking();
}

TEST(the_work_of_a_generator_that_has_been_overwritten_is_not_reused) {
    const char *real = getenv("OCLET_GENERATOR");
    skip_unless(real, "OCLET_GENERATOR is not set");
    use_checks();
    const char *script = test_text_file("generator", test_print("#!/bin/sh\nexec '%s' \"$@\"\n", real));
    assert_int_equal(chmod(script, S_IRWXU), 0);
    system_set_age(script, 60);
    assert_null(oclet_kernel_unchecked(fill_from(script)));
    test_text_file("generator", test_print("#!/bin/sh\ntrue '%s' \"$@\"\n", real));
    assert_named_once(fill_from(script), "run unchecked", "generator failed");
    stop_checking();
}

TEST(a_kernel_with_one_thing_that_cannot_be_followed_has_the_rest_checked) {
    use_checks();
    oclet_kernel *fill = test_kernel("kernel void fill(global int *out, int zero) {\n"
                                     "    if (zero) __builtin_nontemporal_store(1, out);\n"
                                     "    out[get_global_id(0)] = 7;\n"
                                     "}\n",
                                     "fill");
    assert_named_once(fill, "is checked only in part", "<source>:2 passes a pointer to __builtin_nontemporal_store");
    assert_refused(run_to_end(fill, 2, test_buffer(OCLET_INT, 1, NULL)), "<source>:3: fill: work-item 1");
    stop_checking();
}

TEST(a_pointer_that_cannot_be_traced_is_named) {
    use_checks();
    oclet_program *program = test_program(
        "kernel void number(global int *out) { int own[2] = {1}; *out = *(private int *)((size_t)own + *out); }\n"
        "kernel void literal(global int *out) { *out = ((int[]){1, 2})[*out]; }\n"
        "kernel void bytes(global int *out) { int own[2]; if (0) __builtin_memset(own, 0, *out); }\n"
        "kernel void atomic(global int *out) { if (0) __atomic_fetch_add(out, 1, __ATOMIC_RELAXED); }\n");
    static const char *const reasons[][2] = {
        {"number", "<source>:1 has a private pointer that cannot be traced"},
        {"literal", "<source>:2 points into a temporary value"},
        {"bytes", "<source>:3 passes a pointer to __builtin_memset"},
        {"atomic", "<source>:4 uses an atomic of Clang's own"},
    };
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        assert_string_equal(MADE(oclet_kernel_unchecked(MADE(oclet_program_kernel(program, reasons[i][0])))),
                            reasons[i][1]);
    stop_checking();
}

TEST(so_is_one_from_a_constant_table) {
    skip_unless(!test_is_rusticl(), "rusticl aborts on a constant table of pointers, even without checks");
    assert_ok(test_close_context());
    use_checks();
    oclet_program *program = test_program("constant int row[] = {1, 2}, *constant rows[] = {row};\n"
                                          "kernel void table(global int *out) { *out = rows[0][*out]; }\n");
    assert_string_equal(MADE(oclet_kernel_unchecked(MADE(oclet_program_kernel(program, "table")))),
                        "<source>:2 has a constant pointer that cannot be traced");
    stop_checking();
}

TEST(an_algorithm_runs_checked_and_keeps_its_own_faults) {
    use_checks();
    oclet_buffer *keys = test_buffer(OCLET_INT, 3, (int[]){2, 0, 1}), *out = test_buffer(OCLET_INT, 3, NULL);
    oclet_evaluate_desc desc = {
        .out = out, .expression = "t(k)", OCLET_INPUTS(OCLET_INPUT("k", keys), OCLET_TABLE("t", keys))};
    test_capture_begin();
    oclet_status status = oclet_evaluate(test_queue(), &desc, NULL);
    const char *printed = test_capture_end();
    assert_ok(status);
    assert_string_equal(printed, "");
    assert_holds(out, int, 1, 2, 0);
    assert_ok(oclet_write(test_queue(), keys, 0, 1, (int[]){3}, NULL));
    assert_ok(oclet_evaluate(test_queue(), &desc, NULL));
    assert_refused(oclet_queue_finish(test_queue()), "item 0 reads the table t at index 3");
    stop_checking();
}
