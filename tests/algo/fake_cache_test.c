/* What the algorithms ask of a driver: how often they build, in what groups they launch, and how they fail. */
#include "common.h"
#include "fake/fake.h"

static size_t launched_group;

static void note_group(const fake_launch *launch) {
    launched_group = launch->local[0];
}

// The parameters of an expression with no inputs.
static void add_evaluate_kernel(void) {
    fake_add_kernel("oclet_evaluate_tiles", "ulong count, global void *out_whole, ulong out_offset", note_group);
}

static oclet_status fill_with(oclet_buffer *out, int value) {
    char expression[16];
    snprintf(expression, sizeof expression, "%d", value);
    return EVALUATE(.out = out, .expression = expression);
}

TEST(programs_are_kept_up_to_a_bound) {
    add_evaluate_kernel();
    oclet_buffer *out = test_buffer(OCLET_INT, 8, NULL);
    assert_ok(fill_with(out, 0));
    assert_ok(oclet_queue_finish(test_queue()));
    size_t objects = fake_live_objects();
    for (int value = 1; value <= 1000; value++) {
        assert_ok(fill_with(out, value));
        assert_ok(fill_with(out, 0));
    }
    assert_ok(oclet_queue_finish(test_queue()));
    assert_int_equal(fake_call_count("clBuildProgram"), 1001);
    assert_in_range(fake_live_objects(), objects, objects + 2 * 256); // a program and its kernel
}

TEST(kept_programs_do_not_keep_the_context) {
    add_evaluate_kernel();
    oclet_context *context = MADE(oclet_context_create(NULL));
    oclet_queue *queue = MADE(oclet_queue_create(context, NULL));
    oclet_buffer *out = MADE(oclet_buffer_create(context, &(oclet_buffer_desc){.type = OCLET_INT, .count = 8}));
    assert_ok(oclet_evaluate(queue, &(oclet_evaluate_desc){out, "i"}, NULL));
    oclet_release(context);
    oclet_release(queue);
    oclet_release(out);
    assert_int_equal(fake_live_objects(), 0);
}

TEST(a_log_that_took_no_fault_is_not_cleared_again_and_goes_with_the_context) {
    fake_add_kernel("oclet_evaluate_tiles",
                    "global const void *t_whole, ulong t_offset, ulong2 t_layout, ulong count, global void *out_whole, "
                    "ulong out_offset, global uint *faults",
                    NULL);
    oclet_context *context = MADE(oclet_context_create(NULL));
    oclet_queue *queue = MADE(oclet_queue_create(context, NULL));
    const oclet_buffer_desc ints = {.type = OCLET_INT, .count = 8, .data = (int[8]){0}};
    oclet_buffer *out = MADE(oclet_buffer_create(context, &ints)), *table = MADE(oclet_buffer_create(context, &ints));
    for (size_t call = 0; call < 3; call++) {
        assert_ok(
            oclet_evaluate(queue, &(oclet_evaluate_desc){out, "t(i)", OCLET_INPUTS(OCLET_TABLE("t", table))}, NULL));
        assert_ok(oclet_queue_finish(queue));
        assert_int_equal(fake_call_count("clEnqueueFillBuffer"), 1);
    }
    uint64_t live_bytes = oclet_context_memory_usage(context).live_bytes;
    oclet_context_trim(context);
    assert_true(oclet_context_memory_usage(context).live_bytes < live_bytes);
    assert_ok(oclet_evaluate(queue, &(oclet_evaluate_desc){out, "t(i)", OCLET_INPUTS(OCLET_TABLE("t", table))}, NULL));
    assert_ok(oclet_queue_finish(queue));
    oclet_release(out);
    oclet_release(table);
    oclet_release(queue);
    oclet_release(context);
    assert_int_equal(fake_live_objects(), 0);
}

TEST(groups_fit_the_device) {
    fake_add_platform((fake_platform){0});
    fake_add_device((fake_device){.max_group_size = 12});
    add_evaluate_kernel();
    assert_ok(fill_with(test_buffer(OCLET_INT, 1000, NULL), 0));
    assert_ok(oclet_queue_finish(test_queue()));
    assert_int_equal(launched_group, 8);
}

TEST(a_failed_build_is_tried_again) {
    add_evaluate_kernel();
    oclet_buffer *out = test_buffer(OCLET_INT, 8, NULL);
    fake_fail_call("clBuildProgram", 1, CL_OUT_OF_HOST_MEMORY, false);
    assert_fails(fill_with(out, 0), OCLET_ERROR_OUT_OF_MEMORY, "oclet_evaluate");
    assert_int_equal(fake_call_count("clEnqueueNDRangeKernel"), 0);
    assert_ok(fill_with(out, 0));
}

TEST(doubles_need_the_device_to_have_them) {
    fake_add_platform((fake_platform){0});
    fake_add_device((fake_device){.extensions = "cl_khr_icd"});
    assert_fails(RANDOM(.out = test_buffer(OCLET_DOUBLE2, 1, NULL)), OCLET_ERROR_UNSUPPORTED, "has no doubles");
}

TEST(a_forced_path_must_exist_and_be_safe) {
    oclet_buffer *out = test_buffer(OCLET_INT, 8, NULL);
    setenv("OCLET_ALGO_PATH", "fast", 1);
    assert_refused(fill_with(out, 0), "OCLET_ALGO_PATH is \"fast\"");
    setenv("OCLET_ALGO_PATH", "nvidia", 1);
    assert_fails(fill_with(out, 0), OCLET_ERROR_UNSUPPORTED, "which the device cannot run");
}
