/* Callbacks, times and OCLET_SYNC, on a driver that starts nothing until it is flushed and can fail a command. */
#include "fake/fake.h"
#include "support.h"

static void add(const fake_launch *launch) {
    *(int *)launch->arguments[0] += *(int *)launch->arguments[1];
}

static oclet_kernel *adder(const char *name) {
    fake_add_kernel(name, "global int *a, int k", add);
    return test_kernel(test_print("kernel void %s() {}", name), name);
}

TEST(a_callback_runs_once_though_nobody_flushes_or_waits) {
    calls seen = {0};
    oclet_kernel *kernel = adder("add");
    oclet_buffer *sum = holding(0);
    assert_ok(oclet_run(test_queue(), kernel, OCLET_RANGE(1), sum, 1));
    assert_ok(oclet_event_on_end(launch_add(test_new_queue(true), kernel, sum, 1, NULL), note_call, &seen));
    await_count(&seen.count, 1);
    assert_ok(test_close_context());
    assert_int_equal(seen.count, 1);
}

TEST(a_host_function_runs_though_nobody_flushes_or_waits) {
    calls seen = {0};
    assert_ok(oclet_run(test_queue(), adder("add"), OCLET_RANGE(1), holding(0), 1));
    assert_ok(oclet_run_on_host(test_queue(), note_host_call, &seen, NULL));
    await_count(&seen.count, 1);
}

TEST(a_callback_runs_though_the_device_is_lost) {
    calls seen = {0};
    oclet_event *launch = launch_add(test_queue(), adder("add"), holding(0), 1, NULL);
    fake_fail_call("clFlush", 1, CL_OUT_OF_RESOURCES, true);
    assert_ok(oclet_event_on_end(launch, note_call, &seen));
    await_count(&seen.count, 1);
    assert_fails(test_close_context(), OCLET_ERROR_DRIVER, "CL_OUT_OF_RESOURCES");
}

TEST(a_callback_hears_of_a_failure_in_the_driver) {
    calls seen = {0};
    oclet_buffer *sum = holding(0);
    fake_fail_command(1, CL_OUT_OF_RESOURCES);
    assert_ok(oclet_event_on_end(launch_add(test_queue(), adder("add"), sum, 1, NULL), note_call, &seen));
    assert_fails(test_close_context(), OCLET_ERROR_DRIVER, "CL_OUT_OF_RESOURCES");
    assert_int_equal(seen.count, 1);
    assert_mentions(seen.message, "the launch of kernel \"add\" failed");
}

TEST(a_split_launchs_times_span_both_parts) {
    oclet_queue *queue = MADE(oclet_queue_create(test_context(), &(oclet_queue_desc){.profiling = true}));
    oclet_kernel *kernel = adder("add");
    oclet_event_list done = {0};
    oclet_event_times whole, split;
    assert_ok(oclet_event_get_times(launch_add(queue, kernel, holding(0), 1, NULL), &whole));
    assert_ok(oclet_run(queue, kernel, OCLET_LAUNCH(OCLET_GLOBAL(10007), .sync = &(oclet_sync){.signal = &done}),
                        holding(0), 1));
    assert_int_equal(fake_call_count("clEnqueueNDRangeKernel"), 3);
    assert_ok(oclet_event_get_times(take_only(&done), &split));
    assert_int_equal(whole.ended - whole.started, 1000);
    assert_int_equal(split.ended - split.started, 5000);
}

TEST(a_marker_does_not_hold_back_later_commands_out_of_order) {
    oclet_queue *queue = test_new_queue(true);
    oclet_event *user_event = new_user_event();
    assert_ok(oclet_marker(queue, AFTER(user_event)));
    assert_ok(oclet_event_wait(launch_add(queue, adder("add"), holding(0), 1, NULL)));
    assert_ok(oclet_user_event_complete(user_event));
}

static int bystander_runs;

static void stand_by(const fake_launch *launch) {
    (void)launch;
    bystander_runs++;
}

TEST(a_loop_beside_another_queue_is_marked_only_at_its_end) {
    fake_add_known_device((fake_device){0});
    enum { LAUNCHES = 100 };
    fake_add_kernel("bystander", "global int *a", stand_by);
    oclet_kernel *kernel = adder("add"), *bystander = test_kernel("bystander", "bystander");
    oclet_queue *other = test_new_queue(false);
    oclet_buffer *sum = holding(0), *elsewhere = holding(0);
    assert_ok(oclet_queue_finish(test_queue()));
    for (int i = 0; i < LAUNCHES; i++)
        assert_ok(oclet_run(test_queue(), kernel, OCLET_RANGE(1), sum, 1));
    assert_ok(oclet_run(test_queue(), bystander, OCLET_RANGE(1), elsewhere));
    int seen;
    assert_ok(oclet_read(other, sum, 0, 1, &seen, NULL));
    assert_int_equal(seen, LAUNCHES);
    assert_int_equal(bystander_runs, 0); // the fake runs only what the read had to wait for
    assert_ok(test_close_context());
    assert_in_range(fake_call_count("clReleaseEvent"), 0, LAUNCHES / 4);
}

// The faulty kernel's buffer is new, so its zeros are written first.
TEST(with_oclet_sync_a_fault_names_its_kernel) {
    setenv("OCLET_SYNC", "1", 1);
    oclet_kernel *sound = adder("sound"), *faulty = adder("faulty");
    assert_ok(oclet_run(test_queue(), sound, OCLET_RANGE(1), holding(0), 1));
    oclet_buffer *fresh = test_buffer(OCLET_INT, 1 << 20, NULL);
    fake_fail_command(2, CL_OUT_OF_RESOURCES);
    assert_fails(oclet_run(test_queue(), faulty, OCLET_RANGE(1), fresh, 1), OCLET_ERROR_DRIVER,
                 "the launch of kernel \"faulty\" failed");

    oclet_event *user_event = new_user_event();
    launch_add(test_queue(), sound, holding(0), 1, ONLY(user_event));
    assert_ok(oclet_user_event_complete(user_event));
}

TEST(a_flush_reaches_the_driver_only_if_there_is_something_to_start) {
    assert_ok(oclet_run(test_queue(), adder("add"), OCLET_RANGE(1), holding(0), 1));
    size_t before = fake_call_count("clFlush");
    assert_ok(oclet_queue_flush(test_queue()));
    assert_ok(oclet_queue_flush(test_queue()));
    assert_int_equal(fake_call_count("clFlush"), before + 1);
}

TEST(on_an_unknown_driver_every_command_has_its_own_event) {
    oclet_kernel *kernel = adder("add");
    oclet_buffer *sum = holding(0);
    for (int i = 0; i < 10; i++)
        assert_ok(oclet_run(test_queue(), kernel, OCLET_RANGE(1), sum, 1));
    assert_ok(oclet_queue_finish(test_queue()));
    assert_int_equal(fake_call_count("clEnqueueMarkerWithWaitList"), 0);
    assert_holds(sum, int, 10);
}

TEST(on_an_unknown_driver_no_way_of_waiting_relies_on_polling_alone) {
    static calls called_back, called;
    oclet_kernel *kernel = adder("add");
    oclet_buffer *sum = holding(0);
    fake_blind_polls();
    assert_ok(oclet_event_wait(launch_add(test_queue(), kernel, sum, 1, NULL)));
    assert_ok(oclet_event_wait_for(launch_add(test_queue(), kernel, sum, 1, NULL), 60));
    for (oclet_event *polled = launch_add(test_queue(), kernel, sum, 1, NULL); !oclet_event_poll(polled);)
        usleep(1000);

    // A command that is held back, on another queue, does not hide this one.
    oclet_event *user_event = new_user_event();
    launch_add(test_new_queue(false), kernel, holding(0), 1, ONLY(user_event));
    fake_fail_command(1, CL_OUT_OF_RESOURCES);
    assert_ok(oclet_event_on_end(launch_add(test_queue(), kernel, holding(0), 1, NULL), note_call, &called_back));
    await_count(&called_back.count, 1);
    assert_int_equal(called_back.status, OCLET_ERROR_DRIVER);
    assert_ok(oclet_user_event_complete(user_event));

    launch_add(test_queue(), kernel, sum, 1, NULL);
    assert_ok(oclet_event_wait(run_on_host(test_queue(), note_host_call, &called, NULL)));
    assert_holds(sum, int, 4);
    assert_fails(oclet_queue_finish(test_queue()), OCLET_ERROR_DRIVER, "CL_OUT_OF_RESOURCES");
}
