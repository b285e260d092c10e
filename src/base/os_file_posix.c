#define _GNU_SOURCE
#include "base/os_file_native.h"

#include "base/os.h"
#include "base/util.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define CACHES_IN_HOME "Library/Caches"
#else
#define CACHES_IN_HOME ".cache"
#endif

static int result_of(int returned) {
    return returned == 0 ? 0 : errno;
}

static int64_t age_of(const struct stat *status) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t age;
    if (__builtin_mul_overflow(now.tv_sec - status->st_mtim.tv_sec, SECOND, &age) ||
        __builtin_add_overflow(age, now.tv_nsec - status->st_mtim.tv_nsec, &age))
        return INT64_MAX;
    return age;
}

bool os_file_describe(const char *path, os_file_info *info) {
    struct stat status;
    int reason = result_of(stat(path, &status));
    if (reason != 0 || !S_ISREG(status.st_mode)) {
        errno = native_reason_for_no_file(reason);
        return false;
    }
    uint64_t stamp = (uint64_t)status.st_mtim.tv_sec * SECOND + (uint64_t)status.st_mtim.tv_nsec;
    *info = (os_file_info){{(uint64_t)status.st_dev, status.st_ino}, (uint64_t)status.st_size, age_of(&status), stamp};
    return true;
}

bool os_path_is_absolute(const char *path) {
    return *path == '/';
}

void os_path_absolute(const char *path, text *absolute) {
    char *current = os_path_is_absolute(path) ? NULL : getcwd(NULL, 0);
    text_print(absolute, "%s%s%s", current ? current : "", current ? "/" : "", path);
    free(current);
}

int native_make_folder(const char *path) {
    return result_of(mkdir(path, S_IRWXU));
}

static int check_access(const char *path, int rights) {
#ifdef __ANDROID__ // it refuses AT_EACCESS, and has no set-user-ID programs
    return result_of(access(path, rights));
#else
    return result_of(faccessat(AT_FDCWD, path, rights, AT_EACCESS));
#endif
}

int os_check_writable(const char *folder) {
    return check_access(folder, W_OK | X_OK);
}

bool native_temporary_parent(size_t index, text *path) {
    const char *parents[] = {os_variable("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm"};
    if (index < COUNT_OF(parents) && parents[index])
        text_print(path, "%s", parents[index]);
    return index < COUNT_OF(parents);
}

int native_make_unique_folder(char *pattern) {
    return mkdtemp(pattern) ? 0 : errno;
}

bool native_is_private_folder(const char *path, int64_t *age) {
    struct stat status;
    if (lstat(path, &status) != 0)
        return false;
    *age = age_of(&status);
    return S_ISDIR(status.st_mode) && status.st_uid == geteuid() && !(status.st_mode & (S_IRWXG | S_IRWXO));
}

static int remove_visited(const char *path, const struct stat *status, int type, struct FTW *position) {
    (void)status, (void)type, (void)position;
    remove(path);
    return 0;
}

void os_remove_tree(const char *path) {
    nftw(path, remove_visited, 8, FTW_DEPTH | FTW_PHYS);
}

int os_remove(const char *path) {
    return result_of(unlink(path));
}

int os_make_link(const char *target, const char *path) {
    return result_of(symlink(target, path));
}

FILE *os_stream_open(const char *path, os_stream_mode mode) {
    return fopen(path, mode == OS_STREAM_WRITE ? "wbe" : "rbe");
}

static int open_file(const char *path, int flags, mode_t mode, int *descriptor) {
    return (*descriptor = open(path, flags | O_CLOEXEC, mode)) >= 0 ? 0 : errno;
}

// Only root may keep another's ownership. Rights that were meant for one group must not pass to another.
static bool keep_permissions(int descriptor, const struct stat *old) {
    bool same_group =
        fchown(descriptor, old->st_uid, old->st_gid) == 0 || fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    return fchmod(descriptor, old->st_mode & (same_group ? 0777 : 0707)) == 0 || errno == EPERM; // as on FAT
}

int native_create(const char *path, const char *model, int *descriptor) {
    struct stat old;
    bool has_model = model && stat(model, &old) == 0;
    int reason = open_file(path, O_WRONLY | O_CREAT | O_EXCL, model && !has_model ? 0666 : 0600, descriptor);
    if (reason == 0 && has_model && !keep_permissions(*descriptor, &old)) {
        reason = errno;
        close(*descriptor);
        unlink(path);
    }
    return reason;
}

int native_open_device(const char *path, int *descriptor) {
    return open_file(path, O_WRONLY, 0, descriptor);
}

int native_open_private(const char *path, int *descriptor, uint64_t *bytes) {
    int reason = open_file(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW, 0, descriptor);
    if (reason != 0)
        return reason;
    struct stat status;
    if (fstat(*descriptor, &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid() ||
        (status.st_mode & (S_IWGRP | S_IWOTH))) {
        close(*descriptor);
        return EPERM;
    }
    *bytes = (uint64_t)status.st_size;
    futimens(*descriptor, NULL);
    return 0;
}

uint64_t native_file_limit(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : UINT64_MAX;
}

int os_file_sync(int descriptor) {
    return result_of(fsync(descriptor));
}

int os_rename(const char *from, const char *to) {
    return result_of(rename(from, to));
}

// Makes `path` that of `name`, as seen from the folder that holds it.
static int step_beside(char path[PATH_MAX], const char *name) {
    const char *slash = *name == '/' ? NULL : strrchr(path, '/');
    size_t kept = slash ? (size_t)(slash + 1 - path) : 0;
    return (size_t)snprintf(path + kept, PATH_MAX - kept, "%s", name) < PATH_MAX - kept ? 0 : ENAMETOOLONG;
}

// By hand: realpath refuses a link whose file is yet to be made, and looks through /dev/fd.
static int follow_links(const char *start, os_target *target) {
    enum { MAX_LINKS = 40 }; // as in Linux
    char path[PATH_MAX] = "", scratch[PATH_MAX], folder[PATH_MAX];
    int reason = step_beside(path, start);
    for (int links = 0; reason == 0 && links < MAX_LINKS; links++) {
        const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
        if ((reason = step_beside(memcpy(scratch, path, sizeof path), ".")) || !realpath(scratch, folder))
            return reason ? reason : errno;
        if (realpath("/dev/fd", scratch) && strcmp(folder, scratch) == 0) {
            target->descriptor = (int)strtol(name, NULL, 10);
            return 0;
        }
        ssize_t length = readlink(path, scratch, PATH_MAX - 1);
        if (length < 0) {
            text_print(&target->path, "%s/%s", folder, name);
            return target->path.failed ? ENOMEM : 0;
        }
        scratch[length] = '\0';
        reason = step_beside(path, scratch);
    }
    return reason ? reason : ELOOP;
}

int os_find_target(const char *path, os_target *target) {
    *target = (os_target){.descriptor = -1};
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists ? S_ISDIR(status.st_mode) : errno != ENOENT)
        return exists ? EISDIR : errno;
    int reason = follow_links(path, target);
    if (reason != 0 || !exists)
        return reason == 0 && target->descriptor >= 0 ? EBADF : reason;
    if (!S_ISREG(status.st_mode))
        text_free(&target->path);
    return target->descriptor >= 0 ? 0 : check_access(path, W_OK);
}

int os_folder_list(const char *path, bool (*visit)(const char *name, void *data), void *data) {
    DIR *folder = opendir(path);
    if (!folder)
        return errno;
    for (const struct dirent *entry; (entry = readdir(folder)) && visit(entry->d_name, data);) {
    }
    closedir(folder);
    return 0;
}

// The XDG specification says to ignore a relative path.
bool os_cache_folder(text *path) {
    const char *given = os_variable("XDG_CACHE_HOME"), *home = os_variable("HOME");
    if (given && os_path_is_absolute(given))
        text_print(path, "%s", given);
    else if (home && os_path_is_absolute(home))
        text_print(path, "%s/" CACHES_IN_HOME, home);
    else
        return false;
    return true;
}
