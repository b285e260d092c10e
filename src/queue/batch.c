#include "queue/batch.h"

#include "queue/pace.h"
#include "queue/progress.h"

enum {
    SPARE_ROOM = 8,  // dependencies, and twice as many holds, in a batch that later commands may join
    LOOP_LENGTH = 4, // repeats, after which the marker that ends a loop is likely to cost less than events
};

// On a blocked queue, one command's cancellation must not spread to its neighbours' results.
static command *open_batch(const oclet_queue *queue, const command_desc *desc) {
    command *newest = queue_newest(queue);
    bool is_plain = !desc->payload && !desc->extra_steps && !desc->follows_all && !desc->after;
    return newest && command_is_unmarked(newest) && !queue->awaits_host && !queue->awaited_external && is_plain ? newest
                                                                                                                : NULL;
}

static bool holds(const command *batch, const object *held) {
    for (size_t i = 0; i < batch->holds.count; i++)
        if (batch->holds.items[i] == held)
            return true;
    return false;
}

static bool has_same_uses(const command *batch, const command_desc *desc) {
    for (size_t i = 0; i < desc->access_count; i++)
        if (!hazard_is_noted(desc, &desc->accesses[i], batch))
            return false;
    return true;
}

cl_int batch_may_be_awaited(oclet_queue *queue, const command_desc *desc, bool *awaited) {
    if (!(*awaited = queue->schedule->user_queue_count > 1))
        return CL_SUCCESS;
    const command *newest = queue_newest(queue);
    bool repeats = newest && desc->access_count > 0 && desc->access_count == queue->last_access_count &&
                   has_same_uses(newest, desc) && !queue->takes_raw_commands;
    queue->repeats = repeats ? MIN(queue->repeats + 1, LOOP_LENGTH) : 0;
    queue->last_access_count = desc->access_count;
    *awaited = queue->repeats < LOOP_LENGTH;
    return repeats ? CL_SUCCESS : queue_mark(queue);
}

command *batch_that_includes(const oclet_queue *queue, const command_desc *desc) {
    command *batch = open_batch(queue, desc);
    return batch && holds(batch, desc->subject) && has_same_uses(batch, desc) ? batch : NULL;
}

command *batch_prepare(oclet_queue *queue, const command_desc *desc, bool marked, size_t event_bytes) {
    schedule *owner = queue->schedule;
    size_t dependencies = owner->gathered.count, held = 1 + desc->access_count, spare = marked ? 0 : SPARE_ROOM;
    command *batch = marked ? NULL : open_batch(queue, desc);
    if (batch && batch->dependencies.count + dependencies <= batch->dependencies.capacity &&
        batch->holds.count + held <= batch->holds.capacity)
        return object_ref(batch);
    const command_room room = {dependencies + spare, held + 2 * spare, event_bytes};
    if (!(batch = command_create(owner, desc->kind, desc->label, room)))
        return NULL;
    batch->timing =
        (timing){queue->timed || owner->observer.is_on ? os_now() : 0, .bytes = desc->bytes, desc->mark, desc->watch};
    return batch;
}

static void join_queue(oclet_queue *queue, const command_desc *desc, command *self) {
    queue_is_blocked(queue); // forgets host commands that have gone
    if (queue->in_flight.count == 0)
        object_ref(queue);
    list_append(&queue->in_flight, &self->link);
    object_ref(self);
    self->queue = queue;
    self->sequence = ++queue->schedule->issued;
    self->payload = desc->payload;
    self->inspect = desc->inspect;
    if (desc->by_host) {
        command_give_to_host(self);
        queue->awaits_host = true;
    }
    if (!queue->info.out_of_order)
        queue->fence = desc->by_host ? self : NULL;
    else if (desc->holds_back)
        queue->fence = self;
}

static uint64_t bit_of_external(command *external) {
    size_t *users = external->schedule->external_bit_users, index = 0;
    if (!external->external_bit) {
        while (index < 63 && users[index] > 0)
            index++;
        users[index]++;
        external->external_bit = (uint64_t)1 << index;
    }
    return external->external_bit;
}

static void depend(command *self, dependency earlier) {
    oclet_queue *other = earlier.command->queue;
    object_ref(earlier.command);
    self->dependencies.items[self->dependencies.count++] = earlier;
    if (other == self->queue || earlier.command->progress.retired)
        return;
    self->queue->awaited_external |= other ? other->awaited_external : bit_of_external(earlier.command);
    self->queue->awaits_host |= other && queue_is_blocked(other) && other->awaits_host;
}

static void hold(command *batch, object *held) {
    if (batch->batch_size == 0 || !holds(batch, held))
        batch->holds.items[batch->holds.count++] = object_ref(held);
}

void batch_enter(oclet_queue *queue, const command_desc *desc, command *batch) {
    schedule *owner = queue->schedule;
    if (!batch->queue)
        join_queue(queue, desc, batch);
    for (size_t i = 0; i < owner->gathered.count; i++)
        if (owner->gathered.items[i].command != batch)
            depend(batch, owner->gathered.items[i]);
    hold(batch, desc->subject);
    for (size_t i = 0; i < desc->access_count; i++) {
        const memory_use *use = &desc->accesses[i];
        hold(batch, use->holder ? use->holder : use->resource->holder);
        hazard_note(desc, use, batch);
    }
    batch_count(queue, batch);
    if (desc->host_bytes > 0)
        pace_charge(batch, desc->host_bytes);
    if (desc->callback) {
        desc->callback->command = batch;
        callback_add(&owner->callbacks, desc->callback, batch->dependencies.items, batch->dependencies.count);
    }
}
