/* What the rest of the library says of a command that it submits. */
#pragma once

#include "driver/enqueue.h"
#include "queue/callback.h"

struct memory_use;

typedef struct command_desc {
    oclet_command_kind kind;
    void *subject; /* an object that messages name and that is kept alive, such as the kernel or the buffer */
    const struct memory_use *accesses;
    size_t access_count;

    /* Called under the schedule's mutex, and again if memory ran out. Without one the command does no work, but its
     * event still follows its wait list. */
    enqueue_function enqueue;
    const void *data;
    unsigned extra_steps; /* further calls of `enqueue`, each ordered after the one before */

    const char *label;       /* for its event and in traces, in place of the subject's */
    size_t bytes;            /* moved, for traces */
    bool first_step_is_idle; /* it only gives a timed command its start, so the second can still be refused */
    outside_mark mark;
    stopwatch *watch; /* only on a queue that can be timed */

    command *after;     /* one more to follow, without its failure */
    bool follows_all;   /* every earlier command of the queue */
    bool holds_back;    /* every later one */
    bool irrevocable;   /* the work has been issued already, so a known failure is inherited and does not refuse it */
    bool by_host;       /* the caller does the work, between host_command_begin and host_command_end... */
    callback *callback; /* ...or this does, on the callback thread, which the caller has started */
    bool marked;        /* give it a driver event even if nobody has asked for one */
    bool urgent;        /* the host will soon want it: give it a driver event and start it now */
    void *payload;      /* freed when the command retires, or at once if it is refused */
    inspector inspect;  /* optional, with a payload */
    size_t host_bytes;  /* that the payload, or the callback, takes */

    /* For a launch of the user's. The function says whether the kernel only stores to that memory, and never reads it.
     */
    size_t work_items;
    bool (*only_stores)(const void *data, const struct memory_use *use);
} command_desc;

/* How it follows its wait list, and the commands whose results it needs. */
#define FOLLOW_RESULTS(desc) ((desc)->irrevocable ? FOLLOW_AND_FAIL : FOLLOW_OR_REFUSE)
