#include "program/request.h"

#include "base/file.h"
#include "base/memory.h"
#include "program/source/gather.h"

#include <stdlib.h>
#include <string.h>

static oclet_status check_desc(const oclet_program_desc *desc, const char *call) {
    if (!desc ||
        !!desc->source + !!desc->path + !!desc->sources + !!desc->spirv.data + !!desc->saved.data + !!desc->binaries !=
            1)
        return FAIL_INVALID("%s: give either source or path, or else one of sources, spirv, saved and binaries", call);
    const oclet_build_config *config = desc->config ? desc->config : &(oclet_build_config){0};
    const struct {
        const char *name;
        const void *items;
        size_t count;
        bool may_be_empty;
    } lists[] = {
        {"sources", desc->sources, desc->source_count},
        {"binaries", desc->binaries, desc->binary_count},
        {"include_folders", desc->include_folders, desc->include_folder_count, true},
        {"headers", desc->headers, desc->header_count, true},
        {"defines", config->defines, config->define_count, true},
        {"devices", config->devices, config->device_count},
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        if (lists[i].items ? lists[i].count == 0 && !lists[i].may_be_empty : lists[i].count > 0)
            return FAIL_INVALID("%s: give both %s and their count, or neither", call, lists[i].name);
    return OCLET_OK;
}

static oclet_status choose_devices(oclet_program *program, const oclet_build_config *config, const char *call) {
    const oclet_context_info *context = &context_of(program)->info;
    bool chosen = config && config->devices;
    for (size_t i = 0; i < (chosen ? config->device_count : context->device_count); i++) {
        const oclet_device *device = chosen ? config->devices[i] : context->devices[i];
        TRY(object_check(device, &device_class, NULL, call));
        size_t index = 0;
        while (index < context->device_count && context->devices[index] != device)
            index++;
        if (index == context->device_count)
            return FAIL_INVALID("%s: %s is not in %s", call, NAME_OF(device), NAME_OF(context_of(program)));
        if (program->builds[index].status != OCLET_BUILD_NONE)
            return FAIL_INVALID("%s: %s is listed twice", call, NAME_OF(device));
        program_add_target(program, index);
    }
    return OCLET_OK;
}

// For what has been through the preprocessor already, where they would do nothing.
static oclet_status read_options_only(source *into, const oclet_program_desc *desc, const char *what) {
    TRY(source_gather(into, &(oclet_program_desc){.config = desc->config, .options = desc->options}, NULL));
    if (into->root_count > 0 || into->folder_count > 0 || desc->header_count > 0 || desc->include_folder_count > 0)
        return FAIL_INVALID("defines, headers and include folders cannot change %s", what);
    return OCLET_OK;
}

static bool is_spirv(oclet_bytes bytes) {
    return bytes.size >= 4 &&
           (!memcmp(bytes.data, "\x03\x02\x23\x07", 4) || !memcmp(bytes.data, "\x07\x23\x02\x03", 4));
}

static oclet_status read_spirv(oclet_program *program, const oclet_program_desc *desc, oclet_bytes module) {
    enum { WORD_BYTES = 4, HEADER_BYTES = 5 * WORD_BYTES };
    if (!is_spirv(module) || module.size % WORD_BYTES != 0 || module.size <= HEADER_BYTES)
        return FAIL_INVALID("%s is not a whole SPIR-V module", NAME_OF(program));
    TRY(read_options_only(&program->source, desc, "SPIR-V"));
    program->source.spirv = (oclet_bytes){memory_duplicate(module.data, module.size), module.size};
    return program->source.spirv.data ? OCLET_OK : OCLET_ERROR_OUT_OF_MEMORY;
}

static oclet_status read_saved(oclet_program *program, const oclet_program_desc *desc, oclet_bytes file) {
    source given = {0};
    oclet_status status = read_options_only(&given, desc, "a saved program");
    if (status == OCLET_OK && *given.options)
        status = FAIL_INVALID("options cannot change a saved program, which has its own");
    source_free(&given);
    TRY(status);
    char *copy = memory_duplicate(file.data, file.size);
    const char *fault = copy ? archive_read(&program->saved, copy, file.size, &program->source) : wire_out_of_memory;
    if (fault == wire_out_of_memory)
        return error_out_of_memory();
    return fault ? FAIL_INVALID("cannot load %s: %s", desc->path ? desc->path : NAME_OF(program), fault) : OCLET_OK;
}

static oclet_status read_binaries(build_request *self, oclet_program *program, const oclet_program_desc *desc) {
    if (desc->binary_count != program->target_count)
        return FAIL_INVALID("%s is for %u device%s, but the count of binaries is %zu", NAME_OF(program),
                            program->target_count, plural(program->target_count), desc->binary_count);
    TRY(read_options_only(&program->source, desc, "a binary"));
    if (!(self->binaries = memory_allocate(desc->binary_count, sizeof *self->binaries)))
        return OCLET_ERROR_OUT_OF_MEMORY;
    for (; self->binary_count < desc->binary_count; self->binary_count++) {
        oclet_bytes given = desc->binaries[self->binary_count];
        if (!given.data || given.size == 0)
            return FAIL_INVALID("binary %zu of %s is empty", self->binary_count + 1, NAME_OF(program));
        void *copy = memory_duplicate(given.data, given.size);
        if (!copy)
            return OCLET_ERROR_OUT_OF_MEMORY;
        self->binaries[self->binary_count] = (oclet_bytes){copy, given.size};
    }
    return OCLET_OK;
}

static oclet_status read_path(oclet_program *program, const oclet_program_desc *desc, request_goal goal) {
    text contents = {0};
    oclet_status status =
        file_read(desc->path, goal == GOAL_SAVED ? ARCHIVE_MAX_BYTES : OCLET_MAX_SOURCE_BYTES, &contents);
    oclet_bytes bytes = {text_string(&contents), contents.length};
    if (status == OCLET_OK)
        status = goal == GOAL_SAVED || archive_is_recognised(bytes) ? read_saved(program, desc, bytes)
                 : is_spirv(bytes)                                  ? read_spirv(program, desc, bytes)
                                                                    : source_gather(&program->source, desc, &contents);
    text_free(&contents);
    return status;
}

static oclet_status read_input(build_request *self, oclet_program *program, const oclet_program_desc *desc,
                               request_goal goal) {
    if (desc->path)
        return read_path(program, desc, goal);
    if (desc->spirv.data)
        return read_spirv(program, desc, desc->spirv);
    if (desc->saved.data)
        return read_saved(program, desc, desc->saved);
    return desc->binaries ? read_binaries(self, program, desc) : source_gather(&program->source, desc, NULL);
}

static oclet_status fill(build_request *self, oclet_program *program, const oclet_program_desc *desc, request_goal goal,
                         const char *call) {
    program->linkable = goal == GOAL_OBJECT;
    TRY(choose_devices(program, desc->config, call));
    TRY(read_input(self, program, desc, goal));
    if (program->linkable && (self->binaries || program->saved.bytes))
        return FAIL_INVALID("%s: %s has been compiled already", call, NAME_OF(program));
    return OCLET_OK;
}

oclet_program *request_open(build_request *self, oclet_context *context, const oclet_program_desc *desc,
                            request_goal goal, const char *call) {
    *self = (build_request){0};
    if (object_check(context, &context_class, NULL, call) != OCLET_OK || check_desc(desc, call) != OCLET_OK)
        return NULL;
    const char *name = desc->sources ? desc->sources[desc->source_count - 1].name : desc->path;
    oclet_program *program = program_create(context, desc->label ? desc->label : name, &desc->cache);
    if (!program || fill(self, program, desc, goal, call) == OCLET_OK)
        return program;
    request_close(self);
    object_unref(program);
    return NULL;
}

void request_close(build_request *self) {
    for (size_t i = 0; i < self->binary_count; i++)
        free((void *)self->binaries[i].data);
    free(self->binaries);
}
