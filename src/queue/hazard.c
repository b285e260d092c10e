#include "queue/hazard.h"

#include "base/memory.h"
#include "queue/queue.h"
#include "queue/wait.h"

#include <stdlib.h>

oclet_status hazard_add_source(schedule *owner, oclet_event *earlier, bool inherits) {
    size_t index = earlier->source_index;
    if (index < owner->source_count && owner->sources[index].event == earlier) {
        owner->sources[index].inherits |= inherits;
        return OCLET_OK;
    }
    TRY(MEMORY_RESERVE(owner->sources, owner->source_capacity, owner->source_count + 1));
    earlier->source_index = owner->source_count;
    owner->sources[owner->source_count++] = (predecessor){earlier, inherits};
    return OCLET_OK;
}

oclet_status hazard_follow(oclet_queue *queue, oclet_event *earlier, bool inherits) {
    if (!earlier)
        return OCLET_OK;
    // Asking now keeps failed events from the driver, and finished ones out of its wait lists.
    if (earlier->queue != queue || queue->info.out_of_order)
        event_settle(earlier);
    if (inherits && event_cause(earlier))
        return queue->schedule->irrevocable ? hazard_add_source(queue->schedule, earlier, true) : event_report(earlier);
    return earlier->settled ? OCLET_OK : hazard_add_source(queue->schedule, earlier, inherits);
}

static oclet_status make_room_for_read(resource *self) {
    if (self->read_count < self->read_capacity)
        return OCLET_OK;
    size_t kept = 0;
    for (size_t i = 0; i < self->read_count; i++) {
        if (self->reads[i]->settled)
            object_unref(self->reads[i]);
        else
            self->reads[kept++] = self->reads[i];
    }
    self->read_count = kept;
    return MEMORY_RESERVE(self->reads, self->read_capacity, 2 * kept + 1);
}

// A write issued after the failure was reported is the user's way of starting again.
static bool needs_contents(const memory_use *use) {
    if (use->mode != ACCESS_WRITE || !use->resource->producer)
        return use->mode != ACCESS_REPLACE && use->mode != ACCESS_MOVE;
    const oclet_event *cause = event_cause(use->resource->producer);
    return !cause || !cause->failure.reported;
}

static bool clashes(const memory_use *use, const mapped_range *open) {
    if (use->range)
        return (open->writes || use->range->writes) && use->range->first < open->end && open->first < use->range->end;
    return open->writes || (use->mode != ACCESS_READ && use->mode != ACCESS_CONST);
}

oclet_status hazard_check_mappings(const memory_use *use, oclet_command_kind kind, const void *subject) {
    if (kind == OCLET_COMMAND_UNMAP && use->range)
        return use->range->open ? OCLET_OK
                                : FAIL_INVALID("oclet_unmap: %s has been unmapped already", NAME_OF(subject));
    LIST_FOR_EACH(mapped_range, open, &use->resource->mappings, link) {
        if (clashes(use, open))
            return FAIL_INVALID("the %s of %s is refused: %s is mapped for %s", oclet_command_name(kind),
                                NAME_OF(subject), NAME_OF(use->resource->holder), open->writes ? "writing" : "reading");
    }
    return OCLET_OK;
}

oclet_status hazard_prepare(oclet_queue *queue, const memory_use *use) {
    resource *self = use->resource;
    if (self->foreign && !self->foreign->acquired)
        return FAIL_INVALID("%s belongs to %s; call %s first", NAME_OF(self->holder), self->foreign->api->name,
                            self->foreign->api->acquirer);
    bool inherits = needs_contents(use);
    if (inherits && self->producer != self->last_write)
        TRY(hazard_follow(queue, self->producer, true));
    TRY(hazard_follow(queue, self->last_write, inherits && self->producer == self->last_write));
    if (use->mode == ACCESS_READ)
        return make_room_for_read(self);
    for (size_t i = 0; i < self->read_count; i++)
        TRY(hazard_follow(queue, self->reads[i], false));
    return OCLET_OK;
}

static void forget_reads(resource *self) {
    for (; self->read_count > 0; self->read_count--)
        object_unref(self->reads[self->read_count - 1]);
}

// On an in-order queue, the later of two reads stands for both.
static bool supersedes(const oclet_event *event, const oclet_event *earlier) {
    return earlier == event || (earlier->queue == event->queue && !event->queue->info.out_of_order);
}

static void record_read(resource *self, oclet_event *event) {
    if (self->read_count > 0 && supersedes(event, self->reads[self->read_count - 1]))
        OBJECT_ASSIGN(&self->reads[self->read_count - 1], event);
    else
        self->reads[self->read_count++] = object_ref(event);
}

void hazard_record(const memory_use *use, oclet_event *event) {
    resource *self = use->resource;
    self->first_command = NULL;
    if (use->range) {
        (use->range->open ? list_remove : list_append)(&self->mappings, &use->range->link);
        use->range->open = !use->range->open;
    }
    if (use->mode == ACCESS_READ) {
        record_read(self, event);
        return;
    }
    if (self->foreign)
        self->foreign->revision++;
    forget_reads(self);
    OBJECT_ASSIGN(&self->last_write, event);
    if (use->mode == ACCESS_WRITE || use->mode == ACCESS_REPLACE)
        OBJECT_ASSIGN(&self->producer, event);
}

void resource_free(resource *self) {
    forget_reads(self);
    free(self->reads);
    free(self->foreign);
    object_unref(self->last_write);
    object_unref(self->producer);
}

static oclet_event *unsettled_use(const resource *self) {
    for (size_t i = self->read_count; i-- > 0;)
        if (!self->reads[i]->settled)
            return self->reads[i];
    return self->last_write && !self->last_write->settled ? self->last_write : NULL;
}

bool resource_is_busy(const resource *self) {
    return unsettled_use(self) != NULL;
}

bool resource_wait_until_idle(schedule *owner, const resource *self) {
    bool ended = true;
    lock_acquire(&owner->mutex);
    for (oclet_event *use; ended && (use = object_ref(unsettled_use(self))); object_unref(use)) {
        bool may_hang = queue_is_gated(use->queue) || use->queue->exposed;
        lock_release(&owner->mutex);
        ended = wait_for_event(use, may_hang ? os_now() + 2 * (int64_t)SECOND : WAIT_FOREVER);
        lock_acquire(&owner->mutex);
    }
    lock_release(&owner->mutex);
    return ended;
}

static bool is_behind(const oclet_queue *queue, const oclet_event *use) {
    return !use || use->settled || (use->queue == queue && !queue->info.out_of_order);
}

bool resource_is_free_for(const resource *self, const oclet_queue *queue) {
    for (size_t i = 0; i < self->read_count; i++)
        if (!is_behind(queue, self->reads[i]))
            return false;
    return is_behind(queue, self->last_write);
}

oclet_status resource_acquire(schedule *owner, resource *self) {
    if (attendant_command_holds(self->holder))
        return OCLET_OK;
    TRY(wait_check_allowed("oclet_host_block_acquire"));
    lock_acquire(&owner->mutex);
    for (oclet_event *use; (use = object_ref(unsettled_use(self))); object_unref(use)) {
        lock_release(&owner->mutex);
        wait_for_event(use, WAIT_FOREVER);
        lock_acquire(&owner->mutex);
    }
    oclet_status status = self->producer ? event_report(self->producer) : OCLET_OK;
    OBJECT_ASSIGN(&self->producer, NULL);
    lock_release(&owner->mutex);
    return status;
}
