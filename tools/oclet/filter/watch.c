#include "watch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// A file must also stay the same for this long, so that a save in several steps is seen as one.
static const struct timespec poll_interval = {.tv_nsec = 50 * 1000 * 1000};

// All zeros for a file that does not exist.
typedef struct stamp {
    int64_t device, inode, bytes, changed_ns;
} stamp;

typedef struct watched {
    char *path;
    stamp seen;
} watched;

typedef struct watcher {
    watched *files;
    size_t count;
    pid_t round; // or 0 between rounds
} watcher;

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)time.tv_sec * 1000 * 1000 * 1000 + time.tv_nsec;
}

// The time of the last change, unlike that of the last write, cannot be set back.
static stamp stamp_of(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0)
        return (stamp){0};
    return (stamp){(int64_t)facts.st_dev, (int64_t)facts.st_ino, facts.st_size, nanoseconds(facts.st_ctim)};
}

// Whether anything has changed since the last look.
static bool look(watcher *self) {
    bool changed = false;
    for (size_t i = 0; i < self->count; i++) {
        stamp now = stamp_of(self->files[i].path);
        changed |= memcmp(&now, &self->files[i].seen, sizeof now) != 0;
        self->files[i].seen = now;
    }
    return changed;
}

// The round may have read a new file before it last changed. If so, it is noted as missing, which the next look mends.
static oclet_status keep(watcher *self, const char *path, int64_t round_start_ns) {
    for (size_t i = 0; i < self->count; i++)
        if (strcmp(self->files[i].path, path) == 0)
            return OCLET_OK;
    watched *files = reallocarray(self->files, self->count + 1, sizeof *files);
    if (files)
        self->files = files;
    char *copy = files ? strdup(path) : NULL;
    if (!copy)
        return fail_errno("watch", path);
    stamp now = stamp_of(path);
    files[self->count++] = (watched){copy, now.changed_ns < round_start_ns ? now : (stamp){0}};
    return OCLET_OK;
}

static oclet_status take_names(watcher *self, FILE *names, int64_t round_start_ns) {
    char *path = NULL;
    size_t capacity = 0;
    oclet_status status = OCLET_OK;
    while (status == OCLET_OK && getdelim(&path, &capacity, '\0', names) > 0)
        status = keep(self, path, round_start_ns);
    free(path);
    return status;
}

static void notice_end_of_round(watcher *self) {
    int ending;
    if (self->round == 0 || waitpid(self->round, &ending, WNOHANG) == 0)
        return;
    self->round = 0;
    if (WIFSIGNALED(ending))
        fprintf(stderr, "oclet: the run ended early: %s\n", strsignal(WTERMSIG(ending)));
    fputs("Waiting for changes; Ctrl-C ends.\n", stderr);
}

static void wait_for_change(watcher *self) {
    do {
        nanosleep(&poll_interval, NULL);
        notice_end_of_round(self);
    } while (!look(self));
    if (self->round != 0 && kill(self->round, SIGTERM) == 0)
        waitpid(self->round, NULL, 0);
    do
        nanosleep(&poll_interval, NULL);
    while (look(self));
    fputc('\n', stderr);
}

// Each process gets its own end of the pipe in `names`.
static oclet_status fork_round(watcher *self, FILE **names) {
    int ends[2];
    pid_t parent = getpid();
    if (pipe2(ends, O_CLOEXEC) != 0 || (self->round = fork()) < 0)
        return fail_errno("start", "a process");
    bool in_round = self->round == 0;
    if (in_round && (prctl(PR_SET_PDEATHSIG, SIGTERM) != 0 || getppid() != parent))
        _exit(EXIT_FAILURE);
    close(ends[!in_round]);
    *names = fdopen(ends[in_round], in_round ? "w" : "r");
    return *names ? OCLET_OK : fail_errno("open", "a pipe");
}

static oclet_status watch(watcher *self, watch_round *round) {
    for (;;) {
        struct timespec start;
        clock_gettime(CLOCK_REALTIME_COARSE, &start); // the clock that files are stamped by
        FILE *names = NULL;
        TRY(fork_round(self, &names));
        if (self->round == 0) {
            round->names = names;
            return OCLET_OK;
        }
        oclet_status status = take_names(self, names, nanoseconds(start));
        fclose(names);
        TRY(status);
        wait_for_change(self);
    }
}

oclet_status watch_start(watch_round *round) {
    watcher self = {0};
    signal(SIGTERM, SIG_DFL); // in case the parent process ignored these
    signal(SIGCHLD, SIG_DFL);
    oclet_status status = watch(&self, round);
    for (size_t i = 0; i < self.count; i++)
        free(self.files[i].path);
    free(self.files);
    return status;
}

void watch_add(watch_round *round, const char *path) {
    if (!round->names)
        return;
    fwrite(path, 1, strlen(path) + 1, round->names);
    fflush(round->names); // the compiler may yet crash
}

static void add_in_folder(watch_round *round, const char *folder, size_t folder_length, const char *name,
                          size_t length) {
    char path[PATH_MAX];
    int skipped = *name == '/' ? 0 : (int)folder_length;
    if (snprintf(path, sizeof path, "%.*s%s%.*s", skipped, folder, skipped ? "/" : "", (int)length, name) < PATH_MAX)
        watch_add(round, path);
}

void watch_add_sources(watch_round *round, const source *built) {
    if (!built->program)
        return;
    // Every driver's compiler is a Clang, which stops at "'NAME' file not found".
    const char *log = oclet_program_log(built->program, 0), *end = strstr(log, "' file not found");
    const char *quote = end ? memrchr(log, '\'', (size_t)(end - log)) : NULL;
    size_t length = quote ? (size_t)(end - quote - 1) : 0;
    const char *path;
    for (size_t i = 0; (path = oclet_program_source(built->program, i).name); i++) {
        const char *slash = strrchr(path, '/');
        watch_add(round, path);
        if (quote)
            add_in_folder(round, path, slash ? (size_t)(slash - path + 1) : 0, quote + 1, length);
    }
    for (size_t i = 0; quote && i < built->folder_count; i++)
        add_in_folder(round, built->folders[i], strlen(built->folders[i]), quote + 1, length);
}

void watch_allow_interruption(watch_round *round) {
    if (round->names)
        fclose(round->names);
    round->names = NULL;
}
