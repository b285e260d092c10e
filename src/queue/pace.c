#include "queue/pace.h"

#include "queue/flush.h"
#include "queue/interrupt.h"
#include "queue/wait.h"

#include <inttypes.h>

enum {
    COMMANDS_AHEAD = 768, // keeps memory flat, and keeps NVIDIA's enqueue from spinning on a full queue
    BYTES_AHEAD = 16 * MIB,
    BYTES_A_MARKER = 2 * MIB, // so much takes far longer to allocate than a marker does to enqueue
    MEMORY_FRACTION = 8,      // of the device's, that a queue may retain when nobody can wait for it
    FULL_PATIENCE_SECONDS = 10,
};

static uint64_t most_retained(const oclet_queue *queue) {
    return queue->info.device->info.memory_bytes / MEMORY_FRACTION;
}

// Host functions run on the callback thread, so that cannot wait behind one.
static bool may_need_this_thread(oclet_queue *queue) {
    return queue->awaited_external || (callback_thread_is_current(NULL) && queue_is_blocked(queue));
}

static bool is_worth_waiting_for(oclet_queue *queue) {
    return !queue->stalled && !may_need_this_thread(queue);
}

// A host function may be waiting for this thread, and a raw command for a raw user event that this thread will set.
bool pace_wait(oclet_queue *queue, command *issued, int64_t patience) {
    os_mutex *mutex = &queue->schedule->mutex;
    bool may_hang = queue->takes_raw_commands || queue_is_blocked(queue);
    object_ref(queue);
    object_ref(issued);
    bool interrupted = false;
    for (uint64_t oldest = 0; !interrupted && !issued->progress.retired && queue_oldest(queue)->sequence != oldest;) {
        oldest = queue_oldest(queue)->sequence;
        lock_release(mutex);
        int64_t deadline = may_hang ? os_now() + patience : WAIT_FOREVER;
        if (!(interrupted = interrupted_before_command(issued, deadline)))
            wait_for_command(issued, deadline);
        lock_acquire(mutex);
        if (!issued->progress.retired)
            queue_poll(queue);
    }
    bool ended = issued->progress.retired;
    queue->stalled = !ended;
    object_unref(issued);
    object_unref(queue);
    return ended;
}

// The largest single charge is left out, so that the device always has the next command while the host waits.
static bool retains_over(const schedule *owner, uint64_t bytes, uint64_t limit) {
    return bytes > owner->retained.largest + limit;
}

static bool is_full(const oclet_queue *queue) {
    return queue->commands_in_flight >= OCLET_MAX_IN_FLIGHT ||
           retains_over(queue->schedule, queue->retained_bytes, most_retained(queue));
}

oclet_status pace_admit(oclet_queue *queue, const command_desc *desc) {
    while (is_full(queue) && !desc->irrevocable && desc->kind != OCLET_COMMAND_UNMAP) {
        bool held = may_need_this_thread(queue);
        int64_t patience = !held ? FULL_PATIENCE_SECONDS * (int64_t)SECOND : queue->stalled ? 0 : PACE_PATIENCE;
        if (!pace_wait(queue, queue_oldest(queue), patience) && is_full(queue))
            return FAIL(OCLET_ERROR_OUT_OF_MEMORY,
                        "the %s of %s is refused: %s is full, with %zu commands and %" PRIu64
                        " bytes that only they keep, and %s",
                        oclet_command_name(desc->kind), NAME_OF(desc->subject), NAME_OF(queue),
                        queue->commands_in_flight, queue->retained_bytes,
                        queue->awaited_external ? "is behind a user event; set that first" : "none of them is ending");
    }
    return OCLET_OK;
}

// A blocked out-of-order queue grows long, and polling it every time would cost its square.
static void poll_unless_long(oclet_queue *queue) {
    if (queue->info.out_of_order && queue->in_flight.count < queue->poll_at)
        return;
    queue_poll(queue);
    queue->poll_at = queue->in_flight.count > COMMANDS_AHEAD ? 2 * queue->in_flight.count : 0;
}

static void keep_commands_few(oclet_queue *queue) {
    queue->since_checkpoint = 0;
    queue_flush_soon(queue);
    poll_unless_long(queue);
    if (queue->commands_in_flight < COMMANDS_AHEAD || !is_worth_waiting_for(queue))
        return;
    queue->poll_at = 0;
    command *old = queue_oldest(queue);
    for (size_t counted = old->batch_size; counted < CHECKPOINT_INTERVAL; counted += old->batch_size)
        old = command_next(old);
    pace_wait(queue, old, PACE_PATIENCE);
}

// If the queues that can be waited for retain too much, the oldest command that does.
static command *oldest_over_limit(schedule *owner, uint64_t limit) {
    uint64_t bytes = 0;
    command *oldest = NULL;
    LIST_FOR_EACH(oclet_queue, queue, &owner->queues, link) {
        if (queue->retained_bytes == 0 || !is_worth_waiting_for(queue))
            continue;
        bytes += queue->retained_bytes;
        command *issued = queue_oldest(queue);
        while (issued->retained_bytes == 0)
            issued = command_next(issued);
        if (!oldest || issued->sequence < oldest->sequence)
            oldest = issued;
    }
    return retains_over(owner, bytes, limit) ? oldest : NULL;
}

void pace_keep(oclet_queue *queue, const command_desc *desc) {
    schedule *owner = queue->schedule;
    if (desc->urgent)
        queue_flush_soon(queue);
    queue->since_checkpoint++;
    if (desc->by_host && !desc->callback) // the caller has yet to do this one itself
        return;
    if (queue->since_checkpoint >= CHECKPOINT_INTERVAL)
        keep_commands_few(queue);
    if (owner->retained.bytes == 0)
        return;
    uint64_t limit = MIN(BYTES_AHEAD, most_retained(queue));
    for (command *old; retains_over(owner, owner->retained.bytes, limit) && (old = oldest_over_limit(owner, limit));)
        pace_wait(old->queue, old, PACE_PATIENCE);
}

void pace_charge(command *issued, size_t bytes) {
    schedule *owner = issued->schedule;
    issued->retained_bytes += bytes;
    issued->queue->retained_bytes += bytes;
    owner->retained.bytes += bytes;
    owner->retained.largest = MAX(owner->retained.largest, issued->retained_bytes);
}

// A command with no driver event is never seen to end, so the queues get markers.
static void show_progress(schedule *owner, size_t released_bytes) {
    if ((owner->retained.unmarked += released_bytes) < BYTES_A_MARKER)
        return;
    owner->retained.unmarked = 0;
    LIST_FOR_EACH(oclet_queue, queue, &owner->queues, link) {
        queue_start_all(queue);
        poll_unless_long(queue);
    }
}

static command *latest_read_on(const resource *memory, const oclet_queue *queue) {
    for (size_t i = memory->read_count; i-- > 0;)
        if (memory->reads[i]->queue == queue)
            return memory->reads[i];
    return NULL;
}

// Reads on several queues may end in any order, so each queue is charged.
void pace_note_released_locked(schedule *owner, resource *released, size_t bytes) {
    command *latest = resource_busy_with(released);
    if (!latest || released->released)
        return;
    released->released = true;
    pace_charge(latest, bytes);
    LIST_FOR_EACH(oclet_queue, queue, &owner->queues, link) {
        command *read = queue != latest->queue ? latest_read_on(released, queue) : NULL;
        if (read)
            pace_charge(read, bytes);
    }
    show_progress(owner, bytes);
}

void pace_note_released(schedule *owner, resource *released, size_t bytes) {
    lock_acquire(&owner->mutex);
    pace_note_released_locked(owner, released, bytes);
    lock_release(&owner->mutex);
}

void pace_note_untracked(schedule *owner, size_t bytes) {
    lock_acquire(&owner->mutex);
    show_progress(owner, bytes);
    lock_release(&owner->mutex);
}

void pace_collect(schedule *owner) {
    lock_acquire(&owner->mutex);
    LIST_FOR_EACH(oclet_queue, queue, &owner->queues, link) {
        if (queue->retained_bytes > 0)
            poll_unless_long(queue);
    }
    lock_release(&owner->mutex);
}

// A callback may be waiting for this thread, so this gives up when none has returned for a while.
static void let_callbacks_catch_up(schedule *owner) {
    callback_list *callbacks = &owner->callbacks;
    int64_t start = os_now(), changed = start;
    for (size_t left; !callbacks->stalled && (left = callbacks->ready.count) > COMMANDS_AHEAD - CHECKPOINT_INTERVAL;) {
        lock_release(&owner->mutex);
        os_sleep(polling_interval(os_now() - start));
        lock_acquire(&owner->mutex);
        if (callbacks->ready.count != left)
            changed = os_now();
        callbacks->stalled = os_now() - changed > PACE_PATIENCE;
    }
}

oclet_status pace_admit_callback(schedule *owner, const char *call) {
    const callback_list *callbacks = &owner->callbacks;
    lock_acquire(&owner->mutex);
    if (callbacks->ready.count >= COMMANDS_AHEAD && !callback_thread_is_current(NULL))
        let_callbacks_catch_up(owner);
    bool has_room = callbacks->waiting + callbacks->ready.count < OCLET_MAX_IN_FLIGHT;
    lock_release(&owner->mutex);
    return has_room ? OCLET_OK
                    : FAIL(OCLET_ERROR_OUT_OF_MEMORY, "%s: %d callbacks and host functions have yet to run", call,
                           OCLET_MAX_IN_FLIGHT);
}
