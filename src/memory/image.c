/* Making and adopting images. */
#include "memory/image.h"

#include "base/memory.h"
#include "driver/driver.h"
#include "memory/access.h"
#include "memory/buffer.h"
#include "memory/host_array.h"
#include "memory/image_format.h"
#include "memory/pipeline.h"

#include <inttypes.h>
#include <stdlib.h>

static void claim(object *self) {
    allocation_claim(((oclet_image *)self)->allocation);
}

static void abandon(object *self) {
    allocation_abandon(((oclet_image *)self)->allocation);
}

static void destroy(object *self) {
    oclet_image *image = (oclet_image *)self;
    if (image->handle && !image_stands_alone(image))
        DRIVER(clReleaseMemObject)(image->handle);
    object_unref(image->info.buffer);
    if (image->allocation)
        object_unref(image->allocation->resource->holder);
}

static memory_use use_all(object *self) {
    return image_use((oclet_image *)self, ACCESS_READ);
}

const object_class image_class = {
    .kind = "image", .claim = claim, .abandon = abandon, .destroy = destroy, .use = use_all};

// Only the driver knows how an image of its own is laid out, so its pixels count as packed.
static extent extent_of(const oclet_image *image, const size_t origin[3], const size_t size[3]) {
    const oclet_image_info *info = &image->info;
    const size_t bytes[3] = {size[0] * info->pixel_bytes, size[1], size[2]};
    if (bytes[0] * bytes[1] * bytes[2] == 0)
        return (extent){0};
    size_t row = MAX(info->size[0] * info->pixel_bytes, image_stands_alone(image) ? 0 : info->row_pitch_bytes);
    size_t slice = row * info->size[1];
    size_t first = image->offset_bytes + origin[2] * slice + origin[1] * row + origin[0] * info->pixel_bytes;
    return extent_of_box(first, bytes, row, slice);
}

memory_use image_use(oclet_image *image, access_mode mode) {
    return (memory_use){image->allocation->resource, mode, &image->base,
                        .bytes = extent_of(image, (size_t[3]){0}, image->info.size)};
}

memory_use image_box_use(oclet_image *image, const image_box *box, bool writes) {
    access_mode writing = box->whole && image_stands_alone(image) ? ACCESS_REPLACE : ACCESS_OVERWRITE;
    return (memory_use){image->allocation->resource, writes ? writing : ACCESS_READ, &image->base,
                        .bytes = extent_of(image, box->origin, box->size)};
}

#define IMAGE_INFO(handle, property, variable)                                                                         \
    DRIVER(clGetImageInfo)(handle, property, sizeof(variable), &(variable), NULL)

static oclet_status ask_pitches(oclet_image *image) {
    cl_int code;
    if (image->handle && ((code = IMAGE_INFO(image->handle, CL_IMAGE_ROW_PITCH, image->info.row_pitch_bytes)) ||
                          (code = IMAGE_INFO(image->handle, CL_IMAGE_SLICE_PITCH, image->info.slice_pitch_bytes))))
        return error_from_driver(code, "cannot describe %s", NAME_OF(image));
    return OCLET_OK;
}

static oclet_status count_bytes(oclet_image *image) {
    oclet_image_info *info = &image->info;
    info->bytes = info->pixel_bytes;
    for (size_t d = 0; d < 3; d++)
        if (__builtin_mul_overflow(info->bytes, info->size[d], &info->bytes))
            return FAIL(OCLET_ERROR_OUT_OF_MEMORY, "%s needs more bytes than can be counted", NAME_OF(image));
    return OCLET_OK;
}

static oclet_status describe(oclet_image *image, const oclet_image_desc *desc, const char *call) {
    static const oclet_image_kind plain[] = {0, OCLET_IMAGE_1D, OCLET_IMAGE_2D, OCLET_IMAGE_3D};
    TRY(image_check_shape(desc->rank, desc->size, call));
    TRY(access_check(desc->access, call));
    if (desc->rank == 0)
        return FAIL_INVALID("%s: the rank is 0; OCLET_SIZE sets it and the size", call);
    if (desc->array && desc->rank == 1)
        return FAIL_INVALID("%s: an array needs a rank of 2 or 3, as its last dimension counts layers", call);
    if (desc->buffer && (desc->array || desc->rank == 3 || desc->data))
        return FAIL_INVALID(desc->data ? "%s: give data or a buffer, not both"
                                       : "%s: only a 1D or 2D image can be over a buffer",
                            call);
    if (!desc->buffer && !desc->data)
        TRY(error_if_null_is_failure(buffer_class.kind, call, "buffer"));

    oclet_image_info *info = &image->info;
    info->kind = desc->array                       ? (desc->rank == 2 ? OCLET_IMAGE_1D_ARRAY : OCLET_IMAGE_2D_ARRAY)
                 : desc->buffer && desc->rank == 1 ? OCLET_IMAGE_1D_BUFFER
                                                   : plain[desc->rank];
    info->rank = desc->rank;
    for (unsigned d = 0; d < 3; d++)
        info->size[d] = d < desc->rank ? desc->size[d] : 1;
    cl_channel_order order = desc->format.image_channel_order;
    cl_channel_type type = desc->format.image_channel_data_type;
    info->format = (cl_image_format){order ? order : CL_RGBA, type ? type : CL_UNORM_INT8};
    info->pixel_bytes = oclet_image_format_bytes(info->format);
    info->access = desc->access;
    TRY(image_check_support(context_of(image), info, call));
    return count_bytes(image);
}

typedef struct recipe {
    const oclet_image *image;
    const void *data; // without gaps
    cl_mem buffer;
    size_t row_pitch; // in the buffer
} recipe;

static cl_mem make_image(allocation *memory, const void *data, cl_int *code) {
    const recipe *wanted = data;
    const oclet_image_info *info = &wanted->image->info;
    bool array = info->kind == OCLET_IMAGE_1D_ARRAY || info->kind == OCLET_IMAGE_2D_ARRAY;
    unsigned layer_rank = info->rank - array;
    cl_image_desc shape = {
        .image_type = image_kinds[info->kind].type,
        .image_width = info->size[0],
        .image_height = layer_rank > 1 ? info->size[1] : 0,
        .image_depth = layer_rank > 2 ? info->size[2] : 0,
        .image_array_size = array ? info->size[layer_rank] : 0,
        .image_row_pitch = wanted->row_pitch,
    };
    shape.buffer = wanted->buffer;
    cl_mem_flags flags = access_flags(info->access) | (wanted->data ? CL_MEM_COPY_HOST_PTR : 0);
    return DRIVER(clCreateImage)(context_of(memory)->handle, flags, &info->format, &shape, (void *)wanted->data, code);
}

bool image_has_hidden_layers(const oclet_image *image) {
    return image->info.kind == OCLET_IMAGE_1D_ARRAY && context_of(image)->quirks.first_layer_only;
}

bool image_is_mishandled(const oclet_image *image) {
    return !image_stands_alone(image) && context_of(image)->quirks.mishandles_images_over_buffers;
}

bool image_fill_blocks(const oclet_image *image) {
    return image->info.kind == OCLET_IMAGE_3D && context_of(image)->quirks.fill_3d_blocks;
}

static cl_int enqueue_zeroing(const void *data, const enqueue_point *at) {
    static const fill_color zeros;
    static const size_t origin[3];
    const oclet_image *image = data;
    return DRIVER(clEnqueueFillImage)(at->queue, image->handle, &zeros, origin, image->info.size, ENQUEUE_EVENTS(at));
}

// Zeroing waits for the first use, unless it could block behind whatever is then in the queue.
static oclet_status zero(oclet_image *image) {
    allocation_defer_zeroing(image->allocation, enqueue_zeroing, image);
    return image_fill_blocks(image) ? allocation_export(image->allocation) : OCLET_OK;
}

static oclet_status allocate(oclet_image *image, const image_box *box, const void *data) {
    oclet_context *context = context_of(image);
    if (box->bytes > context->info.max_allocation_bytes)
        return FAIL(OCLET_ERROR_OUT_OF_MEMORY, "%s needs %zu bytes, but the device allocates at most %" PRIu64,
                    NAME_OF(image), box->bytes, context->info.max_allocation_bytes);
    if (!(image->allocation = allocation_create(context, image->base.label)))
        return error_last_status();
    if (box->bytes == 0)
        return OCLET_OK;
    if (!data && image_has_hidden_layers(image)) {
        void *zeros = memory_allocate(box->span, 1);
        oclet_status status = zeros
                                  ? allocation_fill(image->allocation, box->bytes, make_image, &(recipe){image, zeros})
                                  : OCLET_ERROR_OUT_OF_MEMORY;
        image->handle = image->allocation->handle;
        free(zeros);
        return status;
    }
    // Creation takes fewer pitches than a write does, and reads the gap after the last row.
    bool copied = box->span == box->bytes && !image_swap_bytes(image) && !image_box_is_misaligned(image, box, data) &&
                  !pipeline_is_worthwhile(context->info.devices[0], box->bytes);
    TRY(allocation_fill(image->allocation, box->bytes, make_image, &(recipe){image, copied ? data : NULL}));
    image->handle = image->allocation->handle;
    if (!data)
        return zero(image);
    return copied ? OCLET_OK : image_write_initial(image, box, data);
}

// A device says that it has no 2D images over buffers by an alignment of 0, or by not knowing the question.
static oclet_status check_pitch_in_buffer(const oclet_image *image, size_t row_pitch, const char *call) {
    const oclet_context_info *context = &context_of(image)->info;
    for (size_t i = 0; i < context->device_count; i++) {
        cl_uint pixels = 0;
        DRIVER(clGetDeviceInfo)
        (context->devices[i]->handle, CL_DEVICE_IMAGE_PITCH_ALIGNMENT, sizeof pixels, &pixels, NULL);
        if (pixels == 0)
            return FAIL(OCLET_ERROR_UNSUPPORTED, "%s: %s has no 2D images over buffers (cl_khr_image2d_from_buffer)",
                        call, NAME_OF(context->devices[i]));
        if (row_pitch % (pixels * image->info.pixel_bytes) != 0)
            return FAIL_INVALID("%s: row_pitch_bytes is %zu, but over a buffer it must be a multiple of %zu", call,
                                row_pitch, pixels * image->info.pixel_bytes);
    }
    return OCLET_OK;
}

static oclet_status lay_over(oclet_image *image, image_box box, oclet_buffer *buffer, const char *call) {
    TRY(buffer_check(buffer, image->base.owner, call));
    recipe wanted = {image};
    if (image->info.rank == 2 && box.bytes > 0) {
        TRY(check_pitch_in_buffer(image, wanted.row_pitch = box.row_pitch, call));
        box.span = box.row_pitch * box.size[1];
    }
    TRY(image_box_check_room(&box, &buffer->info.layout, buffer, 0, call));
    if (buffer->info.access != OCLET_READ_WRITE && buffer->info.access != image->info.access)
        return FAIL_INVALID("%s: the image's access must be that of %s, which is %s-only", call, NAME_OF(buffer),
                            buffer->info.access == OCLET_READ_ONLY ? "read" : "write");
    image->info.buffer = object_lend(buffer);
    image->allocation = buffer->allocation;
    image->offset_bytes = buffer->info.offset_bytes;
    object_ref(image->allocation->resource->holder);
    if (box.bytes == 0)
        return OCLET_OK;
    TRY(buffer_driver_handle(buffer, &wanted.buffer));
    cl_int code;
    image->handle = make_image(image->allocation, &wanted, &code);
    return image->handle ? OCLET_OK
                         : error_from_driver(code, "cannot make %s over %s", NAME_OF(image), NAME_OF(buffer));
}

static oclet_status create(oclet_image *image, const oclet_image_desc *desc, const char *call) {
    TRY(describe(image, desc, call));
    const oclet_image_region all = {.row_pitch_bytes = desc->row_pitch_bytes,
                                    .slice_pitch_bytes = desc->slice_pitch_bytes};
    image_box box;
    TRY(image_box_init(&box, image, &all, call));
    TRY(host_array_check_pixels(desc->host.type, image, NULL, "data", call));
    TRY(host_array_check_data(desc->host, desc->data, box.span, call));
    TRY(desc->buffer ? lay_over(image, box, desc->buffer, call) : allocate(image, &box, desc->data));
    return ask_pitches(image);
}

static oclet_image *create_empty(oclet_context *context, const void *given, const char *what, const char *label,
                                 const char *call) {
    if (object_check(context, &context_class, NULL, call) != OCLET_OK)
        return NULL;
    if (given)
        return object_create(&image_class, sizeof(oclet_image), &context->owner, label);
    error_null_handle("%s: the %s", call, what);
    return NULL;
}

oclet_image *oclet_image_create(oclet_context *context, const oclet_image_desc *desc) {
    oclet_image *image = create_empty(context, desc, "descriptor", desc ? desc->label : NULL, __func__);
    return image ? object_publish(image, create(image, desc, __func__)) : NULL;
}

static oclet_status describe_adopted(oclet_image *image, cl_mem handle, const char *call) {
    oclet_image_info *info = &image->info;
    cl_mem_object_type type = 0;
    cl_mem_flags flags = 0;
    cl_int code;
    if ((code = MEMORY_INFO(handle, CL_MEM_TYPE, type)) || (code = MEMORY_INFO(handle, CL_MEM_FLAGS, flags)))
        return error_from_driver(code, "cannot adopt the cl_mem");
    for (oclet_image_kind kind = OCLET_IMAGE_1D; kind <= OCLET_IMAGE_1D_BUFFER; kind++)
        if (image_kinds[kind].type == type)
            info->kind = kind;
    if (!info->kind)
        return FAIL_INVALID("%s: the cl_mem is not an image", call);
    info->rank = image_kinds[info->kind].rank;
    info->access = access_of_flags(flags);
    if (!(code = IMAGE_INFO(handle, CL_IMAGE_FORMAT, info->format)))
        code = IMAGE_INFO(handle, CL_IMAGE_ELEMENT_SIZE, info->pixel_bytes);
    for (unsigned d = 0; code == CL_SUCCESS && d < 3; d++) {
        static const cl_image_info sizes[] = {CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT, CL_IMAGE_DEPTH};
        bool layers = image_kinds[info->kind].limits[d] == CL_DEVICE_IMAGE_MAX_ARRAY_SIZE;
        info->size[d] = 1;
        if (d < info->rank)
            code = IMAGE_INFO(handle, layers ? CL_IMAGE_ARRAY_SIZE : sizes[d], info->size[d]);
    }
    return code == CL_SUCCESS ? count_bytes(image) : error_from_driver(code, "cannot adopt the cl_mem");
}

static oclet_status adopt(oclet_image *image, cl_mem handle, const char *call) {
    TRY(describe_adopted(image, handle, call));
    if (!(image->allocation = allocation_adopt(context_of(image), handle, image->base.label, &image->offset_bytes)))
        return error_last_status();
    if (handle == image->allocation->handle)
        image->handle = handle;
    else
        TRY(memory_handle_retain(handle, &image->handle));
    return ask_pitches(image);
}

oclet_image *oclet_image_adopt(oclet_context *context, cl_mem handle, const char *label) {
    oclet_image *image = create_empty(context, handle, "handle", label, __func__);
    return image ? object_publish(image, adopt(image, handle, __func__)) : NULL;
}

const oclet_image_info *oclet_image_get_info(const oclet_image *image) {
    return image ? &image->info : NULL;
}

cl_mem oclet_image_handle(oclet_image *image) {
    if (object_check(image, &image_class, NULL, __func__) || allocation_export(image->allocation))
        return NULL;
    return image->handle;
}

oclet_status image_check_region(const oclet_queue *queue, const oclet_image *image, const oclet_image_region *region,
                                image_box *box, const char *call) {
    TRY(object_check(queue, &queue_class, NULL, call));
    TRY(object_check(image, &image_class, queue->base.owner, call));
    return image_box_init(box, image, region, call);
}
