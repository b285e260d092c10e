/* Who last read and wrote each allocation, so that commands on it take effect in the order they were issued. */
#pragma once

#include "queue/event.h"

/* Guarded by the schedule's mutex. It starts as {.holder = ...}. */
typedef struct resource {
    object *holder;                      /* what a command keeps alive while it uses this */
    const struct command *first_command; /* issued before the first use that does not replace it all */
    oclet_event *last_write;
    oclet_event *producer; /* whose failure spoils the contents */
    oclet_event **reads;   /* since last_write */
    size_t read_count, read_capacity;
} resource;

typedef enum access_mode {
    ACCESS_READ,
    ACCESS_CONST,   /* through a const pointer: ordered as a write, since a cast can make it one, but not a result */
    ACCESS_WRITE,   /* may also read */
    ACCESS_REPLACE, /* writes all of it and reads none */
} access_mode;

typedef struct memory_use {
    resource *resource;
    access_mode mode;
} memory_use;

/* Adds `earlier`, which may be NULL, to the schedule's sources for a command on `queue`. If the command would inherit
 * a failure that is already known, returns that. */
oclet_status hazard_follow(oclet_queue *queue, oclet_event *earlier, bool inherits);

/* Follows whatever `use` must come after, and makes sure that hazard_record will have room. */
oclet_status hazard_prepare(oclet_queue *queue, memory_use use);
void hazard_record(memory_use use, oclet_event *event);

/* Needs no mutex: nothing else can reach the resource. */
void resource_free(resource *self);

/* Whether a command that uses it is still in flight. */
bool resource_is_busy(const resource *self);

/* Waits until the host may read and write it, and returns, once, the failure that spoilt it. Takes the mutex. */
oclet_status resource_acquire(schedule *owner, resource *self);
