/* What the rest of the folder stands on: a team's phase, its count of unfinished work, and who may wait for it. */
#include "team/team.h"

#include "base/os_process.h"
#include "queue/wait.h"
#include "team/share.h"

#include <stdio.h>
#include <stdlib.h>

static _Thread_local worker *this_worker;

void team_claim_this_thread(worker *self) {
    this_worker = self;
}

worker *team_this_worker(const oclet_team *team) {
    return this_worker && this_worker->info.team == team ? this_worker : NULL;
}

object_name worker_describe(const worker *self) {
    object_name name;
    snprintf(name.text, sizeof name.text, "worker %zu (%.120s)", self->info.index, oclet_label(self->info.device));
    return name;
}

void team_wake_all(oclet_team *team) {
    for (size_t i = 0; i < team->size; i++)
        spin_cond_wake(&team->workers[i].wake);
}

static void end_if_drained(oclet_team *team) {
    if (team->phase != TEAM_DRAINING || team->work_count > 0)
        return;
    team->phase = TEAM_ENDED;
    team_wake_all(team);
}

oclet_status team_begin_work(oclet_team *team, const char *call) {
    if (team->phase == TEAM_ENDED)
        return FAIL_INVALID("%s: %s has ended", call, NAME_OF(team));
    if (team->live_count == 0) {
        error_repeat(&team->workers[0].loss);
        return error_add_context("%s: %s has no worker left", call, NAME_OF(team));
    }
    team->work_count++;
    return OCLET_OK;
}

void team_end_work(oclet_team *team) {
    team->work_count--;
    spin_cond_wake(&team->changed);
    end_if_drained(team);
}

oclet_status team_deadline(const oclet_team *team, double timeout_seconds, int64_t *deadline, const char *call) {
    TRY(wait_deadline(timeout_seconds, deadline, call));
    if (timeout_seconds == 0)
        return OCLET_OK;
    if (team_this_worker(team))
        return FAIL_INVALID("%s: a worker must not wait for its own team, except for a future that the same "
                            "task or chunk submitted",
                            call);
    for (size_t i = 0; callback_thread_is_current(NULL) && i < team->size; i++)
        if (callback_thread_is_current(team->workers[i].info.context)) // which a task's host function needs
            return FAIL_INVALID("%s: a callback of a worker's context must not wait for the team", call);
    return OCLET_OK;
}

bool team_may_need_this_thread(const oclet_team *team) {
    return team_this_worker(team) || callback_thread_is_current(NULL);
}

bool team_begin_draining(oclet_team *team, bool closes_contexts) {
    if (team->phase >= TEAM_DRAINING)
        return false;
    team->phase = TEAM_DRAINING;
    team->closes_contexts = closes_contexts;
    end_if_drained(team);
    return true;
}

void team_end_threads(oclet_team *team, void (*join_or_detach)(os_thread thread)) {
    for (size_t i = 0; i < team->size; i++)
        if (team->workers[i].has_thread)
            join_or_detach(team->workers[i].thread);
}

static void abandon(object *self) {
    oclet_team *team = (oclet_team *)self;
    lock_acquire(&team->mutex);
    bool is_first = team_begin_draining(team, false);
    lock_release(&team->mutex);
    if (is_first)
        team_end_threads(team, team_may_need_this_thread(team) ? os_thread_detach : os_thread_join);
}

static void destroy(object *self) {
    oclet_team *team = (oclet_team *)self;
    for (size_t i = 0; i < team->size; i++) {
        free(team->workers[i].state_memory);
        free(team->workers[i].loss.message);
        os_condition_destroy(&team->workers[i].wake.condition);
    }
    share_forget(&team->histories);
    os_condition_destroy(&team->changed.condition);
    os_mutex_destroy(&team->mutex);
}

const object_class team_class = {.kind = "team", .abandon = abandon, .destroy = destroy};
