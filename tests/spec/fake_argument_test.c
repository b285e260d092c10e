/* Rules that the specification sets for a kernel's arguments, and that few drivers check. */
#include "fake/fake.h"
#include "support/test.h"

#define RUN(...) oclet_run(test_queue(), kernel, OCLET_RANGE(1), __VA_ARGS__)

static oclet_kernel *kernel_that_takes(const char *parameters) {
    fake_add_device((fake_device){.images = true, .svm = true});
    fake_add_kernel("k", parameters, NULL);
    return test_kernel("k", "k");
}

TEST(host_memory_must_be_aligned_for_the_parameter) {
    oclet_kernel *kernel = kernel_that_takes("global float4 *a");
    oclet_buffer *shared = MADE(NEW_BUFFER(.type = OCLET_FLOAT, .count = 8, .svm = true));
    assert_refused(RUN(NEW_VIEW(shared, .offset = 1, .count = 4)), "argument 1 (a)", "not a multiple of 16 bytes");
    assert_ok(RUN(NEW_VIEW(shared, .offset = 4, .count = 4)));

    static cl_float4 memory[2];
    oclet_host_block *askew = NEW_BLOCK(.type = OCLET_FLOAT4, .count = 1, .data = &memory[0].s[1]);
    assert_refused(RUN(oclet_buffer_over(askew, "askew")), "askew", "not a multiple of 16 bytes");
}

TEST(two_halves_of_a_buffer_are_both_sub_buffers) {
    oclet_kernel *kernel = kernel_that_takes("global int *a, global int *b");
    oclet_buffer *whole = test_buffer(OCLET_INT, 2048, NULL), *first = NEW_VIEW(whole, .count = 1024);
    assert_ok(RUN(first, test_buffer(OCLET_INT, 1, NULL)));
    assert_int_equal(fake_call_count("clCreateSubBuffer"), 0);
    assert_ok(RUN(first, NEW_VIEW(whole, .offset = 1024, .count = 1024)));
    assert_int_equal(fake_call_count("clCreateSubBuffer"), 2);
}

TEST(scratch_that_fits_in_constant_memory_is_not_given_more) {
    oclet_kernel *kernel = kernel_that_takes("constant uchar *table");
    size_t limit = test_device()->constant_memory_bytes;
    oclet_release(MADE(NEW_BUFFER(.type = OCLET_UCHAR, .count = limit + 1, .scratch = true)));
    assert_ok(RUN(NEW_BUFFER(.type = OCLET_UCHAR, .count = limit, .scratch = true)));
}

static oclet_image *image_of(cl_channel_order order) {
    return oclet_image_create(test_context(), &(oclet_image_desc){OCLET_SIZE(2, 2), .format = {order}});
}

TEST(a_read_write_image_needs_a_format_from_the_shorter_list) {
    oclet_kernel *kernel = kernel_that_takes("read_write image2d_t image");
    assert_ok(RUN(image_of(CL_RGBA)));
    assert_refused(RUN(image_of(CL_BGRA)), "both read and write", "CL_BGRA");
}

TEST(a_depth_parameter_needs_an_image_of_depth) {
    oclet_kernel *kernel = kernel_that_takes("read_only image2d_depth_t image");
    assert_refused(RUN(image_of(CL_RGBA)), "image2d_depth_t", "CL_RGBA");
}
