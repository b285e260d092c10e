/* The file operations that are alike on every system. Windows too has descriptors, read, write and close. */
#include "base/os_file_native.h"

#include "base/os.h"
#include "base/util.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#define TEMPORARY_NAME "oclet-headers-XXXXXX"
#define ABANDONED_FOLDER_AGE ((int64_t)24 * 60 * 60 * SECOND)

enum {
    MOST_BYTES_A_CALL = 1 << 30, // Windows and macOS count them in an int
    MOST_BYTES_OF_NAME = 64,     // that a draft takes from its target, whose own may be as long as a name can be
};

char *os_path_use_slashes(char *path) {
    for (char *separator = path; separator && (separator = strpbrk(separator, OS_SEPARATORS));)
        *separator++ = '/';
    return path;
}

// Only the last result counts: what comes before may be a drive, a server or another user's folder.
int os_make_parents(const char *path) {
    text copy = {0};
    text_print(&copy, "%s", path);
    int reason = copy.failed ? ENOMEM : 0;
    char *start = os_path_use_slashes(copy.data);
    for (char *slash = start; slash && *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        reason = native_make_folder(start);
    }
    text_free(&copy);
    return reason == EEXIST ? 0 : reason;
}

static bool remove_if_abandoned(const char *name, void *parent) {
    if (strlen(name) != strlen(TEMPORARY_NAME) || strncmp(name, TEMPORARY_NAME, strcspn(TEMPORARY_NAME, "X")) != 0)
        return true;
    text path = {0};
    text_print(&path, "%s/%s", (const char *)parent, name);
    int64_t age;
    if (!path.failed && native_is_private_folder(path.data, &age) && age > ABANDONED_FOLDER_AGE)
        os_remove_tree(path.data);
    text_free(&path);
    return true;
}

// A folder that is there already is never used, so it does no harm that others can foresee the name.
static int make_seeded_folder(uint64_t seed, char *pattern) {
    enum { ATTEMPTS = 8, DIGITS = 6 };
    char *digits = pattern + strlen(pattern) - DIGITS;
    for (unsigned attempt = 0; attempt < ATTEMPTS; attempt++) {
        snprintf(digits, DIGITS + 1, "%06x", (unsigned)(seed + attempt) & 0xffffff);
        int reason = native_make_folder(pattern);
        if (reason != EEXIST)
            return reason;
    }
    memset(digits, 'X', DIGITS);
    return native_make_unique_folder(pattern);
}

static int make_temporary_folder_in(char *parent, uint64_t seed, text *path) {
    static atomic_flag swept = ATOMIC_FLAG_INIT;
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-~:";
    if (!parent || !os_path_is_absolute(parent) || parent[strspn(parent, plain)])
        return ENOENT;
    text_print(path, "%s/" TEMPORARY_NAME, parent);
    int reason = path->failed ? ENOMEM : make_seeded_folder(seed, path->data);
    if (reason != 0)
        text_free(path);
    else if (!atomic_flag_test_and_set(&swept))
        os_folder_list(parent, remove_if_abandoned, parent);
    return reason;
}

int os_make_temporary_folder(uint64_t seed, text *path) {
    int reason = ENOENT;
    text parent = {0};
    for (size_t i = 0; reason != 0 && native_temporary_parent(i, &parent); i++) {
        reason = parent.failed ? ENOMEM : make_temporary_folder_in(parent.data, seed, path);
        text_free(&parent);
    }
    return reason;
}

static int write_all(int descriptor, const char *data, size_t bytes) {
    if (bytes > native_file_limit())
        return EFBIG;
    while (bytes > 0) {
        ptrdiff_t written = write(descriptor, data, (unsigned)MIN(bytes, MOST_BYTES_A_CALL));
        if (written < 0 && errno != EINTR)
            return errno;
        if (written > 0) {
            data += written;
            bytes -= (size_t)written;
        }
    }
    return 0;
}

static int write_and_close(int descriptor, const void *data, size_t bytes, bool sync) {
    int reason = write_all(descriptor, data, bytes);
    if (reason == 0 && sync)
        reason = os_file_sync(descriptor);
    return close(descriptor) == 0 || reason != 0 ? reason : errno;
}

int os_file_create(const char *path, const void *data, size_t bytes) {
    int descriptor, reason = native_create(path, NULL, &descriptor);
    return reason ? reason : write_and_close(descriptor, data, bytes, false);
}

static size_t length_for_draft(const char *target) {
    size_t end = strlen(target), name = end;
    while (name > 0 && !strchr(OS_SEPARATORS, target[name - 1]))
        name--;
    end = MIN(end, name + MOST_BYTES_OF_NAME);
    while (end > name && (target[end] & 0xc0) == 0x80) // within a UTF-8 letter
        end--;
    return end;
}

int os_draft_create(const char *target, os_file_purpose purpose, text *draft, int *descriptor) {
    static atomic_uint serial;
    text_append(draft, target, length_for_draft(target));
    text_print(draft, ".%lx-%x-%" PRIx64 OS_DRAFT_ENDING, os_process_id(), serial++, (uint64_t)os_now());
    int reason =
        draft->failed ? ENOMEM : native_create(draft->data, purpose == OS_FILE_KEPT ? target : NULL, descriptor);
    if (reason != 0)
        text_free(draft);
    return reason;
}

static int replace(const char *target, const void *data, size_t bytes, os_file_purpose purpose) {
    text draft = {0};
    int descriptor, reason = os_draft_create(target, purpose, &draft, &descriptor);
    if (reason != 0)
        return reason;
    if ((reason = write_and_close(descriptor, data, bytes, purpose == OS_FILE_KEPT)) ||
        (reason = os_rename(draft.data, target)))
        os_remove(draft.data);
    text_free(&draft);
    return reason;
}

static int write_to_target(const char *path, const os_target *target, const void *data, size_t bytes) {
    if (target->descriptor >= 0)
        return write_all(target->descriptor, data, bytes);
    if (target->path.length > 0)
        return replace(target->path.data, data, bytes, OS_FILE_KEPT);
    int descriptor, reason = native_open_device(path, &descriptor);
    return reason ? reason : write_and_close(descriptor, data, bytes, false);
}

int os_file_replace(const char *path, const void *data, size_t bytes, os_file_purpose purpose) {
    if (purpose == OS_FILE_CACHED)
        return replace(path, data, bytes, purpose);
    os_target target;
    int reason = os_find_target(path, &target);
    if (reason == 0)
        reason = write_to_target(path, &target, data, bytes);
    text_free(&target.path);
    return reason;
}

int os_file_read_private(const char *path, size_t limit_bytes, char **data, size_t *bytes) {
    *data = NULL;
    *bytes = 0;
    uint64_t size;
    int descriptor, reason = native_open_private(path, &descriptor, &size);
    if (reason != 0)
        return reason;
    reason = size > limit_bytes ? EFBIG : (*data = malloc((size_t)size + 1)) ? 0 : ENOMEM;
    for (ptrdiff_t got;
         *data && (got = read(descriptor, *data + *bytes, (unsigned)MIN(size - *bytes, MOST_BYTES_A_CALL))) > 0;)
        *bytes += (size_t)got;
    close(descriptor);
    return reason;
}
