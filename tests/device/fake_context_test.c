/* Contexts, queues and the life of objects. Every test here also fails if a driver object is left. */
#include "fake/fake.h"
#include "support/test.h"

#define NEW_CONTEXT(...) oclet_context_create(&(oclet_context_desc){__VA_ARGS__})
#define NEW_QUEUE(...) oclet_queue_create(test_context(), &(oclet_queue_desc){__VA_ARGS__})

TEST(common_facts_hold_on_every_device) {
    fake_add_device((fake_device){"A", .extensions = "cl_khr_fp64 cl_khr_fp16", .alignment_bits = 4096,
                                  .max_allocation_bytes = 5000});
    fake_add_device((fake_device){"B", .version = "OpenCL 1.2", .extensions = "cl_khr_fp64", .address_bits = 32,
                                  .big_endian = true});
    fake_add_platform((fake_platform){"Other"});
    fake_add_device((fake_device){"C", .type = CL_DEVICE_TYPE_CPU});
    oclet_context *context = MADE(NEW_CONTEXT(.every_match = true));
    const oclet_context_info *info = oclet_context_get_info(context);
    assert_int_equal(info->device_count, 2);
    assert_int_equal(info->max_allocation_bytes, 5000);
    assert_int_equal(info->alignment_bytes, 512);
    assert_int_equal(info->address_bits, 32);
    assert_int_equal(info->byte_order, 0);
    assert_true(info->doubles && !info->halves && info->version.major == 1);

    oclet_device *mixed[] = {info->devices[0], oclet_device_select(&(oclet_device_filter){"cpu"})};
    assert_not_made(NEW_CONTEXT(.devices = mixed, .device_count = 2), OCLET_ERROR_INVALID,
                    "device \"C\" is on platform \"Other\"");
    assert_ok(oclet_context_close(context));
}

TEST(a_device_that_was_not_found_is_not_taken_for_the_default) {
    oclet_device *device = oclet_device_select(&(oclet_device_filter){"cpu"});
    assert_not_made(NEW_CONTEXT(.devices = &device, .device_count = 1), OCLET_ERROR_NOT_FOUND, "the device is NULL",
                    "no OpenCL device matches \"cpu\"");
}

TEST(queue_modes) {
    fake_add_device((fake_device){"Simple", .in_order_only = true});
    assert_not_made(NEW_QUEUE(.out_of_order = true), OCLET_ERROR_UNSUPPORTED, "out-of-order", "Simple");
    assert_not_made(NEW_QUEUE(.device_index = 1), OCLET_ERROR_INVALID, "has 1 device");
    const oclet_queue_info *info =
        oclet_queue_get_info(MADE(NEW_QUEUE(.out_of_order_if_possible = true, .profiling = true)));
    assert_true(!info->out_of_order && info->profiling);
}

TEST(a_library_with_no_entry_point_after_1_2_is_enough) {
    setenv("OCLET_DRIVER", FAKE_DRIVER_FOLDER "/libfake_opencl_1_2.so", 1);
    oclet_buffer *buffer = test_buffer(OCLET_INT, 2, NULL);
    assert_ok(oclet_write(test_new_queue(true), buffer, 1, 1, &(int){3}, NULL));
    assert_holds(buffer, int, 0, 3);
}

// The fake aborts on a later call or property.
TEST(an_opencl_1_2_platform_gets_only_1_2_calls) {
    fake_add_platform((fake_platform){.version = "OpenCL 1.2 fake"});
    fake_add_device((fake_device){.version = "OpenCL 3.0 boastful", .svm = true});
    fake_add_kernel("nothing", "global int *a", NULL);
    assert_false(test_device()->svm);
    assert_ok(oclet_run(test_new_queue(true), test_kernel("nothing", "nothing"), OCLET_RANGE(5),
                        test_buffer(OCLET_INT, 5, NULL)));
}

static void count_message(const char *message, void *count) {
    *(int *)count += strcmp(message, "the fan has stopped") == 0;
}

TEST(driver_notifications_arrive_until_the_context_closes) {
    int count = 0;
    oclet_context *context = MADE(NEW_CONTEXT(.on_driver_message = count_message, .user = &count));
    assert_ptr_equal(oclet_context_get_info(context)->user, &count);
    cl_context handle = oclet_context_handle(context);
    clRetainContext(handle);
    fake_notify("the fan has stopped");
    assert_ok(oclet_context_close(context));
    fake_notify("the fan has stopped");
    clReleaseContext(handle);
    assert_int_equal(count, 1);
}

TEST(live_objects_are_listed_oldest_first) {
    oclet_queue *queue = MADE(NEW_QUEUE("main"));
    oclet_buffer *gone = test_buffer(OCLET_INT, 1, NULL), *kept = test_buffer(OCLET_INT, 1, NULL);
    assert_ok(oclet_write(queue, gone, 0, 1, &(int){1}, NULL));
    oclet_release(gone);
    void *objects[4];
    assert_int_equal(oclet_context_live_objects(test_context(), objects, COUNT_OF(objects)), 2);
    assert_string_equal(oclet_kind(objects[0]), "queue");
    assert_string_equal(oclet_label(objects[0]), "main");
    assert_ptr_equal(objects[1], kept);
    assert_ptr_equal(oclet_context_of(kept), test_context());
    oclet_release(objects[0]);
    oclet_release(objects[1]);
    assert_int_equal(oclet_context_live_objects(test_context(), NULL, 0), 2);
}

static void add_one(const fake_launch *launch) {
    *(int *)launch->arguments[0] += 1;
}

static void note_release(void *data, void *value) {
    *(int *)value = *(int *)data;
}

TEST(handles_can_be_released_in_any_order_with_work_in_flight) {
    fake_add_kernel("add_one", "global int *a", add_one);
    for (int round = 0; round < 200; round++) {
        int data = round, seen = -1;
        oclet_context *context = oclet_context_create(NULL);
        oclet_queue *queue = oclet_queue_create(context, &(oclet_queue_desc){.out_of_order = round % 2});
        oclet_program *program = oclet_program_build(context, &(oclet_program_desc){.source = "add_one"});
        oclet_kernel *kernel = oclet_retain(oclet_program_kernel(program, "add_one"));
        oclet_buffer *buffer =
            oclet_buffer_create(context, &(oclet_buffer_desc){.type = OCLET_INT, .count = 1, .data = &data});
        const oclet_host_block_desc wrapped = {
            .type = OCLET_INT, .count = 1, .data = &data, .on_release = note_release, .user = &seen};
        oclet_host_block *block = oclet_host_block_create(context, &wrapped);
        assert_ok(oclet_run(queue, kernel, OCLET_RANGE(1), buffer));
        assert_ok(oclet_read_async(queue, buffer, 0, 1, block, 0, NULL));

        void *handles[] = {context, queue, program, kernel, buffer, block};
        for (size_t left = COUNT_OF(handles); left > 0; left--) {
            assert_true(fake_live_objects() > 0);
            size_t chosen = test_random_below(left);
            oclet_release(handles[chosen]);
            handles[chosen] = handles[left - 1];
        }
        assert_int_equal(fake_live_objects(), 0);
        assert_int_equal(seen, round + 1);
    }
}

TEST(a_retained_kernel_keeps_its_program_and_a_lent_one_needs_no_release) {
    fake_add_kernel("add_one", "global int *a", add_one);
    oclet_program *program = test_program("add_one");
    oclet_kernel *kernel = MADE(oclet_program_kernel(program, "add_one"));
    oclet_release(kernel); // it has no handle to give up
    oclet_retain(kernel);
    oclet_release(program);
    oclet_buffer *buffer = test_buffer(OCLET_INT, 1, NULL);
    assert_ok(oclet_run(test_queue(), kernel, OCLET_RANGE(1), buffer));
    assert_holds(buffer, int, 1);
}

TEST(objects_of_different_contexts_do_not_mix) {
    oclet_context *other = oclet_context_create(NULL);
    oclet_buffer *foreign = oclet_buffer_create(other, &(oclet_buffer_desc){"far", OCLET_INT, .count = 1});
    oclet_event_list events = {0};
    int value;
    assert_ok(oclet_event_list_add(&events, oclet_user_event_create(other, NULL)));
    assert_refused(oclet_read(test_queue(), foreign, 0, 1, &value, NULL), "buffer \"far\" is from another context");
    assert_refused(oclet_read(test_queue(), test_buffer(OCLET_INT, 1, NULL), 0, 1, &value, &(oclet_sync){&events}),
                   "the event is from another context");
    oclet_event_list_clear(&events);
    assert_ok(oclet_context_close(other));
}
