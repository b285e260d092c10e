/* Workloads on buffers, host blocks and images. */
#include "workloads.h"

oclet_status expect_ints(oclet_queue *queue, oclet_buffer *buffer, const cl_int *expected, size_t count) {
    cl_int seen[512];
    TRY(oclet_read(queue, buffer, 0, count, seen, NULL));
    EXPECT(memcmp(seen, expected, count * sizeof *seen) == 0);
    return OCLET_OK;
}

static void pay_callback(void *user) {
    (void)user;
    callbacks_owed--;
}

oclet_status use_buffers(oclet_context *context) {
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *a = INTS(context, 1, 2, 3, 4, 5, 6);
    oclet_buffer *b = oclet_buffer_create(context, &(oclet_buffer_desc){"b", OCLET_INT, .count = 6});
    TRY(oclet_buffer_on_destroy(b, pay_callback, NULL));
    callbacks_owed++;
    oclet_buffer *tail = oclet_buffer_view(b, &(oclet_view_desc){.offset = 1, .count = 5});
    TRY(oclet_copy(queue, a, 1, a, 0, 4, NULL));
    TRY(oclet_fill(queue, tail, 2, 3, (cl_int[]){7, 8, 9}, 3, NULL));
    TRY(oclet_write(queue, tail, 0, 1, &(cl_int){5}, NULL));
    TRY(EXPECT_INTS(queue, b, 0, 5, 0, 7, 8, 9));
    TRY(oclet_copy_rect(queue, b, a, &(oclet_rect){OCLET_SIZE(1, 2), .from = {.x = 2, .row_pitch = 3}}, NULL));
    TRY(oclet_migrate(queue, b, OCLET_TO_DEVICE, NULL));

    oclet_mapping *mapping = oclet_map(queue, b, 0, 6, OCLET_MAP_WRITE, NULL);
    cl_int *mapped = oclet_mapping_data(mapping);
    TRY(STATUS_OF(mapped));
    EXPECT(mapped[0] == 2 && mapped[1] == 6);
    mapped[2] = 11;
    oclet_release(mapping);
    oclet_buffer *scratch =
        oclet_buffer_create(context, &(oclet_buffer_desc){.type = OCLET_INT, .count = 6, .scratch = true});
    TRY(oclet_copy(queue, scratch, 0, b, 0, 6, NULL));
    oclet_release(b);
    oclet_release(tail);
    TRY(EXPECT_INTS(queue, scratch, 2, 6, 11, 7, 8, 9));
    oclet_release(scratch);
    return oclet_queue_finish(queue);
}

oclet_status use_strided_views(oclet_context *context) {
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *grid = oclet_buffer_reshape(INTS(context, 1, 2, 3, 4, 5, 6), &(oclet_shape){OCLET_SHAPE(2, 3)});
    oclet_buffer *ends = oclet_buffer_slice(grid, 1, 2, 2, -2), *turned = oclet_buffer_transpose(grid, NULL, 0);
    TRY(oclet_copy(queue, ends, 1, turned, 0, 3, NULL));
    TRY(EXPECT_INTS(queue, turned, 1, 2, 2, 5, 3, 4));
    TRY(oclet_fill(queue, ends, 0, 4, &(cl_int){7}, 1, NULL));

    const oclet_buffer_desc desc = {.element_bytes = 4, .count = 3, .access = OCLET_READ_ONLY, .struct_name = "cell"};
    oclet_buffer *fixed = oclet_buffer_create(context, &desc);
    TRY(oclet_write(queue, oclet_buffer_slice(fixed, 0, 2, 2, -2), 0, 2, (cl_int[]){8, 9}, NULL));
    TRY(EXPECT_INTS(queue, oclet_buffer_broadcast(fixed, &(oclet_shape){OCLET_SHAPE(2, 3)}), 9, 0, 8, 9, 0, 8));
    return EXPECT_INTS(queue, grid, 7, 2, 7, 7, 5, 7);
}

// On a discrete GPU, the third round has earned the staging ring, and the last goes through it in one piece.
oclet_status use_large_transfers(oclet_context *context) {
    enum { COUNT = 140000, SMALL = 1 << 14 };
    static cl_int sent[COUNT], seen[COUNT];
    for (size_t i = 0; i < COUNT; i += 509)
        sent[i]++;
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *buffer = oclet_buffer_create(context, &(oclet_buffer_desc){.type = OCLET_INT, .count = COUNT});
    for (int round = 0; round < 4; round++) {
        size_t count = round == 3 ? SMALL : COUNT;
        TRY(oclet_write(queue, buffer, 0, count, sent, NULL));
        TRY(oclet_read(queue, buffer, 0, count, seen, NULL));
        EXPECT(memcmp(seen, sent, count * sizeof *seen) == 0);
    }
    return OCLET_OK;
}

static void pay_release(void *data, void *user) {
    (void)data;
    pay_callback(user);
}

oclet_status use_host_blocks(oclet_context *context) {
    static cl_int lent[] = {1, 2, 3};
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_host_block *in = oclet_host_block_create(
        context, &(oclet_host_block_desc){.type = OCLET_INT, .count = 3, .data = lent, .on_release = pay_release});
    callbacks_owed += in != NULL;
    oclet_host_block *out = oclet_host_block_create(context, &(oclet_host_block_desc){.type = OCLET_INT, .count = 4});
    oclet_buffer *buffer = INTS(context, 0, 0, 0);
    TRY(oclet_write_async(queue, buffer, 0, 3, in, 0, NULL));
    oclet_release(in);
    TRY(oclet_read_async(queue, buffer, 0, 3, out, 1, NULL));
    oclet_buffer *over = oclet_buffer_over(out, NULL);
    oclet_mapping *mapping = oclet_map(queue, over, 0, 1, OCLET_MAP_WRITE, NULL);
    cl_int *mapped = oclet_mapping_data(mapping);
    TRY(STATUS_OF(mapped));
    *mapped = 9;
    oclet_release(mapping); // which has no way to return an error
    const cl_int *seen = oclet_host_block_acquire(out);
    TRY(STATUS_OF(seen));
    EXPECT(seen[0] == 9 && seen[1] == 1 && seen[3] == 3);
    return OCLET_OK;
}

oclet_status use_images(oclet_context *context) {
    oclet_queue *queue = oclet_queue_create(context, NULL);
    TRY(STATUS_OF(oclet_sampler_create(context, NULL)));
    oclet_image *flat =
        oclet_image_create(context, &(oclet_image_desc){OCLET_SIZE(2, 2), .data = (cl_int[]){1, 2, 3, 4}});
    oclet_image *deep = oclet_image_create(context, &(oclet_image_desc){OCLET_SIZE(2, 2, 2)});
    oclet_image *layers = oclet_image_create(context, &(oclet_image_desc){OCLET_SIZE(2, 2), .array = true});
    oclet_buffer *buffer = INTS(context, 9, 9, 9, 9, 9, 9, 9, 9, 9);
    TRY(oclet_image_copy(queue, layers, NULL, flat, NULL, NULL));
    TRY(oclet_image_copy(queue, deep, (size_t[3]){0, 0, 1}, layers, NULL, NULL));
    TRY(oclet_image_fill(queue, deep, OCLET_REGION(OCLET_SIZE(1)), (oclet_color){1, 1, 1, 1}, NULL));
    TRY(oclet_image_write(queue, deep, OCLET_REGION(OCLET_SIZE(1), .origin = {1}), &(cl_int){7}, NULL));
    TRY(oclet_image_copy_to_buffer(queue, buffer, 0, deep, OCLET_REGION(.slice_pitch_bytes = 20), NULL));
    TRY(EXPECT_INTS(queue, buffer, -1, 7, 0, 0, 9, 1, 2, 3, 4));
    const cl_int *mapped = oclet_mapping_data(oclet_image_map(queue, flat, NULL, OCLET_MAP_READ, NULL));
    TRY(STATUS_OF(mapped));
    EXPECT(mapped[1] == 2);
    return OCLET_OK;
}
