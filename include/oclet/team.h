/* A team spreads work over devices of any platforms. Each device has a worker: a context, a queue, a thread, and
 * state of the user's, such as a built program. Give it a range to share out (below), or tasks (task.h).
 *
 *     static oclet_status setup(const oclet_worker *worker, void *user) { ... build, into worker->state ... }
 *     static oclet_status render(const oclet_chunk *chunk) { ... launch on chunk->worker->queue, and read back ... }
 *
 *     oclet_team *team = oclet_team_create(&(oclet_team_desc){.setup = setup, .state_bytes = sizeof(my_state)});
 *     status = oclet_parallel_for(team, &(oclet_for_desc){.count = rows, .run = render, .user = picture});
 *     status = oclet_team_close(team);
 *
 * A worker runs one function at a time, always on its own thread, so its state needs no lock. A function's work is
 * done when it has returned and the worker's queue has finished. The work fails if the function or one of its
 * commands does. To give a failure of your own a message, return oclet_set_error(...). It may call anything in the
 * library, except that a wait for its own team is refused, because it could be waiting for itself; but it may wait
 * for the tasks that it submits (task.h). For the same reason, an event's callback in a worker's context may not wait
 * for the team.
 *
 * When a task or a chunk fails, the team tries a small read on that device. If that fails too, the device is lost:
 * its worker gets no more work, and the others go on.
 */
#ifndef OCLET_TEAM_H
#define OCLET_TEAM_H

#include <oclet/context.h>
#include <oclet/queue.h>

OCLET_BEGIN_DECLS

typedef struct oclet_team oclet_team;

/* The team owns all of this, and it lasts until the team ends. */
typedef struct oclet_worker {
    oclet_team *team;
    size_t index;
    oclet_device *device;
    oclet_context *context; /* these two are NULL if they could not be made */
    oclet_queue *queue;     /* in order */
    void *state;            /* state_bytes, which start as zeros; NULL if there are none */
} oclet_worker;

typedef struct oclet_team_desc {
    const char *label;

    /* The team has a worker for each of `devices`, or for each device of `contexts`, which it retains. If neither is
     * given, it has one for each match of `filter`, best first, and a card that several platforms list counts once. */
    oclet_device *const *devices;
    size_t device_count;
    oclet_context *const *contexts;
    size_t context_count;
    oclet_device_filter filter;

    /* Both are optional. Each runs once for each worker, on that worker's thread, with all workers running at the
     * same time. `teardown` runs wherever `setup` has run, even if that failed or the device has been lost. */
    oclet_status (*setup)(const oclet_worker *worker, void *user);
    void (*teardown)(const oclet_worker *worker, void *user);
    void *user;
    size_t state_bytes; /* the size of each worker's `state` */

    /* A worker that cannot be set up counts as lost, rather than failing the team. One must be left. */
    bool allow_failed_setup;

    bool profiling;         /* of the queues */
    oclet_cache_desc cache; /* of the contexts that the team makes */
} oclet_team_desc;

/* Returns when every worker is set up. With a NULL descriptor: all devices, or those that $OCLET_DEVICE selects.
 *
 * Releasing the team's last handle waits for all its tasks, and for those that they submit, and then ends it. Released
 * from one of its own functions or from an event's callback, it does the same in the background. A failure that no
 * wait has reported is then logged; oclet_team_close returns it. */
OCLET_API oclet_team *oclet_team_create(const oclet_team_desc *desc);

/* Ends the team as its last release would, gives up the caller's handle, and closes the contexts that the team made,
 * with everything made from them. Returns any failure that no wait has reported. Futures, and other handles to the
 * team, must still be released. It is refused from a worker, and from a callback of one of those contexts. */
OCLET_API OCLET_NODISCARD oclet_status oclet_team_close(oclet_team *team);

/* Lost workers keep their places. 0 for a NULL team. */
OCLET_API size_t oclet_team_size(const oclet_team *team);
OCLET_API const oclet_worker *oclet_team_worker(const oclet_team *team, size_t index);

/* OCLET_OK, or the error with which the worker was lost. */
OCLET_API OCLET_NODISCARD oclet_status oclet_worker_status(const oclet_worker *worker);

/* Parallel-for */

typedef struct oclet_chunk {
    const oclet_worker *worker;
    size_t first, count; /* never empty */
    void *user;
} oclet_chunk;

typedef struct oclet_for_desc {
    const char *label;
    size_t count; /* the items in the whole range */
    oclet_status (*run)(const oclet_chunk *chunk);
    void *user;

    /* Chunks start at multiples of this, and hold a whole number of it unless they end the range. Make it a multiple of
     * the kernel's group size. By default it is a power of two that gives at least 16,384 grains, or 1. */
    size_t grain;
    size_t max_chunk; /* such as what a worker's buffers hold; by default there is no limit */

    /* Set this if a chunk that has partly run can safely run again. If a device is lost, its chunk then runs on
     * another. Without it, the loop fails. */
    bool repeatable;

    /* Runs on the calling thread as chunks end, last with `done` equal to `count`. Returning false stops the loop, with
     * OCLET_ERROR_CANCELLED. So that there is something to tell, a chunk is then at most a sixteenth of the range. */
    bool (*progress)(size_t done, size_t count, void *user);
} oclet_for_desc;

/* Runs `run` on chunks that together hold each item from 0 to `count` once, and waits for them. After a failure no
 * more start. However it ends, none is running when it returns.
 *
 * Chunks are sized by each worker's measured speed, so that all finish together. Some workers may get nothing: one
 * is left out if the others would finish sooner without it, and a device of a slower kind, such as a CPU beside a
 * GPU, is first tried only in a loop that is long enough to hide the cost of trying. Speeds are remembered for each
 * `run` and label. */
OCLET_API OCLET_NODISCARD oclet_status oclet_parallel_for(oclet_team *team, const oclet_for_desc *desc);

OCLET_END_DECLS
#endif
