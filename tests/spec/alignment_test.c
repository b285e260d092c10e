/* The library's own kernels keep the rule that a buffer over host memory is used only as that memory is aligned. */
#include "support/test.h"

// A CPU driver uses the memory in place, and the kernels for GPUs would load it as vectors.
TEST(a_scan_takes_host_memory_that_is_aligned_only_for_its_elements) {
    enum { COUNT = 20000 };
    setenv("OCLET_ALGO_PATH", "local", 1);
    cl_uint *items = (cl_uint *)test_memory((COUNT + 1) * sizeof *items) + 1;
    for (size_t i = 0; i < COUNT; i++)
        items[i] = 1;
    oclet_host_block *block = NEW_BLOCK(.type = OCLET_UINT, .count = COUNT, .data = items);
    oclet_buffer *buffer = oclet_buffer_over(block, NULL);
    assert_ok(oclet_scan(test_queue(), &(oclet_scan_desc){.in = buffer, .out = buffer}, NULL));
    assert_ptr_equal(oclet_host_block_acquire(block), items);
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(items[i], i);
}
