#include "queue/progress.h"

#include "driver/driver.h"
#include "driver/enqueue.h"

#include <stdlib.h>

cl_int queue_mark(oclet_queue *queue) {
    command *newest = queue_newest(queue);
    if (!newest || !command_is_unmarked(newest))
        return CL_SUCCESS;
    cl_event marker;
    cl_int code = driver_enqueue(queue->driver, enqueue_marker, NULL, &(enqueue_point){queue->handle, .done = &marker});
    if (code == CL_SUCCESS)
        newest->progress.handle = marker;
    queue->unflushed = true;
    return code;
}

static command *find_marked(command *first) {
    while (first && command_is_unmarked(first))
        first = command_next(first);
    return first;
}

cl_int command_next_marked(command *self, command **marked) {
    if ((*marked = find_marked(self)))
        return CL_SUCCESS;
    *marked = queue_newest(self->queue);
    return queue_mark(self->queue);
}

cl_int command_driver_event(command *self, cl_event *handle) {
    cl_int code = command_next_marked(self, &self);
    if (self->progress.by_host && !self->progress.handle)
        self->progress.handle = DRIVER(clCreateUserEvent)(self->schedule->context->handle, &code);
    *handle = self->progress.handle;
    return code;
}

void command_end(command *self, cl_int status) {
    if (command_has_ended(self))
        return;
    command *first = self;
    while (command_previous(first) && command_is_unmarked(command_previous(first)))
        first = command_previous(first);
    // There is no telling which of them failed, so they share one failure.
    if (status < CL_COMPLETE)
        command_fail(first, first->holds.count > 0 ? first->holds.items[0] : NULL, status,
                     first != self || first->batch_size > 1);
    for (command *ended = first; ended != command_next(self); ended = command_next(ended)) {
        if (status < CL_COMPLETE && ended != first)
            failure_inherit(&ended->failure, &first->failure);
        atomic_store_explicit(&ended->progress.status, status, memory_order_release);
    }
}

void command_give_to_host(command *self) {
    self->progress.by_host = true;
    self->schedule->host_command_count += self->queue != NULL;
}

// Some drivers run the waiting commands inside this call, so it is made with no lock held.
static void signal_driver(deferred *work) {
    command *self = CONTAINER_OF(work, command, progress.signalling);
    for (int attempt = 0; attempt < DRIVER_ATTEMPTS; attempt++) // there is no other way to free the waiters
        if (DRIVER(clSetUserEventStatus)(self->progress.handle, CL_COMPLETE) == CL_SUCCESS)
            break;
    object_unref(self);
}

static void note_end_on_host(command *self) {
    self->schedule->host_command_count -= self->queue != NULL;
    self->timing.ended = self->timing.issued ? os_now() : 0;
    self->progress.status = CL_COMPLETE;
    if (self->progress.handle) {
        object_ref(self);
        run_unlocked(&self->progress.signalling, signal_driver);
    }
}

void command_end_on_host(command *self) {
    note_end_on_host(self);
    command_poll(self);
}

void command_cancel(command *self, const char *why) {
    failure_set(&self->failure, OCLET_ERROR_CANCELLED, CL_SUCCESS, "%s %s",
                *self->base.label ? NAME_OF(self) : "a user event", why);
    command_end_on_host(self);
}

static bool poll_for_end(command *self) {
    if (command_has_ended(self))
        return true;
    cl_int status = CL_QUEUED;
    if (self->progress.watched) {
        if ((status = driver_event_status(self->progress.watched)) < CL_COMPLETE)
            command_fail(self, NULL, status, false);
        if (status <= CL_COMPLETE)
            note_end_on_host(self);
    } else {
        command *marked = self->progress.by_host ? NULL : find_marked(self);
        if (marked && (status = driver_poll(&self->schedule->context->quirks, marked->progress.handle)) <= CL_COMPLETE)
            command_end(marked, status);
    }
    return status <= CL_COMPLETE;
}

// Inherits from the dependencies that have retired and lets go of them, up to the first that has not.
static command *first_unretired_dependency(command *self) {
    if (self->queue && !self->queue->info.out_of_order && command_previous(self))
        return command_previous(self);
    for (; self->dependencies.count > 0; self->dependencies.count--) {
        dependency last = self->dependencies.items[self->dependencies.count - 1];
        if (!last.command->progress.retired)
            return last.command;
        if (last.passes_failure)
            failure_inherit(&self->failure, command_failure(last.command));
        object_unref(last.command);
    }
    return NULL;
}

static void leave_queue(command *self) {
    oclet_queue *queue = self->queue;
    schedule *owner = self->schedule;
    failure_list_add(&queue->failures, command_failure(self));
    failure_list_add(&owner->failures, command_failure(self));
    queue->stalled = false;
    if (queue->fence == self)
        queue->fence = NULL;
    queue->commands_in_flight -= self->batch_size;
    queue->retained_bytes -= self->retained_bytes;
    if ((owner->retained.bytes -= self->retained_bytes) == 0)
        owner->retained.largest = 0;
    list_remove(&queue->in_flight, &self->link);
    if (queue->in_flight.count == 0) {
        queue->awaited_external = 0;
        object_unref(queue);
    }
    self->queue = NULL;
}

static void leave_external(command *self) {
    schedule *owner = self->schedule;
    list_remove(&owner->external, &self->link);
    if (self->external_bit && --owner->external_bit_users[__builtin_ctzll(self->external_bit)] == 0)
        LIST_FOR_EACH(oclet_queue, queue, &owner->queues, link)
            queue->awaited_external &= ~self->external_bit;
}

static void retire(command *self) {
    schedule *owner = self->schedule;
    if (self->kind == OCLET_COMMAND_MARKER || self->kind == OCLET_COMMAND_BARRIER)
        failure_inherit(&self->failure, failure_list_first(&self->queue->failures));
    if (self->inspect)
        self->inspect(self->payload, &self->failure);
    if (self->queue && owner->observer.is_on)
        observer_add(&owner->observer, self);
    if (self->timing.watch)
        command_stop_watch(self);
    for (; self->waiting; self->waiting = self->waiting->next_waiting)
        callback_notify(&owner->callbacks, self->waiting);
    for (; self->holds.count > 0; self->holds.count--)
        object_unref(self->holds.items[self->holds.count - 1]);
    free(self->payload);
    self->payload = NULL;
    if (self->queue)
        leave_queue(self);
    else
        leave_external(self);
    atomic_store_explicit(&self->progress.retired, true, memory_order_release);
    object_unref(self); // the list's reference, which may be the last
}

// Chains run to thousands of commands, so instead of recursing, each remembers which it is being retired for.
bool command_poll(command *self) {
    if (self->progress.retired)
        return true;
    self->retiring_for = NULL;
    while (self) {
        if (!poll_for_end(self))
            return false;
        command *earlier = first_unretired_dependency(self);
        if (earlier) {
            earlier->retiring_for = self;
            self = earlier;
        } else {
            command *later = self->retiring_for;
            retire(self);
            self = later;
        }
    }
    return true;
}

void queue_poll(oclet_queue *queue) {
    for (command *each = queue_oldest(queue), *next; each; each = next) {
        next = command_next(each); // polling a command never retires a later one
        if (!command_is_unmarked(each) && !command_poll(each) && !queue->info.out_of_order)
            return;
    }
}

void schedule_poll(schedule *owner) {
    for (command *each = LIST_ITEM(owner->external.first, command, link), *next; each; each = next) {
        next = command_next(each);
        command_poll(each);
    }
    LIST_FOR_EACH(oclet_queue, queue, &owner->queues, link)
        queue_poll(queue);
}
