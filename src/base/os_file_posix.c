#define _GNU_SOURCE
#include "base/os_file.h"

#include "base/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static int result_of(int returned) {
    return returned == 0 ? 0 : errno;
}

bool os_file_describe(const char *path, os_file_info *info) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    *info = (os_file_info){.id = {status.st_dev, status.st_ino}, .bytes = (uint64_t)status.st_size};
    if (__builtin_mul_overflow(now.tv_sec - status.st_mtim.tv_sec, SECOND, &info->age) ||
        __builtin_add_overflow(info->age, now.tv_nsec - status.st_mtim.tv_nsec, &info->age))
        info->age = INT64_MAX;
    return true;
}

void os_path_absolute(const char *path, text *absolute) {
    char *current = os_path_is_absolute(path) ? NULL : getcwd(NULL, 0);
    text_print(absolute, "%s%s%s", current ? current : "", current ? "/" : "", path);
    free(current);
}

int os_make_parents(const char *path) {
    char *copy = strdup(path);
    if (!copy)
        return ENOMEM;
    int reason = 0;
    for (char *slash = copy; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        reason = result_of(mkdir(copy, S_IRWXU));
    }
    free(copy);
    return reason == EEXIST ? 0 : reason;
}

int os_check_writable(const char *folder) {
    return result_of(faccessat(AT_FDCWD, folder, W_OK | X_OK, AT_EACCESS));
}

#define TEMPORARY_NAME "oclet-headers-XXXXXX"

static bool remove_if_abandoned(const char *name, void *parent) {
    enum { DAY = 24 * 60 * 60 };
    if (strlen(name) != strlen(TEMPORARY_NAME) || strncmp(name, TEMPORARY_NAME, strcspn(TEMPORARY_NAME, "X")) != 0)
        return true;
    text path = {0};
    text_print(&path, "%s/%s", (const char *)parent, name);
    struct stat status;
    if (!path.failed && lstat(path.data, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
        !(status.st_mode & (S_IRWXG | S_IRWXO)) && status.st_mtime < time(NULL) - DAY)
        os_remove_tree(path.data);
    text_free(&path);
    return true;
}

int os_make_temporary_folder(text *path) {
    static atomic_flag swept = ATOMIC_FLAG_INIT;
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-";
    const char *parents[] = {os_variable("TMPDIR"), "/tmp", "/var/tmp", "/dev/shm"};
    int reason = ENOENT;
    for (size_t i = 0; i < sizeof parents / sizeof *parents && reason != 0; i++) {
        if (!parents[i] || !os_path_is_absolute(parents[i]) || parents[i][strspn(parents[i], plain)])
            continue;
        text_print(path, "%s/" TEMPORARY_NAME, parents[i]);
        if ((reason = path->failed ? ENOMEM : mkdtemp(path->data) ? 0 : errno))
            text_free(path);
        else if (!atomic_flag_test_and_set(&swept))
            os_folder_list(parents[i], remove_if_abandoned, (void *)parents[i]);
    }
    return reason;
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

static int write_all(int file, const char *data, size_t bytes) {
    while (bytes > 0) {
        ssize_t written = write(file, data, bytes);
        if (written < 0 && errno != EINTR)
            return errno;
        if (written > 0) {
            data += written;
            bytes -= (size_t)written;
        }
    }
    return 0;
}

static int write_file(const char *path, int flags, mode_t mode, const void *data, size_t bytes) {
    // Writing past this limit would end the process with a signal.
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes > limit.rlim_cur)
        return EFBIG;
    int file = open(path, O_WRONLY | O_CLOEXEC | flags, mode);
    if (file < 0)
        return errno;
    int reason = write_all(file, data, bytes), closing = result_of(close(file));
    return reason ? reason : closing;
}

int os_file_create(const char *path, const void *data, size_t bytes) {
    return write_file(path, O_CREAT | O_EXCL, S_IRUSR | S_IWUSR, data, bytes);
}

static int replace(const char *path, int flags, mode_t mode, const void *data, size_t bytes) {
    static atomic_uint serial;
    text draft = {0};
    text_print(&draft, "%s.%x-%x-%" PRIx64 OS_DRAFT_ENDING, path, (unsigned)getpid(), serial++, (uint64_t)os_now());
    int reason = draft.failed ? ENOMEM : write_file(draft.data, O_CREAT | O_EXCL | flags, mode, data, bytes);
    if (reason == 0)
        reason = result_of(rename(draft.data, path));
    if (reason != 0 && !draft.failed)
        unlink(draft.data);
    text_free(&draft);
    return reason;
}

int os_file_replace(const char *path, const void *data, size_t bytes, os_file_purpose purpose) {
    if (purpose == OS_FILE_CACHED)
        return replace(path, 0, S_IRUSR | S_IWUSR, data, bytes);
    struct stat status;
    if (stat(path, &status) != 0)
        return replace(path, O_SYNC, DEFFILEMODE, data, bytes);
    if (!S_ISREG(status.st_mode))
        return write_file(path, 0, 0, data, bytes);
    if (faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0)
        return errno;
    char *resolved = realpath(path, NULL);
    int reason = resolved ? replace(resolved, O_SYNC, status.st_mode & ACCESSPERMS, data, bytes) : errno;
    free(resolved);
    return reason;
}

static int read_private(int file, size_t limit_bytes, char **data, size_t *bytes) {
    struct stat status;
    if (fstat(file, &status) != 0)
        return errno;
    if (!S_ISREG(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & (S_IWGRP | S_IWOTH)))
        return EPERM;
    if ((uint64_t)status.st_size > limit_bytes)
        return EFBIG;
    if (!(*data = malloc((size_t)status.st_size + 1)))
        return ENOMEM;
    for (ssize_t got; (got = read(file, *data + *bytes, (size_t)status.st_size - *bytes)) > 0;)
        *bytes += (size_t)got;
    futimens(file, NULL);
    return 0;
}

int os_file_read_private(const char *path, size_t limit_bytes, char **data, size_t *bytes) {
    *data = NULL;
    *bytes = 0;
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
    if (file < 0)
        return errno;
    int reason = read_private(file, limit_bytes, data, bytes);
    close(file);
    return reason;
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
        text_print(path, "%s/.cache", home);
    else
        return false;
    return true;
}
