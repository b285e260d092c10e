#include "queue/submit.h"

#include "driver/driver.h"
#include "queue/batch.h"
#include "queue/event.h"
#include "queue/pace.h"
#include "queue/wait.h"

#include <stdlib.h>

typedef struct submission {
    oclet_queue *queue;
    const command_desc *desc;
    const oclet_event_list *wait_list;
    oclet_event_list *signal;
    bool is_wanted; // by the caller, who gets a reference in `issued`
    bool marked;
    cl_uint wait_count;
    cl_int refusal; // the driver's, which becomes an error only if no retry succeeds
    command *issued;
} submission;

static oclet_status issue(submission *self);

static oclet_status note_refusal(submission *self, cl_int code) {
    self->refusal = code;
    return code == CL_SUCCESS ? OCLET_OK : OCLET_ERROR_DRIVER;
}

static oclet_status explain_refusal(const submission *self, oclet_status status) {
    if (self->refusal == CL_SUCCESS)
        return status;
    return error_from_driver(self->refusal, "the driver refused the %s of %s", oclet_command_name(self->desc->kind),
                             NAME_OF(self->desc->subject));
}

static oclet_status check_mappings(const command_desc *desc) {
    for (size_t i = 0; i < desc->access_count; i++) {
        const memory_use *use = &desc->accesses[i];
        const resource *memory = use->resource;
        if ((use->range || memory->mappings.count > 0) && desc != memory->first_command && desc != memory->handover.map)
            TRY(hazard_check_mappings(use, desc->kind, desc->subject));
    }
    return OCLET_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): a first command has none of its own, so this goes one level deep
static oclet_status issue_first_commands(submission *self) {
    for (size_t i = 0; i < self->desc->access_count; i++) {
        const memory_use *use = &self->desc->accesses[i];
        const command_desc *before = resource_first_command(use->resource, use->by_host);
        if (!before || before == self->desc ||
            (use->mode == ACCESS_REPLACE && before->accesses->mode == ACCESS_REPLACE))
            continue;
        submission first = {self->queue, before};
        oclet_status status = issue(&first);
        self->refusal = first.refusal;
        TRY(status);
    }
    return OCLET_OK;
}

// The unmap after a host function goes on the function's queue, as it may be blocked for as long. If the driver
// refuses it, it stays the memory's first command.
static void return_host_memory(const submission *self) {
    for (size_t i = 0; i < self->desc->access_count; i++) {
        const memory_use *use = &self->desc->accesses[i];
        if (!use->by_host || !use->resource->first_command)
            continue;
        saved_error saved = error_save();
        issue(&(submission){self->queue, use->resource->first_command});
        error_restore(saved);
    }
}

static oclet_status gather_dependencies(const submission *self) {
    oclet_queue *queue = self->queue;
    const command_desc *desc = self->desc;
    const oclet_event_list waits = event_list_pending(self->wait_list);
    queue->schedule->gathered.count = 0;
    for (size_t i = 0; i < waits.count; i++)
        TRY(dependency_follow(queue, waits.events[i]->command, FOLLOW_RESULTS(desc)));
    for (size_t i = 0; i < desc->access_count; i++)
        TRY(hazard_prepare(queue, desc, &desc->accesses[i]));
    TRY(dependency_follow(queue, desc->after, FOLLOW_ORDER));
    if (desc->follows_all || (desc->by_host && !queue->info.out_of_order))
        TRY(dependency_follow_queue(queue));
    return dependency_follow(queue, queue->fence, FOLLOW_ORDER);
}

static bool is_timed(const submission *self) {
    return self->queue->timed || self->desc->watch;
}

static bool marks_every_step(const submission *self) {
    return self->queue->marks_all || self->desc->watch;
}

// Where a command does not learn of a crash that came before it was enqueued, each step must be asked for itself.
static bool step_has_failed(const submission *self, command *issued) {
    cl_event step = self->queue->driver->markers_share_failures ? NULL : issued->progress.handle;
    cl_int status = step ? driver_event_status(step) : CL_COMPLETE;
    if (status < CL_COMPLETE)
        command_fail(issued, self->desc->subject, status, false);
    return status < CL_COMPLETE;
}

// Once some work is enqueued, a failure comes too late to refuse the command. Returns the code of one that does not.
static cl_int enqueue_later_steps(const submission *self, command *issued) {
    const oclet_queue *queue = self->queue;
    const command_desc *desc = self->desc;
    cl_event *latest = &issued->progress.handle;
    for (unsigned step = 1; step <= desc->extra_steps && !step_has_failed(self, issued); step++) {
        cl_event done = NULL;
        bool chained = *latest && (queue->info.out_of_order || is_timed(self));
        bool marked = self->marked && (step == desc->extra_steps || marks_every_step(self));
        const enqueue_point at = {queue->handle, step, chained, chained ? latest : NULL, marked ? &done : NULL};
        cl_int code = driver_enqueue(queue->driver, desc->enqueue, desc->data, &at);
        if (code != CL_SUCCESS && step == 1 && desc->first_step_is_idle) {
            DRIVER(clReleaseEvent)(*latest);
            *latest = NULL;
            return code;
        }
        if (code != CL_SUCCESS) {
            command_fail(issued, desc->subject, code, false);
            break;
        }
        step_has_failed(self, issued); // it may have crashed meanwhile
        if (step == 1 && is_timed(self))
            issued->timing.first_step = *latest;
        else if (*latest)
            DRIVER(clReleaseEvent)(*latest);
        *latest = done;
    }
    return CL_SUCCESS;
}

static oclet_status enqueue(submission *self, command *issued) {
    oclet_queue *queue = self->queue;
    const command_desc *desc = self->desc;
    if (!desc->enqueue && queue->info.out_of_order && self->wait_count == 0) {
        issued->progress.status = CL_COMPLETE; // a marker with no wait list would wait for the whole queue
        return OCLET_OK;
    }
    cl_event done = NULL;
    const enqueue_point at = {queue->handle, 0, self->wait_count,
                              self->wait_count > 0 ? queue->schedule->gathered.handles : NULL,
                              self->marked && (desc->extra_steps == 0 || marks_every_step(self)) ? &done : NULL};
    TRY(note_refusal(self,
                     driver_enqueue(queue->driver, desc->enqueue ? desc->enqueue : enqueue_marker, desc->data, &at)));
    issued->progress.handle = done;
    cl_int code = desc->extra_steps > 0 ? enqueue_later_steps(self, issued) : CL_SUCCESS;
    atomic_store_explicit(&queue->unflushed, true, memory_order_release);
    return note_refusal(self, code);
}

// If profiling cannot be switched on, the command has no times, and its stopwatch is told so.
static oclet_status enqueue_profiled(submission *self, command *issued) {
    bool is_on = driver_switch_profiling(self->queue->handle, true);
    oclet_status status = enqueue(self, issued);
    if (is_on)
        driver_switch_profiling(self->queue->handle, false);
    return status;
}

// A driver event adds half again to a launch on NVIDIA, so a command goes without unless something may wait for it.
static oclet_status choose_marking(submission *self) {
    const command_desc *desc = self->desc;
    bool host_waits = self->is_wanted || desc->marked || desc->urgent || !desc->enqueue, queue_waits;
    TRY(note_refusal(self, batch_may_be_awaited(self->queue, desc, &queue_waits)));
    self->marked = marks_every_step(self) || host_waits || queue_waits || pace_needs_checkpoint(self->queue);
    return OCLET_OK;
}

// NOLINTNEXTLINE(misc-no-recursion)
static oclet_status issue(submission *self) {
    oclet_queue *queue = self->queue;
    const command_desc *desc = self->desc;
    TRY(choose_marking(self));
    command *batch = self->marked || self->wait_list ? NULL : batch_that_includes(queue, desc);
    if (batch) {
        TRY(enqueue(self, batch));
        batch_count(queue, batch);
        return OCLET_OK;
    }
    TRY(check_mappings(desc));
    TRY(issue_first_commands(self));
    TRY(gather_dependencies(self));
    TRY(note_refusal(self, dependency_list_handles(queue, desc->by_host, &self->wait_count)));
    self->marked |= self->wait_count > 0; // such commands come in runs, and an event costs less than the next marker

    if (!(batch = batch_prepare(queue, desc, self->marked, self->signal ? sizeof(oclet_event) : 0)))
        return OCLET_ERROR_OUT_OF_MEMORY;
    oclet_status status = desc->by_host                              ? OCLET_OK
                          : desc->watch && queue->switches_profiling ? enqueue_profiled(self, batch)
                                                                     : enqueue(self, batch);
    if (status == OCLET_OK)
        batch_enter(queue, desc, batch);
    if (status == OCLET_OK && self->is_wanted)
        self->issued = batch;
    else
        object_unref(batch);
    return status;
}

static oclet_status issue_in_pace(submission *self) {
    TRY(pace_admit(self->queue, self->desc));
    oclet_status status = issue(self);
    if (self->desc->callback)
        return_host_memory(self);
    if (status == OCLET_OK)
        pace_keep(self->queue, self->desc);
    return status;
}

static oclet_status issue_with_retries(submission *self) {
    schedule *owner = self->queue->schedule;
    unsigned attempts = 0;
    oclet_status status;
    do {
        self->refusal = CL_SUCCESS;
        self->wait_count = 0;
        lock_acquire(&owner->mutex);
        status = issue_in_pace(self);
        lock_release(&owner->mutex);
    } while (self->refusal != CL_SUCCESS && schedule_make_room(owner, self->refusal, 0, &attempts));
    return explain_refusal(self, status);
}

// Whatever could fail is done before the command is issued.
static oclet_status issue_and_signal(submission *self) {
    if (self->wait_list)
        TRY(event_list_check(self->wait_list, self->queue->base.owner, "wait list"));
    if (self->signal)
        TRY(event_list_reserve(self->signal));
    TRY(issue_with_retries(self));
    if (self->signal)
        event_list_push(self->signal, event_init(self->issued, self->queue->info.profiling),
                        self->signal == self->wait_list);
    return OCLET_OK;
}

// For OCLET_SYNC. A wait on a blocked queue could last for ever, so it has the same limits as keeping pace.
static bool wait_at_once(oclet_queue *queue, command *issued) {
    lock_acquire(&queue->schedule->mutex);
    bool retired = !queue_is_blocked(queue) && pace_wait(queue, issued, PACE_PATIENCE);
    lock_release(&queue->schedule->mutex);
    return retired;
}

oclet_status submit(oclet_queue *queue, const command_desc *desc, const oclet_sync *sync, command **issued) {
    oclet_event_list *signal = sync ? sync->signal : NULL;
    bool synchronous = queue->schedule->observer.synchronous && !desc->by_host;
    submission self = {queue, desc, sync ? sync->wait : NULL, signal, .is_wanted = signal || issued || synchronous};
    if (!desc->enqueue && !desc->by_host && !self.wait_list && !self.is_wanted)
        return OCLET_OK;
    oclet_status status = issue_and_signal(&self);
    if (status != OCLET_OK) {
        free(desc->payload);
        if (desc->watch)
            desc->watch->stop(desc->watch, NULL, 0);
        return status;
    }
    if (synchronous && wait_at_once(queue, self.issued) && (!issued || desc->inspect))
        status = wait_and_report(self.issued);
    if (issued)
        *issued = self.issued;
    else
        object_unref(self.issued);
    return status;
}

// Takes over the reference.
static oclet_status await(command *issued) {
    oclet_status status = wait_and_report(issued);
    object_unref(issued);
    return status;
}

oclet_status submit_and_wait(oclet_queue *queue, const command_desc *desc, const oclet_sync *sync) {
    command *issued;
    TRY(wait_check_allowed(oclet_command_name(desc->kind)));
    TRY(submit(queue, desc, sync, &issued));
    return await(issued);
}

oclet_status submit_locked(oclet_queue *queue, const command_desc *desc, command **issued) {
    submission self = {queue, desc, .is_wanted = true};
    oclet_status status = explain_refusal(&self, issue(&self));
    *issued = self.issued;
    return status;
}

oclet_status submit_first_command(oclet_queue *queue, resource *target) {
    command *issued = NULL;
    lock_acquire(&queue->schedule->mutex);
    const command_desc *desc = resource_first_command(target, false);
    oclet_status status = desc ? submit_locked(queue, desc, &issued) : OCLET_OK;
    lock_release(&queue->schedule->mutex);
    return issued ? await(issued) : status;
}
