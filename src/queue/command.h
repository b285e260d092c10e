/* A command that has been issued: what it depends on, how far it has got, and whether it has failed.
 *
 * User events and adopted events are commands too, as others can depend on them. They are on no queue, and are called
 * external. The schedule's mutex guards all of this, apart from what is atomic.
 */
#pragma once

#include "queue/failure.h"

#include <oclet/event.h>

/* An earlier command that a command, or a callback, comes after. */
typedef struct dependency {
    struct command *command;
    bool passes_failure; /* and does not only fix the order */

    /* If a callback is waiting for it: that callback, and the next such dependency on the same command. */
    struct callback *callback;
    struct dependency *next_waiting;
} dependency;

/* See progress.h. */
typedef struct progress {
    _Atomic cl_int status; /* positive until the command has ended; then 0, or the driver's code */
    atomic_bool retired;
    bool by_host;        /* the host ends it, and not the driver */
    cl_event handle;     /* NULL if it is unmarked; by the host, a user event if a driver's command needs one */
    cl_event watched;    /* the user event that was adopted */
    deferred signalling; /* of that user event in `handle` */
    cl_event stand_in;   /* for raw calls, if it ended with no `handle` */
} progress;

/* Outside work is two commands on its queue, and is shown as one that lasts from the first to the second. */
typedef enum outside_mark { OUTSIDE_NO_MARK, OUTSIDE_BEGINS, OUTSIDE_ENDS } outside_mark;

/* Is told a command's times as it retires, under the schedule's mutex; or NULL, if it failed or was refused. `between`
 * is the time from the end of its first step to the start of its last, if those differ. */
typedef struct stopwatch {
    void (*stop)(struct stopwatch *self, const oclet_event_times *times, uint64_t between);
} stopwatch;

/* For profiles and traces. The host's times are taken only if one of them may be asked for. */
typedef struct timing {
    int64_t issued, started, ended; /* the last two only by the host */
    cl_event first_step;            /* if it took several driver calls */
    size_t bytes;
    outside_mark mark;
    stopwatch *watch;
} timing;

/* Looks at a command's payload as it retires, under the schedule's mutex, and may give it a failure if it has none. */
typedef void (*inspector)(const void *payload, failure *own);

typedef struct command {
    object base;
    struct schedule *schedule;
    oclet_command_kind kind;
    progress progress;
    failure failure;
    timing timing;

    /* The rest lasts until it retires. */
    oclet_queue *queue; /* NULL if it is external */
    list_link link;     /* among its queue's commands, or the schedule's external ones */
    uint64_t sequence;
    uint64_t external_bit; /* stands for it in the queues that wait for it; 0 until one does */
    size_t batch_size;     /* how many of the user's commands it stands for: see batch.h */
    struct {
        dependency *items;
        size_t count, capacity;
    } dependencies;
    struct {
        object **items; /* the first is what messages name */
        size_t count, capacity;
    } holds;
    void *payload;
    inspector inspect;
    uint64_t retained_bytes; /* see pace.h */
    dependency *waiting;     /* of the callbacks that wait for it */

    /* Scratch for dependency.c and for progress.c. */
    size_t gathered_index;
    struct command *retiring_for;
} command;

/* How much a command has room for, in its one allocation. */
typedef struct command_room {
    size_t dependencies, holds;
    size_t event_bytes; /* for the user's handle to it (event.h) */
} command_room;

/* With one reference; NULL on failure. Needs no mutex. */
command *command_create(struct schedule *owner, oclet_command_kind kind, const char *label, command_room room);

static inline command *command_next(const command *self) {
    return LIST_ITEM(self->link.next, command, link);
}

static inline command *command_previous(const command *self) {
    return LIST_ITEM(self->link.previous, command, link);
}

static inline bool command_has_ended(const command *self) {
    return atomic_load_explicit(&self->progress.status, memory_order_acquire) <= CL_COMPLETE;
}

static inline bool command_is_unmarked(const command *self) {
    return !self->progress.handle && !self->progress.by_host && !command_has_ended(self);
}

/* The origin of its failure, or NULL if none is known. */
static inline failure *command_failure(command *self) {
    return failure_origin(&self->failure);
}

/* Makes a driver's code its failure. With `or_later`, the fault may be that of a command soon after it. */
void command_fail(command *self, const void *subject, cl_int code, bool or_later);

/* Once it has ended. */
cl_int command_read_times(const command *self, oclet_event_times *times);

/* As it retires, if it has a stopwatch. */
void command_stop_watch(command *self);
