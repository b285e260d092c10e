/* Raw OpenCL calls among the library's, on a real driver. */
#include "support.h"

#define assert_cl(call) assert_int_equal(call, CL_SUCCESS)

static cl_context raw_context(void) {
    return oclet_context_handle(test_context());
}

static cl_command_queue raw_queue(cl_context context, cl_command_queue_properties mode) {
    cl_device_id device = oclet_device_handle(oclet_context_get_info(test_context())->devices[0]);
    return MADE(clCreateCommandQueueWithProperties(context, device, (cl_ulong[]){CL_QUEUE_PROPERTIES, mode, 0}, NULL));
}

static cl_event raw_user_event(void) {
    skip_unless(!test_is_simulated(), "Oclgrind's flush hangs behind a raw user event");
    return MADE(clCreateUserEvent(raw_context(), NULL));
}

static void open_raw_user_event(cl_event user_event) {
    assert_cl(clSetUserEventStatus(user_event, CL_COMPLETE));
    assert_cl(clReleaseEvent(user_event));
}

// Copies one int, behind `user_event` if that is given.
static void raw_copy(cl_command_queue queue, oclet_buffer *to, oclet_buffer *from, cl_event user_event,
                     cl_event *done) {
    assert_cl(clEnqueueCopyBuffer(queue, oclet_buffer_handle(from), oclet_buffer_handle(to), 0, 0, sizeof(int),
                                  user_event != NULL, user_event ? &user_event : NULL, done));
}

TEST(outside_work_follows_earlier_commands_and_later_ones_follow_it) {
    oclet_kernel *add = real_adder();
    for (int way = 0; way < 8; way++) {
        oclet_queue *queue = test_new_queue(way & 1), *other = way & 2 ? test_new_queue(true) : queue;
        void *from = holding(1), *to = holding(0);
        oclet_event *before = new_user_event();
        cl_event during = raw_user_event();
        const oclet_work_desc work = {"copy", &from, 1, &to, 1};
        launch_add(other, add, from, 2, ONLY(before));
        assert_ok(oclet_outside_begin(queue, &work));
        raw_copy(oclet_queue_handle(queue), to, from, during, NULL);
        assert_ok(oclet_outside_end(queue, &work));
        launch_add(other, add, from, 100, NULL);
        oclet_event *last = launch_add(other, add, to, 4, NULL);

        assert_cl(way & 4 ? clSetUserEventStatus(during, CL_COMPLETE) : (cl_int)oclet_user_event_complete(before));
        assert_held_back(last);
        assert_cl(way & 4 ? (cl_int)oclet_user_event_complete(before) : clSetUserEventStatus(during, CL_COMPLETE));
        assert_holds(to, int, 7);
        assert_holds(from, int, 103);
        assert_cl(clReleaseEvent(during));
    }
}

TEST(outside_work_on_the_only_queue_sees_a_new_buffers_zeros) {
    void *from = test_buffer(OCLET_INT, 1, NULL), *to = holding(9);
    const oclet_work_desc work = {.reads = &from, 1, &to, 1};
    assert_ok(oclet_outside_begin(test_queue(), &work));
    raw_copy(oclet_queue_handle(test_queue()), to, from, NULL, NULL);
    assert_ok(oclet_outside_end(test_queue(), &work));
    assert_holds(to, int, 0);
}

TEST(outside_work_whose_wait_list_fails_halfway_is_still_followed) {
    void *from = holding(1), *to = holding(0);
    oclet_queue *other = test_new_queue(false);
    oclet_event *user_event = new_user_event();
    cl_event during = raw_user_event();
    const oclet_work_desc work = {.reads = &from, 1, &to, 1, AFTER(user_event)};
    assert_ok(oclet_outside_begin(test_queue(), &work));
    raw_copy(oclet_queue_handle(test_queue()), to, from, during, NULL);
    assert_ok(oclet_user_event_fail(user_event, "no input"));
    assert_ok(oclet_outside_end(test_queue(), &work));

    oclet_event_list done = {0};
    assert_ok(oclet_fill(other, to, 0, 1, &(int){5}, 1, &(oclet_sync){.signal = &done}));
    assert_held_back(take_only(&done));
    open_raw_user_event(during);
    assert_fails(oclet_queue_finish(test_queue()), OCLET_ERROR_CANCELLED, "no input");
    assert_holds(to, int, 5);
}

TEST(finishing_an_exported_queue_waits_for_raw_commands) {
    for (int out_of_order = 0; out_of_order < 2; out_of_order++) {
        enum { COUNT = 1 << 22 };
        oclet_queue *queue = test_new_queue(out_of_order);
        cl_mem memory = oclet_buffer_handle(test_buffer(OCLET_INT, COUNT, NULL));
        cl_event done;
        cl_int status;
        assert_cl(clEnqueueFillBuffer(oclet_queue_handle(queue), memory, &(int){1}, sizeof(int), 0, COUNT * sizeof(int),
                                      0, NULL, &done));
        assert_ok(oclet_queue_finish(queue));
        assert_cl(clGetEventInfo(done, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
        assert_int_equal(status, CL_COMPLETE);
        assert_cl(clReleaseEvent(done));
    }
}

TEST(an_adopted_queue_keeps_its_modes_and_outlives_the_context) {
    cl_command_queue raw = raw_queue(raw_context(), CL_QUEUE_PROFILING_ENABLE);
    oclet_queue *queue = MADE(oclet_queue_adopt(test_context(), raw, "theirs"));
    assert_true(oclet_queue_get_info(queue)->profiling && !oclet_queue_get_info(queue)->out_of_order);
    assert_ptr_equal(oclet_queue_handle(queue), raw);
    assert_ptr_equal(oclet_queue_adopt(test_context(), raw, NULL), queue);
    assert_ptr_equal(oclet_queue_adopt(test_context(), oclet_queue_handle(test_queue()), NULL), test_queue());
    oclet_release(queue);
    oclet_event_times times;
    assert_ok(oclet_event_get_times(launch_add(queue, real_adder(), holding(0), 1, NULL), &times));
    assert_ok(test_close_context());
    assert_cl(clFinish(raw));
    assert_cl(clReleaseCommandQueue(raw));
}

TEST(another_contexts_queues_and_events_are_refused) {
    cl_event user_event = raw_user_event();
    oclet_context *other = MADE(oclet_context_create(NULL));
    assert_not_made(oclet_queue_adopt(other, oclet_queue_handle(test_queue()), NULL), OCLET_ERROR_INVALID, "another");
    assert_not_made(oclet_event_adopt(other, user_event), OCLET_ERROR_INVALID, "another cl_context");
    assert_not_made(oclet_queue_adopt(other, NULL, NULL), OCLET_ERROR_INVALID, "NULL");
    assert_not_made(oclet_event_adopt(other, NULL), OCLET_ERROR_INVALID, "NULL");
    assert_ok(oclet_context_close(other));
    open_raw_user_event(user_event);
}

// A worker of Intel's CPU runtime would be left waiting for itself, and a later fill might then never start.
TEST(a_context_can_close_as_soon_as_an_out_of_order_queue_has_ended) {
    for (int round = 0; round < 200; round++) {
        oclet_queue *queue = test_new_queue(true);
        cl_mem number = oclet_buffer_handle(holding(-1));
        assert_cl(clEnqueueFillBuffer(oclet_queue_handle(queue), number, &round, sizeof round, 0, sizeof round, 0, NULL,
                                      NULL));
        assert_ok(oclet_queue_finish(queue));
        assert_ok(test_close_context());
    }
    oclet_buffer *last = holding(-1);
    oclet_event_list done = {0};
    assert_ok(oclet_fill(test_new_queue(true), last, 0, 1, &(int){7}, 1, &(oclet_sync){.signal = &done}));
    assert_ok(oclet_event_wait(take_only(&done)));
    assert_holds(last, int, 7);
}

TEST(making_room_does_not_wait_for_ever_behind_a_raw_user_event) {
    enum { BUDGET = 1 << 20 };
    oclet_queue *queue = test_new_queue(false);
    oclet_buffer *sum = holding(0);
    cl_event user_event = raw_user_event();
    assert_cl(clEnqueueBarrierWithWaitList(oclet_queue_handle(queue), 1, &user_event, NULL));
    assert_ok(oclet_run(queue, real_adder(), OCLET_RANGE(1), sum, 1));
    test_buffer(OCLET_UCHAR, BUDGET / 2, NULL);
    assert_ok(oclet_context_set_memory_policy(test_context(), &(oclet_memory_policy){.budget_bytes = BUDGET}));
    assert_not_made(oclet_buffer_create(test_context(), &(oclet_buffer_desc){.type = OCLET_UCHAR, .count = BUDGET}),
                    OCLET_ERROR_OUT_OF_MEMORY, "budget");
    open_raw_user_event(user_event);
    assert_holds(sum, int, 1);
}

TEST(thousands_of_launches_can_queue_behind_a_raw_user_event) {
    for (int closing = 0; closing < 2; closing++) {
        cl_command_queue raw = raw_queue(raw_context(), 0);
        oclet_queue *queue = MADE(oclet_queue_adopt(test_context(), raw, NULL));
        oclet_kernel *add = real_adder();
        oclet_buffer *sum = holding(0);
        cl_mem memory = oclet_buffer_handle(sum);
        cl_event user_event = raw_user_event();
        int value = 0;
        assert_cl(clRetainMemObject(memory));
        assert_cl(clEnqueueBarrierWithWaitList(raw, 1, &user_event, NULL));
        for (int i = 0; i < 3000; i++)
            assert_ok(oclet_run(queue, add, OCLET_RANGE(1), sum, 1));
        open_raw_user_event(user_event);
        assert_ok(closing ? test_close_context() : oclet_queue_finish(queue));
        assert_cl(clEnqueueReadBuffer(raw, memory, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
        assert_int_equal(value, 3000);
        assert_cl(clReleaseMemObject(memory));
        assert_cl(clReleaseCommandQueue(raw));
        assert_ok(test_close_context());
    }
}

TEST(waiting_after_each_command_does_not_hang_behind_a_raw_user_event) {
    setenv("OCLET_SYNC", "1", 1);
    oclet_queue *queue = test_queue();
    unsetenv("OCLET_SYNC");
    oclet_kernel *add = real_adder();
    oclet_buffer *sum = holding(0);
    cl_event user_event = raw_user_event();
    assert_cl(clEnqueueBarrierWithWaitList(oclet_queue_handle(queue), 1, &user_event, NULL));
    for (int i = 0; i < 100; i++)
        assert_ok(oclet_run(queue, add, OCLET_RANGE(1), sum, 1));
    open_raw_user_event(user_event);
    assert_holds(sum, int, 100);
}

TEST(an_adopted_event_orders_commands_and_runs_callbacks) {
    cl_command_queue raw = raw_queue(raw_context(), 0);
    oclet_buffer *to = holding(0);
    cl_event user_event = raw_user_event(), copied;
    calls seen = {0};
    raw_copy(raw, to, holding(5), user_event, &copied);
    oclet_event *adopted = MADE(oclet_event_adopt(test_context(), copied));
    assert_cl(clReleaseEvent(copied));
    assert_int_equal(oclet_event_command(adopted), OCLET_COMMAND_OUTSIDE);
    assert_ptr_equal(oclet_event_handle(adopted), copied);
    assert_refused(oclet_user_event_complete(adopted), "only a user event");
    assert_ok(oclet_event_on_end(adopted, note_call, &seen));
    assert_held_back(launch_add(test_queue(), real_adder(), to, 2, ONLY(adopted)));
    oclet_release(adopted);
    assert_int_equal(seen.count, 0);
    open_raw_user_event(user_event);
    await_count(&seen.count, 1);
    assert_holds(to, int, 7);
    assert_cl(clReleaseCommandQueue(raw));
}

static void count_queries(oclet_log_level level, const char *message, void *count) {
    (void)level;
    *(size_t *)count += strstr(message, "clGetEventInfo(") == message;
}

TEST(adopting_many_pending_events_costs_each_the_same) {
    enum { COUNT = 2000 };
    cl_event user_event = raw_user_event(), pending;
    cl_command_queue queue = raw_queue(raw_context(), 0);
    assert_cl(clEnqueueMarkerWithWaitList(queue, 1, &user_event, &pending));
    size_t queries = 0, adopted = 0;
    oclet_set_log_callback(OCLET_LOG_DEBUG, count_queries, &queries);
    for (size_t i = 0; i < COUNT; i++)
        adopted += oclet_event_adopt(test_context(), pending) != NULL;
    oclet_set_log_callback(OCLET_LOG_ERROR, NULL, NULL);
    open_raw_user_event(user_event);
    assert_cl(clReleaseEvent(pending) || clReleaseCommandQueue(queue));
    assert_int_equal(adopted, COUNT);
    assert_in_range(queries, COUNT, 10 * COUNT);
}

TEST(an_adopted_user_event_is_seen_to_end_at_once) {
    for (int way = 0; way < 3; way++) {
        cl_event user_event = raw_user_event();
        oclet_event *adopted = MADE(oclet_event_adopt(test_context(), user_event));
        oclet_buffer *sum = holding(1);
        assert_held_back(launch_add(test_queue(), real_adder(), sum, 2, ONLY(adopted)));
        open_raw_user_event(user_event);
        if (way == 0)
            assert_true(oclet_event_poll(adopted));
        if (way == 1)
            assert_holds(sum, int, 3);
        assert_ok(test_close_context());
    }
}

TEST(an_adopted_user_event_that_is_set_to_a_failure_fails_its_waiters) {
    cl_event user_event = raw_user_event();
    cl_int status;
    oclet_event *launch = launch_add(test_queue(), real_adder(), holding(1), 2,
                                     ONLY(MADE(oclet_event_adopt(test_context(), user_event))));
    assert_cl(clSetUserEventStatus(user_event, CL_OUT_OF_RESOURCES));
    assert_cl(clGetEventInfo(user_event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    assert_cl(clReleaseEvent(user_event));
    if (status >= CL_COMPLETE)
        assert_int_equal(test_close_context(), status == CL_COMPLETE ? OCLET_OK : OCLET_ERROR_CANCELLED);
    skip_unless(status < CL_COMPLETE, "this driver cannot fail a user event");
    assert_fails(oclet_event_wait(launch), OCLET_ERROR_DRIVER, "an adopted event failed");
}

TEST(closing_does_not_wait_for_an_adopted_user_event) {
    cl_event user_event = raw_user_event();
    launch_add(test_queue(), real_adder(), holding(1), 2, ONLY(MADE(oclet_event_adopt(test_context(), user_event))));
    assert_fails(test_close_context(), OCLET_ERROR_CANCELLED, "still unset");
    open_raw_user_event(user_event);
}

TEST(an_exported_event_orders_raw_commands) {
    skip_unless(!test_is_simulated(), "Oclgrind cannot run kernels on two threads at once");
    cl_command_queue raw = raw_queue(raw_context(), 0);
    oclet_buffer *from = holding(1), *to = holding(0);
    oclet_event *user_event = new_user_event();
    calls seen = {0};
    cl_event copied;
    oclet_event *launch = launch_add(test_queue(), real_adder(), from, 2, ONLY(user_event));
    oclet_event *function = run_on_host(test_queue(), note_host_call, &seen, NULL);
    raw_copy(raw, to, from, MADE(oclet_event_handle(launch)), NULL);
    raw_copy(raw, from, to, MADE(oclet_event_handle(function)), &copied);
    assert_ok(oclet_user_event_complete(user_event));
    assert_cl(clWaitForEvents(1, &copied));
    assert_int_equal(seen.count, 1);
    assert_holds(to, int, 3);
    assert_cl(clReleaseEvent(copied));
    assert_cl(clReleaseCommandQueue(raw));

    oclet_event *failed = new_user_event();
    assert_ok(oclet_user_event_fail(failed, NULL));
    assert_cl(clWaitForEvents(1, (cl_event[]){MADE(oclet_event_handle(failed))}));
}
