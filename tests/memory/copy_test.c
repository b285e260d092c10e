/* Copies, fills and rectangles, on a real driver. */
#include "support/test.h"

TEST(a_fill_repeats_its_pattern_which_must_divide_the_count) {
    oclet_buffer *buffer = test_buffer(OCLET_INT, 12, NULL);
    const int pattern[] = {1, 2, 3, 4};
    assert_ok(oclet_fill(test_queue(), buffer, 0, 12, pattern, 4, NULL));
    assert_refused(oclet_fill(test_queue(), buffer, 0, 11, pattern + 1, 4, NULL), "11 elements", "patterns of 4");
    assert_holds(buffer, int, 1, 2, 3, 4, 1, 2, 3, 4, 1, 2, 3, 4);
}

TEST(patterns_of_any_length_fill_from_any_offset) {
    enum { BYTES = 300000 };
    static const size_t lengths[] = {1, 2, 3, 4, 20, 128, 129, 256, 40000};
    unsigned char *model = test_memory(BYTES), *pattern = test_memory(40000);
    oclet_buffer *buffer = test_buffer(OCLET_UCHAR, BYTES, NULL);
    oclet_queue *queue = test_new_queue(true);
    for (size_t round = 0; round < 4 * COUNT_OF(lengths); round++) {
        size_t length = lengths[round / 4], offset = round % 2 ? test_random_below(1000) : 0;
        size_t count = length * (1 + test_random_below((BYTES - offset) / length));
        for (size_t i = 0; i < length; i++)
            pattern[i] = (unsigned char)(round % 4 == 3 ? i % 2 : test_random());
        for (size_t i = 0; i < count; i++)
            model[offset + i] = pattern[i % length];
        assert_ok(oclet_fill(queue, buffer, offset, count, pattern, length, NULL));
        memset(pattern, 0xee, length);
        test_check_contents(buffer, model, BYTES, __FILE__, __LINE__);
    }
}

TEST(a_copy_may_overlap_and_must_keep_the_type) {
    oclet_buffer *buffer = test_buffer(OCLET_INT, 6, (int[]){1, 2, 3, 4, 5, 6});
    assert_ok(oclet_copy(test_queue(), buffer, 1, buffer, 0, 4, NULL));
    assert_holds(buffer, int, 1, 1, 2, 3, 4, 6);
    assert_ok(oclet_copy(test_queue(), buffer, 0, NEW_VIEW(buffer, .offset = 2, .count = 4), 0, 4, NULL));
    assert_holds(buffer, int, 2, 3, 4, 6, 4, 6);
    assert_refused(oclet_copy(test_queue(), buffer, 0, test_buffer(OCLET_FLOAT, 1, NULL), 0, 1, NULL), "holds float");
    assert_refused(oclet_copy(test_queue(), buffer, 5, buffer, 0, 2, NULL), "has 6");
    assert_ok(oclet_copy(test_queue(), buffer, 6, test_buffer(OCLET_INT, 0, NULL), 0, 0, NULL));
}

TEST(a_corner_is_read_to_its_place_with_equal_and_with_different_pitches) {
    oclet_buffer *grid = test_buffer(OCLET_INT, 9, (int[]){2, 2, 1, 2, 2, 1, 1, 1, 1});
    int square[9] = {0}, wide[12] = {0};
    oclet_rect corner = {OCLET_SIZE(2, 2), .from = {.row_pitch = 3}, .to = {.x = 1, .y = 1, .row_pitch = 3}};
    assert_ok(oclet_read_rect(test_queue(), grid, &corner, square, NULL));
    assert_memory_equal(square, ((int[]){0, 0, 0, 0, 2, 2, 0, 2, 2}), sizeof square);
    corner.to.row_pitch = 4;
    assert_ok(oclet_read_rect(test_queue(), grid, &corner, wide, NULL));
    assert_memory_equal(wide, ((int[]){0, 0, 0, 0, 0, 2, 2, 0, 0, 2, 2, 0}), sizeof wide);
}

TEST(a_rectangle_may_end_with_its_buffer_in_mid_row) {
    oclet_buffer *grid = test_buffer(OCLET_INT, 14, NULL), *twin = test_buffer(OCLET_INT, 14, NULL);
    const oclet_place spread = {.row_pitch = 3, .slice_pitch = 9};
    oclet_queue *queue = test_new_queue(true);
    int values[8] = {1, 2, 3, 4, 5, 6, 7, 8}, back[8] = {0};
    assert_ok(oclet_write_rect(queue, grid, &(oclet_rect){OCLET_SIZE(2, 2, 2), .to = spread}, values, NULL));
    assert_ok(
        oclet_copy_rect(queue, twin, grid, &(oclet_rect){OCLET_SIZE(2, 2, 2), .from = spread, .to = spread}, NULL));
    assert_ok(oclet_read_rect(queue, twin, &(oclet_rect){OCLET_SIZE(2, 2, 2), .from = spread}, back, NULL));
    assert_memory_equal(back, values, sizeof values);
    assert_holds(twin, int, 1, 2, 0, 3, 4, 0, 0, 0, 0, 5, 6, 0, 7, 8);
}

TEST(bad_rectangles_are_refused_and_empty_ones_do_nothing) {
    oclet_buffer *grid = test_buffer(OCLET_INT, 9, NULL);
    int host[32] = {7};
    const struct {
        oclet_rect rect;
        const char *message;
    } cases[] = {
        {{OCLET_SIZE(2, 2), .to = {.x = 2, .row_pitch = 3}}, "`to` has a row_pitch of 3"},
        {{OCLET_SIZE(2, 2), .to = {.y = 2, .row_pitch = 3}}, "ends at element 11, but the buffer has 9"},
        {{OCLET_SIZE(1, 2, 2), .from = {.row_pitch = 2, .slice_pitch = 5}}, "`from` has a slice_pitch of 5"},
        {{OCLET_SIZE(1, 2), .from = {.y = SIZE_MAX}}, "further than can be addressed"},
        {{.size = {1, 1}}, "no rank"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(oclet_write_rect(test_queue(), grid, &cases[i].rect, host, NULL), cases[i].message);
    assert_ok(oclet_write_rect(test_queue(), grid, &(oclet_rect){OCLET_SIZE(3, 0)}, host, NULL));
    assert_holds(grid, int, 0, 0, 0, 0, 0, 0, 0, 0, 0);
}

TEST(migration_keeps_the_contents) {
    oclet_buffer *buffer = test_buffer(OCLET_INT, 2, (int[]){4, 5});
    assert_ok(oclet_migrate(test_queue(), buffer, OCLET_TO_HOST, NULL));
    assert_ok(oclet_migrate(test_queue(), NEW_VIEW(buffer, .count = 1), OCLET_TO_DEVICE_DISCARD, NULL));
    assert_ok(oclet_migrate(test_queue(), buffer, OCLET_TO_DEVICE, NULL));
    assert_holds(buffer, int, 4, 5);
}

TEST(data_declared_in_the_other_byte_order_is_converted) {
    oclet_byte_order other = oclet_host_byte_order() == OCLET_BIG_ENDIAN ? OCLET_LITTLE_ENDIAN : OCLET_BIG_ENDIAN;
    const cl_uint swapped[] = {0x04030201, 0x0d0c0b0a};
    oclet_buffer *foreign = MADE(NEW_BUFFER(.type = OCLET_UINT2, .count = 2, .host_byte_order = other));
    oclet_buffer *native =
        NEW_VIEW(foreign, .count = 2, .type = OCLET_UINT, .host_byte_order = oclet_host_byte_order());
    assert_ok(oclet_write(test_queue(), foreign, 0, 1, swapped, NULL));
    assert_ok(oclet_fill(test_queue(), foreign, 1, 1, swapped, 1, NULL));
    assert_holds(native, cl_uint, 0x01020304, 0x0a0b0c0d, 0x01020304, 0x0a0b0c0d);
    assert_holds(foreign, cl_uint, swapped[0], swapped[1], swapped[0], swapped[1]);

    oclet_buffer *made = NEW_BUFFER(.type = OCLET_UINT, .count = 1, .data = swapped, .host_byte_order = other);
    assert_holds(NEW_VIEW(made, .count = 1, .host_byte_order = oclet_host_byte_order()), cl_uint, 0x01020304);
    assert_not_made(oclet_map(test_queue(), made, 0, 1, OCLET_MAP_READ, NULL), OCLET_ERROR_UNSUPPORTED, "byte order");
    assert_fails(oclet_write_async(test_queue(), made, 0, 1, NEW_BLOCK(.type = OCLET_UINT, .count = 1), 0, NULL),
                 OCLET_ERROR_UNSUPPORTED, "byte order");
    assert_not_made(NEW_BUFFER(.element_bytes = 8, .count = 1, .host_byte_order = other), OCLET_ERROR_UNSUPPORTED,
                    "structs");
}
