/* The scratch pool, the budget, and running out of memory. */
#include "fake/fake.h"
#include "support/test.h"

enum { MIB = 1 << 20 };

#define NEW_BYTES(...) NEW_BUFFER(.type = OCLET_UCHAR, .count = __VA_ARGS__)

static void use(oclet_queue *queue, oclet_buffer *buffer) {
    assert_ok(oclet_fill(queue, buffer, 0, 1, "x", 1, NULL));
}

static void use_scratch(oclet_queue *queue, oclet_queue *hint) {
    oclet_buffer *scratch = MADE(NEW_BYTES(MIB, .scratch = true, .queue = hint));
    use(queue, scratch);
    oclet_release(scratch);
}

static void check_usage(uint64_t live, uint64_t pooled, uint64_t peak) {
    oclet_memory_usage usage = oclet_context_memory_usage(test_context());
    assert_int_equal(usage.live_bytes, live);
    assert_int_equal(usage.pooled_bytes, pooled);
    assert_int_equal(usage.peak_bytes, peak);
}

TEST(busy_scratch_is_reused_at_once_only_on_its_own_in_order_queue) {
    fake_pause(true);
    for (int i = 0; i < 50; i++)
        use_scratch(test_queue(), NULL);
    oclet_queue *other = test_new_queue(false);
    use_scratch(test_queue(), test_queue());
    assert_int_equal(fake_call_count("clCreateBuffer"), 1);
    use_scratch(other, other);
    assert_int_equal(fake_call_count("clCreateBuffer"), 2);
    fake_pause(false);
    assert_ok(oclet_queue_finish(test_queue()));
    use_scratch(test_new_queue(true), NULL);
    check_usage(0, 2 * MIB, 2 * MIB);
    oclet_context_trim(test_context());
    assert_int_equal(oclet_context_memory_usage(test_context()).pooled_bytes, 0);
}

TEST(exported_scratch_is_never_pooled_and_the_pool_is_bounded) {
    oclet_buffer *exported = NEW_BYTES(MIB, .scratch = true);
    assert_non_null(oclet_buffer_handle(exported));
    oclet_release(exported);
    check_usage(0, 0, MIB);
    assert_ok(oclet_context_set_memory_policy(test_context(), &(oclet_memory_policy){.pool_bytes = 3 * MIB}));
    oclet_buffer *held[5];
    for (size_t i = 0; i < COUNT_OF(held); i++)
        held[i] = NEW_BYTES(MIB, .scratch = true);
    for (size_t i = 0; i < COUNT_OF(held); i++)
        oclet_release(held[i]);
    check_usage(0, 3 * MIB, 5 * MIB);
}

TEST(busy_scratch_that_leaves_the_pool_does_not_pile_up) {
    fake_add_device((fake_device){.memory_bytes = 64 * MIB, .max_allocation_bytes = 16 * MIB});
    oclet_queue *queue = test_new_queue(true);
    for (int i = 0; i < 40; i++)
        use_scratch(queue, queue);
    // An eighth in the pool, an eighth on its way out, and the one in hand.
    assert_in_range(oclet_context_memory_usage(test_context()).peak_bytes, MIB, 17 * MIB);
}

typedef struct cache {
    oclet_buffer *entry;
    int calls;
    bool pretends;
} cache;

static bool evict(size_t bytes, void *user) {
    cache *self = user;
    bool had = self->entry && bytes == 3 * MIB;
    self->calls++;
    oclet_release(self->entry);
    self->entry = NULL;
    return had || self->pretends;
}

static void check_recovery(uint64_t budget_bytes, const char *message) {
    cache held = {NEW_BYTES(3 * MIB)};
    assert_ok(
        oclet_context_set_memory_policy(test_context(), &(oclet_memory_policy){budget_bytes, 2 * MIB, evict, &held}));
    use(test_queue(), held.entry);
    use_scratch(test_queue(), NULL);
    oclet_buffer *temporary = NEW_BYTES(2 * MIB);
    use(test_queue(), temporary);
    oclet_release(temporary);

    oclet_buffer *first = MADE(NEW_BYTES(4 * MIB + 1)); // needs the pool, and the buffer that is still in use
    assert_int_equal(held.calls, 0);
    assert_non_null(NEW_BYTES(3 * MIB)); // needs the user's
    assert_int_equal(held.calls, 1);
    held.pretends = true;
    assert_not_made(NEW_BYTES(3 * MIB), OCLET_ERROR_OUT_OF_MEMORY, "3145728 bytes", message);
    assert_int_equal(held.calls, 1 + OCLET_MAX_PRESSURE_CALLS);
    use(test_queue(), first);
    assert_ok(test_close_context());
}

TEST(the_library_makes_room_when_the_driver_is_full) {
    fake_add_device((fake_device){.memory_bytes = 8 * MIB, .max_allocation_bytes = 8 * MIB});
    check_recovery(0, "CL_MEM_OBJECT_ALLOCATION_FAILURE");
}

TEST(the_library_makes_room_when_the_budget_is_spent) {
    check_recovery(8 * MIB, "the budget of 8388608");
}

TEST(out_of_memory_is_one_status_wherever_it_is_reported) {
    oclet_buffer *buffer = MADE(NEW_BYTES(4));
    fake_fail_call("clCreateBuffer", 1, CL_OUT_OF_RESOURCES, true);
    assert_not_made(NEW_BYTES(4), OCLET_ERROR_OUT_OF_MEMORY, "cannot allocate");
    fake_fail_call("clEnqueueFillBuffer", 1, CL_MEM_OBJECT_ALLOCATION_FAILURE, true);
    assert_fails(oclet_fill(test_queue(), buffer, 0, 4, "x", 1, NULL), OCLET_ERROR_OUT_OF_MEMORY, "fill");
    fake_fail_call("clEnqueueFillBuffer", 1, CL_OUT_OF_HOST_MEMORY, false);
    fake_fail_command(1, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    assert_ok(oclet_fill(test_queue(), buffer, 0, 4, "x", 1, NULL));
    assert_fails(oclet_queue_finish(test_queue()), OCLET_ERROR_OUT_OF_MEMORY, "fill");
    assert_ok(oclet_fill(test_queue(), buffer, 0, 4, "y", 1, NULL));
    assert_holds(buffer, char, 'y', 'y', 'y', 'y');
}

static char order[4];

static void note(void *letter) {
    order[strlen(order)] = *(char *)letter;
}

TEST(destructors_run_latest_first_after_the_last_view_and_command) {
    oclet_buffer *buffer = NEW_BYTES(4), *view = NEW_VIEW(buffer, .count = 2);
    assert_ok(oclet_buffer_on_destroy(buffer, note, (char[]){"a"}));
    assert_ok(oclet_buffer_on_destroy(view, note, (char[]){"b"}));
    use(test_queue(), view);
    oclet_release(buffer);
    oclet_release(view);
    assert_string_equal(order, "");
    assert_ok(oclet_queue_finish(test_queue()));
    assert_string_equal(order, "ba");
}

TEST(a_3_0_device_without_svm_says_unsupported) {
    assert_not_made(NEW_BYTES(4, .svm = true), OCLET_ERROR_UNSUPPORTED, "unsupported on device \"Fake GPU\"");
}

TEST(a_device_of_the_other_byte_order_gets_converted_numbers) {
    fake_add_device((fake_device){.big_endian = oclet_host_byte_order() == OCLET_LITTLE_ENDIAN});
    oclet_buffer *buffer = test_buffer(OCLET_USHORT, 1, (cl_ushort[]){0x0102});
    assert_holds(buffer, cl_ushort, 0x0102);
    assert_holds(NEW_VIEW(buffer, .count = 1, .host_byte_order = test_device()->byte_order), cl_ushort, 0x0201);
}
