/* Copies between images, and between an image and a buffer. */
#include "base/memory.h"
#include "driver/driver.h"
#include "memory/host_array.h"
#include "memory/image.h"
#include "memory/image_format.h"
#include "memory/rect.h"
#include "queue/wait.h"

#include <stdlib.h>
#include <string.h>

// One end of a copy: a box in an image, or its pixels in a buffer.
typedef struct end {
    cl_mem memory;
    memory_use use;
    const size_t *origin; // NULL in a buffer, which has the rest
    size_t offset, row_pitch, slice_pitch;
    bool has_gaps;
    size_t allocation_bytes;
    bool needs_host;
    bool rows_are_layers; // it is a 1D array
} end;

typedef struct copy {
    oclet_image *subject;
    const image_box *box; // for its size
    end to, from;
} copy;

// An image1d_buffer_t always is, as PoCL refuses some copies of the image.
static bool is_copied_as_buffer(const oclet_image *image) {
    return (image->info.kind == OCLET_IMAGE_1D_BUFFER && !image_stands_alone(image)) || image_is_mishandled(image);
}

static end in_image(oclet_image *image, const image_box *box, bool writes) {
    memory_use use = image_box_use(image, box, writes);
    if (!is_copied_as_buffer(image))
        return (end){image->handle, use, box->origin, .needs_host = image_has_hidden_layers(image),
                     .rows_are_layers = image->info.kind == OCLET_IMAGE_1D_ARRAY};
    const oclet_image_info *info = &image->info;
    size_t row = box->size[0] * info->pixel_bytes, pitch = box->size[1] > 1 ? info->row_pitch_bytes : row;
    size_t offset = image->offset_bytes + box->origin[1] * info->row_pitch_bytes + box->origin[0] * info->pixel_bytes;
    return (end){image->allocation->handle, use, NULL, offset, pitch, pitch * box->size[1], pitch != row,
                 image->allocation->bytes};
}

static end in_buffer(const oclet_buffer *buffer, size_t offset, const image_box *box, bool writes) {
    const size_t size[3] = {box->bytes / MAX(box->size[1] * box->size[2], 1), box->size[1], box->size[2]};
    extent bytes = extent_of_box(buffer_byte_offset(buffer, offset), size, box->row_pitch, box->slice_pitch);
    memory_use use = writes ? buffer_writing(buffer, bytes) : buffer_reading(buffer, bytes);
    return (end){buffer->allocation->handle,
                 use,
                 NULL,
                 buffer_byte_offset(buffer, offset),
                 box->row_pitch,
                 box->slice_pitch,
                 box->span != box->bytes,
                 buffer->allocation->bytes};
}

static cl_int enqueue_rows(const void *data, size_t y, size_t z, const size_t size[3], const enqueue_point *at) {
    const end *to = &((const copy *)data)->to, *from = &((const copy *)data)->from;
    z += at->step;
    const size_t to_origin[3] = {to->offset + y * to->row_pitch + z * to->slice_pitch};
    const size_t from_origin[3] = {from->offset + y * from->row_pitch + z * from->slice_pitch};
    if (size[1] == 1)
        return DRIVER(clEnqueueCopyBuffer)(at->queue, from->memory, to->memory, *from_origin, *to_origin, size[0],
                                           ENQUEUE_EVENTS(at));
    return DRIVER(clEnqueueCopyBufferRect)(at->queue, from->memory, to->memory, from_origin, to_origin, size,
                                           from->row_pitch, 0, to->row_pitch, 0, ENQUEUE_EVENTS(at));
}

// A slice a step, as the driver would want a slice pitch to be a multiple of the row pitch.
static cl_int enqueue_slice(const copy *self, const enqueue_point *at) {
    const size_t size[] = {self->box->size[0] * self->subject->info.pixel_bytes, self->box->size[1], 1};
    bool overhangs = rect_overhangs(size, self->to.row_pitch, 0, self->to.allocation_bytes) ||
                     rect_overhangs(size, self->from.row_pitch, 0, self->from.allocation_bytes);
    return rect_enqueue(size, overhangs, enqueue_rows, self, at);
}

static cl_int enqueue_copy(const void *data, const enqueue_point *at) {
    const copy *self = data;
    const end *to = &self->to, *from = &self->from;
    const size_t *size = self->box->size;
    if (from->origin && to->origin)
        return DRIVER(clEnqueueCopyImage)(at->queue, from->memory, to->memory, from->origin, to->origin, size,
                                          ENQUEUE_EVENTS(at));
    if (from->origin)
        return DRIVER(clEnqueueCopyImageToBuffer)(at->queue, from->memory, to->memory, from->origin, size, to->offset,
                                                  ENQUEUE_EVENTS(at));
    if (to->origin)
        return DRIVER(clEnqueueCopyBufferToImage)(at->queue, from->memory, to->memory, from->offset, to->origin, size,
                                                  ENQUEUE_EVENTS(at));
    return enqueue_slice(self, at);
}

// A copy that the driver cannot do on the device, and that the callback thread does.
typedef struct host_copy {
    callback base;
    const oclet_queue *service;
    end ends[2]; // from, to
    size_t origins[2][3], size[3], bytes;
    char pixels[];
} host_copy;

static cl_int enqueue_read(const void *data, const enqueue_point *at) {
    host_copy *self = (host_copy *)data;
    const end *from = &self->ends[0];
    if (from->origin)
        return DRIVER(clEnqueueReadImage)(at->queue, from->memory, CL_FALSE, self->origins[0], self->size, 0, 0,
                                          self->pixels, ENQUEUE_EVENTS(at));
    return DRIVER(clEnqueueReadBuffer)(at->queue, from->memory, CL_FALSE, from->offset, self->bytes, self->pixels,
                                       ENQUEUE_EVENTS(at));
}

static cl_int enqueue_write(const void *data, const enqueue_point *at) {
    const host_copy *self = data;
    const end *to = &self->ends[1];
    if (to->origin)
        return DRIVER(clEnqueueWriteImage)(at->queue, to->memory, CL_FALSE, self->origins[1], self->size, 0, 0,
                                           self->pixels, ENQUEUE_EVENTS(at));
    return DRIVER(clEnqueueWriteBuffer)(at->queue, to->memory, CL_FALSE, to->offset, self->bytes, self->pixels,
                                        ENQUEUE_EVENTS(at));
}

static oclet_status copy_through_host(callback *base, oclet_status status) {
    TRY(status);
    const oclet_queue *service = ((host_copy *)base)->service;
    cl_int code;
    if ((code = driver_run(service->driver, service->handle, enqueue_read, base)) ||
        (code = driver_run(service->driver, service->handle, enqueue_write, base)))
        return error_from_driver(code, "the copy of an image failed");
    return OCLET_OK;
}

static oclet_status issue_through_host(oclet_queue *queue, const copy *self, command_desc *work,
                                       const oclet_sync *sync) {
    TRY(callback_thread_start(queue->schedule));
    const oclet_queue *service = queue_for_service(queue->schedule, queue->info.device_index);
    host_copy *made = service ? memory_allocate(1, sizeof *made + work->bytes) : NULL;
    if (!made)
        return error_last_status();
    *made = (host_copy){{.run = copy_through_host}, service, {self->from, self->to}, .bytes = work->bytes};
    memcpy(made->size, self->box->size, sizeof made->size);
    for (size_t side = 0; side < 2; side++)
        if (made->ends[side].origin)
            memcpy(made->origins[side], made->ends[side].origin, sizeof made->origins[side]);
    work->by_host = true;
    work->callback = &made->base;
    work->host_bytes = work->bytes;
    oclet_status status = submit(queue, work, sync, NULL);
    if (status != OCLET_OK)
        free(made);
    return status;
}

static oclet_status issue(oclet_queue *queue, const copy *self, const oclet_sync *sync) {
    const memory_use uses[] = {self->from.use, self->to.use};
    command_desc work = {OCLET_COMMAND_COPY,       self->subject, uses, COUNT_OF(uses), enqueue_copy, self,
                         .bytes = self->box->bytes};
    if (self->from.needs_host || self->to.needs_host)
        return issue_through_host(queue, self, &work, sync);
    if (!self->from.origin && !self->to.origin)
        work.extra_steps = (unsigned)self->box->size[2] - 1;
    return submit(queue, &work, sync, NULL);
}

// Drivers take neither overlap nor gaps in a buffer, and Intel's sees overlap where there is none, so no copy within
// one allocation is direct.
static bool is_direct(const copy *self) {
    if (context_of(self->subject)->quirks.misplaces_image_copies && self->from.origin &&
        (self->to.origin ? self->from.rows_are_layers != self->to.rows_are_layers : self->to.offset > 0))
        return false;
    return self->to.use.resource != self->from.use.resource && !self->from.has_gaps && !self->to.has_gaps;
}

// Any other copy goes by way of a scratch buffer.
static oclet_status run(oclet_queue *queue, const copy *self, const oclet_sync *sync) {
    if (self->box->bytes == 0)
        return submit(queue, &(command_desc){OCLET_COMMAND_COPY, self->subject}, sync, NULL);
    if (is_direct(self))
        return issue(queue, self, sync);
    const oclet_buffer_desc desc = {.type = OCLET_UCHAR, .count = self->box->bytes, .scratch = true, .queue = queue};
    oclet_buffer *scratch = oclet_buffer_create(context_of(queue), &desc);
    if (!scratch)
        return error_last_status();
    image_box packed = *self->box;
    packed.row_pitch = packed.size[0] * self->subject->info.pixel_bytes;
    packed.slice_pitch = packed.row_pitch * packed.size[1];
    const copy first = {self->subject, self->box, in_buffer(scratch, 0, &packed, true), self->from};
    const copy second = {self->subject, self->box, self->to, in_buffer(scratch, 0, &packed, false)};
    oclet_status status = issue(queue, &first, sync ? &(oclet_sync){sync->wait} : NULL);
    if (status == OCLET_OK)
        status = issue(queue, &second, sync);
    oclet_release(scratch);
    return status;
}

oclet_status oclet_image_copy(oclet_queue *queue, oclet_image *to, const size_t origin[3], oclet_image *from,
                              const oclet_image_region *region, const oclet_sync *sync) {
    image_box source, target;
    TRY(image_check_region(queue, from, region, &source, __func__));
    oclet_image_region place = {3, {source.size[0], source.size[1], source.size[2]}};
    if (origin)
        memcpy(place.origin, origin, sizeof place.origin);
    TRY(image_check_region(queue, to, &place, &target, __func__));
    if (!image_formats_equal(to->info.format, from->info.format))
        return FAIL_INVALID("%s: the source's format is %s, but the destination's is %s", __func__,
                            FORMAT_NAME(from->info.format), FORMAT_NAME(to->info.format));
    return run(queue, &(copy){to, &target, in_image(to, &target, true), in_image(from, &source, false)}, sync);
}

static oclet_status copy_with_buffer(oclet_queue *queue, oclet_image *image, const oclet_image_region *region,
                                     oclet_buffer *buffer, size_t offset, bool into_image, const oclet_sync *sync,
                                     const char *call) {
    image_box box;
    TRY(image_check_region(queue, image, region, &box, call));
    TRY(buffer_check(buffer, queue->base.owner, call));
    TRY(image_box_check_room(&box, &buffer->info.layout, buffer, offset, call));
    TRY(host_array_check_pixels(buffer->info.layout.type, image, buffer, "buffer", call));
    end pixels = in_image(image, &box, into_image), bytes = in_buffer(buffer, offset, &box, !into_image);
    return run(queue, &(copy){image, &box, into_image ? pixels : bytes, into_image ? bytes : pixels}, sync);
}

oclet_status oclet_image_copy_to_buffer(oclet_queue *queue, oclet_buffer *to, size_t offset, oclet_image *from,
                                        const oclet_image_region *region, const oclet_sync *sync) {
    return copy_with_buffer(queue, from, region, to, offset, false, sync, __func__);
}

oclet_status oclet_image_copy_from_buffer(oclet_queue *queue, oclet_image *to, const oclet_image_region *region,
                                          oclet_buffer *from, size_t offset, const oclet_sync *sync) {
    return copy_with_buffer(queue, to, region, from, offset, true, sync, __func__);
}
