/* Waiting for tasks. */
#include "team/future.h"

#include "queue/wait.h"

static bool has_ended(const oclet_future *future) {
    return future->ended_count == future->count;
}

static oclet_status report_task(task *ended) {
    if (ended->state == TASK_CANCELLED)
        return FAIL(OCLET_ERROR_CANCELLED, "task %zu of %s was cancelled", task_index(ended), NAME_OF(ended->future));
    task_mark_reported(ended);
    return error_repeat(&ended->failure);
}

static void mark_all_reported(oclet_future *future) {
    for (task *next = future->first_failure; future->unreported_count > 0; next = next->next_ended)
        task_mark_reported(next);
}

static oclet_status report_all(oclet_future *future) {
    mark_all_reported(future);
    if (future->first_failure)
        return report_task(future->first_failure);
    if (future->cancelled_count > 0)
        return FAIL(OCLET_ERROR_CANCELLED, "%zu of the %zu task%s of %s had been cancelled", future->cancelled_count,
                    future->count, plural(future->count), NAME_OF(future));
    return OCLET_OK;
}

// One wait. Between begin and end it holds the team's mutex, except while it pauses.
typedef struct future_wait {
    oclet_future *future;
    const char *call;
    double timeout_seconds;
    bool watches_each_task;
    oclet_future *const *all; /* that it waits for; by default only that one */
    size_t count;
    int64_t deadline;
    worker *joiner; /* this thread's, if its job submitted them all */
} future_wait;

static oclet_status set_deadline(future_wait *self, double timeout_seconds) {
    return self->joiner ? wait_deadline(timeout_seconds, &self->deadline, self->call)
                        : team_deadline(self->future->team, timeout_seconds, &self->deadline, self->call);
}

static oclet_status begin(future_wait *self) {
    TRY(object_check(self->future, &future_class, NULL, self->call));
    if (!self->all)
        self->all = &self->future, self->count = 1;
    self->joiner = team_this_worker(self->future->team);
    for (size_t i = 0; self->joiner && i < self->count; i++)
        if (!self->joiner->job || self->joiner->job->number != self->all[i]->parent)
            self->joiner = NULL;
    TRY(set_deadline(self, self->timeout_seconds));
    lock_acquire(&self->future->team->mutex);
    self->future->watchers += self->watches_each_task;
    return OCLET_OK;
}

static oclet_status await_change(const future_wait *self) {
    const oclet_future *future = self->future;
    if (self->joiner ? worker_join(self->joiner, self->all, self->count, self->deadline)
                     : spin_cond_wait(&future->team->changed, &future->team->mutex, self->deadline))
        return OCLET_OK;
    return FAIL(OCLET_ERROR_TIMEOUT, "%s: after %g seconds, %zu of the %zu task%s of %s had not ended", self->call,
                self->timeout_seconds, future->count - future->ended_count, future->count, plural(future->count),
                NAME_OF(future));
}

static oclet_status end(const future_wait *self, oclet_status status) {
    self->future->watchers -= self->watches_each_task;
    if (self->joiner)
        self->joiner->job->awaited_count = 0;
    lock_release(&self->future->team->mutex);
    return status;
}

static oclet_status await_all(const future_wait *self) {
    while (!has_ended(self->future))
        TRY(await_change(self));
    return report_all(self->future);
}

oclet_status oclet_future_wait(oclet_future *future) {
    future_wait self = {future, __func__, OCLET_FOREVER};
    TRY(begin(&self));
    return end(&self, await_all(&self));
}

oclet_status oclet_future_wait_for(oclet_future *future, double timeout_seconds) {
    future_wait self = {future, __func__, timeout_seconds};
    TRY(begin(&self));
    return end(&self, await_all(&self));
}

static oclet_status await_one(future_wait *self, size_t index) {
    oclet_future *future = self->future;
    if (index >= future->count || !future->results)
        return FAIL_INVALID("%s: the index is %zu, but %s has %zu task%s%s", self->call, index, NAME_OF(future),
                            future->count, plural(future->count), future->results ? "" : " and no result_bytes");
    while (future->tasks[index].state <= TASK_RUNNING) {
        TRY(set_deadline(self, OCLET_FOREVER));
        TRY(await_change(self));
    }
    return report_task(&future->tasks[index]);
}

void *oclet_future_result(oclet_future *future, size_t index) {
    future_wait self = {future, __func__, .watches_each_task = true}; // no time-out yet, as a worker may ask too
    if (begin(&self) != OCLET_OK || end(&self, await_one(&self, index)) != OCLET_OK)
        return NULL;
    return task_result(&future->tasks[index]);
}

static oclet_status clear_index(size_t *index, const char *call) {
    if (!index)
        return FAIL_INVALID("%s: there is nowhere to put the index", call);
    *index = OCLET_NO_TASK;
    return OCLET_OK;
}

static oclet_status await_next(const future_wait *self, size_t *index) {
    oclet_future *future = self->future;
    task *next;
    while (!(next = future->last_given ? future->last_given->next_ended : future->first_ended)) {
        if (has_ended(future))
            return FAIL(OCLET_ERROR_NOT_FOUND, "%s: %s has no more tasks", self->call, NAME_OF(future));
        TRY(await_change(self));
    }
    future->last_given = next;
    *index = task_index(next);
    return report_task(next);
}

oclet_status oclet_future_next(oclet_future *future, double timeout_seconds, size_t *index) {
    future_wait self = {future, __func__, timeout_seconds, .watches_each_task = true};
    TRY(clear_index(index, __func__));
    TRY(begin(&self));
    return end(&self, await_next(&self, index));
}

static oclet_status await_first(const future_wait *self, size_t *index) {
    oclet_future *future = self->future;
    future->first_wins = true;
    while (!future->first_success && !has_ended(future))
        TRY(await_change(self));
    if (future->count == 0)
        return FAIL(OCLET_ERROR_NOT_FOUND, "%s: %s has no tasks", self->call, NAME_OF(future));
    future_cancel(future);
    mark_all_reported(future);
    task *chosen = future->first_success   ? future->first_success
                   : future->first_failure ? future->first_failure
                                           : future->first_ended;
    *index = task_index(chosen);
    return report_task(chosen);
}

oclet_status oclet_future_first(oclet_future *future, double timeout_seconds, size_t *index) {
    future_wait self = {future, __func__, timeout_seconds, .watches_each_task = true};
    TRY(clear_index(index, __func__));
    TRY(begin(&self));
    return end(&self, await_first(&self, index));
}

static oclet_status await_any(const future_wait *self, size_t *index) {
    oclet_future *const *futures = self->all;
    for (;;) {
        for (size_t i = 0; i < self->count; i++)
            if (has_ended(futures[i]) &&
                (*index == OCLET_NO_TASK || futures[i]->ending_number < futures[*index]->ending_number))
                *index = i;
        if (*index != OCLET_NO_TASK)
            return report_all(futures[*index]);
        TRY(await_change(self));
    }
}

oclet_status oclet_future_wait_any(oclet_future *const *futures, size_t count, double timeout_seconds, size_t *index) {
    TRY(clear_index(index, __func__));
    if (!futures || count == 0)
        return FAIL(OCLET_ERROR_NOT_FOUND, "%s: there are no futures", __func__);
    for (size_t i = 0; i < count; i++) {
        TRY(object_check(futures[i], &future_class, NULL, __func__));
        if (futures[i]->team != futures[0]->team)
            return FAIL_INVALID("%s: futures 0 and %zu are of different teams", __func__, i);
    }
    future_wait self = {futures[0], __func__, timeout_seconds, .all = futures, .count = count};
    TRY(begin(&self));
    return end(&self, await_any(&self, index));
}

size_t oclet_future_count(const oclet_future *future) {
    return future ? future->count : 0;
}

bool oclet_future_poll(oclet_future *future) {
    future_wait self = {future, __func__};
    if (begin(&self) != OCLET_OK)
        return true; // so that a loop ends, and goes on to the wait that says why
    bool ended = has_ended(future);
    end(&self, OCLET_OK);
    return ended;
}

size_t oclet_future_cancel(oclet_future *future) {
    future_wait self = {future, __func__};
    if (begin(&self) != OCLET_OK)
        return 0;
    size_t count = future_cancel(future);
    end(&self, OCLET_OK);
    return count;
}
