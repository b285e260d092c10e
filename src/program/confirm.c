/* Asks the device's compiler about a program that has been built, by building it again with some more text. */
#include <oclet/addon.h>
#include <oclet/detail/wrapper.h>

#include "base/memory.h"
#include "program/build.h"

#include <string.h>

static oclet_status copy_file(source *into, const source_file *file) {
    TRY(source_take_file(into, memory_duplicate_string(file->name), memory_duplicate_string(file->text), file->place));
    for (size_t i = 0; i < file->site_count; i++) {
        include_site site = file->sites[i];
        site.name = memory_duplicate_string(site.name);
        TRY(source_take_site(&into->files[into->file_count - 1], site));
    }
    return OCLET_OK;
}

static oclet_status copy_source(source *into, const source *from) {
    for (size_t i = 0; i < from->file_count; i++)
        TRY(copy_file(into, &from->files[i]));
    for (size_t i = 0; i < from->root_count; i++)
        TRY(source_add_root(into, from->roots[i]));
    for (size_t i = 0; i < from->folder_count; i++)
        TRY(source_take_folder(into, memory_duplicate_string(from->folders[i])));
    into->dated = from->dated;
    if (!(into->options = memory_duplicate_string(from->options)))
        return OCLET_ERROR_OUT_OF_MEMORY;
    return from->unfollowed ? source_set_unfollowed(into, "%s", from->unfollowed) : OCLET_OK;
}

static oclet_status build_extended(oclet_program *extended, const oclet_program *program, oclet_source checks) {
    source *whole = &extended->source;
    for (size_t i = 0; i < program->target_count; i++)
        program_add_target(extended, program->targets[i]);
    TRY(copy_source(whole, &program->source));
    TRY(source_take_file(whole, memory_duplicate_string(checks.name), memory_duplicate_string(checks.text),
                         PLACE_TEXT));
    TRY(source_add_root(whole, whole->file_count - 1));
    return build_run(extended, &(build_request){0});
}

static bool can_be_extended(const oclet_program *program) {
    return program->source.root_count > 0 && !program->linkable;
}

oclet_status oclet_program_confirm(oclet_program *program, oclet_source checks) {
    TRY(program_check(program, NULL, __func__));
    if (!checks.name || !checks.text)
        return FAIL_INVALID("%s: the checks need a name and a text", __func__);
    if (!can_be_extended(program))
        return FAIL(OCLET_ERROR_UNSUPPORTED, "%s has no source for the compiler to be asked about", NAME_OF(program));
    oclet_program *extended = program_create(context_of(program), program->base.label, NULL);
    oclet_status status = extended ? build_extended(extended, program, checks) : error_last_status();
    object_unref(extended);
    return status;
}

static bool was_built_with(const oclet_program *program, const char *checks) {
    for (size_t i = 0; i < program->source.file_count; i++)
        if (strcmp(program->source.files[i].text, checks) == 0)
            return true;
    return false;
}

oclet_program *oclet_wrapper_confirm_(oclet_program *program, oclet_source checks) {
    if (!program_is_there(program) || !can_be_extended(program) || was_built_with(program, checks.text))
        return program;
    oclet_status status = oclet_program_confirm(program, checks);
    if (status == OCLET_OK || status == OCLET_ERROR_UNSUPPORTED) // a device may have no compiler
        return program;
    oclet_release(program);
    return NULL;
}
