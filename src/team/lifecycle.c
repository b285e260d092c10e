/* Creating a team, with its workers and their threads, and closing it. */
#include "base/callback_frame.h"
#include "device/context.h"
#include "device/select.h"
#include "queue/wait.h"
#include "team/team.h"

#include <stdlib.h>

static bool begin_closing(oclet_team *team) {
    lock_acquire(&team->mutex);
    if (team->phase == TEAM_STARTING)
        tasks_cancel_all(team);
    bool is_first = team_begin_draining(team, true);
    lock_release(&team->mutex);
    return is_first;
}

// Call it after begin_closing. It leaves the thread's error alone unless it fails.
static oclet_status finish_closing(oclet_team *team) {
    team_end_threads(team, os_thread_join);
    lock_acquire(&team->mutex);
    oclet_status status = tasks_report_failures(team);
    lock_release(&team->mutex);
    saved_error first = error_save();
    for (size_t i = 0; i < team->size; i++) {
        oclet_context *context = team->workers[i].info.context;
        bool was_lost = team->workers[i].activity == WORKER_LOST;              // which has been told already
        if (team->borrows_contexts || !context || context->worker_count > 0) { // the last has been lent to another team
            oclet_release(context);
        } else if (oclet_context_close(context) != OCLET_OK && status == OCLET_OK && !was_lost) {
            free(first.message);
            first = error_save();
            status = first.status;
        }
    }
    error_restore(first);
    return status;
}

// The call that such a callback is part of would be left with a closed context.
static bool is_in_callback_of_own_context(oclet_team *team) {
    bool found = false;
    lock_acquire(&team->mutex);
    for (size_t i = 0; team->phase == TEAM_OPEN && !team->borrows_contexts && i < team->size; i++)
        found |= team->workers[i].info.context && callback_frame_is_open(&team->workers[i].info.context->owner);
    lock_release(&team->mutex);
    return found;
}

oclet_status oclet_team_close(oclet_team *team) {
    TRY(object_check(team, &team_class, NULL, __func__));
    if (team_may_need_this_thread(team) || is_in_callback_of_own_context(team))
        return FAIL_INVALID("%s: a worker or a callback must not wait for %s; release it", __func__, NAME_OF(team));
    oclet_status status =
        begin_closing(team) ? finish_closing(team) : FAIL_INVALID("%s: %s has ended", __func__, NAME_OF(team));
    oclet_release(team);
    return status;
}

static oclet_status count_listed(const oclet_team_desc *desc, size_t *size) {
    const char *call = "oclet_team_create";
    if (!desc->devices != !desc->device_count || !desc->contexts != !desc->context_count)
        return FAIL_INVALID("%s: give both a list and its count, or neither", call);
    if (desc->devices && desc->contexts)
        return FAIL_INVALID("%s: give devices or contexts, not both", call);
    for (*size = 0; *size < desc->device_count; ++*size)
        TRY(object_check(desc->devices[*size], &device_class, NULL, call));
    for (size_t i = 0; i < desc->context_count; i++) {
        TRY(object_check(desc->contexts[i], &context_class, NULL, call));
        *size += oclet_context_get_info(desc->contexts[i])->device_count;
    }
    return OCLET_OK;
}

static void add_worker(oclet_team *team, oclet_device *device, oclet_context *context, size_t device_index) {
    team->workers[team->size] = (worker){{team, team->size, device, oclet_retain(context)}, device_index};
    os_condition_init(&team->workers[team->size++].wake.condition);
}

static oclet_team *assemble(const oclet_team_desc *desc, oclet_device *const *devices, size_t size) {
    oclet_team *team = standalone_create(&team_class, sizeof *team + size * sizeof(worker), desc->label);
    if (!team)
        return NULL;
    team->desc = *desc;
    team->borrows_contexts = desc->contexts != NULL;
    team->stack_bytes = os_default_stack_bytes();
    os_mutex_init(&team->mutex);
    os_condition_init(&team->changed.condition);
    for (size_t i = 0; devices && i < size; i++)
        add_worker(team, devices[i], NULL, 0);
    for (size_t i = 0; desc->contexts && i < desc->context_count; i++) {
        const oclet_context_info *info = oclet_context_get_info(desc->contexts[i]);
        for (size_t place = 0; place < info->device_count; place++)
            add_worker(team, info->devices[place], desc->contexts[i], place);
    }
    team->starting_count = team->live_count = size;
    return object_publish(team, OCLET_OK); // already, as a setup function may retain and release it
}

static void start_thread(worker *self) {
    object_ref(self->info.team);
    if ((self->has_thread = os_thread_start(&self->thread, worker_main, self)))
        return;
    object_unref(self->info.team);
    oclet_release(self->info.context); // as its thread would have; the caller has a handle too
    self->info.context = NULL;
    worker_note_setup(self, FAIL(OCLET_ERROR_OUT_OF_MEMORY, "cannot start a thread"));
}

static oclet_status start(oclet_team *team) {
    lock_acquire(&team->mutex);
    for (size_t i = 0; i < team->size; i++)
        start_thread(&team->workers[i]);
    while (team->starting_count > 0)
        spin_cond_wait(&team->changed, &team->mutex, WAIT_FOREVER);
    oclet_status status = OCLET_OK;
    if (team->live_count < (team->desc.allow_failed_setup ? 1 : team->size))
        for (size_t i = 0; status == OCLET_OK; i++)
            status = error_repeat(&team->workers[i].loss);
    else
        team->phase = TEAM_OPEN;
    team_wake_all(team);
    lock_release(&team->mutex);
    return status;
}

oclet_team *oclet_team_create(const oclet_team_desc *desc) {
    static const oclet_team_desc defaults = {0};
    desc = desc ? desc : &defaults;
    oclet_device **matches = NULL;
    size_t size;
    if (count_listed(desc, &size) != OCLET_OK || (size == 0 && select_cards(&desc->filter, &matches, &size)))
        return NULL;
    oclet_team *team = assemble(desc, matches ? matches : desc->devices, size);
    free(matches);
    if (!team || start(team) == OCLET_OK)
        return team;
    saved_error cause = error_save();
    begin_closing(team);
    finish_closing(team);
    oclet_release(team);
    error_restore(cause);
    return NULL;
}

size_t oclet_team_size(const oclet_team *team) {
    return team ? team->size : 0;
}

const oclet_worker *oclet_team_worker(const oclet_team *team, size_t index) {
    if (object_check(team, &team_class, NULL, __func__) != OCLET_OK)
        return error_note_constructed("worker", NULL);
    if (index < team->size)
        return &team->workers[index].info;
    oclet_set_error(OCLET_ERROR_INVALID, CL_SUCCESS, "%s: the index is %zu, but %s has %zu worker%s", __func__, index,
                    NAME_OF(team), team->size, plural(team->size));
    return error_note_constructed("worker", NULL);
}
