/* Reads and writes between a buffer and the host. */
#include "memory/transfer.h"

#include "driver/driver.h"
#include "memory/contiguous.h"
#include "memory/host_array.h"
#include "memory/rect.h"

// A buffer's transfer has one origin: the box's first byte in the allocation.
static cl_int call_driver(const void *data, size_t y, size_t z, const size_t size[3], const enqueue_point *at) {
    static const size_t zero[3];
    const host_transfer *self = ((const box_call *)data)->transfer;
    const host_box *part = ((const box_call *)data)->part;
    size_t row = self->pitches[0], slice = self->pitches[1], host_row = part->row_pitch;
    size_t offset = self->origin[0] + part->origin[0] + (part->origin[1] + y) * row + (part->origin[2] + z) * slice;
    char *host = part->memory + y * host_row + z * part->slice_pitch;
    if (size[1] == 1 && size[2] == 1 && self->upload)
        return DRIVER(clEnqueueWriteBuffer)(at->queue, self->memory, CL_FALSE, offset, size[0], host,
                                            ENQUEUE_EVENTS(at));
    if (size[1] == 1 && size[2] == 1)
        return DRIVER(clEnqueueReadBuffer)(at->queue, self->memory, CL_FALSE, offset, size[0], host,
                                           ENQUEUE_EVENTS(at));
    const size_t origin[3] = {offset}, host_slice = rect_slice_pitch(size, host_row, part->slice_pitch);
    slice = rect_slice_pitch(size, row, slice);
    if (self->upload)
        return DRIVER(clEnqueueWriteBufferRect)(at->queue, self->memory, CL_FALSE, origin, zero, size, row, slice,
                                                host_row, host_slice, host, ENQUEUE_EVENTS(at));
    return DRIVER(clEnqueueReadBufferRect)(at->queue, self->memory, CL_FALSE, origin, zero, size, row, slice, host_row,
                                           host_slice, host, ENQUEUE_EVENTS(at));
}

static cl_int enqueue_part(const host_transfer *self, const host_box *part, const enqueue_point *at) {
    bool overhangs = rect_overhangs(part->size, self->pitches[0], self->pitches[1], self->memory_bytes);
    return rect_enqueue(part->size, overhangs, call_driver, &(box_call){self, part}, at);
}

static memory_use use_of(const oclet_buffer *buffer, bool upload, extent bytes) {
    return upload ? buffer_writing(buffer, bytes) : buffer_reading(buffer, bytes);
}

host_transfer transfer_describe(oclet_buffer *buffer, bool upload, size_t offset, size_t count, const void *host) {
    return (host_transfer){
        .upload = upload,
        .box = box_line((void *)host, count * buffer->info.layout.element_bytes),
        .subject = buffer_subject(buffer),
        .use = use_of(buffer, upload, buffer_range(buffer, offset, count)),
        .swap_bytes = buffer_swap_bytes(buffer),
        .enqueue = enqueue_part,
        .memory = buffer->allocation->handle,
        .memory_bytes = buffer->allocation->bytes,
        .origin = {buffer_byte_offset(buffer, offset)},
    };
}

oclet_status transfer_check_host(const oclet_buffer *buffer, bool upload, const void *host, oclet_host_array array,
                                 size_t bytes, const char *call) {
    const char *parameter = upload ? "source" : "destination";
    TRY(host_array_check_type(array, &buffer->info.layout, buffer, parameter, call));
    return host_array_check_room(array, host, bytes, parameter, call);
}

oclet_status contiguous_transfer(oclet_host_array array, oclet_queue *queue, oclet_buffer *buffer, bool upload,
                                 size_t offset, size_t count, void *host, const oclet_sync *sync) {
    const char *call = upload ? "oclet_write" : "oclet_read";
    TRY(buffer_check_range(queue, buffer, offset, count, call));
    TRY(transfer_check_host(buffer, upload, host, array, count * buffer->info.layout.element_bytes, call));
    host_transfer transfer = transfer_describe(buffer, upload, offset, count, host);
    return host_transfer_run(queue, &transfer, sync);
}

oclet_status transfer_initial_data(oclet_buffer *buffer, const void *data) {
    host_transfer transfer = transfer_describe(buffer, true, 0, buffer->info.layout.count, data);
    return host_transfer_initial(buffer->allocation->heap->schedule, &transfer);
}

static oclet_status transfer_rect(oclet_queue *queue, oclet_buffer *buffer, bool upload, const oclet_rect *rect,
                                  const void *host, oclet_host_array array, const oclet_sync *sync, const char *call) {
    rect_plan plan;
    TRY(buffer_check_range(queue, buffer, 0, 0, call));
    TRY(rect_make_plan(rect, upload ? NULL : buffer, upload ? buffer : NULL, &plan, call));
    TRY(transfer_check_host(buffer, upload, host, array, upload ? plan.from.end : plan.to.end, call));
    host_transfer transfer = transfer_describe(buffer, upload, 0, plan.count, host);
    if (plan.count > 0) {
        const rect_side *near = upload ? &plan.from : &plan.to, *far = upload ? &plan.to : &plan.from;
        transfer.box = (host_box){.size = {plan.size[0], plan.size[1], plan.size[2]},
                                  (char *)host + near->first,
                                  near->row_pitch,
                                  near->slice_pitch};
        transfer.use = use_of(buffer, upload, rect_extent(&plan, far));
        transfer.origin[0] = far->first;
        transfer.pitches[0] = far->row_pitch;
        transfer.pitches[1] = far->slice_pitch;
    }
    return host_transfer_run(queue, &transfer, sync);
}

oclet_status oclet_read_rect_typed(oclet_host_array host, oclet_queue *queue, oclet_buffer *buffer,
                                   const oclet_rect *rect, void *destination, const oclet_sync *sync) {
    return transfer_rect(queue, buffer, false, rect, destination, host, sync, "oclet_read_rect");
}

oclet_status(oclet_read_rect)(oclet_queue *queue, oclet_buffer *buffer, const oclet_rect *rect, void *destination,
                              const oclet_sync *sync) {
    return oclet_read_rect_typed((oclet_host_array){0}, queue, buffer, rect, destination, sync);
}

oclet_status oclet_write_rect_typed(oclet_host_array host, oclet_queue *queue, oclet_buffer *buffer,
                                    const oclet_rect *rect, const void *source, const oclet_sync *sync) {
    return transfer_rect(queue, buffer, true, rect, source, host, sync, "oclet_write_rect");
}

oclet_status(oclet_write_rect)(oclet_queue *queue, oclet_buffer *buffer, const oclet_rect *rect, const void *source,
                               const oclet_sync *sync) {
    return oclet_write_rect_typed((oclet_host_array){0}, queue, buffer, rect, source, sync);
}
