/* Rules that the specification sets for a launch, and that few drivers check. */
#include "fake/fake.h"
#include "support/test.h"

static void launch_after_freeing_what_was_reached(const char *version) {
    fake_add_platform((fake_platform){.version = version});
    fake_add_device((fake_device){.svm = true});
    fake_add_kernel("k", "global int *a", NULL);
    oclet_kernel *kernel = test_kernel("k", "k");
    oclet_buffer *a = MADE(NEW_BUFFER(.type = OCLET_INT, .count = 1, .svm = true));
    oclet_buffer *distant = MADE(NEW_BUFFER(.type = OCLET_INT, .count = 1, .svm = true));
    assert_ok(oclet_run(test_queue(), kernel, OCLET_LAUNCH(OCLET_GLOBAL(1), .reaches = &distant, .reach_count = 1), a));
    assert_ok(oclet_queue_finish(test_queue()));
    oclet_release(distant);
    assert_ok(oclet_run(test_queue(), kernel, OCLET_RANGE(1), a));
    assert_int_equal(fake_call_count("clSVMFree"), 1);
}

TEST(a_kernel_forgets_what_it_reached) {
    launch_after_freeing_what_was_reached("OpenCL 3.0 ");
}

TEST(a_kernel_forgets_what_it_reached_on_an_older_driver) {
    launch_after_freeing_what_was_reached("OpenCL 2.0 ");
}

TEST(a_constant_argument_must_fit_in_constant_memory) {
    fake_add_kernel("k", "constant uchar *table", NULL);
    oclet_kernel *kernel = test_kernel("k", "k");
    size_t limit = test_device()->constant_memory_bytes;
    oclet_buffer *large = test_buffer(OCLET_UCHAR, limit + 1, NULL);
    assert_refused(oclet_run(test_queue(), kernel, OCLET_RANGE(1), large), "argument 1 (table)", "at most 65536 bytes",
                   "has 65537");
    assert_ok(oclet_run(test_queue(), kernel, OCLET_RANGE(1), MADE(NEW_VIEW(large, .count = limit))));
}
