#include "output.h"

#include "tool.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_LINKS = 40 }; // as in Linux

static output *outputs; // all that are prepared

static oclet_status fail_write(const output *self) {
    return fail_errno("write", self->path);
}

static oclet_status fail_write_with(const output *self, int code) {
    errno = code;
    return fail_write(self);
}

// Removes the temporary files, and then lets the signal take its course.
static void on_signal(int number) {
    for (const output *each = outputs; each; each = each->next)
        if (*each->temporary)
            unlink(each->temporary);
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

// Writes the path of `name` as seen from the folder that holds `path`.
static oclet_status name_beside(const output *self, const char *path, const char *name, char result[PATH_MAX]) {
    const char *slash = *name == '/' ? NULL : strrchr(path, '/');
    int length = snprintf(result, PATH_MAX, "%.*s%s", slash ? (int)(slash - path + 1) : 0, path, name);
    return length < PATH_MAX ? OCLET_OK : fail_write_with(self, ENAMETOOLONG);
}

// Follows links by hand: realpath refuses one whose file is yet to be made, and looks through /dev/fd.
static oclet_status find_target(output *self, int *descriptor) {
    char path[PATH_MAX], scratch[PATH_MAX], folder[PATH_MAX], descriptors[PATH_MAX];
    TRY(name_beside(self, "", self->path, path));
    for (int links = 0; links < MAX_LINKS; links++) {
        const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
        TRY(name_beside(self, path, ".", scratch));
        if (!realpath(scratch, folder))
            return fail_write(self);
        if (realpath("/dev/fd", descriptors) && strcmp(folder, descriptors) == 0) {
            *descriptor = (int)strtol(name, NULL, 10);
            return self->exists ? OCLET_OK : fail_write_with(self, EBADF);
        }
        if (snprintf(self->target, PATH_MAX, "%s/%s", folder, name) >= PATH_MAX)
            return fail_write_with(self, ENAMETOOLONG);
        ssize_t length = readlink(self->target, scratch, PATH_MAX - 1);
        if (length < 0)
            return OCLET_OK;
        scratch[length] = '\0';
        TRY(name_beside(self, self->target, scratch, path));
    }
    return fail_write_with(self, ELOOP);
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

static oclet_status open_temporary(output *self) {
    static unsigned serial;
    char name[64], path[PATH_MAX];
    int descriptor;
    do {
        snprintf(name, sizeof name, ".oclet-%ld-%u", (long)getpid(), serial++);
        TRY(name_beside(self, self->target, name, path));
        descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, self->exists ? 0600 : 0666);
    } while (descriptor < 0 && errno == EEXIST);
    if (descriptor < 0)
        return fail_errno("create a file in the folder of", self->path);
    memcpy(self->temporary, path, sizeof path);
    return open_stream(self, descriptor);
}

static void abandon_stream(output *self) {
    if (self->stream)
        fclose(self->stream);
    if (*self->temporary)
        unlink(self->temporary);
    self->stream = NULL;
    *self->temporary = '\0';
}

// Any number of outputs may go to a device such as /dev/null.
static bool collide(const output *a, const output *b) {
    if (a->exists && b->exists)
        return a->facts.st_dev == b->facts.st_dev && a->facts.st_ino == b->facts.st_ino && !S_ISCHR(a->facts.st_mode);
    return *a->target && strcmp(a->target, b->target) == 0;
}

oclet_status output_prepare(output *self, const char *path) {
    *self = (output){.path = path, .next = outputs};
    outputs = self;
    self->exists = stat(path, &self->facts) == 0;
    if (!self->exists && errno != ENOENT)
        return fail_write(self);
    if (self->exists && S_ISDIR(self->facts.st_mode))
        return fail_write_with(self, EISDIR);
    int descriptor = -1;
    TRY(find_target(self, &descriptor));
    if (descriptor >= 0 || (self->exists && !S_ISREG(self->facts.st_mode)))
        *self->target = '\0';
    for (const output *other = self->next; other; other = other->next)
        if (collide(self, other) || (descriptor >= 0 && descriptor == other->descriptor))
            return FAIL_USAGE("two outputs go to the same file: %s and %s", other->path, path);
    if ((self->descriptor = descriptor) >= 0)
        return take_descriptor(self, descriptor);
    if (self->exists && access(path, W_OK) != 0)
        return fail_write(self);
    oclet_status status = *self->target ? open_temporary(self) : OCLET_OK;
    abandon_stream(self);
    return status;
}

oclet_status output_open(output *self) {
    handle_signals();
    if (self->stream)
        return OCLET_OK;
    return *self->target ? open_temporary(self) : open_stream(self, open(self->path, O_WRONLY | O_CLOEXEC));
}

// Only root may keep another's ownership. Rights that were meant for one group must not pass to another.
static bool keep_permissions(int descriptor, const struct stat *old) {
    bool same_group =
        fchown(descriptor, old->st_uid, old->st_gid) == 0 || fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    mode_t mode = old->st_mode & (same_group ? 0777 : 0707);
    return fchmod(descriptor, mode) == 0 || errno == EPERM; // as on FAT, which has none
}

oclet_status output_close(output *self) {
    if (ferror(self->stream) || fflush(self->stream) != 0)
        return fail_write(self);
    // The old contents are given up only once the new ones would survive a power cut.
    int descriptor = fileno(self->stream);
    if (*self->temporary && self->exists && (!keep_permissions(descriptor, &self->facts) || fsync(descriptor) != 0))
        return fail_write(self);
    FILE *stream = self->stream;
    self->stream = NULL;
    return fclose(stream) == 0 ? OCLET_OK : fail_write(self);
}

oclet_status output_commit(output *self) {
    if (*self->temporary && rename(self->temporary, self->target) != 0)
        return fail_write(self);
    *self->temporary = '\0';
    return OCLET_OK;
}

void output_discard(output *self) {
    abandon_stream(self);
    for (output **link = &outputs; *link; link = &(*link)->next) {
        if (*link == self) {
            *link = self->next;
            return;
        }
    }
}
