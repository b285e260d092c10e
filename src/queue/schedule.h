/* What the queues of one context share. Its mutex guards every queue, event and hazard record of the context. */
#pragma once

#include "device/context.h"

/* An earlier event that a command follows. */
typedef struct predecessor {
    oclet_event *event;
    bool inherits; /* its failure too, and not just its place in the order */
} predecessor;

typedef struct schedule {
    os_mutex mutex;
    oclet_context *context;
    linked_list queues;
    size_t user_queue_count;
    oclet_queue **service_queues; /* one a device, made on first need */
    linked_list gates;            /* unfinished events that the host, not the driver, will end */
    oclet_event *failure;         /* one that nothing has reported, for oclet_context_close */
    atomic_size_t released_bytes; /* of buffers that were released while in use, since the last drain for them */
    uint64_t issued;              /* commands so far */

    /* Scratch for the submission that holds the mutex. */
    predecessor *sources;
    size_t source_count, source_capacity;
    cl_event *waits;
    size_t wait_capacity;
} schedule;

/* NULL on failure. */
schedule *schedule_of(oclet_context *context);

/* A queue for the library's own work. Nothing on it may wait for a gate. It is lent; NULL on failure. */
oclet_queue *schedule_service_queue(schedule *self, size_t device_index);

/* Retires, without waiting, what has finished on every queue. */
void schedule_collect(schedule *self);

/* Waits for every queue that is not behind a gate. */
void schedule_drain(schedule *self);

/* After an allocation failed with `code`: frees what it can, and says whether to try again. `*attempts` starts at 0. */
bool schedule_make_room(schedule *self, cl_int code, unsigned *attempts);
