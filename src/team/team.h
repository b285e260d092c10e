/* A team and its workers.
 *
 * A team's one mutex guards it, its futures and its loops. A worker holds it except while it sleeps or runs a function
 * of the user's. Calls go one way: lifecycle.c and future.c, worker.c, then task.c and loop.c, and last team.c.
 */
#pragma once

#include "team/common.h"

#include <oclet/task.h>

typedef enum worker_activity { WORKER_IDLE, WORKER_BUSY, WORKER_LOST } worker_activity;

/* A task or a chunk that a worker is in. While it waits for tasks that it submitted, the worker runs others on top.
 *
 * Those are always of a greater depth. So the stack is no deeper than the recursion, and the deepest function that
 * waits can always go on: any worker may take the tasks that it waits for. */
typedef struct job {
    struct job *outer;
    uint64_t number;     /* from 1, among the team's */
    size_t depth;        /* 0, or one more than that of the job that submitted it */
    saved_error failure; /* of commands that it issued before it waited */

    /* Under the mutex: the futures that it is waiting for. */
    oclet_future *const *awaited;
    size_t awaited_count;
} job;

typedef struct worker {
    oclet_worker info;
    size_t device_index; /* in its context */
    void *state_memory;
    os_thread thread;
    bool has_thread;
    uintptr_t stack_top;
    oclet_buffer *probe; /* made beforehand, so that a device that is merely full does not seem lost */

    /* Under the mutex. */
    spin_cond wake;
    worker_activity activity;
    saved_error loss;
    linked_list tasks; /* for it alone */
    job *job;          /* the innermost, if any; only its own thread changes this, and may read it at any time */
} worker;

typedef enum team_phase {
    TEAM_STARTING,
    TEAM_OPEN,
    TEAM_DRAINING, /* it ends with its last task or loop; until then, those may add others */
    TEAM_ENDED,
} team_phase;

struct oclet_team {
    object base;
    oclet_team_desc desc; /* its lists and strings last only while the team is starting */
    bool borrows_contexts;
    size_t stack_bytes; /* of each worker's thread */
    os_mutex mutex;
    spin_cond changed; /* for those who wait for the workers */

    /* Under the mutex. */
    team_phase phase;
    bool closes_contexts; /* so whoever ends the team lets go of them, and not the workers */
    bool chunk_was_passed_over;
    size_t starting_count, live_count;
    size_t work_count;    /* futures and loops that have not ended */
    size_t joining_count; /* workers that sleep on `changed` in a job */
    uint64_t ended_futures, started_jobs;
    uint64_t submitted_tasks, ended_tasks;
    bool is_stalled;      /* a caller has waited for room in vain, and no task has ended since */
    linked_list tasks;    /* for any worker */
    linked_list failures; /* tasks that no wait has reported, each with a reference to its future */
    size_t prune_failures_at;
    linked_list loops;
    linked_list histories; /* of speeds (share.h) */

    size_t size;
    worker workers[];
};

extern const object_class team_class;

/* Whether the team's work may need this very thread, which must then not wait for it. */
bool team_may_need_this_thread(const oclet_team *team);

/* As wait_deadline, and it refuses a wait by a thread that the team's work may need. */
oclet_status team_deadline(const oclet_team *team, double timeout_seconds, int64_t *deadline, const char *call);

/* Count a future or a loop in, unless no worker could run it, and out again. These and the next two need the mutex. */
oclet_status team_begin_work(oclet_team *team, const char *call);
void team_end_work(oclet_team *team);

void team_wake_all(oclet_team *team);

/* Lets the team end once its work has. Only the first call returns true, and its caller must then end the threads. */
bool team_begin_draining(oclet_team *team, bool closes_contexts);
void team_end_threads(oclet_team *team, void (*join_or_detach)(os_thread thread));

/* Notes that the calling thread is that worker's. The second gives it, or NULL if it is not one of the team's. */
void team_claim_this_thread(worker *self);
worker *team_this_worker(const oclet_team *team);

/* For messages: `worker 1 (NVIDIA H100)`. */
object_name worker_describe(const worker *self);
#define WORKER_NAME(self) (worker_describe(self).text)

/* task.c and loop.c. All need the mutex. */

typedef struct loop_chunk {
    struct loop *loop;
    oclet_status (*run)(const oclet_chunk *chunk);
    oclet_chunk items;
} loop_chunk;

/* A worker calls these before and after the user's function. The first returns false if no loop has a chunk for it. */
bool loops_start_chunk(const worker *self, loop_chunk *chunk);
void loop_finish_chunk(const loop_chunk *ended, const worker *runner, oclet_status status);

/* Wakes as many idle workers as there are shared tasks for, and those that wait in a job. */
void tasks_wake_workers(oclet_team *team);

/* Fail the work that nobody is left to run, now that this worker is lost. */
void tasks_note_loss(worker *lost);
void loops_note_loss(worker *lost);

/* Empty the list of unreported failures; the first returns the oldest, and the second logs it. */
oclet_status tasks_report_failures(oclet_team *team);
void tasks_log_failures(oclet_team *team);

size_t tasks_cancel_all(oclet_team *team);

/* worker.c. The second needs the mutex. If `status` is a failure, the worker is lost with the thread's error. */
void *worker_main(void *argument);
void worker_note_setup(worker *self, oclet_status status);

/* For a job that waits for these futures, which it submitted: runs a task if there is one that it may, and otherwise
 * sleeps, as spin_cond_wait does. The caller clears the job's `awaited_count` when its wait is over. */
bool worker_join(worker *self, oclet_future *const *futures, size_t count, int64_t deadline);
