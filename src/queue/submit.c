#include "queue/submit.h"

#include "base/memory.h"
#include "driver/driver.h"
#include "queue/event_list.h"
#include "queue/wait.h"

enum {
    CHECKPOINT_INTERVAL = 128, // commands between those that always get a driver event and a flush
    IN_FLIGHT_LIMIT = 512,     // keeps memory flat, and keeps NVIDIA's enqueue from spinning on a full queue
    SPARE_ROOM = 8,            // sources and holds, in a record that later commands may share
};

typedef struct submission {
    oclet_queue *queue;
    const command *work;
    const oclet_event_list *wait_list;
    bool wants_event, marked;
    cl_uint wait_count;
    cl_int code;           // a driver's refusal, which is recorded only if no retry succeeds
    oclet_event *event;    // referenced if it is wanted
    oclet_event *throttle; // referenced: an old command to wait for before returning
} submission;

static oclet_status issue(submission *self);

static oclet_status note_refusal(submission *self, cl_int code) {
    self->code = code;
    return code == CL_SUCCESS ? OCLET_OK : OCLET_ERROR_DRIVER;
}

// NOLINTNEXTLINE(misc-no-recursion): a first command replaces its resource, so this goes one level deep
static oclet_status issue_first_commands(submission *self) {
    for (size_t i = 0; i < self->work->access_count; i++) {
        memory_use use = self->work->accesses[i];
        if (!use.resource->first_command || use.mode == ACCESS_REPLACE)
            continue;
        submission first = {.queue = self->queue, .work = use.resource->first_command};
        oclet_status status = issue(&first);
        self->code = first.code;
        TRY(status);
    }
    return OCLET_OK;
}

static oclet_status gather_sources(const submission *self) {
    oclet_queue *queue = self->queue;
    queue->schedule->source_count = 0;
    for (size_t i = 0; self->wait_list && i < self->wait_list->count; i++)
        TRY(hazard_follow(queue, self->wait_list->events[i], true));
    for (size_t i = 0; i < self->work->access_count; i++)
        TRY(hazard_prepare(queue, self->work->accesses[i]));
    if (self->work->hosted && !queue->info.out_of_order)
        TRY(hazard_follow(queue, queue_newest(queue), false));
    return queue->fence ? hazard_follow(queue, queue->fence, false) : OCLET_OK;
}

static oclet_status gather_driver_waits(submission *self) {
    oclet_queue *queue = self->queue;
    schedule *owner = queue->schedule;
    TRY(MEMORY_RESERVE(owner->waits, owner->wait_capacity, owner->source_count));
    self->wait_count = 0;
    for (size_t i = 0; !self->work->hosted && i < owner->source_count; i++) {
        oclet_event *earlier = owner->sources[i].event;
        bool implied = earlier->queue == queue && !queue->info.out_of_order && !earlier->hosted;
        if (implied || event_has_ended(earlier))
            continue;
        TRY(note_refusal(self, event_driver_handle(earlier, &owner->waits[self->wait_count++])));
        if (earlier->queue && earlier->queue != queue)
            queue_flush_soon(earlier->queue); // or a driver may never start it
    }
    // Otherwise a marker added later, for an earlier command, would be stuck behind this one.
    return self->wait_count > 0 || self->work->hosted ? note_refusal(self, queue_seal(queue)) : OCLET_OK;
}

static cl_int enqueue_marker(const void *data, const enqueue_point *at) {
    (void)data;
    return DRIVER(clEnqueueMarkerWithWaitList)(at->queue, ENQUEUE_EVENTS(at));
}

// On a context's only in-order queue, nothing needs a driver event until somebody waits.
static bool needs_driver_event(const submission *self) {
    const oclet_queue *queue = self->queue;
    return self->wants_event || self->work->marked || self->work->urgent || !self->work->enqueue ||
           queue->info.out_of_order || queue->info.profiling || !queue->counted ||
           queue->schedule->user_queue_count > 1 || queue->since_checkpoint + 1 >= CHECKPOINT_INTERVAL;
}

static oclet_status call_driver(submission *self, oclet_event *event) {
    oclet_queue *queue = self->queue;
    const command *work = self->work;
    if (!work->enqueue && queue->info.out_of_order && self->wait_count == 0) {
        event->outcome = CL_COMPLETE; // a marker with no wait list would wait for the whole queue
        return OCLET_OK;
    }
    for (unsigned step = 0; step <= work->extra_steps; step++) {
        cl_event done = NULL;
        enqueue_point at = {.queue = queue->handle, .step = step};
        at.wait_count = step == 0 ? self->wait_count : event->handle != NULL;
        at.waits = at.wait_count == 0 ? NULL : step == 0 ? queue->schedule->waits : &event->handle;
        at.done = self->marked && (step == work->extra_steps || queue->info.out_of_order) ? &done : NULL;
        cl_int code = (work->enqueue ? work->enqueue : enqueue_marker)(work->data, &at);
        if (code != CL_SUCCESS && step == 0)
            return note_refusal(self, code);
        if (code != CL_SUCCESS) { // too late to refuse
            event_fail(event, work->subject, code);
            break;
        }
        if (event->handle)
            DRIVER(clReleaseEvent)(event->handle);
        event->handle = done;
    }
    atomic_store_explicit(&queue->unflushed, true, memory_order_release);
    return OCLET_OK;
}

// Behind a gate, one command's cancellation must not spread to its neighbours' results.
static oclet_event *record_to_share(const submission *self) {
    oclet_queue *queue = self->queue;
    oclet_event *newest = queue_newest(queue);
    bool shareable = !self->marked && !self->work->payload && self->wait_count == 0 && newest &&
                     event_is_unmarked(newest) && !queue->gated && !self->work->extra_steps;
    return shareable && newest->source_count + queue->schedule->source_count <= newest->source_capacity &&
                   newest->hold_count + 1 + self->work->access_count <= newest->hold_capacity
               ? newest
               : NULL;
}

static void join_queue(oclet_queue *queue, const command *work, oclet_event *event) {
    queue->gated = queue_is_gated(queue) || work->hosted;
    if (queue->in_flight.count == 0)
        object_ref(queue);
    list_append(&queue->in_flight, &event->link);
    event->queue = queue;
    event->sequence = ++queue->schedule->issued;
    event->payload = work->payload;
    if (work->hosted)
        event_host(event);
    if (!queue->info.out_of_order)
        queue->fence = work->hosted ? event : NULL;
}

static void hold(oclet_event *event, object *held) {
    for (size_t i = 0; event->command_count > 0 && i < event->hold_count; i++)
        if (event->holds[i] == held)
            return;
    event->holds[event->hold_count++] = object_ref(held);
}

static void record(oclet_queue *queue, const command *work, oclet_event *event) {
    const schedule *owner = queue->schedule;
    if (!event->queue)
        join_queue(queue, work, event);
    for (size_t i = 0; i < owner->source_count; i++) {
        oclet_event *earlier = owner->sources[i].event;
        if (earlier == event)
            continue;
        event->sources[event->source_count++] = (predecessor){object_ref(earlier), owner->sources[i].inherits};
        queue->gated |= earlier->hosted || (earlier->queue && queue_is_gated(earlier->queue));
    }
    hold(event, work->subject);
    for (size_t i = 0; i < work->access_count; i++) {
        hold(event, work->accesses[i].resource->holder);
        hazard_record(work->accesses[i], event);
    }
    event->command_count++;
    queue->commands_in_flight++;
}

// NOLINTNEXTLINE(misc-no-recursion)
static oclet_status issue(submission *self) {
    const command *work = self->work;
    schedule *owner = self->queue->schedule;
    TRY(issue_first_commands(self));
    TRY(gather_sources(self));
    TRY(gather_driver_waits(self));
    self->marked = needs_driver_event(self);

    oclet_event *shared = record_to_share(self), *event = shared;
    size_t spare = self->marked ? 0 : SPARE_ROOM;
    if (!event)
        event = event_create(owner, work->kind, NULL, owner->source_count + spare, 1 + work->access_count + 2 * spare);
    if (!event)
        return OCLET_ERROR_OUT_OF_MEMORY;
    oclet_status status = work->hosted ? OCLET_OK : call_driver(self, event);
    if (status != OCLET_OK) {
        object_unref(shared ? NULL : event);
        return status;
    }
    record(self->queue, work, event);
    self->event = self->wants_event ? object_ref(event) : NULL;
    return OCLET_OK;
}

// Keeps the in-flight list short, for callers who never wait.
static void keep_pace(submission *self) {
    oclet_queue *queue = self->queue;
    if (self->work->urgent)
        queue_flush_soon(queue);
    if (++queue->since_checkpoint < CHECKPOINT_INTERVAL)
        return;
    queue->since_checkpoint = 0;
    queue_flush_soon(queue);
    if (queue->in_flight.count >= queue->collect_at) {
        queue_collect(queue);
        // Behind a gate the list grows without limit, and walking it every time would cost its square.
        queue->collect_at = queue->in_flight.count > IN_FLIGHT_LIMIT ? 2 * queue->in_flight.count : 0;
    }
    if (queue->commands_in_flight < IN_FLIGHT_LIMIT || queue_is_gated(queue))
        return;
    queue->collect_at = 0;
    oclet_event *old = queue_oldest(queue);
    for (size_t counted = old->command_count; counted < CHECKPOINT_INTERVAL; counted += old->command_count)
        old = event_next(old);
    self->throttle = object_ref(old);
}

static oclet_status explain_refusal(const submission *self, oclet_status status) {
    if (self->code == CL_SUCCESS)
        return status;
    return error_from_driver(self->code, "the driver refused the %s of %s", command_kind_name(self->work->kind),
                             NAME_OF(self->work->subject));
}

static oclet_status issue_with_retries(submission *self) {
    schedule *owner = self->queue->schedule;
    unsigned attempts = 0;
    oclet_status status;
    do {
        self->code = CL_SUCCESS;
        lock_acquire(&owner->mutex);
        if ((status = issue(self)) == OCLET_OK)
            keep_pace(self);
        lock_release(&owner->mutex);
    } while (self->code != CL_SUCCESS && schedule_make_room(owner, self->code, &attempts));
    return explain_refusal(self, status);
}

oclet_status submit(oclet_queue *queue, const command *work, const oclet_sync *sync, oclet_event **event) {
    oclet_event_list *signal = sync ? sync->signal : NULL;
    submission self = {.queue = queue, .work = work, .wait_list = sync ? sync->wait : NULL};
    self.wants_event = signal || event;
    if (!work->enqueue && !work->hosted && !self.wait_list && !self.wants_event)
        return OCLET_OK;
    if (self.wait_list)
        TRY(event_list_check(self.wait_list, queue->base.owner, "wait list"));
    if (signal)
        TRY(event_list_reserve(signal));
    TRY(issue_with_retries(&self));

    if (self.throttle) {
        wait_for_event(self.throttle, WAIT_FOREVER);
        object_unref(self.throttle);
    }
    if (signal)
        event_list_push(signal, self.event);
    if (event)
        *event = self.event;
    else
        object_unref(self.event);
    return OCLET_OK;
}

oclet_status submit_and_wait(oclet_queue *queue, const command *work, const oclet_sync *sync) {
    oclet_event *event;
    TRY(submit(queue, work, sync, &event));
    oclet_status status = wait_and_report(event);
    object_unref(event);
    return status;
}

oclet_status submit_first_command(oclet_queue *queue, resource *target) {
    lock_acquire(&queue->schedule->mutex);
    submission self = {.queue = queue, .work = target->first_command, .wants_event = true};
    oclet_status status = self.work ? issue(&self) : OCLET_OK;
    lock_release(&queue->schedule->mutex);
    TRY(explain_refusal(&self, status));
    status = self.event ? wait_and_report(self.event) : OCLET_OK;
    object_unref(self.event);
    return status;
}

// Until the event has ended, nothing else touches its sources.
oclet_status hosted_begin(oclet_event *event) {
    oclet_status status = OCLET_OK;
    for (size_t i = 0; i < event->source_count; i++) {
        predecessor earlier = event->sources[i];
        if (earlier.inherits && status == OCLET_OK)
            status = wait_and_report(earlier.event);
        else
            wait_for_event(earlier.event, WAIT_FOREVER);
    }
    return status;
}

void hosted_end(oclet_event *event, oclet_status status) {
    schedule *owner = event->schedule;
    lock_acquire(&owner->mutex);
    if (status != OCLET_OK)
        event_take_error(event);
    event_end_hosted(event);
    lock_release(&owner->mutex);
}
