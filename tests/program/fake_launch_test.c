/* What the driver is asked to launch. */
#include "fake/fake.h"
#include "support/test.h"

static fake_launch seen[2];
static size_t seen_count;

static void watch(const fake_launch *launch) {
    seen[seen_count++ % COUNT_OF(seen)] = *launch;
}

static size_t launches_for(const char *body, const oclet_launch_desc *range) {
    char source[256];
    snprintf(source, sizeof source, "kernel void watch() { %s; }\nvoid wait() { barrier(0); }", body);
    oclet_program *program = oclet_program_build(test_context(), &(oclet_program_desc){.source = source});
    seen_count = 0;
    assert_ok(oclet_run(test_queue(), oclet_program_kernel(program, "watch"), range));
    assert_ok(oclet_queue_finish(test_queue()));
    oclet_release(program);
    return seen_count;
}

TEST(a_prime_count_runs_as_full_groups_and_a_tail) {
    fake_add_kernel("watch", "", watch);
    assert_int_equal(launches_for("", OCLET_LAUNCH(OCLET_GLOBAL(16777213), .offset = {5})), 2);
    assert_true(seen[0].offset[0] == 5 && seen[0].global[0] == 16776960 && seen[0].local[0] == 256);
    assert_true(seen[1].offset[0] == 16776965 && seen[1].global[0] == 253);
    assert_int_equal(launches_for("", OCLET_RANGE(1 << 24)), 1);
    assert_int_equal(launches_for("", OCLET_RANGE(10000)), 1);
    assert_int_equal(launches_for("", OCLET_RANGE(991)), 1);
}

TEST(a_gpu_runs_a_tall_narrow_range_in_groups_of_many_rows) {
    fake_add_kernel("watch", "", watch);
    assert_int_equal(launches_for("", OCLET_LAUNCH(OCLET_GLOBAL(3, 1000003), .offset = {0, 5})), 2);
    assert_true(seen[0].offset[1] == 5 && seen[0].global[1] == 1000000 && seen[0].local[0] == 3 &&
                seen[0].local[1] == 64);
    assert_true(seen[1].offset[1] == 1000005 && seen[1].global[0] == 3 && seen[1].global[1] == 3);
    assert_int_equal(launches_for("", OCLET_RANGE(4, 1 << 20)), 1);
    assert_int_equal(launches_for("", OCLET_RANGE(3, 1009)), 1);
    assert_int_equal(launches_for("get_local_id(1)", OCLET_RANGE(3, 1000003)), 1);
}

static size_t covered;

static void count_items(const fake_launch *launch) {
    covered += launch->global[0] * launch->global[1] * launch->global[2];
}

// The fake aborts on a group that is too large or that does not divide its range.
TEST(random_ranges_are_covered_exactly_under_any_group_limit) {
    static const size_t limits[] = {1, 12, 64, 1024};
    for (size_t i = 0; i < 2 * COUNT_OF(limits); i++)
        fake_add_device((fake_device){.max_group_size = limits[i / 2], .type = i % 2 ? CL_DEVICE_TYPE_CPU : 0});
    fake_add_kernel("count", "", count_items);
    oclet_context *context = oclet_context_create(&(oclet_context_desc){.every_match = true});
    oclet_program *program = oclet_program_build(context, &(oclet_program_desc){.source = "kernel void count() {}"});
    for (size_t i = 0; i < 4000; i++) {
        oclet_queue *queue =
            oclet_queue_create(context, &(oclet_queue_desc){.device_index = i % 8, .out_of_order = i % 3 == 0});
        size_t width = test_random_below((size_t)2 << test_random_below(22)),
               height = 1 + test_random_below(i % 7 ? 600 : 100000);
        oclet_launch_desc range = {OCLET_GLOBAL(width, height), .round_up = i % 5 == 0};
        covered = 0;
        assert_ok(oclet_run(queue, oclet_program_kernel(program, "count"), &range));
        assert_ok(oclet_queue_finish(queue));
        assert_true(range.round_up ? covered >= width * height : covered == width * height);
        oclet_release(queue);
    }
    assert_ok(oclet_context_close(context));
}

TEST(a_range_must_fit_the_devices_size_t) {
    fake_add_device((fake_device){.address_bits = 32});
    fake_add_kernel("watch", "", watch);
    assert_refused(oclet_run(test_queue(), test_kernel("watch", "watch"), OCLET_RANGE(1ull << 32)), "32-bit size_t");
}

static void store_bits(const fake_launch *launch) {
    memcpy(launch->arguments[0], launch->arguments[1], sizeof(cl_half));
}

TEST(halves_take_numbers_or_marked_bits) {
    fake_add_kernel("store", "global half *out, half value", store_bits);
    oclet_kernel *store = test_kernel("store", "store");
    oclet_buffer *out = test_buffer(OCLET_HALF, 1, NULL);
    assert_ok(oclet_run(test_queue(), store, OCLET_RANGE(1), out, 1.5));
    assert_holds(out, cl_half, 0x3e00);
    assert_ok(oclet_run(test_queue(), store, OCLET_RANGE(1), out, OCLET_HALF_BITS(0x1234)));
    assert_holds(out, cl_half, 0x1234);
    assert_refused(oclet_run(test_queue(), store, OCLET_RANGE(1), out, (cl_half)0x3c00), "OCLET_HALF_BITS");
    assert_refused(oclet_run(test_queue(), store, OCLET_RANGE(1), out, 65520), "65520 is out of its range");
}

TEST(with_no_argument_information_a_number_must_be_vouched_for) {
    fake_add_kernel("store", "??", store_bits);
    oclet_kernel *store = test_kernel("store", "store");
    oclet_buffer *out = test_buffer(OCLET_SHORT, 1, NULL);
    assert_refused(oclet_run(test_queue(), store, OCLET_RANGE(1), out, (short)-7), "argument 2: its type cannot be",
                   "OCLET_VALUE");
    assert_ok(oclet_run(test_queue(), store, OCLET_RANGE(1), out, OCLET_VALUE((short)-7)));
    assert_holds(out, short, -7);
    assert_refused(oclet_run(test_queue(), store, OCLET_RANGE(1), out), "takes 2 arguments");
}

TEST(a_body_that_fails_before_its_tail_is_issued_is_reported) {
    fake_add_kernel("watch", "", watch);
    oclet_kernel *kernel = test_kernel("kernel void watch() { get_global_id(0); }", "watch");
    fake_run_at_once();
    for (int out_of_order = 0; out_of_order < 2; out_of_order++) {
        oclet_queue *queue = test_new_queue(out_of_order);
        fake_fail_command(1, CL_OUT_OF_RESOURCES);
        assert_ok(oclet_run(queue, kernel, OCLET_RANGE(100003)));
        assert_fails(oclet_queue_finish(queue), OCLET_ERROR_DRIVER, "the launch of kernel \"watch\"");
    }
}

TEST(a_million_launches_keep_memory_flat) {
    fake_add_kernel("watch", "global int *a, constant int *b, int c", watch);
    oclet_kernel *kernel = test_kernel("watch", "watch");
    oclet_buffer *a = test_buffer(OCLET_INT, 1, NULL), *b = test_buffer(OCLET_INT, 1, NULL);
    size_t most_objects = 0, most_bytes = 0, bytes_at_start = system_heap_bytes();
    for (int i = 0; i < 1000000; i++) {
        if (i == 900000) { // from here on, each launch has a driver event
            test_new_queue(false);
            oclet_queue_handle(test_queue());
        }
        assert_ok(oclet_run(test_queue(), kernel, OCLET_RANGE(1), a, b, i));
        size_t objects = fake_live_objects(), bytes = i % 9973 == 0 ? system_heap_bytes() : 0;
        most_objects = objects > most_objects ? objects : most_objects;
        most_bytes = bytes > most_bytes ? bytes : most_bytes;
    }
    assert_ok(oclet_queue_finish(test_queue()));
    assert_int_equal(seen_count, 1000000);
    assert_true(most_objects < 1100);
    assert_true(most_bytes < bytes_at_start + (4 << 20));
    assert_true(fake_call_count("clEnqueueMarkerWithWaitList") <= 2);
}
