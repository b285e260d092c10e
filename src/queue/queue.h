#pragma once

#include "queue/schedule.h"

#include <oclet/queue.h>

struct oclet_queue {
    object base;
    schedule *schedule;
    cl_command_queue handle;
    oclet_queue_info info;
    const quirks *driver;
    bool timed;              /* the driver profiles it, for the user or for the observer */
    bool can_be_timed;       /* for a stopwatch */
    bool switches_profiling; /* so it is profiled only while such a command is enqueued */
    atomic_bool unflushed, flush_owed;
    atomic_bool takes_raw_commands; /* the user has its handle */
    deferred flushing;

    /* Under the schedule's mutex. */
    list_link link;
    bool counted;              /* among the schedule's user queues */
    bool marks_all;            /* every command needs a driver event */
    linked_list in_flight;     /* oldest first; while there are any, they hold a reference to the queue */
    command *fence;            /* in flight, and to be followed by the next command though the driver would not */
    uint64_t awaited_external; /* the bits of the external commands that it may be waiting for */
    bool awaits_host;          /* it may be waiting for a host command; read it through queue_is_blocked */
    bool stalled; /* nothing has ended for a while, perhaps because of something that the library cannot see */
    failure_list failures;
    trace_lanes lanes;

    /* For batch.c. */
    unsigned repeats; /* of the memory that the last command touched; counted only beside other queues */
    size_t last_access_count;

    /* For pace.c. */
    size_t commands_in_flight; /* counting all of a batch */
    uint64_t retained_bytes;
    unsigned since_checkpoint;
    size_t poll_at; /* how many must be in flight before it is worth polling them all again */
};

extern const object_class queue_class;

static inline command *queue_oldest(const oclet_queue *queue) {
    return LIST_ITEM(queue->in_flight.first, command, link);
}

static inline command *queue_newest(const oclet_queue *queue) {
    return LIST_ITEM(queue->in_flight.last, command, link);
}

/* Whether the queue may be waiting for something that only the host can do. It errs towards yes: a host command is
 * forgotten only when the queue is empty, or the context has none. */
static inline bool queue_is_blocked(oclet_queue *queue) {
    queue->awaits_host &= queue->in_flight.count > 0 && queue->schedule->host_command_count > 0;
    return queue->awaits_host || queue->awaited_external || queue->stalled;
}

/* A queue for the library's own work, on which nothing may be blocked. It is lent; NULL on failure. Takes the mutex. */
oclet_queue *queue_for_service(schedule *owner, size_t device_index);
