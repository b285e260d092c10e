/* A future and its tasks. The functions need the team's mutex. */
#pragma once

#include "team/team.h"

typedef enum task_state {
    TASK_QUEUED,
    TASK_RUNNING,
    TASK_UNREPORTED, /* it has failed, and is among the team's failures */
    TASK_ENDED,
    TASK_CANCELLED,
} task_state;

typedef struct task {
    list_link link; /* in a list of queued tasks, or of failures */
    oclet_future *future;
    worker *only; /* or NULL for any */
    task_state state;
    saved_error failure;
    struct task *next_ended;
} task;

struct oclet_future {
    object base; /* holds a reference to itself until its tasks have ended */
    oclet_team *team;
    oclet_task_desc desc;
    char *results;
    void *result_memory;
    size_t count;
    uint64_t parent;      /* the number of the job that submitted it, or 0 */
    size_t depth;         /* of its tasks, as jobs */
    atomic_bool released; /* so no wait of its own will report a failure */

    /* Under the team's mutex. */
    size_t queued_count, ended_count, unreported_count, cancelled_count;
    size_t first_queued; /* no task before this one is */
    task *first_ended, *last_ended;
    task *last_given; /* by oclet_future_next */
    task *first_success, *first_failure;
    uint64_t ending_number; /* its place among the team's futures, once it has ended */
    size_t watchers;        /* threads that want to hear of each task's end, and not only of the last */
    bool first_wins;

    task tasks[];
};

extern const object_class future_class;

static inline size_t task_index(const task *self) {
    return (size_t)(self - self->future->tasks);
}

static inline void *task_result(const task *self) {
    return self->future->results ? self->future->results + task_index(self) * self->future->desc.result_bytes : NULL;
}

static inline task *task_first_in(const linked_list *tasks) {
    return LIST_ITEM(tasks->first, task, link);
}

/* The oldest task that is for any worker, or NULL if there is none or this worker should leave it to others. */
task *task_next_shared(const worker *self);

/* A task that the worker may run while its job waits, or NULL. */
task *task_next_in_join(const worker *self);

/* A worker calls these before and after the user's function. If `status` is a failure, so is the thread's error,
 * and with `is_named` the task is added to its message. */
oclet_task task_start(task *self, const worker *runner);
void task_finish(task *self, const worker *runner, oclet_status status, bool is_named);

/* Takes a task that has ended off the team's list of failures. */
void task_mark_reported(task *self);

size_t future_cancel(oclet_future *future);
