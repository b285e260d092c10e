/* Sizes and strides reach the kernels as arguments. host_plan_test.c goes on to longer lines. */
#include "fake/fake.h"
#include "support/test.h"

#include <oclet/sort.h>

TEST(a_new_shape_builds_no_program) {
    fake_add_kernel("sort_short_rows",
                    "global void *keys, ulong at, global void *values, ulong at, ulong rows, ulong length, ulong flip, "
                    "uint bits, uint8 walk, uint4 key_steps, uint4 value_steps, uint group_rows, uint abreast",
                    NULL);
    oclet_buffer *whole = test_buffer(OCLET_UINT, 1 << 20, NULL);
    for (size_t length = 10; length < 300; length++) {
        size_t columns = 2 + test_random_below(99), step = 1 + test_random_below(9);
        oclet_buffer *keys =
            MADE(NEW_VIEW(whole, OCLET_SHAPE(length, columns), OCLET_STRIDES(columns * step + length, step)));
        assert_ok(oclet_sort(test_queue(), &(oclet_sort_desc){.keys = keys, .axes = OCLET_AXIS(0)}, NULL));
    }
    assert_int_equal(fake_call_count("clBuildProgram"), 1);
}
