/* A worker's thread: setting up, running the user's functions, and telling a lost device from a failed function. */
#include "base/log.h"
#include "device/context.h"
#include "queue/wait.h"
#include "team/future.h"

#include <oclet/buffer.h>

#include <stdio.h>
#include <stdlib.h>

// A failure passes up through every task that waits for it. Its message names only so many, and the one that began it.
enum { NAMED_DEPTHS = 4 };

oclet_status oclet_worker_status(const oclet_worker *info) {
    TRY(error_if_forked());
    if (!info)
        return error_null_handle("%s: the worker", __func__);
    lock_acquire(&info->team->mutex);
    oclet_status status = error_repeat(&((const worker *)info)->loss);
    lock_release(&info->team->mutex);
    return status;
}

// Takes the thread's error as the reason.
static void lose(worker *self, const char *how) {
    error_add_context("%s %s", WORKER_NAME(self), how);
    self->loss = error_save();
    self->activity = WORKER_LOST;
    self->info.team->live_count--;
    tasks_note_loss(self);
    loops_note_loss(self);
    team_wake_all(self->info.team);
}

void worker_note_setup(worker *self, oclet_status status) {
    if (status != OCLET_OK)
        lose(self, "could not be set up");
    self->info.team->starting_count--;
    spin_cond_wake(&self->info.team->changed);
}

static oclet_status try_device(const worker *self) {
    cl_uchar byte;
    return oclet_read(self->info.queue, self->probe, 0, 1, &byte, NULL);
}

// The thread's error was cleared before the function ran, so any that is there now is likely the cause.
static oclet_status finish_function(const worker *self, oclet_status returned) {
    if (returned == OCLET_OK)
        return oclet_queue_finish(self->info.queue);
    const oclet_error *error = oclet_last_error();
    if (error->status != returned)
        oclet_set_error(returned, error->cl_code, "the function returned %s%s%s", oclet_status_name(returned),
                        error->status != OCLET_OK ? ", after this error: " : "", error->message);
    saved_error first = error_save();
    (void)!oclet_queue_finish(self->info.queue);
    error_restore(first);
    return returned;
}

// A worker that left work to others must look again when one of them takes something else, or ends sooner or later
// than it thought.
static void set_activity(worker *self, worker_activity activity) {
    oclet_team *team = self->info.team;
    self->activity = activity;
    if (activity == WORKER_BUSY)
        tasks_wake_workers(team);
    if (team->chunk_was_passed_over)
        team_wake_all(team);
    team->chunk_was_passed_over = false;
}

// Lets go of the mutex, so that a function of the user's can run.
static void begin_job(worker *self, job *begun, size_t depth) {
    *begun = (job){self->job, ++self->info.team->started_jobs, depth};
    self->job = begun;
    set_activity(self, WORKER_BUSY);
    lock_release(&self->info.team->mutex);
    if (begun->outer && oclet_queue_finish(self->info.queue) != OCLET_OK && !begun->outer->failure.status)
        begun->outer->failure = error_save(); // which this job must not be blamed for, nor hide
    oclet_clear_error();
}

// Waits for the job's device work and takes the mutex again. By then the worker may be lost.
static oclet_status end_job(worker *self, oclet_status returned) {
    job *ended = self->job;
    oclet_status status = finish_function(self, ended->failure.status ? error_repeat(&ended->failure) : returned);
    free(ended->failure.message);
    saved_error error = error_save();
    bool was_lost = self->activity == WORKER_LOST; // in a job on top of this one; no other thread changes it
    bool is_lost = !was_lost && status != OCLET_OK && try_device(self) != OCLET_OK;
    if (is_lost)
        LOG(OCLET_LOG_WARNING, "%s of %s has lost its device", WORKER_NAME(self), NAME_OF(self->info.team));
    lock_acquire(&self->info.team->mutex);
    self->job = ended->outer;
    if (is_lost)
        lose(self, "has lost its device");
    else if (!was_lost && !self->job)
        set_activity(self, WORKER_IDLE);
    error_restore(error);
    return status;
}

static bool run_task(worker *self, task *next) {
    if (!next)
        return false;
    job running;
    const oclet_task described = task_start(next, self);
    begin_job(self, &running, next->future->depth);
    oclet_status status = end_job(self, next->future->desc.run(&described));
    task_finish(next, self, status, !running.awaited || running.depth < NAMED_DEPTHS);
    return true;
}

static bool run_chunk(worker *self) {
    loop_chunk next;
    if (!loops_start_chunk(self, &next))
        return false;
    job running;
    begin_job(self, &running, 0);
    loop_finish_chunk(&next, self, end_job(self, next.run(&next.items)));
    return true;
}

bool worker_join(worker *self, oclet_future *const *futures, size_t count, int64_t deadline) {
    oclet_team *team = self->info.team;
    if (self->job->awaited_count == 0 && team->joining_count > 0)
        spin_cond_wake(&team->changed); // the others may now run these tasks
    self->job->awaited = futures;
    self->job->awaited_count = count;
    bool may_run = self->activity != WORKER_LOST && os_now() < deadline;
    task *next = may_run ? task_next_in_join(self) : NULL;
    if (next) {
        saved_error own = error_save();
        run_task(self, next);
        error_restore(own);
        return true;
    }
    team->joining_count++;
    bool has_time = spin_cond_wait(&team->changed, &team->mutex, deadline);
    team->joining_count--;
    return has_time;
}

static oclet_status create_resources(worker *self) {
    oclet_worker *info = &self->info;
    const oclet_team_desc *desc = &info->team->desc;
    char label[160];
    snprintf(label, sizeof label, "%.120s%sworker %zu", oclet_label(info->team), *oclet_label(info->team) ? " " : "",
             info->index);
    if (!info->context)
        info->context = oclet_context_create(&(oclet_context_desc){label, &info->device, 1, .cache = desc->cache});
    if (!info->context)
        return error_last_status();
    info->context->worker_count++;
    if (desc->state_bytes > 0 && !(info->state = allocate_aligned(1, desc->state_bytes, &self->state_memory)))
        return OCLET_ERROR_OUT_OF_MEMORY;
    const oclet_queue_desc queue = {label, self->device_index, .profiling = desc->profiling};
    if (!(info->queue = oclet_queue_create(info->context, &queue)))
        return error_last_status();
    const oclet_buffer_desc probe = {"probe", OCLET_UCHAR, .count = 1};
    self->probe = object_keep(oclet_buffer_create(info->context, &probe));
    return self->probe ? try_device(self) : error_last_status();
}

static void release_resources(worker *self) {
    oclet_context *context = object_ref(self->info.context);
    object_unref(self->probe);
    oclet_release(self->info.queue);
    if (!self->info.team->closes_contexts)
        oclet_release(context);
    context->worker_count--; // last, as another thread may then close it
    object_unref(context);
}

static void serve(worker *self, oclet_status setup_status) {
    oclet_team *team = self->info.team;
    lock_acquire(&team->mutex);
    worker_note_setup(self, setup_status);
    while (team->phase != TEAM_ENDED)
        if (team->phase == TEAM_STARTING || self->activity == WORKER_LOST ||
            !(run_task(self, task_first_in(&self->tasks)) || run_chunk(self) || run_task(self, task_next_shared(self))))
            spin_cond_wait(&self->wake, &team->mutex, WAIT_FOREVER);
    if (!team->closes_contexts)
        tasks_log_failures(team);
    lock_release(&team->mutex);
}

void *worker_main(void *argument) {
    worker *self = argument;
    oclet_team *team = self->info.team;
    const oclet_team_desc *desc = &team->desc;
    team_claim_this_thread(self);
    self->stack_top = (uintptr_t)__builtin_frame_address(0);
    oclet_status status = create_resources(self);
    bool has_resources = status == OCLET_OK;
    if (has_resources && desc->setup)
        status = finish_function(self, desc->setup(&self->info, desc->user));
    serve(self, status);
    if (has_resources && desc->teardown)
        desc->teardown(&self->info, desc->user);
    if (self->info.context)
        release_resources(self);
    team_claim_this_thread(NULL);
    object_unref(team);
    return NULL;
}
