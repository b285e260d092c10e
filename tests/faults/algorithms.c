/* Workloads on the parallel algorithms. */
#include "workloads.h"

oclet_status use_reduce_and_scan(oclet_context *context) {
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *items = INTS(context, 4, 0, 5, 5);
    cl_int sum;
    TRY(oclet_reduce(queue, &(oclet_reduce_desc){.in = items, .result = OCLET_RESULT(sum)}, NULL));
    EXPECT(sum == 14);
    TRY(oclet_scan(queue, &(oclet_scan_desc){.in = items, .out = items}, NULL));
    return EXPECT_INTS(queue, items, 0, 4, 4, 9);
}

oclet_status use_select_and_sort(oclet_context *context) {
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *items = INTS(context, 5, -1, 3, -2, 4), *kept = INTS(context, 0, 0, 0);
    oclet_buffer *values = INTS(context, 0, 1, 2);
    size_t count;
    TRY(oclet_select(queue, &(oclet_select_desc){items, kept, "x > 0", .result = OCLET_RESULT(count)}, NULL));
    EXPECT(count == 3);
    TRY(oclet_select(queue, &(oclet_select_desc){items, kept, "x > 0"}, NULL)); // `kept` is short, so this is checked
    TRY(oclet_sort(queue, &(oclet_sort_desc){.keys = kept, .values = values}, NULL));
    TRY(EXPECT_INTS(queue, kept, 3, 4, 5));
    return EXPECT_INTS(queue, values, 1, 2, 0);
}

oclet_status use_expressions(oclet_context *context) {
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *items = INTS(context, 7, 7, 7);
    TRY(oclet_random(queue, &(oclet_random_desc){.out = items, .range = OCLET_BELOW(1)}, NULL));
    TRY(oclet_evaluate(queue, &(oclet_evaluate_desc){items, "x + i", OCLET_INPUTS(OCLET_INPUT("x", items))}, NULL));
    return EXPECT_INTS(queue, items, 0, 1, 2);
}

oclet_status use_axes_and_tables(oclet_context *context) {
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *items = INTS(context, 3, 2, 1, 0), *sums = INTS(context, 0, 0);
    oclet_buffer *grid = oclet_buffer_reshape(items, &(oclet_shape){OCLET_SHAPE(2, 2)});
    oclet_buffer *turned = oclet_buffer_transpose(grid, NULL, 0);
    TRY(oclet_evaluate(queue, &(oclet_evaluate_desc){turned, "10 * t(i)", OCLET_INPUTS(OCLET_TABLE("t", items))},
                       NULL));
    TRY(oclet_reduce(queue, &(oclet_reduce_desc){grid, sums, .axes = OCLET_AXIS(0)}, NULL));
    return EXPECT_INTS(queue, sums, 50, 10);
}

oclet_status use_segments(oclet_context *context) {
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *items = INTS(context, 1, 2, 3, 4), *keys = INTS(context, 7, 9, 9, 9);
    oclet_buffer *sums = INTS(context, 0, 0), *found = INTS(context, 0, 0), *starts = INTS(context, 0, 2, 4);
    size_t runs;
    TRY(oclet_scan(queue, &(oclet_scan_desc){.in = items, .out = items, .starts = starts}, NULL));
    TRY(oclet_reduce(
        queue, &(oclet_reduce_desc){items, sums, .keys = keys, .out_keys = found, .result = OCLET_RESULT(runs)}, NULL));
    EXPECT(runs == 2);
    TRY(EXPECT_INTS(queue, found, 7, 9));
    return EXPECT_INTS(queue, sums, 0, 4);
}

oclet_status use_bins(oclet_context *context) {
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *keys = INTS(context, 10, 20, 30), *items = INTS(context, 15, 5, 20);
    TRY(oclet_search(queue, &(oclet_search_desc){.sorted = keys, .in = items, .out = keys}, NULL));
    TRY(oclet_histogram(queue, &(oclet_histogram_desc){.in = keys, .out = keys}, NULL));
    TRY(oclet_scatter(queue, &(oclet_scatter_desc){.in = items, .indices = keys, .out = items}, NULL));
    return EXPECT_INTS(queue, items, 20, 15, 5);
}

oclet_status use_top(oclet_context *context) {
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *items = INTS(context, 15, 5, 20), *places = INTS(context, 0, 0, 0);
    TRY(oclet_top(queue, &(oclet_top_desc){.in = items, .out = items, .indices = places}, NULL));
    return EXPECT_INTS(queue, places, 2, 0, 1);
}

oclet_status use_orders(oclet_context *context) {
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *items = INTS(context, 1, 2, -4, 3), *runs = INTS(context, 7, 7, 9, 9);
    TRY(oclet_sort(queue, &(oclet_sort_desc){items, runs, .runs = runs, .expression = "-x"}, NULL));
    TRY(oclet_sort(queue, &(oclet_sort_desc){items, .less = "a < b", .indices = runs}, NULL));
    return EXPECT_INTS(queue, runs, 3, 1, 0, 2);
}

// They are so long that each is packed before it is sorted.
oclet_status use_columns(oclet_context *context) {
    size_t rows = (size_t)4096 * oclet_device_get_info(oclet_context_get_info(context)->devices[0])->compute_units;
    oclet_queue *queue = oclet_queue_create(context, NULL);
    oclet_buffer *items = oclet_buffer_create(context, &(oclet_buffer_desc){.type = OCLET_INT, .count = 2 * rows});
    oclet_buffer *grid = oclet_buffer_reshape(items, &(oclet_shape){OCLET_SHAPE(rows, 2)});
    TRY(oclet_evaluate(queue, &(oclet_evaluate_desc){items, "1 + i % 2"}, NULL));
    TRY(oclet_scan(queue, &(oclet_scan_desc){grid, grid, .axes = OCLET_AXIS(0)}, NULL));
    TRY(oclet_sort(queue, &(oclet_sort_desc){grid, .descending = true, .axes = OCLET_AXIS(0)}, NULL));
    return EXPECT_INTS(queue, oclet_buffer_view(items, &(oclet_view_desc){.offset = 2 * rows - 4, .count = 4}), 1, 2, 0,
                       0);
}
