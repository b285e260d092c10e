#include "source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static oclet_status append_option(source *self, const char *flag, const char *value) {
    char *joined;
    if (asprintf(&joined, "%s %s%s", self->options ? self->options : "", flag, value) < 0)
        return fail_errno("keep", value);
    free(self->options);
    self->options = joined;
    return OCLET_OK;
}

oclet_status source_take_option(source *self, int code, char *value) {
    if (code != OPTION_DEVICE)
        return append_option(self, code == 'D' ? "-D " : code == 'I' ? "-I " : "", value);
    self->selector = value;
    return OCLET_OK;
}

oclet_status source_build(source *self) {
    self->context = oclet_context_create(&(oclet_context_desc){.filter.selector = self->selector});
    if (!self->context)
        return oclet_last_error()->status;
    self->program =
        oclet_program_build(self->context, &(oclet_program_desc){.path = self->path, .options = self->options});
    if (!self->program)
        return oclet_last_error()->status;
    const char *log = oclet_program_log(self->program, 0);
    if (strcasestr(log, "warning")) // some drivers also log their progress
        fprintf(stderr, "%s%s", log, log[strlen(log) - 1] == '\n' ? "" : "\n");
    return OCLET_OK;
}

oclet_status source_close(source *self, oclet_status status) {
    oclet_status closed = self->context ? oclet_context_close(self->context) : OCLET_OK;
    free(self->options);
    return status != OCLET_OK ? status : closed;
}
