#define _CRT_RAND_S
#include "base/os_file_native.h"

#include "base/digest.h"
#include "base/os.h"
#include "base/util.h"
#include "base/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

// A folder opens too, and a link is not followed.
#define AS_IT_IS (FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT)

static int result_of(BOOL succeeded) {
    return succeeded ? 0 : win32_reason();
}

typedef struct opening {
    DWORD access, flags;
    DWORD disposition; // OPEN_EXISTING by default
    PSECURITY_DESCRIPTOR permissions;
} opening;

// As on other systems, a file that is open here may still be written, replaced or removed.
static int open_handle(const char *path, opening how, HANDLE *file) {
    wchar_t *wide = win32_path(path);
    *file = wide ? CreateFileW(wide, how.access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                               &(SECURITY_ATTRIBUTES){sizeof(SECURITY_ATTRIBUTES), how.permissions},
                               how.disposition ? how.disposition : OPEN_EXISTING, how.flags, NULL)
                 : INVALID_HANDLE_VALUE;
    int reason = result_of(*file != INVALID_HANDLE_VALUE);
    free(wide);
    return reason;
}

static int give_descriptor(HANDLE file, int *descriptor) {
    if ((*descriptor = _open_osfhandle((intptr_t)file, _O_NOINHERIT)) >= 0)
        return 0;
    CloseHandle(file);
    return EMFILE;
}

static int open_descriptor(const char *path, opening how, int *descriptor) {
    HANDLE file;
    int reason = open_handle(path, how, &file);
    return reason ? reason : give_descriptor(file, descriptor);
}

static DWORD attributes_of(const char *path) {
    wchar_t *wide = win32_path(path);
    DWORD attributes = wide ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    free(wide);
    return attributes;
}

static bool has_attribute(const char *path, DWORD attribute) {
    DWORD attributes = attributes_of(path);
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & attribute);
}

static uint64_t join_halves(DWORD high, DWORD low) {
    return (uint64_t)high << 32 | low;
}

static int64_t age_of(FILETIME then) {
    enum { TICK = 100 };
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    int64_t ticks = (int64_t)(join_halves(now.dwHighDateTime, now.dwLowDateTime) -
                              join_halves(then.dwHighDateTime, then.dwLowDateTime));
    return CLAMP(ticks, INT64_MIN / TICK, INT64_MAX / TICK) * TICK;
}

// `kind` is FILE_ATTRIBUTE_DIRECTORY for a folder, or 0 for a regular file.
static bool describe(HANDLE file, DWORD kind, os_file_info *info) {
    BY_HANDLE_FILE_INFORMATION facts;
    if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &facts) ||
        (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != kind)
        return false;
    *info = (os_file_info){{facts.dwVolumeSerialNumber, join_halves(facts.nFileIndexHigh, facts.nFileIndexLow)},
                           join_halves(facts.nFileSizeHigh, facts.nFileSizeLow),
                           age_of(facts.ftLastWriteTime),
                           join_halves(facts.ftLastWriteTime.dwHighDateTime, facts.ftLastWriteTime.dwLowDateTime)};
    return true;
}

bool os_file_describe(const char *path, os_file_info *info) {
    HANDLE file;
    int reason = open_handle(path, (opening){FILE_READ_ATTRIBUTES}, &file);
    bool regular = reason == 0 && describe(file, 0, info);
    if (reason == 0)
        CloseHandle(file);
    errno = native_reason_for_no_file(reason);
    // ReFS and some file servers give many files one of these numbers, which leaves only the path to tell them apart.
    if (regular && (info->id[1] == 0 || info->id[1] == UINT64_MAX)) {
        text absolute = {0};
        os_path_absolute(path, &absolute);
        const char *name = absolute.failed ? path : text_string(&absolute);
        info->id[1] = digest_of(name, strlen(name)).low;
        text_free(&absolute);
    }
    return regular;
}

bool os_path_is_absolute(const char *path) {
    char letter = (char)(*path | 0x20);
    return strspn(path, OS_SEPARATORS) > 0 || (letter >= 'a' && letter <= 'z' && path[1] == ':');
}

void os_path_absolute(const char *path, text *absolute) {
    wchar_t *full = win32_path(*path ? path : ".");
    if (full)
        win32_append_path(absolute, full);
    else if (win32_reason() == ENOMEM)
        absolute->failed = true;
    else // whatever uses the path will say what is wrong with it
        text_print(absolute, "%s", path);
    free(full);
}

int native_make_folder(const char *path) {
    if (attributes_of(path) != INVALID_FILE_ATTRIBUTES)
        return EEXIST;
    PSECURITY_DESCRIPTOR permissions = win32_private_permissions();
    wchar_t *wide = permissions ? win32_path(path) : NULL;
    int reason =
        result_of(wide && CreateDirectoryW(wide, &(SECURITY_ATTRIBUTES){sizeof(SECURITY_ATTRIBUTES), permissions}));
    free(wide);
    LocalFree(permissions);
    return reason;
}

int native_make_unique_folder(char *pattern) {
    enum { ATTEMPTS = 100, DIGITS = 6 };
    char *digits = pattern + strlen(pattern) - DIGITS;
    int reason = EEXIST;
    for (unsigned attempt = 0, bits; attempt < ATTEMPTS && reason == EEXIST && rand_s(&bits) == 0; attempt++) {
        snprintf(digits, DIGITS + 1, "%06x", bits & 0xffffff);
        reason = native_make_folder(pattern);
    }
    return reason;
}

bool native_is_private_folder(const char *path, int64_t *age) {
    HANDLE folder;
    if (has_attribute(path, FILE_ATTRIBUTE_REPARSE_POINT) ||
        open_handle(path, (opening){READ_CONTROL | FILE_READ_ATTRIBUTES, AS_IT_IS}, &folder) != 0)
        return false;
    os_file_info info = {0};
    bool is_private = describe(folder, FILE_ATTRIBUTE_DIRECTORY, &info) && win32_is_private(folder);
    CloseHandle(folder);
    *age = info.age;
    return is_private;
}

int os_check_writable(const char *folder) {
    HANDLE handle;
    int reason = open_handle(folder, (opening){FILE_ADD_FILE, FILE_FLAG_BACKUP_SEMANTICS}, &handle);
    if (reason != 0)
        return reason;
    CloseHandle(handle);
    return has_attribute(folder, FILE_ATTRIBUTE_DIRECTORY) ? 0 : ENOTDIR;
}

// A user's own is under their name, spaces and accents included; its 8.3 form has neither, if the volume keeps those.
bool native_temporary_parent(size_t index, text *path) {
    static const wchar_t *const variables[] = {L"TMP", L"TEMP", L"ProgramData", L"PUBLIC"};
    if (index >= COUNT_OF(variables))
        return false;
    wchar_t *given = win32_get(GetEnvironmentVariableW, variables[index]);
    wchar_t *shortened = given ? win32_get(GetShortPathNameW, given) : NULL;
    win32_append_path(path, shortened ? shortened : given);
    free(shortened);
    free(given);
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the library's own temporary folders
static bool remove_child(const char *name, void *parent) {
    text path = {0};
    text_print(&path, "%s/%s", (const char *)parent, name);
    if (!path.failed && !text_has_word(". ..", name, strlen(name)))
        os_remove_tree(path.data);
    text_free(&path);
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion)
void os_remove_tree(const char *path) {
    if (!has_attribute(path, FILE_ATTRIBUTE_DIRECTORY)) {
        os_remove(path);
        return;
    }
    if (!has_attribute(path, FILE_ATTRIBUTE_REPARSE_POINT))
        os_folder_list(path, remove_child, (void *)path);
    wchar_t *wide = win32_path(path);
    if (wide)
        RemoveDirectoryW(wide);
    free(wide);
}

int os_remove(const char *path) {
    wchar_t *wide = win32_path(path);
    int reason = result_of(wide && DeleteFileW(wide));
    free(wide);
    return reason;
}

int os_make_link(const char *target, const char *path) {
    (void)target, (void)path;
    return ENOSYS;
}

FILE *os_stream_open(const char *path, os_stream_mode mode) {
    bool writing = mode == OS_STREAM_WRITE;
    opening how = writing ? (opening){GENERIC_WRITE, .disposition = CREATE_ALWAYS} : (opening){GENERIC_READ};
    int descriptor, reason = open_descriptor(path, how, &descriptor);
    FILE *stream = reason == 0 ? _fdopen(descriptor, writing ? "wb" : "rb") : NULL;
    if (reason == 0 && !stream) {
        reason = EMFILE;
        _close(descriptor);
    }
    errno = reason == EACCES && has_attribute(path, FILE_ATTRIBUTE_DIRECTORY) ? EISDIR : reason;
    return stream;
}

int native_create(const char *path, const char *model, int *descriptor) {
    wchar_t *wide = model ? win32_path(model) : NULL;
    PSECURITY_DESCRIPTOR permissions = wide ? win32_permissions_of(wide) : model ? NULL : win32_private_permissions();
    int reason = result_of(wide || permissions);
    if (reason == 0)
        reason = open_descriptor(path, (opening){GENERIC_WRITE, 0, CREATE_NEW, permissions}, descriptor);
    LocalFree(permissions);
    free(wide);
    return reason;
}

int native_open_device(const char *path, int *descriptor) {
    return open_descriptor(path, (opening){GENERIC_WRITE}, descriptor);
}

int native_open_private(const char *path, int *descriptor, uint64_t *bytes) {
    HANDLE file;
    int reason = open_handle(path, (opening){GENERIC_READ | FILE_WRITE_ATTRIBUTES, AS_IT_IS}, &file);
    if (reason == EACCES) // a read-only one keeps its age
        reason = open_handle(path, (opening){GENERIC_READ, AS_IT_IS}, &file);
    if (reason != 0)
        return reason;
    os_file_info info;
    if (!describe(file, 0, &info) || !win32_is_private(file)) {
        CloseHandle(file);
        return EPERM;
    }
    *bytes = info.bytes;
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    SetFileTime(file, NULL, NULL, &now);
    return give_descriptor(file, descriptor);
}

uint64_t native_file_limit(void) {
    return UINT64_MAX;
}

int os_file_sync(int descriptor) {
    return _commit(descriptor) == 0 ? 0 : errno;
}

// Windows refuses while either file is open, as it may briefly be in another build or a virus scanner.
int os_rename(const char *from, const char *to) {
    enum { FIRST_PAUSE = MILLISECOND, LAST_PAUSE = 128 * MILLISECOND };
    wchar_t *wide_from = win32_path(from), *wide_to = wide_from ? win32_path(to) : NULL;
    int reason;
    for (int64_t pause = FIRST_PAUSE;; pause *= 2) {
        reason = result_of(wide_to && MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING));
        if ((reason != EACCES && reason != EBUSY) || pause > LAST_PAUSE)
            break;
        os_sleep(pause);
    }
    free(wide_from);
    free(wide_to);
    return reason;
}

// Some volumes cannot name a file, which is then taken to be where it was found.
static void append_final_path(const char *path, text *final) {
    enum { LONGEST_PATH = 32768 };
    HANDLE file;
    wchar_t *wide = calloc(LONGEST_PATH, sizeof *wide);
    final->failed |= !wide;
    if (wide && open_handle(path, (opening){FILE_READ_ATTRIBUTES}, &file) == 0) {
        GetFinalPathNameByHandleW(file, wide, LONGEST_PATH, VOLUME_NAME_DOS);
        CloseHandle(file);
    }
    if (wide && *wide)
        win32_append_path(final, wide);
    else
        os_path_absolute(path, final);
    free(wide);
}

// Opening a pipe to look at it would use up its one connection, so devices are told by their names.
int os_find_target(const char *path, os_target *target) {
    *target = (os_target){.descriptor = -1};
    os_path_absolute(path, &target->path);
    bool is_device = strncmp(text_string(&target->path), "//./", 4) == 0, failed = target->path.failed;
    text_free(&target->path);
    if (failed || is_device)
        return failed ? ENOMEM : 0;
    if (has_attribute(path, FILE_ATTRIBUTE_DIRECTORY))
        return EISDIR;
    if (has_attribute(path, FILE_ATTRIBUTE_READONLY))
        return EACCES;
    append_final_path(path, &target->path);
    return target->path.failed ? ENOMEM : 0;
}

// NOLINTNEXTLINE(misc-no-recursion)
int os_folder_list(const char *path, bool (*visit)(const char *name, void *data), void *data) {
    text name = {0};
    text_print(&name, "%s/*", path);
    wchar_t *pattern = name.failed ? NULL : win32_path(name.data);
    WIN32_FIND_DATAW entry;
    HANDLE search = pattern ? FindFirstFileW(pattern, &entry) : INVALID_HANDLE_VALUE;
    int reason = name.failed ? ENOMEM : result_of(search != INVALID_HANDLE_VALUE);
    for (bool more = reason == 0; more;) {
        name.length = 0;
        win32_append(&name, entry.cFileName);
        reason = name.failed ? ENOMEM : 0;
        more = reason == 0 && visit(name.data, data) && FindNextFileW(search, &entry);
    }
    if (search != INVALID_HANDLE_VALUE)
        FindClose(search);
    free(pattern);
    text_free(&name);
    return reason;
}

bool os_cache_folder(text *path) {
    const char *local = os_variable("LOCALAPPDATA");
    if (local && os_path_is_absolute(local))
        os_path_absolute(local, path);
    return path->length > 0 || path->failed;
}
