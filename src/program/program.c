/* The program object, and what can be asked of it. */
#include "program/program.h"

#include "base/memory.h"
#include "driver/driver.h"
#include "program/kernel.h"
#include "program/tuning/tuner.h"
#include "queue/pace.h"

#include <stdlib.h>
#include <string.h>

void parameter_free(const oclet_parameter *parameter) {
    free((void *)parameter->name);
    free((void *)parameter->type_name);
    free((void *)parameter->declaration);
}

static void signature_free(oclet_signature *signature, bool is_remembered) {
    for (size_t i = 0; i < signature->parameter_count; i++)
        parameter_free(&signature->parameters[i]);
    free((void *)signature->parameters);
    (is_remembered ? object_bury : free)((void *)signature->name);
}

static void kernel_free(oclet_kernel *kernel) {
    for (size_t i = 0; kernel->memos && i < context_of(kernel)->info.device_count; i++)
        tuner_destroy(kernel->memos[i].tuner);
    free(kernel->memos);
    free((void *)kernel->freedom.obstacle);
    if (kernel->handle)
        DRIVER(clReleaseKernel)(kernel->handle);
    if (kernel->svm_handle)
        DRIVER(clReleaseKernel)(kernel->svm_handle);
    if (kernel->idle_reach)
        DRIVER(clSVMFree)(context_of(kernel)->handle, kernel->idle_reach);
    signature_free(&kernel->signature, kernel_program(kernel)->base.is_remembered);
    free(kernel->limits);
}

// A kernel that has a handle of its own goes on.
static void end_lent_kernels(oclet_program *program, object_fate fate) {
    for (size_t i = 0; i < program->kernel_count; i++) {
        object *kernel = &program->kernels[i].base;
        if (kernel->handles == 0 && kernel->fate == FATE_ALIVE && !kernel->is_lent)
            kernel->fate = (unsigned char)fate;
    }
}

void program_forget_kernels(oclet_program *program) {
    if (program->base.is_remembered)
        end_lent_kernels(program, FATE_RELEASED);
    for (size_t i = 0; i < program->kernel_count; i++)
        kernel_free(&program->kernels[i]);
    (program->base.is_remembered ? object_bury : free)(program->kernels);
    program->kernels = NULL;
    program->kernel_count = 0;
}

oclet_kernel *kernel_find(const oclet_program *program, const char *name, size_t length) {
    for (size_t low = 0, high = program->kernel_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const char *candidate = program->kernels[middle].signature.name;
        int order = strncmp(candidate, name, length);
        if (order == 0 && candidate[length] == '\0')
            return &program->kernels[middle];
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

void program_replace_handle(oclet_program *program, cl_program handle) {
    for (oclet_kernel *each = program->kernels; each && each < program->kernels + program->kernel_count; each++) {
        if (each->handle)
            DRIVER(clReleaseKernel)(each->handle);
        each->handle = NULL;
    }
    if (program->handle)
        DRIVER(clReleaseProgram)(program->handle);
    program->handle = handle;
}

void device_build_free(const device_build *build) {
    free(build->log);
    free((void *)build->binary.data);
}

void program_reset(oclet_program *program) {
    program_forget_kernels(program);
    for (size_t i = 0; i < program->target_count; i++) {
        device_build *build = &program->builds[program->targets[i]];
        device_build_free(build);
        *build = (device_build){OCLET_BUILD_FAILED};
    }
    program->keeps_binaries = false;
    aliases_free(&program->staging.aliases);
    program_replace_handle(program, NULL);
}

static void destroy(object *self) {
    oclet_program *program = (oclet_program *)self;
    program_reset(program);
    if (program->twin)
        program->release_twin(program->twin);
    source_free(&program->source);
    archive_free(&program->saved);
    cache_store_close(&program->cache);
    free((void *)program->freedom.obstacle);
    free(program->builds);
    free(program->targets);
    free(program->target_handles);
    free(program->failure.message);
    os_condition_destroy(&program->phase_changed);
    os_mutex_destroy(&program->mutex);
}

// Launches in flight keep their program, which takes megabytes in some drivers.
static void abandon(object *self) {
    oclet_program *program = (oclet_program *)self;
    if (self->fate != FATE_ALIVE && program->phase != PHASE_BUILDING) {
        lock_acquire(&self->owner->mutex);
        end_lent_kernels(program, self->fate);
        lock_release(&self->owner->mutex);
    }
    saved_error saved = error_save();
    void (*complete_entry)(oclet_program *) = atomic_exchange(&program->complete_entry, NULL);
    if (complete_entry && program->phase != PHASE_BUILDING)
        complete_entry(program);
    schedule *owner = self->references > 1 ? schedule_of(context_of(self)) : NULL;
    if (owner)
        pace_note_untracked(owner, 4 * MIB);
    error_restore(saved);
}

const object_class program_class = {.kind = "program", .abandon = abandon, .destroy = destroy, .lends_parts = true};

oclet_program *program_create(oclet_context *context, const char *label, const oclet_cache_desc *cache) {
    oclet_program *program = object_create(&program_class, sizeof *program, &context->owner, label);
    if (!program)
        return NULL;
    os_mutex_init(&program->mutex);
    os_condition_init(&program->phase_changed);
    size_t count = context->info.device_count;
    if ((program->builds = memory_allocate(count, sizeof *program->builds)) &&
        (program->targets = memory_allocate(count, sizeof *program->targets)) &&
        (program->target_handles = memory_allocate(count, sizeof(cl_device_id))) &&
        cache_store_open(&program->cache, cache ? cache : &context->cache, &context->cache) == OCLET_OK)
        return program;
    object_unref(program);
    return NULL;
}

void program_add_target(oclet_program *program, size_t device_index) {
    program->builds[device_index].status = OCLET_BUILD_FAILED;
    program->targets[program->target_count] = device_index;
    program->target_handles[program->target_count++] = context_of(program)->device_handles[device_index];
}

void program_wait_out(const oclet_program *program, build_phase phase) {
    if (program->phase != phase)
        return;
    oclet_program *shared = (oclet_program *)program;
    os_mutex_lock(&shared->mutex);
    while (shared->phase == phase)
        os_condition_wait(&shared->phase_changed, &shared->mutex);
    os_mutex_unlock(&shared->mutex);
}

oclet_status program_check(const oclet_program *program, const object_owner *owner, const char *call) {
    TRY(object_check(program, &program_class, owner, call));
    program_wait_out(program, PHASE_BUILDING);
    return error_repeat(&program->failure);
}

bool program_is_there(const oclet_program *program) {
    if (!program || program->base.references == 0 || (os_forked && program->phase == PHASE_BUILDING))
        return false;
    program_wait_out(program, PHASE_BUILDING);
    return true;
}

oclet_program_origin oclet_program_get_origin(const oclet_program *program) {
    return program_is_there(program) ? program->origin : 0;
}

static device_build build_on(const oclet_program *program, size_t device_index) {
    bool exists = program_is_there(program) && device_index < context_of(program)->info.device_count;
    return exists ? (device_build){program->builds[device_index].status, program->builds[device_index].log}
                  : (device_build){OCLET_BUILD_NONE};
}

oclet_build_status oclet_program_status(const oclet_program *program, size_t device_index) {
    return build_on(program, device_index).status;
}

const char *oclet_program_log(const oclet_program *program, size_t device_index) {
    const char *log = build_on(program, device_index).log;
    return log ? log : "";
}

oclet_source oclet_program_source(const oclet_program *program, size_t index) {
    if (!program || index >= program->source.file_count)
        return (oclet_source){0};
    return (oclet_source){program->source.files[index].name, program->source.files[index].text};
}

const char *oclet_program_options(const oclet_program *program) {
    return program && program->source.options ? program->source.options : "";
}

cl_program oclet_program_handle(const oclet_program *program) {
    return program_is_there(program) ? program->handle : NULL;
}
