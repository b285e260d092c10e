/* How much memory a sort takes, on a driver that enforces a limit. */
#include "fake/fake.h"
#include "support/test.h"

#include <oclet/sort.h>

enum { COUNT = 3 * 5 * 7 * 11 * 13 * 64 };

#define RADIX                                                                                                          \
    "global void *keys, ulong at, global void *values, ulong at, ulong rows, ulong length, ulong flip, uint bits, "    \
    "global void *spare_keys, global void *spare_values"
#define TABLE "global void *table, global uint *notes, uint chunks, uint place"

// The device has room for the keys and values, and for so many tenths of that again.
static oclet_status sort_within(size_t tenths, oclet_type type, size_t value_bytes, size_t row_length) {
    size_t bytes = COUNT * (oclet_type_size(type) + value_bytes);
    fake_add_device((fake_device){
        .memory_bytes = bytes + bytes * tenths / 10, .max_allocation_bytes = bytes, .compute_units = 1000});
    fake_add_kernel("sort_rows", RADIX ", uint passes", NULL);
    fake_add_kernel("count_digits", RADIX ", " TABLE ", uint is_first, uint length", NULL);
    fake_add_kernel("sum_counts", "ulong rows, " TABLE ", uint is_first, uint slices", NULL);
    fake_add_kernel("scatter", RADIX ", " TABLE ", uint parts, uint length", NULL);

    oclet_sort_desc desc = {.keys = test_buffer(type, COUNT, NULL), .row_length = row_length};
    if (value_bytes)
        desc.values =
            oclet_buffer_create(test_context(), &(oclet_buffer_desc){.element_bytes = value_bytes, .count = COUNT});
    return oclet_sort(test_queue(), &desc, NULL);
}

TEST(pairs_need_one_copy_and_a_tenth) {
    assert_ok(sort_within(11, OCLET_UINT, 12, 0));
}

TEST(so_do_bytes_whose_tables_weigh_the_most) {
    assert_ok(sort_within(11, OCLET_UCHAR, 0, 0));
}

TEST(and_rows_too_short_for_tables) {
    assert_ok(sort_within(11, OCLET_UCHAR, 0, 5005));
}

TEST(without_that_room_nothing_is_launched) {
    assert_fails(sort_within(9, OCLET_UINT, 4, 0), OCLET_ERROR_OUT_OF_MEMORY, "oclet_sort", "scratch");
    assert_int_equal(fake_call_count("clEnqueueNDRangeKernel"), 0);
}
