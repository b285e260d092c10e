/* Views, mappings, buffers over host blocks and shared virtual memory, on a real driver. */
#include "support/test.h"

static const char source[] = "kernel void add(global int *a, int k) { a[get_global_id(0)] += k; }\n"
                             "kernel void first(global int *out, global const int *in) { *out = *in; }\n";

static oclet_status add(oclet_buffer *buffer, size_t count, int addend) {
    return oclet_run(test_queue(), test_kernel(source, "add"), OCLET_RANGE(count), buffer, addend);
}

TEST(a_view_of_a_view_adds_up_offsets_and_outlives_its_parents) {
    oclet_buffer *whole = test_buffer(OCLET_INT, 8, (int[]){0, 1, 2, 3, 4, 5, 6, 7});
    oclet_buffer *middle = NEW_VIEW(whole, .offset = 2, .count = 5), *inner = NEW_VIEW(middle, .offset = 1, .count = 3);
    assert_not_made(NEW_VIEW(middle, .offset = 3, .count = 3), OCLET_ERROR_INVALID, "has 5");
    oclet_release(whole);
    oclet_release(middle);
    assert_int_equal(oclet_buffer_get_info(inner)->offset_bytes, 12);
    assert_holds(inner, int, 3, 4, 5);
}

TEST(a_view_can_have_another_type_and_less_access) {
    oclet_buffer *floats = test_buffer(OCLET_FLOAT, 5, (float[]){1, 2, 0, 0, 0});
    assert_holds(NEW_VIEW(floats, .count = 2, .type = OCLET_UINT), cl_uint, 0x3f800000, 0x40000000);
    assert_int_equal(oclet_buffer_get_info(NEW_VIEW(floats, .count = 4, .type = OCLET_FLOAT2))->layout.count, 2);
    assert_not_made(NEW_VIEW(floats, .count = 5, .type = OCLET_FLOAT2), OCLET_ERROR_INVALID, "20 bytes do not divide");
    assert_not_made(NEW_VIEW(floats, .offset = 1, .count = 4, .type = OCLET_FLOAT4), OCLET_ERROR_INVALID,
                    "multiple of 16");
    oclet_buffer *input = NEW_VIEW(floats, .count = 5, .type = OCLET_INT, .access = OCLET_READ_ONLY);
    assert_refused(add(input, 1, 1), "read-only");
    assert_not_made(NEW_VIEW(input, .access = OCLET_WRITE_ONLY), OCLET_ERROR_INVALID, "forbids");
}

TEST(a_kernel_gets_an_aligned_view_right_and_refuses_another_with_the_alignment) {
    size_t alignment = oclet_context_get_info(test_context())->alignment_bytes, step = alignment / sizeof(int);
    oclet_buffer *whole = test_buffer(OCLET_INT, step + 2, NULL),
                 *aligned = NEW_VIEW(whole, .offset = step, .count = 1);
    assert_ok(add(aligned, 1, 5));
    oclet_release(aligned);
    assert_holds(NEW_VIEW(whole, .offset = step - 1, .count = 3), int, 0, 5, 0);
    char expected[64];
    snprintf(expected, sizeof expected, "multiple of %zu bytes", alignment);
    assert_refused(add(NEW_VIEW(whole, .offset = 1, .count = 1), 1, 5), "add: argument 1 (a)", "byte 4", expected);
}

TEST(overlapping_views_take_turns_in_kernels) {
    size_t step = oclet_context_get_info(test_context())->alignment_bytes / sizeof(int);
    oclet_buffer *whole = test_buffer(OCLET_INT, 4 * step, NULL), *head = NEW_VIEW(whole, .count = 3 * step);
    oclet_buffer *left = NEW_VIEW(whole, .offset = step, .count = 2 * step);
    oclet_buffer *right = NEW_VIEW(whole, .offset = 2 * step, .count = 2 * step);
    oclet_kernel *adder = test_kernel(source, "add");
    for (int i = 0; i < 30; i++)
        assert_ok(oclet_run(test_queue(), adder, OCLET_RANGE(2 * step),
                            i % 3 == 0   ? head
                            : i % 3 == 1 ? left
                                         : right,
                            1));
    assert_holds(NEW_VIEW(whole, .offset = step - 1, .count = 2), int, 10, 20);
    assert_holds(NEW_VIEW(whole, .offset = 3 * step - 1, .count = 2), int, 20, 10);
}

TEST(a_mapping_refuses_what_would_clash_and_is_unmapped_once) {
    oclet_buffer *buffer = NEW_BUFFER("state", OCLET_INT, .count = 4, .data = (int[]){1, 2, 3, 4});
    oclet_buffer *out = test_buffer(OCLET_INT, 1, NULL);
    oclet_mapping *reading = MADE(oclet_map(test_queue(), buffer, 1, 2, OCLET_MAP_READ, NULL));
    assert_memory_equal(oclet_mapping_data(reading), ((int[]){2, 3}), 2 * sizeof(int));
    assert_refused(add(buffer, 4, 1), "kernel \"add\"", "\"state\" is mapped for reading");
    assert_not_made(oclet_map(test_queue(), buffer, 2, 2, OCLET_MAP_WRITE, NULL), OCLET_ERROR_INVALID, "is mapped");
    assert_ok(oclet_run(test_queue(), test_kernel(source, "first"), OCLET_RANGE(1), out, buffer));
    assert_ok(oclet_unmap(test_queue(), reading, NULL));
    assert_refused(oclet_unmap(test_queue(), reading, NULL), "unmapped already");
    assert_not_made(oclet_mapping_data(reading), OCLET_ERROR_INVALID, "has been unmapped");

    oclet_mapping *left = oclet_map_async(test_new_queue(true), buffer, 0, 2, OCLET_MAP_WRITE, NULL);
    oclet_mapping *right = oclet_map(test_queue(), buffer, 2, 2, OCLET_MAP_DISCARD, NULL);
    ((int *)MADE(oclet_mapping_data(left)))[0] += 10;
    memcpy(MADE(oclet_mapping_data(right)), (int[]){30, 40}, 2 * sizeof(int));
    assert_refused(oclet_read(test_queue(), buffer, 0, 1, &(int){0}, NULL), "mapped for writing");
    oclet_release(left);
    oclet_release(right);
    assert_ok(add(buffer, 4, 1));
    assert_holds(buffer, int, 12, 3, 31, 41);
    assert_non_null(oclet_mapping_data(oclet_map(test_queue(), buffer, 4, 0, OCLET_MAP_WRITE, NULL)));
    assert_non_null(oclet_map(test_queue(), buffer, 0, 4, OCLET_MAP_READ, NULL)); // left for the context to close
}

TEST(a_buffer_over_a_host_block_is_the_same_memory) {
    int *mine = test_memory(3 * sizeof(int));
    oclet_host_block *block = NEW_BLOCK(.type = OCLET_INT, .count = 3, .data = mine);
    oclet_buffer *buffer = MADE(oclet_buffer_over(block, NULL));
    mine[0] = 1;
    assert_ok(add(buffer, 3, 10));
    assert_ptr_equal(oclet_host_block_acquire(block), mine);
    assert_memory_equal(mine, ((int[]){11, 10, 10}), 3 * sizeof(int));
    mine[1] = 2;
    assert_ok(oclet_read_async(test_queue(), test_buffer(OCLET_INT, 1, (int[]){3}), 0, 1, block, 2, NULL));
    assert_ok(add(buffer, 3, 100));
    assert_ok(test_close_context());
    assert_memory_equal(mine, ((int[]){111, 102, 103}), 3 * sizeof(int));
}

TEST(shared_virtual_memory_holds_pointers) {
    skip_unless(test_device()->svm, "the device has no shared virtual memory");
    oclet_kernel *follow =
        test_kernel("kernel void follow(global ulong *link) { *(global int *)*link += 5; }", "follow");
    oclet_buffer *target = MADE(NEW_BUFFER(.type = OCLET_INT, .count = 3, .data = (int[]){1, 2, 3}, .svm = true));
    oclet_buffer *links = MADE(NEW_BUFFER(.type = OCLET_ULONG, .count = 2, .svm = true));
    oclet_mapping *mapping = oclet_map(test_queue(), links, 0, 2, OCLET_MAP_WRITE, NULL);
    assert_ptr_equal(oclet_mapping_data(mapping), oclet_buffer_address(links));
    ((int **)oclet_buffer_address(links))[1] = (int *)oclet_buffer_address(target) + 2;
    oclet_release(mapping);
    assert_ok(oclet_run(test_new_queue(true), follow,
                        OCLET_LAUNCH(OCLET_GLOBAL(1), .reaches = &target, .reach_count = 1),
                        NEW_VIEW(links, .offset = 1, .count = 1)));
    assert_holds(target, int, 1, 2, 8);
    assert_ok(add(target, 3, 1));
    assert_holds(target, int, 2, 3, 9);
}

TEST(adopted_twins_and_raw_arguments_share_one_order) {
    size_t step = oclet_context_get_info(test_context())->alignment_bytes / sizeof(int);
    oclet_buffer *whole = test_buffer(OCLET_INT, step + 1, NULL);
    cl_mem part = MADE(oclet_buffer_handle(NEW_VIEW(whole, .offset = step, .count = 1)));
    oclet_buffer *twin = MADE(oclet_buffer_adopt(test_context(), part, &(oclet_buffer_desc){.type = OCLET_INT}));
    oclet_kernel *adder = test_kernel(source, "add");
    oclet_queue *first = test_new_queue(true), *second = test_new_queue(true);
    for (int i = 0; i < 100; i++) {
        assert_ok(oclet_write(first, whole, step, 1, &i, NULL));
        assert_ok(oclet_run(second, adder, OCLET_RANGE(1), part, 10));
        assert_ok(oclet_run(first, adder, OCLET_RANGE(1), twin, 100));
        assert_holds(twin, int, i + 110);
    }
    assert_refused(oclet_run(first, adder, OCLET_RANGE(1), (cl_mem)NULL, 1), "OCLET_NULL");
}
