/* Commands that fail in the driver, and driver calls that do. */
#include "fake/fake.h"
#include "support.h"

static void add(const fake_launch *launch) {
    *(int *)launch->arguments[0] += *(int *)launch->arguments[1];
}

static oclet_kernel *adder(void) {
    fake_add_kernel("add", "global int *to, global const int *from", add);
    return test_kernel("add", "add");
}

TEST(a_failed_launch_spoils_its_results_but_not_its_inputs) {
    oclet_kernel *kernel = adder();
    oclet_buffer *input = holding(1), *first = holding(0), *second = holding(0);
    oclet_queue *other = test_new_queue(true);
    int value;
    fake_fail_command(1, CL_OUT_OF_RESOURCES);
    assert_ok(oclet_run(test_queue(), kernel, OCLET_RANGE(1), first, input));
    assert_ok(oclet_run(other, kernel, OCLET_RANGE(1), second, first));
    assert_fails(oclet_read(other, second, 0, 1, &value, NULL), OCLET_ERROR_DRIVER,
                 "the launch of kernel \"add\" failed: CL_OUT_OF_RESOURCES");
    assert_fails(oclet_read(test_queue(), first, 0, 1, &value, NULL), OCLET_ERROR_DRIVER, "CL_OUT_OF_RESOURCES");
    assert_holds(input, int, 1);

    // It has been reported, so the queues are clean. The launch adds to its result, so that must be written first.
    assert_ok(oclet_queue_finish(other));
    assert_ok(oclet_queue_finish(test_queue()));
    assert_fails(oclet_run(test_queue(), kernel, OCLET_RANGE(1), first, input), OCLET_ERROR_DRIVER, "overwritten");
    assert_ok(oclet_write(test_queue(), first, 0, 1, &(int){0}, NULL));
    assert_ok(oclet_run(test_queue(), kernel, OCLET_RANGE(1), first, input));
    assert_holds(first, int, 1);
}

TEST(a_failure_among_launches_with_no_events_is_reported_by_finish_once) {
    fake_add_known_device((fake_device){0});
    oclet_kernel *kernel = adder();
    oclet_buffer *input = holding(1), *sum = holding(0);
    fake_fail_command(2, CL_OUT_OF_RESOURCES);
    for (int i = 0; i < 5; i++)
        assert_ok(oclet_run(test_queue(), kernel, OCLET_RANGE(1), sum, input));
    assert_fails(oclet_queue_finish(test_queue()), OCLET_ERROR_DRIVER, "kernel \"add\", or a command soon after it");
    assert_int_equal(oclet_last_error()->cl_code, CL_OUT_OF_RESOURCES);
    assert_ok(oclet_queue_finish(test_queue()));
}

TEST(closing_reports_a_failure_that_nothing_waited_for) {
    fake_add_known_device((fake_device){0});
    oclet_queue *queue = test_new_queue(false);
    fake_fail_command(1, CL_OUT_OF_RESOURCES);
    assert_ok(oclet_run(queue, adder(), OCLET_RANGE(1), holding(0), holding(1)));
    oclet_release(queue);
    assert_fails(test_close_context(), OCLET_ERROR_DRIVER, "CL_OUT_OF_RESOURCES");
}

TEST(a_failed_read_is_reported_by_acquiring_its_block) {
    oclet_host_block *block =
        oclet_host_block_create(test_context(), &(oclet_host_block_desc){.type = OCLET_INT, .count = 1});
    fake_fail_command(1, CL_OUT_OF_RESOURCES);
    assert_ok(oclet_read_async(test_queue(), holding(1), 0, 1, block, 0, NULL));
    assert_not_made(oclet_host_block_acquire(block), OCLET_ERROR_DRIVER, "the read of the buffer failed");
    assert_not_made(oclet_host_block_acquire(block), OCLET_ERROR_DRIVER, "the read of the buffer failed");
    assert_ok(oclet_read_async(test_queue(), holding(7), 0, 1, block, 0, NULL));
    assert_int_equal(*(int *)MADE(oclet_host_block_acquire(block)), 7);
}

// The driver holds the map back until both threads have had time to wait for it.
static bool acquire_in_vain(size_t index, void *block) {
    if (index < 2)
        return !oclet_host_block_acquire(block) && strstr(oclet_last_error()->message, "the map of the host block");
    usleep(300000);
    fake_pause(false);
    return true;
}

TEST(threads_that_wait_for_one_map_share_its_failure) {
    oclet_host_block *block = MADE(NEW_BLOCK(.type = OCLET_INT, .count = 1));
    assert_ok(oclet_write(test_queue(), oclet_buffer_over(block, NULL), 0, 1, &(int){5}, NULL));
    assert_ok(oclet_queue_finish(test_queue()));
    fake_pause(true);
    fake_fail_command(1, CL_OUT_OF_RESOURCES);
    test_threads(3, acquire_in_vain, block);
    assert_int_equal(*(int *)MADE(oclet_host_block_acquire(block)), 5); // the device's copy was never at fault
}

static oclet_status acquire_block(oclet_status status, void *block) {
    *(void **)block = oclet_host_block_acquire(*(void **)block);
    return status;
}

TEST(a_host_function_cannot_acquire_what_a_failed_transfer_left) {
    oclet_host_block *block = MADE(NEW_BLOCK(.type = OCLET_INT, .count = 1));
    oclet_event_list done = {0};
    fake_pause(true);
    fake_fail_command(1, CL_OUT_OF_RESOURCES);
    assert_ok(oclet_read_async(test_queue(), holding(1), 0, 1, block, 0, NULL));
    void *seen = block;
    assert_ok(oclet_run_on_host(
        test_queue(), acquire_block, &seen,
        &(oclet_work_desc){.reads = (void *[]){block}, .read_count = 1, .sync = &(oclet_sync){.signal = &done}}));
    fake_pause(false);
    assert_fails(oclet_event_list_wait(&done), OCLET_ERROR_DRIVER, "the read of the buffer failed");
    assert_null(seen);
    oclet_event_list_clear(&done);
}

TEST(a_refused_command_has_no_effect) {
    oclet_kernel *kernel = adder();
    oclet_buffer *sum = holding(5);
    oclet_event_list events = {0};
    fake_fail_call("clEnqueueNDRangeKernel", 1, CL_OUT_OF_RESOURCES, false);
    assert_fails(oclet_run(test_queue(), kernel,
                           OCLET_LAUNCH(OCLET_GLOBAL(1), .sync = &(oclet_sync){.signal = &events}), sum, sum),
                 OCLET_ERROR_DRIVER, "the driver refused the launch of kernel \"add\"");
    assert_int_equal(events.count, 0);
    assert_holds(sum, int, 5);
    oclet_event_list_clear(&events);
}

// A little of everything. Returns whether every call succeeded, in which case the results must be right.
static bool run_workload(int *host, size_t count) {
    oclet_context *context = oclet_context_create(NULL);
    oclet_queue *first = oclet_queue_create(context, NULL);
    oclet_kernel *kernel =
        oclet_program_kernel(oclet_program_build(context, &(oclet_program_desc){.source = "void add() {}"}), "add");
    oclet_buffer *big =
        oclet_buffer_create(context, &(oclet_buffer_desc){.type = OCLET_INT, .count = count, .data = host});
    oclet_buffer *sum = oclet_buffer_create(context, &(oclet_buffer_desc){.type = OCLET_INT, .count = 2});
    oclet_host_block *block = oclet_host_block_create(context, &(oclet_host_block_desc){.type = OCLET_INT, .count = 2});
    oclet_event *user_event = oclet_user_event_create(context, NULL);
    oclet_event_list events = {0};
    const int *result = NULL;
    bool done = !oclet_run(first, kernel, OCLET_RANGE(10007), sum, big) && // split, so it adds twice
                !oclet_event_list_add(&events, user_event);
    oclet_queue *second = oclet_queue_create(context, &(oclet_queue_desc){.out_of_order = true});
    done = done &&
           !oclet_run(second, kernel, OCLET_LAUNCH(OCLET_GLOBAL(10007), .sync = &(oclet_sync){&events, &events}), big,
                      sum) &&
           !oclet_write(first, sum, 1, 1, &(int){9}, NULL) && !oclet_read_async(second, sum, 0, 2, block, 0, NULL) &&
           !oclet_user_event_complete(user_event) && !oclet_read(first, big, 0, count, host, NULL) &&
           (result = oclet_host_block_acquire(block));
    if (done)
        assert_true(result[0] == 2 && result[1] == 9 && host[0] == 5 && host[count - 1] == 7);
    else
        assert_true(oclet_last_error()->status != OCLET_OK && *oclet_last_error()->message);
    oclet_event_list_clear(&events);
    return !oclet_context_close(context) && done;
}

TEST(each_driver_call_in_turn_fails_and_the_end_is_an_error_or_the_right_result) {
    fake_add_known_device((fake_device){0});
    enum { COUNT = 600000 };
    static const cl_int codes[] = {CL_OUT_OF_RESOURCES, CL_MEM_OBJECT_ALLOCATION_FAILURE};
    fake_add_kernel("add", "global int *to, global const int *from", add);
    int *host = test_memory(COUNT * sizeof *host);
    assert_non_null(oclet_device_select(NULL));
    for (int way = 0; way < 4; way++) {
        size_t nth = 0;
        for (size_t failures = SIZE_MAX; failures != fake_failure_count();) {
            failures = fake_failure_count();
            host[0] = 1, host[COUNT - 1] = 7;
            fake_fail_call(NULL, ++nth, codes[way / 2], way % 2);
            bool done = run_workload(host, COUNT);
            assert_true(done || failures != fake_failure_count());
            assert_int_equal(fake_live_objects(), 0);
        }
        assert_true(nth > 60);
    }
}

TEST(a_crash_is_not_lost_when_the_queue_can_only_be_finished) {
    fake_add_known_device((fake_device){0});
    oclet_kernel *kernel = adder();
    oclet_buffer *input = holding(1), *crashed = holding(0);
    oclet_event_list done = {0};
    fake_fail_command(1, CL_OUT_OF_RESOURCES);
    assert_ok(oclet_run(test_queue(), kernel, OCLET_RANGE(1), crashed, input));
    assert_ok(oclet_marker(test_queue(), &(oclet_sync){.signal = &done}));
    fake_fail_call("clFlush", 1, CL_OUT_OF_RESOURCES, true);
    assert_fails(oclet_event_list_wait(&done), OCLET_ERROR_DRIVER, "CL_OUT_OF_RESOURCES");
    fake_fail_call("clFlush", 0, CL_SUCCESS, false);
    assert_fails(oclet_read(test_queue(), crashed, 0, 1, &(int){0}, NULL), OCLET_ERROR_DRIVER, "kernel \"add\"");
    oclet_event_list_clear(&done);
}
