/* oclet_set_interrupt_check. The fake device is paused, so only the check can end a wait. */
#include "fake/fake.h"
#include "support.h"

#include <oclet/binding.h>

static int checks_left;

static bool gives_up(void) {
    return --checks_left <= 0;
}

static bool resumes_the_device(void) {
    fake_pause(false);
    return false;
}

static oclet_buffer *start_filling(oclet_queue *queue, const oclet_sync *sync) {
    oclet_buffer *buffer = holding(1);
    fake_pause(true);
    assert_ok(oclet_fill(queue, buffer, 0, 1, &(int){2}, 1, sync));
    return buffer;
}

TEST(a_wait_ends_when_the_check_says_so_and_the_work_goes_on) {
    fake_add_known_device((fake_device){0});
    oclet_event_list filled = {0};
    oclet_buffer *buffer = start_filling(test_queue(), &(oclet_sync){.signal = &filled});
    oclet_set_interrupt_check(gives_up);
    checks_left = 2;
    assert_fails(oclet_queue_finish(test_queue()), OCLET_ERROR_CANCELLED, "interrupted");
    assert_int_equal(checks_left, 0);
    assert_fails(oclet_event_list_wait(&filled), OCLET_ERROR_CANCELLED, "interrupted");
    oclet_set_interrupt_check(resumes_the_device);
    assert_holds(buffer, int, 2);
    oclet_event_list_clear(&filled);
}

static void check_interrupted_reads(fake_device device) {
    fake_add_known_device(device);
    oclet_buffer *other = holding(3), *buffer = start_filling(test_queue(), NULL);
    oclet_set_interrupt_check(gives_up);
    int value = 0;
    assert_fails(oclet_read(test_queue(), other, 0, 1, &value, NULL), OCLET_ERROR_CANCELLED, "interrupted");
    assert_fails(oclet_read(test_new_queue(false), buffer, 0, 1, &value, NULL), OCLET_ERROR_CANCELLED, "interrupted");
    fake_pause(false);
    assert_ok(test_close_context());
    assert_int_equal(value, 0);
}

TEST(an_interrupted_read_never_touches_the_host) {
    check_interrupted_reads((fake_device){0});
}

TEST(nor_does_one_that_was_issued) {
    check_interrupted_reads((fake_device){.unified_memory = true});
}

// Each round needs the pinned memory that the one before had to leave with its read.
TEST(a_small_read_from_a_gpu_is_issued_without_waiting_for_the_queue) {
    fake_add_known_device((fake_device){0});
    oclet_buffer *other = holding(3);
    while (fake_pinned_bytes() == 0)
        assert_holds(other, int, 3);
    for (int round = 0; round < 2; round++) {
        oclet_buffer *buffer = start_filling(test_queue(), NULL);
        size_t reads = fake_call_count("clEnqueueReadBuffer");
        int value = 0;
        oclet_set_interrupt_check(gives_up);
        assert_fails(oclet_read(test_queue(), buffer, 0, 1, &value, NULL), OCLET_ERROR_CANCELLED, "interrupted");
        assert_int_equal(fake_call_count("clEnqueueReadBuffer"), reads + 1);
        oclet_set_interrupt_check(resumes_the_device);
        assert_holds(other, int, 3);
        assert_holds(buffer, int, 2);
        assert_int_equal(value, 0);
    }
}

TEST(a_command_that_waits_for_a_full_queue_is_still_issued) {
    fake_add_known_device((fake_device){0});
    oclet_buffer *buffer = start_filling(test_queue(), NULL);
    oclet_set_interrupt_check(gives_up);
    int last = 0;
    for (checks_left = 1; checks_left > 0; last++)
        assert_ok(oclet_fill(test_queue(), buffer, 0, 1, &last, 1, NULL));
    oclet_set_interrupt_check(resumes_the_device);
    assert_holds(buffer, int, last - 1);
}
