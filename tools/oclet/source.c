#include "source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static oclet_status add_options(source *self, const char *value) {
    size_t length = self->options_length + strlen(" ") + strlen(value);
    char *joined = realloc(self->options, length + 1);
    if (!joined)
        return fail_errno("keep", value);
    stpcpy(stpcpy(joined + self->options_length, " "), value);
    self->options = joined;
    self->options_length = length;
    return OCLET_OK;
}

static oclet_status add_define(source *self, char *value) {
    char *equals = strchr(value, '=');
    if (!*value || equals == value)
        return FAIL_USAGE("-D takes NAME or NAME=VALUE, not \"%s\"", value);
    oclet_define *defines = reallocarray(self->defines, self->define_count + 1, sizeof *defines);
    if (!defines)
        return fail_errno("keep", value);
    if (equals)
        *equals = '\0';
    defines[self->define_count++] = (oclet_define){.name = value, .text = equals ? equals + 1 : NULL};
    self->defines = defines;
    return OCLET_OK;
}

static oclet_status add_folder(source *self, const char *value) {
    const char **folders = reallocarray(self->folders, self->folder_count + 1, sizeof *folders);
    if (!folders)
        return fail_errno("keep", value);
    folders[self->folder_count++] = value;
    self->folders = folders;
    return OCLET_OK;
}

oclet_status source_take_option(source *self, int code, char *value) {
    switch (code) {
    case 'D':
        return add_define(self, value);
    case 'I':
        return add_folder(self, value);
    case OPTION_OPTIONS:
        return add_options(self, value);
    case OPTION_CHECK:
        self->checks = true;
        return OCLET_OK;
    default:
        self->selector = value;
        return OCLET_OK;
    }
}

oclet_program_desc source_describe(const source *self, oclet_build_config *config) {
    *config = (oclet_build_config){.defines = self->defines, .define_count = self->define_count};
    return (oclet_program_desc){
        .path = self->path,
        .include_folders = self->folders,
        .include_folder_count = self->folder_count,
        .config = config,
        .options = self->options,
    };
}

oclet_status source_build(source *self) {
    self->context = oclet_context_create(&(oclet_context_desc){
        .filter = {.selector = self->selector, .images = self->needs_images}, .check = self->checks});
    if (!self->context)
        return oclet_last_error()->status;
    oclet_build_config config;
    const oclet_program_desc desc = source_describe(self, &config);
    self->program = oclet_program_start(self->context, &desc, NULL, NULL);
    if (!self->program)
        return oclet_last_error()->status;
    TRY(oclet_program_wait(self->program));
    fputs(oclet_program_log(self->program, 0), stderr);
    return OCLET_OK;
}

oclet_status source_check_is_no_input(const source *self, const char *path) {
    bool is_input = are_one_file(self->path, path);
    for (size_t i = 0; !is_input && oclet_program_source(self->program, i).name; i++)
        is_input = are_one_file(oclet_program_source(self->program, i).name, path);
    struct stat facts;
    if (is_input && stat(path, &facts) == 0 && S_ISREG(facts.st_mode))
        return FAIL_INVALID("the output would overwrite %s, which the program is built from", path);
    return OCLET_OK;
}

oclet_status source_close(source *self, oclet_status status) {
    oclet_status closed = self->context ? oclet_context_close(self->context) : OCLET_OK;
    free(self->options);
    free(self->defines);
    free(self->folders);
    return status != OCLET_OK ? status : closed;
}
