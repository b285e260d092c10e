/* Reads and writes between a buffer and the host. */
#include "memory/transfer.h"

#include "base/memory.h"
#include "driver/driver.h"
#include "memory/host_block.h"
#include "memory/pipeline.h"
#include "queue/wait.h"

#include <stdlib.h>
#include <string.h>

// Up to here, a write copies its data and returns without waiting for the queue.
#define EAGER_WRITE_BYTES (32 * KIB)

typedef struct transfer {
    bool upload;
    oclet_queue *queue;
    oclet_buffer *buffer;
    size_t offset_bytes, bytes;
    char *host;
    const oclet_sync *sync;
    memory_use accesses[2];
    command command;
} transfer;

bool transfer_is_staged(const oclet_device *device, size_t bytes) {
    return !device->info.shares_memory && bytes > STAGING_MIN_BYTES;
}

static cl_int enqueue_range(const transfer *self, size_t offset, size_t bytes, void *host, const enqueue_point *at) {
    cl_mem memory = self->buffer->handle;
    offset += self->offset_bytes;
    if (self->upload)
        return DRIVER(clEnqueueWriteBuffer)(at->queue, memory, CL_FALSE, offset, bytes, host, ENQUEUE_EVENTS(at));
    return DRIVER(clEnqueueReadBuffer)(at->queue, memory, CL_FALSE, offset, bytes, host, ENQUEUE_EVENTS(at));
}

static cl_int enqueue_whole(const void *data, const enqueue_point *at) {
    const transfer *self = data;
    return enqueue_range(self, 0, self->bytes, self->host, at);
}

static cl_int enqueue_part(const pipeline_job *job, size_t offset, size_t bytes, void *memory, cl_event *done) {
    return enqueue_range(job->data, offset, bytes, memory, &(enqueue_point){.queue = job->queue, .done = done});
}

// Checks the buffer's side, and describes the plainest command that would do.
static oclet_status prepare(transfer *self, size_t offset, size_t count, const char *call) {
    oclet_buffer *buffer = self->buffer;
    TRY(object_check(self->queue, &queue_class, NULL, call));
    TRY(object_check(buffer, &buffer_class, self->queue->base.owner, call));
    const oclet_layout *layout = &buffer->info.layout;
    TRY(layout_check_range(layout, buffer, offset, count, call));
    self->offset_bytes = offset * layout->element_bytes;
    self->bytes = count * layout->element_bytes;

    access_mode writing = count == layout->count ? ACCESS_REPLACE : ACCESS_WRITE;
    self->accesses[0] = (memory_use){&buffer->resource, self->upload ? writing : ACCESS_READ};
    self->command = (command){
        .kind = self->upload ? COMMAND_WRITE : COMMAND_READ,
        .subject = buffer,
        .accesses = self->accesses,
        .access_count = count > 0,
        .enqueue = count > 0 ? enqueue_whole : NULL,
        .data = self,
    };
    return OCLET_OK;
}

static oclet_status write_eagerly(transfer *self) {
    self->command.marked = true; // on a transfer, an event costs less than a marker later
    self->command.payload = self->host = memory_duplicate(self->host, self->bytes);
    if (!self->host)
        return OCLET_ERROR_OUT_OF_MEMORY;
    oclet_status status = submit(self->queue, &self->command, self->sync, NULL);
    if (status != OCLET_OK)
        free(self->host);
    return status;
}

// One command on the user's queue, to or from the ring.
static oclet_status bounce(transfer *self, staging *stage) {
    char *host = self->host;
    self->host = stage->ring.data;
    if (self->upload)
        os_copy_uncached(self->host, host, self->bytes);
    oclet_status status = submit_and_wait(self->queue, &self->command, self->sync);
    if (!self->upload && status == OCLET_OK)
        memcpy(host, self->host, self->bytes);
    staging_give_back(stage);
    return status;
}

// On the service queue: another thread may already have put a command that waits for this one on the user's.
static oclet_status run_pipeline(const transfer *self) {
    schedule *owner = self->queue->schedule;
    const oclet_queue *service = schedule_service_queue(owner, self->queue->info.device_index);
    if (!service)
        return error_last_status();
    pipeline_job job = {self->upload, self->host, self->bytes, service->handle, enqueue_part, self};
    unsigned attempts = 0;
    cl_int code;
    do
        code = pipeline_run(owner->context, &job);
    while (code != CL_SUCCESS && schedule_make_room(owner, code, &attempts));
    if (code != CL_SUCCESS)
        return error_from_driver(code, "the %s of %s failed", command_kind_name(self->command.kind),
                                 NAME_OF(self->buffer));
    return OCLET_OK;
}

static oclet_status stage(transfer *self) {
    oclet_event *event;
    self->command.hosted = true;
    TRY(submit(self->queue, &self->command, self->sync, &event));
    oclet_status status = hosted_begin(event);
    hosted_end(event, status == OCLET_OK ? run_pipeline(self) : status);
    status = wait_and_report(event);
    object_unref(event);
    return status;
}

static oclet_status transfer_plain(transfer *self, size_t offset, size_t count, const char *call) {
    TRY(prepare(self, offset, count, call));
    if (count == 0)
        return submit(self->queue, &self->command, self->sync, NULL);
    if (!self->host)
        return FAIL_INVALID("%s: the host pointer is NULL", call);
    if (self->upload && self->bytes <= EAGER_WRITE_BYTES)
        return write_eagerly(self);

    const oclet_device *device = self->queue->info.device;
    if (transfer_is_staged(device, self->bytes))
        return stage(self);
    staging *ring = device->info.shares_memory ? NULL : staging_take(context_of(self->queue), self->bytes);
    return ring ? bounce(self, ring) : submit_and_wait(self->queue, &self->command, self->sync);
}

oclet_status oclet_read(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count, void *destination,
                        const oclet_sync *sync) {
    transfer self = {.queue = queue, .buffer = buffer, .host = destination, .sync = sync};
    return transfer_plain(&self, offset, count, __func__);
}

oclet_status oclet_write(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count, const void *source,
                         const oclet_sync *sync) {
    transfer self = {.upload = true, .queue = queue, .buffer = buffer, .host = (char *)source, .sync = sync};
    return transfer_plain(&self, offset, count, __func__);
}

oclet_status transfer_initial_data(oclet_queue *queue, oclet_buffer *buffer, const void *data) {
    transfer self = {.upload = true, .queue = queue, .buffer = buffer, .host = (char *)data};
    TRY(prepare(&self, 0, buffer->info.layout.count, "oclet_buffer_create"));
    return run_pipeline(&self);
}

static oclet_status transfer_block(transfer *self, size_t offset, size_t count, oclet_host_block *block,
                                   size_t block_offset, const char *call) {
    TRY(prepare(self, offset, count, call));
    TRY(object_check(block, &host_block_class, self->queue->base.owner, call));
    const oclet_layout *ours = &block->layout, *theirs = &self->buffer->info.layout;
    if (ours->type != theirs->type || ours->element_bytes != theirs->element_bytes)
        return FAIL_INVALID("%s: %s holds %s, but %s holds %s", call, NAME_OF(self->buffer), ELEMENTS_OF(theirs),
                            NAME_OF(block), ELEMENTS_OF(ours));
    TRY(layout_check_range(ours, block, block_offset, count, call));

    access_mode writing = count == ours->count ? ACCESS_REPLACE : ACCESS_WRITE;
    self->host = block->data + block_offset * ours->element_bytes;
    self->accesses[1] = (memory_use){&block->resource, self->upload ? ACCESS_READ : writing};
    self->command.access_count += count > 0;
    self->command.urgent = true;
    return submit(self->queue, &self->command, self->sync, NULL);
}

oclet_status oclet_read_async(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count,
                              oclet_host_block *block, size_t block_offset, const oclet_sync *sync) {
    transfer self = {.queue = queue, .buffer = buffer, .sync = sync};
    return transfer_block(&self, offset, count, block, block_offset, __func__);
}

oclet_status oclet_write_async(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count,
                               oclet_host_block *block, size_t block_offset, const oclet_sync *sync) {
    transfer self = {.upload = true, .queue = queue, .buffer = buffer, .sync = sync};
    return transfer_block(&self, offset, count, block, block_offset, __func__);
}
