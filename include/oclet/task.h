/* Tasks: functions that a team's workers run, each on whichever is free. team.h says what such a function may do.
 *
 *     oclet_future *frames = oclet_submit_many(team, count, &(oclet_task_desc){.run = render, .user = film});
 *     for (size_t i = 0, frame; i < count; i++)
 *         if (oclet_future_next(frames, OCLET_FOREVER, &frame) == OCLET_OK)
 *             show(film, frame);
 *     oclet_release(frames);
 *
 * Tasks start in the order they were submitted, except that a worker first takes those that are for it alone, and then
 * chunks of a parallel-for. An idle GPU is preferred to an idle CPU. A task that fails does not stop the others.
 *
 * A task or a chunk may submit tasks and wait for those futures. Meanwhile its worker runs them, and deeper tasks that
 * others wait for, out of turn. So during such a wait the worker's state may be used by others, its queue may be
 * finished, and a time-out is noticed only between tasks. Once a worker has used three quarters of its thread's stack,
 * its submissions are refused with OCLET_ERROR_OUT_OF_MEMORY.
 */
#ifndef OCLET_TASK_H
#define OCLET_TASK_H

#include <oclet/team.h>

OCLET_BEGIN_DECLS

/* Stands for the tasks of one submission, numbered from 0. Releasing it neither waits for them nor cancels them. It may
 * outlive its team. */
typedef struct oclet_future oclet_future;

typedef struct oclet_task {
    const oclet_worker *worker;
    size_t index; /* its number within the submission, from 0 */
    void *result; /* result_bytes, which start as zeros; NULL if there are none */
    void *user;
} oclet_task;

typedef struct oclet_task_desc {
    const char *label;
    oclet_status (*run)(const oclet_task *task);
    void *user;                 /* must last until every task has ended */
    size_t result_bytes;        /* the size of each task's result, which the future keeps */
    const oclet_worker *worker; /* optional: the only worker that may run the tasks */
    bool repeatable;            /* if its device is lost, a task starts again on another, rather than failing */
} oclet_task_desc;

/* oclet_submit makes one task, oclet_submit_many makes `count`, and oclet_submit_each makes one for each worker that
 * is not lost, in the workers' order.
 *
 * They normally return at once. If 16,384 tasks from 64 or more submissions have not ended, the caller waits for
 * room for as long as tasks keep ending; a worker or a callback never waits. If OCLET_MAX_SUBMISSIONS submissions
 * have not ended, the next is refused with OCLET_ERROR_OUT_OF_MEMORY. */
#define OCLET_MAX_SUBMISSIONS 262144
OCLET_API oclet_future *oclet_submit(oclet_team *team, const oclet_task_desc *desc);
OCLET_API oclet_future *oclet_submit_many(oclet_team *team, size_t count, const oclet_task_desc *desc);
OCLET_API oclet_future *oclet_submit_each(oclet_team *team, const oclet_task_desc *desc);

/* How many tasks it has; 0 for a NULL future. */
OCLET_API size_t oclet_future_count(const oclet_future *future);

/* Whether they have all ended, in success or failure. */
OCLET_API bool oclet_future_poll(oclet_future *future);

/* Waits for them all, and returns the failure that came first, as often as it is asked. If none failed but some were
 * cancelled, that is OCLET_ERROR_CANCELLED. The second gives up with OCLET_ERROR_TIMEOUT. */
OCLET_API OCLET_NODISCARD oclet_status oclet_future_wait(oclet_future *future);
OCLET_API OCLET_NODISCARD oclet_status oclet_future_wait_for(oclet_future *future, double timeout_seconds);

/* Waits for one task, and returns its result, which lasts as long as the future; NULL if it failed. A task may ask for
 * the result of one that has already ended. */
OCLET_API void *oclet_future_result(oclet_future *future, size_t index);

/* The next three functions store this as the index when the status is about the call itself, such as a time-out, and
 * not about a task. */
#define OCLET_NO_TASK SIZE_MAX

/* Waits for a task to end, stores its number and returns its status. Each is given once, in the order that they ended;
 * after the last, the status is OCLET_ERROR_NOT_FOUND. */
OCLET_API OCLET_NODISCARD oclet_status oclet_future_next(oclet_future *future, double timeout_seconds, size_t *index);

/* Waits for the first task that succeeds, stores its number, and cancels those that have not started. If all fail,
 * it gives the first of them. After a time-out, the first success still cancels the rest. Other tasks may still be
 * running when it returns: wait for the future before freeing what they use. */
OCLET_API OCLET_NODISCARD oclet_status oclet_future_first(oclet_future *future, double timeout_seconds, size_t *index);

/* Waits until one of these futures of one team has ended, stores its index in `futures` and returns its status. Of
 * several, it takes the one that ended first. */
OCLET_API OCLET_NODISCARD oclet_status oclet_future_wait_any(oclet_future *const *futures, size_t count,
                                                             double timeout_seconds, size_t *index);

/* Ends the tasks of the future, or of the team, that have not started, and returns how many that was. Their status is
 * OCLET_ERROR_CANCELLED. */
OCLET_API size_t oclet_future_cancel(oclet_future *future);
OCLET_API size_t oclet_team_cancel(oclet_team *team);

typedef struct oclet_task_counts {
    uint64_t waiting;  /* have not started */
    uint64_t running;  /* have, even if they are waiting for others */
    uint64_t finished; /* since the team began: in success or failure, or by being cancelled */
} oclet_task_counts;

/* The three are taken at one moment, and any thread may ask. All are 0 for a NULL team. */
OCLET_API oclet_task_counts oclet_team_count_tasks(oclet_team *team);

/* Waits until the team has no task left, and returns the first failure that no wait has reported. That counts as a
 * report of the others too. Being cancelled is not a failure here. */
OCLET_API OCLET_NODISCARD oclet_status oclet_team_finish(oclet_team *team);

OCLET_END_DECLS
#endif
