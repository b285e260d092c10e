#include "test.h"

#include <dirent.h>
#include <ftw.h>
#include <limits.h>
#include <malloc.h>
#include <sched.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

extern size_t fake_live_objects(void) __attribute__((weak));

bool system_run_apart(const char *name, int (*run)(const void *data), const void *data, unsigned seconds) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        alarm(seconds);
        exit(run(data));
    }
    int status = -1;
    if (child > 0 && waitpid(child, &status, 0) == child && WIFSIGNALED(status))
        print_error("%s died: %s\n", name, strsignal(WTERMSIG(status)));
    return status == 0;
}

system_counter system_fake_live_objects(void) {
    return fake_live_objects;
}

bool system_keep_to_one_core(void) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    return sched_setaffinity(0, sizeof one, &one) == 0;
}

size_t system_heap_bytes(void) {
    return mallinfo2().uordblks;
}

const char *system_make_temporary_folder(void) {
    static char path[PATH_MAX];
    const char *parent = getenv("TMPDIR");
    snprintf(path, sizeof path, "%s/oclet-test-XXXXXX", parent ? parent : "/tmp");
    return mkdtemp(path);
}

bool system_make_folder(const char *path) {
    return mkdir(path, 0700) == 0;
}

FILE *system_open(const char *path, const char *mode) {
    return fopen(path, mode);
}

bool system_exists(const char *path) {
    return access(path, F_OK) == 0;
}

void system_list_folder(const char *path, void (*visit)(const char *name, void *data), void *data) {
    DIR *folder = opendir(path);
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        visit(entry->d_name, data);
    closedir(folder);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position) {
    (void)status, (void)type, (void)position;
    return remove(path);
}

void system_remove_tree(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void system_set_age(const char *path, long seconds) {
    struct timeval then;
    gettimeofday(&then, NULL);
    then.tv_sec -= seconds;
    assert_int_equal(utimes(path, (struct timeval[]){then, then}), 0);
}

bool system_make_special_file(const char *path) {
    return mkfifo(path, 0600) == 0;
}

bool system_is_private(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !(status.st_mode & (S_IRWXG | S_IRWXO));
}

bool system_let_others_write(const char *path) {
    return chmod(path, 0666) == 0;
}
