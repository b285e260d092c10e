/* Builds on threads of their own. Drivers' build callbacks are not used: most drivers block all the same. */
#include "base/memory.h"
#include "base/os_process.h"
#include "program/build.h"

#include <stdlib.h>

typedef struct builder {
    list_link link;
    os_thread thread;
    oclet_program *program; /* holds a reference, to it and to its context */
    build_request request;
    oclet_build_callback callback;
    void *user;
    atomic_bool finished;
    bool orphaned; /* its own callback closed the context, so nobody will join it */
} builder;

typedef struct builders {
    os_mutex mutex;
    linked_list unjoined;
} builders;

static _Thread_local builder *this_builder;

static oclet_status init_builders(void *state, oclet_context *context) {
    (void)context;
    os_mutex_init(&((builders *)state)->mutex);
    return OCLET_OK;
}

static void destroy_builders(void *state) {
    os_mutex_destroy(&((builders *)state)->mutex);
}

static const oclet_attachment builders_attachment = {sizeof(builders), init_builders, .destroy = destroy_builders};

static builder *take_builder(builders *all, bool only_finished) {
    builder *taken = NULL;
    lock_acquire(&all->mutex);
    LIST_FOR_EACH(builder, each, &all->unjoined, link) {
        if (!only_finished || each->finished) {
            taken = each;
            list_remove(&all->unjoined, &each->link);
            break;
        }
    }
    lock_release(&all->mutex);
    return taken;
}

static void join(builders *all, bool only_finished) {
    for (builder *taken; (taken = take_builder(all, only_finished));) {
        if (taken == this_builder) {
            taken->orphaned = true;
            os_thread_detach(taken->thread);
        } else {
            os_thread_join(taken->thread);
            free(taken);
        }
    }
}

static void join_all(oclet_context *context) {
    join(context_attach(context, &builders_attachment), false);
}

static void enter_phase(oclet_program *program, build_phase phase) {
    os_mutex_lock(&program->mutex);
    program->phase = phase;
    os_condition_wake_all(&program->phase_changed);
    os_mutex_unlock(&program->mutex);
}

static void keep_failure(oclet_program *program, oclet_status status) {
    const oclet_error *error = error_last();
    program->failure = (saved_error){status, error->cl_code};
    program->failure.message = memory_duplicate_string(error->message);
}

static void *run(void *argument) {
    builder *self = this_builder = argument;
    oclet_program *program = self->program;
    oclet_context *context = context_of(program);
    oclet_status status = build_run(program, &self->request);
    request_close(&self->request);
    if (status != OCLET_OK)
        keep_failure(program, status);
    enter_phase(program, PHASE_CALLING_BACK);
    if (self->callback)
        self->callback(program, status, self->user);
    enter_phase(program, PHASE_SETTLED);
    object_unref(program);
    object_unref(context);
    if (self->orphaned)
        free(self);
    else
        self->finished = true;
    return NULL;
}

static oclet_status start(builder *self) {
    oclet_context *context = context_of(self->program);
    builders *all = context_attach(context, &builders_attachment);
    if (!all)
        return error_last_status();
    context->join_threads = join_all;
    join(all, true);

    object_ref(context);
    lock_acquire(&all->mutex);
    bool started = os_thread_start(&self->thread, run, self);
    if (started)
        list_append(&all->unjoined, &self->link);
    lock_release(&all->mutex);
    if (started)
        return OCLET_OK;
    object_unref(context);
    return FAIL(OCLET_ERROR_OUT_OF_MEMORY, "oclet_program_start: cannot start a thread");
}

oclet_program *oclet_program_start(oclet_context *context, const oclet_program_desc *desc,
                                   oclet_build_callback callback, void *user) {
    build_request request;
    oclet_program *program = request_open(&request, context, desc, GOAL_EXECUTABLE, __func__);
    if (!program)
        return NULL;
    program->phase = PHASE_BUILDING;
    program->base.is_lent = callback != NULL;
    oclet_retain(program); // before the callback can release it
    builder *self = memory_duplicate(
        &(builder){.program = program, .request = request, .callback = callback, .user = user}, sizeof *self);
    if (self && start(self) == OCLET_OK)
        return program;
    free(self);
    request_close(&request);
    oclet_release(program);
    object_unref(program);
    return NULL;
}

oclet_status oclet_program_wait(oclet_program *program) {
    TRY(object_check(program, &program_class, NULL, __func__));
    program_wait_out(program, PHASE_BUILDING);
    if (!this_builder || this_builder->program != program)
        program_wait_out(program, PHASE_CALLING_BACK);
    return program_check(program, NULL, __func__);
}

bool oclet_program_poll(const oclet_program *program) {
    return !program || program->phase != PHASE_BUILDING;
}
