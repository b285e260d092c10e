#include "memory/host_transfer.h"

#include "base/memory.h"
#include "memory/pipeline.h"
#include "queue/event.h"
#include "queue/interrupt.h"
#include "queue/progress.h"
#include "queue/wait.h"

#include <stdlib.h>

// Up to here, a write copies its data and returns without waiting for the queue.
#define CHEAP_COPY_BYTES (32 * KIB)

// The plainest command that would do.
static command_desc command_for(const host_transfer *self) {
    size_t bytes = box_bytes(&self->box);
    return (command_desc){
        .kind = self->upload ? OCLET_COMMAND_WRITE : OCLET_COMMAND_READ,
        .subject = self->subject,
        .accesses = &self->use,
        .access_count = bytes > 0,
        .enqueue = bytes > 0 ? enqueue_whole : NULL,
        .data = self,
        .bytes = bytes,
    };
}

// The same transfer, to or from `memory` instead, where an upload's data is put.
static host_transfer through(const host_transfer *self, char *memory, copy_function copy) {
    host_transfer packed = *self;
    packed.box = box_packed(&self->box, memory);
    packed.swap_bytes = 0;
    packed.misaligned = false;
    if (self->upload)
        box_gather(&self->box, 0, box_bytes(&self->box), memory, copy);
    if (self->upload && self->swap_bytes)
        swap_byte_order(memory, box_bytes(&self->box), self->swap_bytes);
    return packed;
}

static oclet_status deliver(const host_transfer *self, char *memory, oclet_status status) {
    if (self->upload || status != OCLET_OK)
        return status;
    if (self->swap_bytes)
        swap_byte_order(memory, box_bytes(&self->box), self->swap_bytes);
    box_scatter(&self->box, 0, box_bytes(&self->box), memory, copy_cached);
    return OCLET_OK;
}

// NULL unless the transfer is best made as one command to or from the ring, and that can be had.
static staging *take_ring(oclet_queue *queue, size_t bytes) {
    const oclet_device *device = queue->info.device;
    return device->info.shares_memory || pipeline_is_worthwhile(device, bytes) ? NULL
                                                                               : staging_take(context_of(queue), bytes);
}

// One command on the user's queue, to or from the ring.
static oclet_status bounce(oclet_queue *queue, const host_transfer *self, staging *stage, const oclet_sync *sync) {
    host_transfer packed = through(self, stage->ring.data, copy_uncached);
    command_desc work = command_for(&packed);
    oclet_status status = deliver(self, stage->ring.data, submit_and_wait(queue, &work, sync));
    staging_give_back(stage);
    return status;
}

// On the service queue: another thread may already have put a command that waits for this one on the user's.
static oclet_status run_pipeline(schedule *owner, size_t device_index, const host_transfer *self) {
    const oclet_queue *service = queue_for_service(owner, device_index);
    if (!service)
        return error_last_status();
    unsigned attempts = 0;
    cl_int code;
    do
        code = pipeline_run(service, self);
    while (code != CL_SUCCESS && schedule_make_room(owner, code, 0, &attempts));
    if (code != CL_SUCCESS)
        return error_from_driver(code, "the %s of %s failed", self->upload ? "write" : "read", NAME_OF(self->subject));
    return OCLET_OK;
}

static oclet_status stage(oclet_queue *queue, const host_transfer *self, const oclet_sync *sync) {
    command_desc work = command_for(self);
    work.by_host = true;
    command *issued;
    TRY(wait_check_allowed(oclet_command_name(work.kind)));
    TRY(submit(queue, &work, sync, &issued));
    oclet_status status = host_command_begin(issued);
    host_command_end(issued,
                     status == OCLET_OK ? run_pipeline(queue->schedule, queue->info.device_index, self) : status);
    status = wait_and_report(issued);
    object_unref(issued);
    return status;
}

// With no queue, it is a buffer's first contents or a host command, and goes to that device.
static oclet_status move(schedule *owner, size_t device_index, oclet_queue *queue, const host_transfer *self,
                         const oclet_sync *sync) {
    size_t bytes = box_bytes(&self->box);
    if (!queue)
        return run_pipeline(owner, device_index, self);
    if (pipeline_is_worthwhile(queue->info.device, bytes))
        return stage(queue, self, sync);
    staging *ring = take_ring(queue, bytes);
    command_desc work = command_for(self);
    return ring ? bounce(queue, self, ring, sync) : submit_and_wait(queue, &work, sync);
}

static oclet_status convert_and_move(schedule *owner, size_t device_index, oclet_queue *queue,
                                     const host_transfer *self, const oclet_sync *sync) {
    if (!self->swap_bytes && !self->misaligned)
        return move(owner, device_index, queue, self, sync);
    char *converted = memory_allocate(box_bytes(&self->box), 1);
    if (!converted)
        return OCLET_ERROR_OUT_OF_MEMORY;
    host_transfer packed = through(self, converted, copy_cached);
    oclet_status status = deliver(self, converted, move(owner, device_index, queue, &packed, sync));
    free(converted);
    return status;
}

typedef struct staged_transfer {
    callback base;
    host_transfer transfer;
    size_t device_index;
} staged_transfer;

static oclet_status run_staged_transfer(callback *self, oclet_status status) {
    const staged_transfer *staged = (staged_transfer *)self;
    TRY(status);
    return convert_and_move(self->command->schedule, staged->device_index, NULL, &staged->transfer, NULL);
}

static oclet_status leave_to_callback_thread(oclet_queue *queue, const host_transfer *self, command_desc *work,
                                             const oclet_sync *sync) {
    const staged_transfer later = {{.run = run_staged_transfer}, *self, queue->info.device_index};
    work->by_host = true;
    if (callback_thread_start(queue->schedule) != OCLET_OK ||
        !(work->callback = memory_duplicate(&later, sizeof later))) {
        free(work->payload);
        return error_last_status();
    }
    oclet_status status = submit(queue, work, sync, NULL);
    if (status != OCLET_OK)
        free(work->callback);
    return status;
}

// It copies the data, and does not wait. Only with `direct` may the driver be given that copy.
static oclet_status write_eagerly(oclet_queue *queue, const host_transfer *self, bool direct, const oclet_sync *sync) {
    char *copy = malloc(box_bytes(&self->box));
    if (!copy)
        return error_out_of_memory();
    host_transfer packed = through(self, copy, copy_cached);
    command_desc work = command_for(&packed);
    work.payload = copy;
    work.host_bytes = work.bytes;
    work.marked = true; // on a transfer, an event costs less than a marker later
    return direct ? submit(queue, &work, sync, NULL) : leave_to_callback_thread(queue, &packed, &work, sync);
}

static void give_back_ring(const void *payload, failure *own) {
    (void)own;
    staging_give_back(*(staging *const *)payload);
}

// For when the wait can be interrupted. The driver fills the ring, or without one a copy, which an abandoned command
// keeps until it retires.
static oclet_status read_abandonably(oclet_queue *queue, const host_transfer *self, staging *ring,
                                     const oclet_sync *sync) {
    void *kept = ring ? memory_duplicate(&ring, sizeof(staging *)) : memory_allocate(box_bytes(&self->box), 1);
    char *memory = ring ? ring->ring.data : kept;
    host_transfer packed = through(self, memory, copy_cached);
    command_desc work = command_for(&packed);
    command *issued = NULL;
    oclet_status status = kept ? submit(queue, &work, sync, &issued) : OCLET_ERROR_OUT_OF_MEMORY;
    if (status == OCLET_OK && interrupted_before_command(issued, WAIT_FOREVER)) {
        status = interrupt_fail("read");
        lock_acquire(&queue->schedule->mutex);
        if (!issued->progress.retired) {
            issued->payload = kept;
            issued->inspect = ring ? give_back_ring : NULL;
            kept = ring = NULL;
        }
        lock_release(&queue->schedule->mutex);
    } else if (status == OCLET_OK) {
        status = deliver(self, memory, wait_and_report(issued));
    }
    object_unref(issued);
    free(kept);
    if (ring)
        staging_give_back(ring);
    return status;
}

// Whether a command could be held back by a user event, which the caller might set only after this call.
static bool may_wait_for_caller(oclet_queue *queue, const oclet_sync *sync) {
    schedule *owner = queue->schedule;
    lock_acquire(&owner->mutex);
    bool may_wait = owner->external.count > 0 && sync && event_list_pending(sync->wait).count > 0;
    LIST_FOR_EACH(oclet_queue, each, &owner->queues, link)
        may_wait |= each->awaited_external != 0;
    lock_release(&owner->mutex);
    return may_wait;
}

oclet_status host_transfer_run(oclet_queue *queue, const host_transfer *transfer, const oclet_sync *sync) {
    size_t bytes = box_bytes(&transfer->box);
    if (bytes == 0) {
        command_desc nothing = command_for(transfer);
        return submit(queue, &nothing, sync, NULL);
    }
    // A discrete GPU's driver hands a rectangle of plain memory to a thread of its own, which is slower than waiting.
    bool direct = box_is_line(&transfer->box) || queue->info.device->info.shares_memory;
    if (transfer->upload && bytes <= CHEAP_COPY_BYTES && direct)
        return write_eagerly(queue, transfer, true, sync);
    if (transfer->upload && may_wait_for_caller(queue, sync))
        return write_eagerly(queue, transfer, false, sync);
    const char *call = transfer->upload ? "write" : "read";
    TRY(wait_check_allowed(call));
    if (!transfer->upload && interrupt_has_check()) {
        // A discrete GPU's driver may block while it reads into plain memory, where nothing could interrupt it.
        staging *ring = take_ring(queue, bytes);
        if (ring || (bytes <= CHEAP_COPY_BYTES && queue->info.device->info.shares_memory))
            return read_abandonably(queue, transfer, ring, sync);
    }
    if (interrupted_before_use(queue, &transfer->use))
        return interrupt_fail(call);
    return convert_and_move(queue->schedule, queue->info.device_index, queue, transfer, sync);
}

oclet_status host_transfer_initial(schedule *owner, const host_transfer *transfer) {
    return convert_and_move(owner, 0, NULL, transfer, NULL);
}

// NVIDIA's driver may take a small upload's bytes when it is enqueued, and not when its turn comes.
static bool must_wait_for_source(const oclet_queue *queue, const host_transfer *self, const resource *block) {
    if (!self->upload || queue->info.device->info.shares_memory || box_bytes(&self->box) == 0)
        return false;
    lock_acquire(&queue->schedule->mutex);
    bool unwritten = block->last_write && !command_poll(block->last_write);
    lock_release(&queue->schedule->mutex);
    return unwritten;
}

oclet_status host_transfer_start(oclet_queue *queue, const host_transfer *transfer, memory_use block_use,
                                 bool is_pinned, const oclet_sync *sync) {
    const memory_use uses[] = {transfer->use, block_use};
    command_desc work = command_for(transfer);
    work.accesses = uses;
    work.access_count *= COUNT_OF(uses);
    work.urgent = true;
    // With much plain memory a driver would block for the whole of it, and be slow as well.
    bool staged = !is_pinned && pipeline_is_worthwhile(queue->info.device, work.bytes);
    if (!staged && !transfer->misaligned && !must_wait_for_source(queue, transfer, block_use.resource))
        return submit(queue, &work, sync, NULL);
    return leave_to_callback_thread(queue, transfer, &work, sync);
}
