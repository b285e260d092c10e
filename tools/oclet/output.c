#include "output.h"

#include "tool.h"

#include "base/os_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static output *outputs; // all that are prepared

static oclet_status fail_write(const output *self) {
    return fail_errno("write", self->path);
}

static oclet_status fail_write_with(const output *self, int code) {
    errno = code;
    return fail_write(self);
}

// Removes the drafts, and then lets the signal take its course.
static void on_signal(int number) {
    for (const output *each = outputs; each; each = each->next)
        if (each->draft)
            unlink(each->draft);
    raise(number);
}

static void handle_signals(void) {
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU, SIGABRT, SIGBUS, SIGSEGV};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction before;
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(endings[i], &action, NULL);
    }
    // With these ignored, the write fails instead.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static oclet_status open_stream(output *self, int descriptor) {
    if (descriptor >= 0 && (self->stream = fdopen(descriptor, "wb")))
        return OCLET_OK;
    oclet_status status = fail_write(self);
    if (descriptor >= 0)
        close(descriptor);
    return status;
}

static oclet_status take_descriptor(output *self, int descriptor) {
    if (isatty(descriptor))
        return FAIL(OCLET_ERROR_IO, "cannot write %s: it is a terminal, and the data is binary", self->path);
    TRY(open_stream(self, fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)));
    return descriptor != STDOUT_FILENO || dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 ? OCLET_OK : fail_write(self);
}

static oclet_status open_draft(output *self) {
    text draft = {0};
    int descriptor, reason = os_draft_create(self->target, OS_FILE_KEPT, &draft, &descriptor);
    if ((errno = reason))
        return fail_errno("create a file in the folder of", self->path);
    self->draft = draft.data;
    return open_stream(self, descriptor);
}

static void forget_draft(output *self) {
    char *draft = self->draft;
    self->draft = NULL; // first, as a signal may come
    free(draft);
}

static void abandon_stream(output *self) {
    if (self->stream)
        fclose(self->stream);
    if (self->draft)
        unlink(self->draft);
    self->stream = NULL;
    forget_draft(self);
}

// Any number of outputs may go to a device such as /dev/null.
static bool collide(const output *a, const output *b) {
    if (a->descriptor >= 0 && a->descriptor == b->descriptor)
        return true;
    if (a->exists && b->exists)
        return a->facts.st_dev == b->facts.st_dev && a->facts.st_ino == b->facts.st_ino && !S_ISCHR(a->facts.st_mode);
    return a->target && b->target && strcmp(a->target, b->target) == 0;
}

oclet_status output_prepare(output *self, const char *path) {
    os_target found;
    int reason = os_find_target(path, &found);
    *self = (output){.path = path, .descriptor = found.descriptor, .target = found.path.data, .next = outputs};
    outputs = self;
    if (reason != 0)
        return fail_write_with(self, reason);
    self->exists = stat(path, &self->facts) == 0;
    for (const output *other = self->next; other; other = other->next)
        if (collide(self, other))
            return FAIL_USAGE("two outputs go to the same file: %s and %s", other->path, path);
    if (self->descriptor >= 0)
        return take_descriptor(self, self->descriptor);
    oclet_status status = self->target ? open_draft(self) : OCLET_OK;
    abandon_stream(self);
    return status;
}

oclet_status output_open(output *self) {
    handle_signals();
    if (self->stream)
        return OCLET_OK;
    return self->target ? open_draft(self) : open_stream(self, open(self->path, O_WRONLY | O_CLOEXEC));
}

oclet_status output_close(output *self) {
    if (ferror(self->stream) || fflush(self->stream) != 0)
        return fail_write(self);
    // The old contents are given up only once the new ones would survive a power cut.
    if (self->draft && self->exists && (errno = os_file_sync(fileno(self->stream))))
        return fail_write(self);
    FILE *stream = self->stream;
    self->stream = NULL;
    return fclose(stream) == 0 ? OCLET_OK : fail_write(self);
}

oclet_status output_commit(output *self) {
    if (self->draft && (errno = os_rename(self->draft, self->target)))
        return fail_write(self);
    forget_draft(self);
    return OCLET_OK;
}

void output_discard(output *self) {
    abandon_stream(self);
    free(self->target);
    self->target = NULL;
    for (output **link = &outputs; *link; link = &(*link)->next) {
        if (*link == self) {
            *link = self->next;
            return;
        }
    }
}
