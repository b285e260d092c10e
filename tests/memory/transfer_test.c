/* Buffers and transfers, on a real driver. */
#include "support/round_trip.h"
#include "support/test.h"

#include <inttypes.h>

TEST(a_new_buffer_holds_zeros) {
    for (size_t count = 1; count < 70; count += 17) {
        unsigned char *expected = test_memory(count);
        oclet_buffer *dirty = test_buffer(OCLET_UCHAR, count, memset(test_memory(count), 0xff, count));
        oclet_release(dirty); // so that the next is likely to get its memory
        oclet_buffer *buffer = test_buffer(OCLET_UCHAR, count, NULL);
        expected[count - 1] = 9;
        assert_ok(oclet_write(test_queue(), buffer, count - 1, 1, &expected[count - 1], NULL));
        test_check_contents(buffer, expected, count, __FILE__, __LINE__);
    }
}

TEST(a_write_lands_at_its_offset_and_a_bad_range_changes_nothing) {
    oclet_buffer *buffer = test_buffer(OCLET_INT, 10, (int[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 10});
    int zeros[3] = {0};
    assert_ok(oclet_write(test_queue(), buffer, 3, 3, zeros, NULL));
    assert_refused(oclet_write(test_queue(), buffer, 8, 3, zeros, NULL),
                   "3 elements from offset 8, but the buffer has 10");
    assert_refused(oclet_write(test_queue(), buffer, SIZE_MAX, 2, zeros, NULL), "has 10");
    assert_refused(oclet_read(test_queue(), buffer, 2, SIZE_MAX - 1, zeros, NULL), "has 10");
    assert_refused(oclet_read(test_queue(), buffer, 0, 1, NULL, NULL), "the host pointer is NULL");
    assert_holds(buffer, int, 1, 2, 3, 0, 0, 0, 7, 8, 9, 10);
}

TEST(every_size_of_transfer_arrives_whole) {
    assert_true(round_trips_match(test_queue(), test_device()->shares_memory ? 1 << 20 : 128 << 20, 1));
}

TEST(zero_is_a_valid_count) {
    oclet_buffer *empty = test_buffer(OCLET_FLOAT, 0, NULL), *full = test_buffer(OCLET_FLOAT, 2, NULL);
    oclet_host_block *block = NEW_BLOCK(.type = OCLET_FLOAT);
    oclet_event_list events = {0};
    const oclet_sync chain = {&events, &events};
    assert_ok(oclet_write(test_queue(), empty, 0, 0, NULL, &chain));
    assert_ok(oclet_read(test_queue(), full, 2, 0, NULL, &chain));
    assert_ok(oclet_read_async(test_queue(), empty, 0, 0, block, 0, &chain));
    assert_int_equal(events.count, 3);
    assert_ok(oclet_event_list_wait(&events));
    assert_non_null(oclet_host_block_acquire(block));
    oclet_event_list_clear(&events);
}

TEST(bad_descriptors_are_refused) {
    const struct {
        oclet_buffer_desc desc;
        const char *message;
    } cases[] = {
        {{.count = 4}, "give a type"},
        {{.type = OCLET_FLOAT3, .element_bytes = 12, .count = 1}, "float3 takes 16"},
        {{.type = (oclet_type)99, .count = 1}, "not an oclet_type"},
        {{.type = OCLET_INT, .count = (size_t)-3}, "negative (-3)"},
        {{.type = OCLET_DOUBLE16, .count = SIZE_MAX / 64}, "more than can be addressed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_not_made(oclet_buffer_create(test_context(), &cases[i].desc), OCLET_ERROR_INVALID, cases[i].message);
}

TEST(one_byte_over_the_limit_is_refused_with_both_numbers) {
    uint64_t limit = test_device()->max_allocation_bytes;
    char asked[32], allowed[32];
    snprintf(asked, sizeof asked, "%" PRIu64, limit + 1);
    snprintf(allowed, sizeof allowed, "%" PRIu64, limit);
    assert_not_made(NEW_BUFFER(.type = OCLET_UCHAR, .count = limit + 1), OCLET_ERROR_OUT_OF_MEMORY, asked, allowed);
}

TEST(the_last_byte_past_4_gib_is_written_and_read) {
    const uint64_t count = (UINT64_C(4) << 30) + 1;
    skip_unless(test_device()->max_allocation_bytes >= count, "the device cannot allocate over 4 GiB");
    // As scratch, so that a CPU device need not touch every page.
    oclet_buffer *buffer = MADE(NEW_BUFFER(.type = OCLET_UCHAR, .count = count, .scratch = true));
    cl_uchar first = 0, last = 0;
    assert_ok(oclet_write(test_queue(), buffer, 0, 1, &(cl_uchar){1}, NULL));
    assert_ok(oclet_write(test_queue(), buffer, count - 1, 1, &(cl_uchar){2}, NULL));
    assert_ok(oclet_read(test_queue(), buffer, 0, 1, &first, NULL));
    assert_ok(oclet_read(test_queue(), buffer, count - 1, 1, &last, NULL));
    assert_true(first == 1 && last == 2);
}

TEST(host_blocks_carry_data_both_ways) {
    oclet_host_block *block = NEW_BLOCK("frame", OCLET_INT, .count = 6);
    oclet_buffer *buffer = test_buffer(OCLET_INT, 3, NULL);
    const oclet_layout *layout = oclet_host_block_layout(block);
    assert_true(layout->type == OCLET_INT && layout->element_bytes == 4 && layout->count == 6);
    int *data = MADE(oclet_host_block_acquire(block));
    data[0] = 1, data[1] = 2;
    assert_ok(oclet_write_async(test_new_queue(true), buffer, 1, 2, block, 0, NULL));
    assert_ok(oclet_read_async(test_new_queue(false), buffer, 0, 3, block, 2, NULL));
    assert_memory_equal(oclet_host_block_acquire(block), ((int[]){1, 2, 0, 1, 2, 0}), 6 * sizeof(int));

    assert_refused(oclet_read_async(test_queue(), buffer, 0, 3, block, 4, NULL), "host block \"frame\" has 6");
    assert_refused(oclet_write_async(test_queue(), test_buffer(OCLET_FLOAT, 1, NULL), 0, 1, block, 0, NULL),
                   "the buffer holds float, but host block \"frame\" holds int");
}

TEST(an_upload_from_a_block_follows_the_download_into_it) {
    for (int round = 0; round < 20; round++) {
        oclet_host_block *block = NEW_BLOCK(.type = OCLET_INT, .count = 1, .data = round % 2 ? test_memory(4) : NULL);
        oclet_buffer *from = test_buffer(OCLET_INT, 1 << 20, NULL), *to = test_buffer(OCLET_INT, 1, NULL);
        assert_ok(oclet_fill(test_queue(), from, 0, 1 << 20, &(int){round + 1}, 1, NULL));
        assert_ok(oclet_read_async(test_queue(), from, 0, 1, block, 0, NULL));
        assert_ok(oclet_write_async(test_queue(), to, 0, 1, block, 0, NULL));
        assert_holds(to, int, round + 1);
    }
}
