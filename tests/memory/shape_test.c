/* What a shape or a view may be, and what refuses a view that is not contiguous. */
#include "support/test.h"

#include <oclet/addon.h>
#include <oclet/foreign.h>

#define INFO(buffer) oclet_buffer_get_info(MADE(buffer))
#define SHAPE(...) (&(oclet_shape){OCLET_SHAPE(__VA_ARGS__)})
#define assert_invalid(call, ...) assert_not_made(call, OCLET_ERROR_INVALID, __VA_ARGS__)
#define PACK_IT "not contiguous; oclet_copy it to a new buffer"

static oclet_buffer *grid(void) {
    return MADE(
        NEW_BUFFER("grid", OCLET_INT, OCLET_SHAPE(3, 4), .data = (int[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
}

TEST(a_buffer_is_flat_unless_it_is_given_a_shape) {
    const oclet_buffer_info *shaped = INFO(grid()), *flat = INFO(NEW_VIEW(shaped->whole, .count = 12));
    assert_true(shaped->has_shape && shaped->is_contiguous && !shaped->repeats_elements);
    assert_true(shaped->layout.count == 12 && shaped->rank == 2 && shaped->strides[0] == 4 && shaped->strides[1] == 1);
    assert_true(!flat->has_shape && flat->rank == 1 && flat->shape[0] == 12 && flat->strides[0] == 1);
    assert_int_equal(INFO(NEW_BUFFER(.type = OCLET_INT, .count = 6, OCLET_SHAPE(2, 3)))->layout.count, 6);
    const oclet_buffer_info *empty =
        INFO(NEW_VIEW(shaped->whole, .offset = 99, OCLET_SHAPE(5, 0), .strides = {-70, 2}));
    assert_true(empty->is_contiguous && empty->layout.count == 0 && empty->shape[0] == 5 && empty->offset_bytes == 0);
}

TEST(a_bad_shape_is_refused) {
    const size_t huge = (size_t)1 << (sizeof huge * 4 - 1);
    assert_invalid(NEW_BUFFER(.type = OCLET_INT, .rank = 9), "oclet_buffer_create", "at most 8 axes");
    assert_invalid(NEW_BUFFER(.type = OCLET_INT, .count = 5, OCLET_SHAPE(2, 3)), "count is 5", "(2, 3)");
    assert_invalid(NEW_BUFFER(.type = OCLET_INT, .shape = {2, 3}), "rank is 0", "OCLET_SHAPE");
    assert_invalid(NEW_BUFFER(.type = OCLET_INT, .rank = 1, .shape = {2, 3}), "axis 1 is given a size");
    assert_invalid(NEW_BUFFER(.type = OCLET_INT, OCLET_SHAPE(0, -3)), "axis 1 is negative (-3)");
    assert_invalid(NEW_BUFFER(.type = OCLET_INT, OCLET_SHAPE(huge, huge, huge)), "can be addressed");
    assert_invalid(NEW_BUFFER(.type = OCLET_INT, OCLET_SHAPE(huge, 0, huge)), "can be addressed");
    int few[5] = {0};
    assert_invalid(NEW_BUFFER(OCLET_DATA(few), OCLET_SHAPE(2, 3)), "24 bytes are needed");
}

TEST(a_bad_view_is_refused) {
    oclet_buffer *x = grid();
    assert_invalid(NEW_VIEW(x, .rank = 9), "oclet_buffer_view", "at most 8 axes");
    assert_invalid(NEW_VIEW(x, .count = 5, OCLET_SHAPE(2, 3)), "count is 5", "(2, 3)");
    assert_invalid(NEW_VIEW(x, .count = 2, .strides = {2}), "axis 0 is given a stride");
    assert_invalid(NEW_VIEW(x, .count = 2, OCLET_STRIDES(0)), "no shape");
    assert_invalid(NEW_VIEW(x, OCLET_SHAPE(2), .strides = {1, 1}), "axis 1 is given a stride");
    assert_invalid(NEW_VIEW(x, OCLET_SHAPE(0, 3), .strides = {1, PTRDIFF_MAX / 8}), "can be addressed");
    assert_invalid(NEW_VIEW(x, OCLET_SHAPE(1), .strides = {PTRDIFF_MIN}), "can be addressed");
    assert_invalid(NEW_VIEW(x, OCLET_SHAPE(PTRDIFF_MAX / 2), OCLET_STRIDES(0)), "can be addressed");
    assert_invalid(NEW_VIEW(x, .offset = 1, OCLET_SHAPE(3, 4)), "past the end of buffer \"grid\"", "has 12");
    assert_invalid(NEW_VIEW(x, .offset = SIZE_MAX / 4 + 1, OCLET_SHAPE(1)), "past the end");
    assert_invalid(NEW_VIEW(x, .offset = SIZE_MAX, OCLET_SHAPE(1)), "offset is negative");
    assert_invalid(NEW_VIEW(x, .offset = 1, OCLET_SHAPE(3), .strides = {-1}), "before the start");
    assert_invalid(NEW_VIEW(x, .offset = 1, .type = OCLET_INT2, OCLET_SHAPE(2), .strides = {2}), "multiple of 8");
    assert_invalid(NEW_VIEW(NEW_VIEW(x, .count = 4), OCLET_SHAPE(2), .strides = {4}), "past the end", "has 4");
}

TEST(the_helpers_refuse_what_numpy_would) {
    oclet_buffer *x = grid(), *turned = oclet_buffer_transpose(x, NULL, 0);
    assert_invalid(oclet_buffer_slice(x, 2, 0, 1, 1), "oclet_buffer_slice", "no axis 2", "(3, 4)");
    assert_invalid(oclet_buffer_slice(x, -3, 0, 1, 1), "no axis -3");
    assert_invalid(oclet_buffer_slice(x, 0, 0, 1, 0), "step is 0");
    assert_invalid(oclet_buffer_slice(x, 0, SIZE_MAX, 1, 1), "`first` is negative");
    assert_invalid(oclet_buffer_slice(x, 1, 0, 3, 2), "3 elements from 0 in steps of 2", "has 4");
    assert_invalid(oclet_buffer_slice(x, 1, 1, 3, -1), "steps of -1");
    assert_invalid(oclet_buffer_slice(x, 1, 3, 2, PTRDIFF_MIN), "has 4");
    assert_invalid(oclet_buffer_slice(x, 1, 5, 0, 1), "has 4");
    assert_invalid(oclet_buffer_transpose(x, (int[]){0}, 1), "oclet_buffer_transpose", "(3, 4)");
    assert_invalid(oclet_buffer_transpose(x, (int[]){1, -1}, 2), "axis 1 twice");
    assert_invalid(oclet_buffer_transpose(x, (int[]){0, 2}, 2), "no axis 2");
    assert_invalid(oclet_buffer_transpose(x, NULL, 2), "`order` is NULL");
    assert_invalid(oclet_buffer_reshape(x, SHAPE(5, 2)), "oclet_buffer_reshape", "(3, 4)", "(5, 2)");
    assert_invalid(oclet_buffer_reshape(x, NULL), "shape is NULL");
    assert_invalid(oclet_buffer_reshape(x, &(oclet_shape){0}), "rank is 0");
    assert_invalid(oclet_buffer_reshape(turned, SHAPE(12)), "oclet_buffer_reshape", "no strides", "oclet_copy");
    assert_invalid(NEW_VIEW(turned, .offset = 2, .count = 3), "no strides", "oclet_buffer_slice");
    assert_invalid(NEW_VIEW(turned, .count = 2, .type = OCLET_INT2), "no strides");
    assert_invalid(oclet_buffer_broadcast(x, SHAPE(6, 4)), "(3, 4), which does not broadcast to (6, 4)");
    assert_invalid(oclet_buffer_broadcast(x, SHAPE(4)), "does not broadcast");
    assert_invalid(oclet_buffer_broadcast(x, &(oclet_shape){9}), "at most 8 axes");
    assert_invalid(oclet_buffer_slice(NULL, 0, 0, 1, 1), "oclet_buffer_slice", "NULL");
}

TEST(a_view_of_a_view_with_gaps_can_have_another_label_access_or_type) {
    oclet_buffer *right = oclet_buffer_slice(grid(), 1, 2, 2, 1);
    const oclet_buffer_info *same = INFO(NEW_VIEW(right, "right", .count = 6, .access = OCLET_READ_ONLY));
    assert_true(same->rank == 2 && same->strides[0] == 4 && same->offset_bytes == 8 && same->access == OCLET_READ_ONLY);
    const oclet_buffer_info *pairs = INFO(NEW_VIEW(right, .count = 6, .type = OCLET_INT2));
    assert_true(pairs->has_shape && pairs->rank == 1 && pairs->shape[0] == 3 && pairs->strides[0] == 2);
    const oclet_buffer_info *row = INFO(NEW_VIEW(right, .offset = 2, .count = 2));
    assert_true(!row->has_shape && row->is_contiguous && row->offset_bytes == 24);
}

TEST(a_struct_name_is_checked_copied_and_inherited) {
    char name[] = "struct point";
    oclet_buffer *points = NEW_BUFFER(.element_bytes = 8, .count = 4, .struct_name = name);
    name[0] = 0;
    assert_string_equal(INFO(points)->struct_name, "struct point");
    assert_string_equal(INFO(oclet_buffer_slice(points, 0, 3, 2, -2))->struct_name, "struct point");
    assert_string_equal(INFO(NEW_VIEW(points, .count = 1, .struct_name = "union _2"))->struct_name, "union _2");
    assert_null(INFO(NEW_VIEW(points, .count = 1, .element_bytes = 4))->struct_name);
    assert_null(INFO(NEW_VIEW(points, .count = 1, .type = OCLET_INT2))->struct_name);
    const char *const bad[] = {"", "2d", "a b", "struct ", "struct", "enum e", "p*", "p;int", "struct union", "a\n"};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_invalid(NEW_BUFFER(.element_bytes = 8, .struct_name = bad[i]), "struct_name", "an identifier");
    assert_invalid(NEW_BUFFER(.type = OCLET_INT, .struct_name = "point"), "struct_name is for structs");
    assert_invalid(NEW_VIEW(points, .type = OCLET_INT, .struct_name = "point"), "struct_name is for structs");
}

TEST(an_adopted_buffer_takes_a_shape_that_fits) {
    cl_mem handle = oclet_buffer_handle(grid());
    oclet_buffer_desc desc = {.element_bytes = 4, OCLET_SHAPE(2, 2), .struct_name = "cell"};
    oclet_buffer *adopted = oclet_buffer_adopt(test_context(), handle, &desc);
    assert_true(INFO(adopted)->has_shape && INFO(adopted)->rank == 2);
    assert_string_equal(INFO(adopted)->struct_name, "cell");
    assert_holds(adopted, int, 0, 1, 2, 3);
    desc.shape[0] = 7;
    assert_invalid(oclet_buffer_adopt(test_context(), handle, &desc), "(7, 2)", "room for 12");
}

static cl_int enqueue_nothing(cl_command_queue queue, cl_event *done, void *user) {
    (void)queue, (void)done, (void)user;
    return CL_INVALID_OPERATION;
}

static const char source[] = "kernel void add(global int *a, int k) { a[get_global_id(0)] += k; }";

TEST(whatever_hands_out_memory_refuses_a_view_that_is_not_contiguous) {
    oclet_queue *queue = test_queue();
    oclet_buffer *x = grid(), *turned = oclet_buffer_transpose(x, NULL, 0);
    const oclet_rect *one = &(oclet_rect){OCLET_SIZE(1)};
    int host[1] = {0};
    assert_refused(oclet_run(queue, test_kernel(source, "add"), OCLET_RANGE(1), turned, 1), "argument 1 (a)", PACK_IT);
    assert_invalid(oclet_map(queue, turned, 0, 1, OCLET_MAP_READ, NULL), "oclet_map: buffer \"grid\"", PACK_IT);
    assert_invalid(oclet_map_async(queue, turned, 0, 1, OCLET_MAP_READ, NULL), PACK_IT);
    assert_invalid(oclet_buffer_handle(turned), PACK_IT);
    assert_refused(oclet_read_rect(queue, turned, one, host, NULL), PACK_IT);
    assert_refused(oclet_write_rect(queue, turned, one, host, NULL), PACK_IT);
    assert_refused(oclet_copy_rect(queue, turned, x, one, NULL), PACK_IT);
    assert_refused(oclet_copy_rect(queue, x, turned, one, NULL), PACK_IT);
    const oclet_raw_desc raw = {.uses = {{turned}}, .use_count = 1, .enqueue = enqueue_nothing};
    assert_refused(oclet_raw_command(queue, &raw, NULL), PACK_IT);
    assert_refused(oclet_outside_begin(queue, &(oclet_work_desc){.reads = (void *[]){turned}, .read_count = 1}),
                   PACK_IT);
    assert_refused(oclet_foreign_attach(turned, &(oclet_foreign_api){"API", "acquire"}, NULL), PACK_IT);

    assert_ok(oclet_migrate(queue, oclet_buffer_slice(x, 0, 0, 2, 2), OCLET_TO_DEVICE_DISCARD, NULL));
    assert_ok(oclet_run(queue, test_kernel(source, "add"), OCLET_RANGE(1), oclet_buffer_transpose(turned, NULL, 0), 5));
    assert_holds(x, int, 5, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11);
}

TEST(images_refuse_a_view_that_is_not_contiguous) {
    skip_unless(test_device()->images, "the device has no images");
    oclet_buffer *turned = oclet_buffer_transpose(NEW_BUFFER(.type = OCLET_UCHAR, OCLET_SHAPE(4, 4)), NULL, 0);
    oclet_image *image = MADE(oclet_image_create(test_context(), &(oclet_image_desc){OCLET_SIZE(2, 2)}));
    assert_invalid(oclet_image_create(test_context(), &(oclet_image_desc){OCLET_SIZE(4), .buffer = turned}), PACK_IT);
    assert_refused(oclet_image_copy_to_buffer(test_queue(), turned, 0, image, NULL, NULL), PACK_IT);
    assert_refused(oclet_image_copy_from_buffer(test_queue(), image, NULL, turned, 0, NULL), PACK_IT);
}

TEST(shared_virtual_memory_refuses_a_view_that_is_not_contiguous) {
    skip_unless(oclet_context_get_info(test_context())->svm, "the device has no shared virtual memory");
    oclet_buffer *x = NEW_BUFFER(.type = OCLET_INT, .count = 4, .svm = true), *odd = oclet_buffer_slice(x, 0, 1, 2, 2);
    assert_invalid(oclet_buffer_address(odd), PACK_IT);
    const oclet_launch_desc reaching = {OCLET_GLOBAL(1), .reaches = &odd, .reach_count = 1};
    assert_refused(oclet_run(test_queue(), test_kernel(source, "add"), &reaching, x, 1), "reaches", PACK_IT);
}
