#include "program/check/twin.h"

#include "base/log.h"
#include "base/memory.h"
#include "program/build.h"
#include "program/check/generator.h"
#include "program/source/options.h"

#include <stdlib.h>
#include <string.h>

static const char *obstacle_in_origin(const oclet_program *program) {
    const source *code = &program->source;
    return code->spirv.data                       ? "it is SPIR-V"
           : program->origin == OCLET_FROM_LINKER ? "it was linked from objects"
           : code->root_count == 0                ? "its source is not known"
           : options_name_cpp(code->options)      ? "it is C++ for OpenCL"
                                                  : code->unfollowed;
}

static oclet_status compile(oclet_program *made, const oclet_program *original, const char *code) {
    for (size_t i = 0; i < original->target_count; i++)
        program_add_target(made, original->targets[i]);
    if (!(made->source.options = memory_duplicate_string(original->source.options)))
        return OCLET_ERROR_OUT_OF_MEMORY;
    made->source.dated = original->source.dated;
    TRY(source_take_file(&made->source, memory_duplicate_string("<checks>"), memory_duplicate_string(code),
                         PLACE_TEXT));
    TRY(source_add_root(&made->source, 0));
    return build_run(made, &(build_request){0});
}

static oclet_status build(twin *self, const oclet_program *original) {
    const cache_store *store = &original->cache;
    const oclet_cache_desc cache = {.folder = store->folder, .off = store->off, .max_bytes = store->max_bytes};
    oclet_program *made = program_create(context_of(original), original->base.label, &cache);
    if (!made)
        return error_last_status();
    saved_error saved = error_save();
    oclet_status status = compile(made, original, self->rewriting.code);
    if (status == OCLET_OK)
        self->program = made;
    else
        object_unref(made);
    if (status == OCLET_ERROR_OUT_OF_MEMORY) {
        free(saved.message);
        return status;
    }
    if (status != OCLET_OK)
        text_print(&self->obstacle, "the driver does not take it with checks: %.600s", error_last()->message);
    error_restore(saved);
    return OCLET_OK;
}

static oclet_status make(twin *self, const oclet_program *original) {
    const char *obstacle = obstacle_in_origin(original);
    if (obstacle)
        text_print(&self->obstacle, "%s", obstacle);
    else
        TRY(generator_rewrite(original, &self->bytes, &self->obstacle));
    if (self->obstacle.failed || self->bytes.failed)
        return error_out_of_memory();
    if (self->obstacle.length > 0)
        return OCLET_OK;
    const char *fault = rewriting_read(&self->rewriting, (oclet_bytes){self->bytes.data, self->bytes.length});
    if (fault == wire_out_of_memory)
        return error_out_of_memory();
    if (fault)
        text_print(&self->obstacle, "what oclet-gen wrote cannot be read: %s", fault);
    else if (*self->rewriting.obstacle)
        text_print(&self->obstacle, "%s", self->rewriting.obstacle);
    else
        TRY(build(self, original));
    return self->obstacle.failed ? error_out_of_memory() : OCLET_OK;
}

static void release_twin(twin *self) {
    object_unref(self->program);
    text_free(&self->obstacle);
    text_free(&self->bytes);
    rewriting_free(&self->rewriting);
    free(self);
}

static oclet_status give_twin(oclet_program *program) {
    twin *made = memory_allocate(1, sizeof *made);
    if (!made)
        return OCLET_ERROR_OUT_OF_MEMORY;
    oclet_status status = make(made, program);
    if (status != OCLET_OK) {
        release_twin(made);
        return status;
    }
    program->twin = made;
    program->release_twin = release_twin;
    return OCLET_OK;
}

static const check_kernel *find_entry(const rewriting *all, const char *name) {
    for (size_t i = 0; i < all->kernel_count; i++)
        if (strcmp(all->kernels[i].name, name) == 0)
            return &all->kernels[i];
    return NULL;
}

oclet_status twin_find_kernel(oclet_kernel *kernel) {
    oclet_program *program = kernel_program(kernel);
    if (!program->twin)
        TRY(give_twin(program));
    const twin *self = program->twin;
    const check_kernel *entry = self->program ? find_entry(&self->rewriting, kernel->signature.name) : NULL;
    kernel_checks *checks = &kernel->checks;
    checks->gap = !self->program ? self->obstacle.data
                  : !entry       ? "Clang did not find it in the source"
                  : *entry->gap  ? entry->gap
                                 : NULL;
    if (!entry || !entry->has_checks)
        return OCLET_OK;
    text name = {0};
    text_print(&name, CHECKED_KERNEL_PREFIX "%s", entry->name);
    if (name.failed)
        return error_out_of_memory();
    checks->looks_up = entry->looks_up;
    if (!(checks->twin = kernel_find(self->program, name.data, name.length)))
        checks->gap = "the driver did not find its checked form";
    text_free(&name);
    return OCLET_OK;
}

void twin_name_gap(oclet_kernel *kernel, bool is_partial, const char *reason) {
    oclet_program *program = kernel_program(kernel);
    if (!program->twin->program) {
        if (!atomic_exchange(&program->twin->was_named, true))
            log_announce(OCLET_LOG_WARNING, "%s and the rest of %s run unchecked: %s", NAME_OF(kernel),
                         NAME_OF(program), reason);
    } else if (!atomic_exchange(is_partial ? &kernel->checks.was_named_partial : &kernel->checks.was_named, true)) {
        log_announce(OCLET_LOG_WARNING, "%s %s: %s", NAME_OF(kernel),
                     is_partial ? "is checked only in part" : "runs unchecked", reason);
    }
}
