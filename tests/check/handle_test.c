/* What a context that checks does on the host. */
#include "support.h"

#include <math.h>

static const char source[] = "kernel void touch(global int *out) { *out = 1; }";

static oclet_buffer *new_buffer(const char *label) {
    return MADE(NEW_BUFFER(label, OCLET_INT, .count = 4));
}

TEST(a_released_buffer_is_refused_whether_or_not_a_command_still_has_it) {
    use_checks();
    oclet_kernel *touch = test_kernel(source, "touch");
    oclet_buffer *idle = new_buffer("idle"), *busy = new_buffer("busy");
    assert_ok(oclet_run(test_queue(), touch, OCLET_RANGE(1), busy));
    oclet_release(idle);
    oclet_release(busy);
    int value;
    assert_refused(oclet_read(test_queue(), busy, 0, 1, &value, NULL), "buffer \"busy\" has been released");
    assert_refused(oclet_read(test_queue(), idle, 0, 1, &value, NULL), "buffer \"idle\" has been released");
    assert_refused(oclet_run(test_queue(), touch, OCLET_RANGE(1), idle), "argument 1 (out)",
                   "buffer \"idle\" has been released");
    assert_not_made(NEW_VIEW(idle, .count = 1), OCLET_ERROR_INVALID, "buffer \"idle\" has been released");
    assert_refused(oclet_reduce(test_queue(), &(oclet_reduce_desc){.in = idle, .result = OCLET_RESULT(value)}, NULL),
                   "buffer \"idle\" has been released");
    stop_checking();
}

TEST(a_second_release_is_an_error_and_is_printed) {
    use_checks();
    void *objects[] = {new_buffer("twice"), test_new_queue(false), MADE(oclet_user_event_create(test_context(), NULL))};
    assert_ok(oclet_user_event_complete(objects[2]));
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        oclet_release(objects[i]);
        test_capture_begin();
        oclet_release(objects[i]);
        const char *printed = test_capture_end();
        assert_refused(oclet_last_error()->status, "oclet_release: ", oclet_kind(objects[i]),
                       "has been released already");
        assert_int_equal(count_of("has been released already", printed), 1);
    }
    stop_checking();
}

TEST(a_kernel_outlives_its_program_only_if_it_is_retained) {
    use_checks();
    oclet_program *program = MADE(oclet_program_build(
        test_context(), &(oclet_program_desc){"tools", .source = "kernel void lent(global int *out) {}\n"
                                                                 "kernel void kept(global int *out) {}"}));
    oclet_kernel *lent = MADE(oclet_program_kernel(program, "lent"));
    oclet_kernel *kept = oclet_retain(MADE(oclet_program_kernel(program, "kept")));
    oclet_buffer *out = new_buffer("out");
    oclet_release(oclet_retain(lent));
    assert_ok(oclet_run(test_queue(), lent, OCLET_RANGE(1), out));
    oclet_release(program);
    assert_refused(oclet_run(test_queue(), lent, OCLET_RANGE(1), out),
                   "kernel \"lent\" was used after program \"tools\" was released");
    assert_ok(oclet_run(test_queue(), kept, OCLET_RANGE(1), out));
    assert_ok(oclet_queue_finish(test_queue()));
    oclet_release(kept);
    assert_int_equal(oclet_program_status(program, 0), OCLET_BUILD_NONE);
    assert_refused(oclet_run(test_queue(), kept, OCLET_RANGE(1), out), "kernel \"kept\"");
    assert_refused(oclet_run(test_queue(), lent, OCLET_RANGE(1), out), "kernel \"lent\"");
    stop_checking();
}

TEST(nothing_can_be_used_after_its_context_has_closed) {
    oclet_context *context = MADE(oclet_context_create(&(oclet_context_desc){"brief", .check = true}));
    oclet_queue *queue = MADE(oclet_queue_create(context, &(oclet_queue_desc){"main"}));
    assert_ok(oclet_context_close(context));
    assert_refused(oclet_queue_finish(queue), "queue \"main\" was used after its context was closed");
    assert_not_made(oclet_queue_create(context, NULL), OCLET_ERROR_INVALID,
                    "context \"brief\" was used after it was closed");
    assert_refused(oclet_context_close(context), "context \"brief\"");
}

TEST(what_a_getter_lends_is_still_good) {
    use_checks();
    oclet_buffer *parent = new_buffer("parent"), *view = MADE(NEW_VIEW(parent, .count = 1));
    oclet_release(parent);
    assert_holds(oclet_buffer_get_info(view)->whole, int, 0, 0, 0, 0);
    oclet_release(view);
    assert_ok(oclet_queue_finish(test_queue()));
    assert_not_made(NEW_VIEW(parent, .count = 1), OCLET_ERROR_INVALID, "buffer \"parent\" has been released");
    stop_checking();
}

TEST(scratch_is_loud_each_time_that_it_is_taken) {
    use_checks();
    for (int use = 0; use < 2; use++) {
        oclet_buffer *scratch = MADE(NEW_BUFFER(.type = OCLET_FLOAT, .count = 3, .scratch = true));
        float values[3];
        assert_ok(oclet_write(test_queue(), scratch, 1, 1, (float[]){5}, NULL));
        assert_ok(oclet_read(test_queue(), scratch, 0, 3, values, NULL));
        assert_true(isnan(values[0]) && values[1] == 5 && isnan(values[2]));
        assert_ok(oclet_write(test_queue(), scratch, 0, 3, (float[3]){0}, NULL));
        assert_ok(oclet_queue_finish(test_queue()));
        oclet_release(scratch);
    }
    stop_checking();
}
