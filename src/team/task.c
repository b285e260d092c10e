/* Submitting tasks, running them and ending them. */
#include "base/log.h"
#include "device/rank.h"
#include "queue/wait.h"
#include "team/future.h"

#include <stdlib.h>
#include <string.h>

// A submitter waits for room while there are this many tasks, in this many submissions. One large one holds up nobody.
enum { BACKLOG_TASKS = 16384, BACKLOG_SUBMISSIONS = 64, STALL_TIME = SECOND / 4 };

static void destroy(object *self) {
    oclet_future *future = (oclet_future *)self;
    for (size_t i = 0; future->first_failure && i < future->count; i++)
        free(future->tasks[i].failure.message);
    free(future->result_memory);
    object_unref(future->team);
}

static void abandon(object *self) {
    ((oclet_future *)self)->released = true;
}

const object_class future_class = {.kind = "future", .abandon = abandon, .destroy = destroy};

static linked_list *list_for(const task *self) {
    return self->only ? &self->only->tasks : &self->future->team->tasks;
}

static void take(task *self) {
    list_remove(list_for(self), &self->link);
    self->future->queued_count--;
    self->state = TASK_RUNNING;
}

static void end_future(oclet_future *future) {
    future->ending_number = ++future->team->ended_futures;
    team_end_work(future->team);
    object_unref(future);
}

// Another thread may free the future as soon as its last task has ended, so a caller that goes on must hold it.
static void end(task *self, task_state state) {
    oclet_future *future = self->future;
    self->state = state;
    *(future->last_ended ? &future->last_ended->next_ended : &future->first_ended) = self;
    future->last_ended = self;
    future->team->ended_tasks++;
    future->team->is_stalled = false;
    if (++future->ended_count == future->count)
        end_future(future);
    else if (future->watchers > 0)
        spin_cond_wake(&future->team->changed);
}

// Only the oldest failure of all released futures can ever be returned, and the rest would pile up.
static void prune_failures(oclet_team *team) {
    bool has_older = false;
    for (task *each = task_first_in(&team->failures), *next; each; each = next) {
        next = LIST_ITEM(each->link.next, task, link);
        bool released = each->future->released;
        if (released && has_older)
            task_mark_reported(each);
        has_older |= released;
    }
    team->prune_failures_at = 2 * team->failures.count;
}

// Takes the thread's error.
static void fail(task *self) {
    oclet_future *future = self->future;
    self->failure = error_save();
    future->first_failure = future->first_failure ? future->first_failure : self;
    if (future->first_wins && future->first_success) {
        end(self, TASK_ENDED);
        return;
    }
    if (future->team->failures.count >= future->team->prune_failures_at)
        prune_failures(future->team);
    list_append(&future->team->failures, &self->link);
    future->unreported_count++;
    object_ref(future);
    end(self, TASK_UNREPORTED);
}

void task_mark_reported(task *self) {
    if (self->state != TASK_UNREPORTED)
        return;
    self->state = TASK_ENDED;
    list_remove(&self->future->team->failures, &self->link);
    self->future->unreported_count--;
    object_unref(self->future);
}

static void forget_failures(oclet_team *team) {
    while (team->failures.first)
        task_mark_reported(task_first_in(&team->failures));
}

oclet_status tasks_report_failures(oclet_team *team) {
    oclet_status status = team->failures.first ? error_repeat(&task_first_in(&team->failures)->failure) : OCLET_OK;
    forget_failures(team);
    return status;
}

void tasks_log_failures(oclet_team *team) {
    const task *oldest = task_first_in(&team->failures);
    if (oldest)
        LOG(OCLET_LOG_WARNING, "%s has ended with a failure that no wait reported: %s", NAME_OF(team),
            oldest->failure.message ? oldest->failure.message : oclet_status_name(oldest->failure.status));
    forget_failures(team);
}

static void cancel(task *self) {
    take(self);
    self->future->cancelled_count++;
    end(self, TASK_CANCELLED);
}

size_t future_cancel(oclet_future *future) {
    size_t count = future->queued_count;
    for (task *next = future->tasks; future->queued_count > 0; next++)
        if (next->state == TASK_QUEUED)
            cancel(next);
    return count;
}

static size_t cancel_list(linked_list *tasks) {
    size_t count = tasks->count;
    while (tasks->first)
        cancel(task_first_in(tasks));
    return count;
}

size_t tasks_cancel_all(oclet_team *team) {
    size_t count = cancel_list(&team->tasks);
    for (size_t i = 0; i < team->size; i++)
        count += cancel_list(&team->workers[i].tasks);
    return count;
}

static void fail_list(linked_list *tasks, const worker *lost) {
    for (task *stranded; (stranded = task_first_in(tasks)); fail(stranded)) {
        take(stranded);
        error_repeat(&lost->loss);
        error_add_context("task %zu of %s has no worker left", task_index(stranded), NAME_OF(stranded->future));
    }
}

void tasks_note_loss(worker *lost) {
    fail_list(&lost->tasks, lost);
    if (lost->info.team->live_count == 0)
        fail_list(&lost->info.team->tasks, lost);
}

static void enqueue(task *self) {
    self->state = TASK_QUEUED;
    self->future->queued_count++;
    self->future->first_queued = MIN(self->future->first_queued, task_index(self));
    list_append(list_for(self), &self->link);
}

static bool should_repeat(const task *failed, const worker *runner) {
    const oclet_future *future = failed->future;
    return runner->activity == WORKER_LOST && future->desc.repeatable && !failed->only &&
           future->team->live_count > 0 && future->cancelled_count == 0;
}

oclet_task task_start(task *self, const worker *runner) {
    take(self);
    return (oclet_task){&runner->info, task_index(self), task_result(self), self->future->desc.user};
}

void task_finish(task *self, const worker *runner, oclet_status status, bool is_named) {
    oclet_future *future = self->future;
    if (status == OCLET_OK) {
        future->first_success = future->first_success ? future->first_success : self;
        oclet_future *won = future->first_wins ? object_ref(future) : NULL;
        end(self, TASK_ENDED);
        if (won)
            future_cancel(won);
        object_unref(won);
    } else if (should_repeat(self, runner)) {
        if (task_result(self))
            memset(task_result(self), 0, future->desc.result_bytes);
        enqueue(self);
        tasks_wake_workers(future->team);
    } else {
        if (is_named)
            error_add_context("task %zu of %s, on %s", task_index(self), NAME_OF(future), WORKER_NAME(runner));
        fail(self);
    }
}

// A worker leaves the shared tasks alone if idle workers of a better kind can take them all.
task *task_next_shared(const worker *self) {
    static const oclet_preference none[OCLET_MAX_PREFERENCES];
    const oclet_team *team = self->info.team;
    size_t count = 0;
    for (const worker *other = team->workers; other < team->workers + team->size; other++)
        count += other->activity == WORKER_IDLE && !rank_same_kind(other->info.device, self->info.device) &&
                 rank_prefers(other->info.device, self->info.device, none);
    return team->tasks.count > count ? task_first_in(&team->tasks) : NULL;
}

static task *find_queued(oclet_future *future, const worker *self) {
    while (future->first_queued < future->count && future->tasks[future->first_queued].state != TASK_QUEUED)
        future->first_queued++;
    if (future->desc.worker && future->desc.worker != &self->info)
        return NULL;
    for (task *each = future->tasks + future->first_queued; each < future->tasks + future->count; each++) {
        if (!each->only)
            return task_next_shared(self) ? each : NULL;
        if (each->only == self && each->state == TASK_QUEUED)
            return each;
    }
    return NULL;
}

// Only a task that a job is waiting for, and only if that job is at least as deep as this worker's. So any worker may
// run what the deepest job needs, and tasks that merely submit their successors do not pile up on a stack.
task *task_next_in_join(const worker *self) {
    const oclet_team *team = self->info.team;
    task *found = NULL;
    for (size_t turn = 0; !found && turn < team->size; turn++) {
        const job *waiting = team->workers[(self->info.index + turn) % team->size].job;
        for (; !found && waiting && waiting->depth >= self->job->depth; waiting = waiting->outer)
            for (size_t i = 0; !found && i < waiting->awaited_count; i++)
                found = find_queued(waiting->awaited[i], self);
    }
    return found;
}

void tasks_wake_workers(oclet_team *team) {
    if (team->joining_count > 0)
        spin_cond_wake(&team->changed);
    for (size_t i = 0, woken = 0; i < team->size && woken < team->tasks.count; i++) {
        if (team->workers[i].activity == WORKER_IDLE && task_next_shared(&team->workers[i])) {
            spin_cond_wake(&team->workers[i].wake);
            woken++;
        }
    }
}

// A job that waits has others run on top of it. Refusing the wait instead would leave tasks that point into its frame.
static oclet_status check_stack(const oclet_team *team, const char *call) {
    const worker *self = team_this_worker(team);
    size_t limit = team->stack_bytes / 4 * 3;
    if (!self || !self->job || self->stack_top - (uintptr_t)__builtin_frame_address(0) <= limit)
        return OCLET_OK;
    return FAIL(
        OCLET_ERROR_OUT_OF_MEMORY,
        "%s: at a depth of %zu tasks, %s has used over %zu KiB of its stack, which is the limit; fork less deeply",
        call, self->job->depth, WORKER_NAME(self), limit / 1024);
}

static oclet_status check_submission(const oclet_team *team, size_t count, const oclet_task_desc *desc,
                                     const char *call) {
    TRY(object_check(team, &team_class, NULL, call));
    if (!desc || !desc->run)
        return FAIL_INVALID("%s: there is no function to run", call);
    if (!desc->worker)
        TRY(error_if_null_is_failure("worker", call, "worker"));
    else if (desc->worker->team != team)
        return FAIL_INVALID("%s: the worker is not one of %s", call, NAME_OF(team));
    if (count > PTRDIFF_MAX / sizeof(task))
        return FAIL_INVALID("%s: %zu tasks are too many, or the count is negative", call, count);
    return check_stack(team, call);
}

static bool has_backlog(const oclet_team *team) {
    return team->submitted_tasks - team->ended_tasks >= BACKLOG_TASKS && team->work_count >= BACKLOG_SUBMISSIONS;
}

// The running tasks may be waiting for what the caller does next, so it waits only for as long as some keep ending.
static oclet_status await_room(oclet_team *team, const char *call) {
    while (has_backlog(team) && !team->is_stalled && !team_may_need_this_thread(team)) {
        uint64_t before = team->ended_tasks;
        int64_t deadline = os_now() + STALL_TIME;
        while (has_backlog(team) && spin_cond_wait(&team->changed, &team->mutex, deadline)) {
        }
        team->is_stalled = team->ended_tasks == before;
    }
    if (team->work_count < OCLET_MAX_SUBMISSIONS)
        return OCLET_OK;
    return FAIL(
        OCLET_ERROR_OUT_OF_MEMORY,
        "%s: %s has %d submissions that have not ended, which is the limit; wait for some, or use oclet_submit_many",
        call, NAME_OF(team), OCLET_MAX_SUBMISSIONS);
}

static oclet_status enqueue_all(oclet_future *future, bool one_each, const char *call) {
    oclet_team *team = future->team;
    worker *only = (worker *)future->desc.worker;
    if (one_each && only)
        return FAIL_INVALID("%s: a task for each worker cannot name one", call);
    TRY(await_room(team, call));
    if (only && only->activity == WORKER_LOST) {
        error_repeat(&only->loss);
        return error_add_context("%s", call);
    }
    TRY(team_begin_work(team, call));
    object_ref(future);
    if (one_each)
        future->count = team->live_count;
    team->submitted_tasks += future->count;
    for (size_t i = 0; i < future->count; i++) {
        if (one_each)
            for (only = only ? only + 1 : team->workers; only->activity == WORKER_LOST;)
                only++;
        future->tasks[i] = (task){.future = future, .only = only};
        enqueue(&future->tasks[i]);
        if (only && only->tasks.count == 1)
            spin_cond_wake(&only->wake);
    }
    if (future->count == 0)
        end_future(future);
    tasks_wake_workers(team);
    return OCLET_OK;
}

static oclet_future *submit(oclet_team *team, size_t count, bool one_each, const oclet_task_desc *desc,
                            const char *call) {
    if (check_submission(team, count, desc, call) != OCLET_OK)
        return NULL;
    oclet_future *future = standalone_create(&future_class, sizeof *future + count * sizeof(task), desc->label);
    if (!future)
        return NULL;
    future->team = object_ref(team);
    future->desc = *desc;
    future->count = count;
    const worker *submitter = team_this_worker(team);
    if (submitter && submitter->job) {
        future->parent = submitter->job->number;
        future->depth = submitter->job->depth + 1;
    }
    if (desc->result_bytes > 0 &&
        !(future->results = allocate_aligned(count, desc->result_bytes, &future->result_memory)))
        return object_publish(future, OCLET_ERROR_OUT_OF_MEMORY);
    lock_acquire(&team->mutex);
    oclet_status status = enqueue_all(future, one_each, call);
    lock_release(&team->mutex);
    return object_publish(future, status);
}

oclet_future *oclet_submit(oclet_team *team, const oclet_task_desc *desc) {
    return submit(team, 1, false, desc, __func__);
}

oclet_future *oclet_submit_many(oclet_team *team, size_t count, const oclet_task_desc *desc) {
    return submit(team, count, false, desc, __func__);
}

oclet_future *oclet_submit_each(oclet_team *team, const oclet_task_desc *desc) {
    if (object_check(team, &team_class, NULL, __func__) != OCLET_OK)
        return NULL;
    return submit(team, team->size, true, desc, __func__);
}

size_t oclet_team_cancel(oclet_team *team) {
    if (object_check(team, &team_class, NULL, __func__) != OCLET_OK)
        return 0;
    lock_acquire(&team->mutex);
    size_t count = tasks_cancel_all(team);
    lock_release(&team->mutex);
    return count;
}

oclet_task_counts oclet_team_count_tasks(oclet_team *team) {
    if (object_check(team, &team_class, NULL, __func__) != OCLET_OK)
        return (oclet_task_counts){0};
    lock_acquire(&team->mutex);
    oclet_task_counts counts = {team->tasks.count, .finished = team->ended_tasks};
    for (size_t i = 0; i < team->size; i++)
        counts.waiting += team->workers[i].tasks.count;
    counts.running = team->submitted_tasks - counts.finished - counts.waiting;
    lock_release(&team->mutex);
    return counts;
}

oclet_status oclet_team_finish(oclet_team *team) {
    int64_t deadline;
    TRY(object_check(team, &team_class, NULL, __func__));
    TRY(team_deadline(team, OCLET_FOREVER, &deadline, __func__));
    object_ref(team); // a task may release the caller's handle
    lock_acquire(&team->mutex);
    while (team->work_count > team->loops.count)
        spin_cond_wait(&team->changed, &team->mutex, deadline);
    oclet_status status = tasks_report_failures(team);
    lock_release(&team->mutex);
    object_unref(team);
    return status;
}
