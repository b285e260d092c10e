/* Between the library's UTF-8 and errno, and Windows' UTF-16 and error codes. */
#include "base/os_file.h"
#include "base/util.h"
#include "base/win32.h"

#include <errno.h>
#include <stdlib.h>
#include <wchar.h>

#define LONG_FORM L"\\\\?\\"
#define LONG_SHARE_FORM LONG_FORM L"UNC\\"
#define DEVICE_FORM L"\\\\.\\"

static wchar_t *allocate(size_t count) {
    wchar_t *wide = calloc(count, sizeof *wide);
    if (!wide)
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    return wide;
}

// Freeing may overwrite the last error.
static wchar_t *free_and_return(wchar_t *spent, wchar_t *result) {
    DWORD error = GetLastError();
    free(spent);
    SetLastError(error);
    return result;
}

wchar_t *win32_wide(const char *utf8) {
    int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, utf8, -1, NULL, 0);
    wchar_t *wide = count > 0 ? allocate((size_t)count) : NULL;
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, utf8, -1, wide, count);
    return wide;
}

wchar_t *win32_get(win32_getter get, const wchar_t *subject) {
    wchar_t *buffer = NULL;
    for (DWORD size = MAX_PATH, length; (buffer = free_and_return(buffer, allocate(size))); size = length + 1)
        if ((length = get(subject, buffer, size)) < size)
            return length > 0 ? buffer : free_and_return(buffer, NULL);
    return NULL;
}

static bool starts_with(const wchar_t *whole, const wchar_t *prefix) {
    return wcsncmp(whole, prefix, wcslen(prefix)) == 0;
}

static DWORD WINAPI get_full_path(const wchar_t *path, wchar_t *buffer, DWORD size) {
    return GetFullPathNameW(path, size, buffer, NULL);
}

wchar_t *win32_path(const char *path) {
    wchar_t *given = win32_wide(path), *full = given ? free_and_return(given, win32_get(get_full_path, given)) : NULL;
    if (!full || starts_with(full, LONG_FORM) || starts_with(full, DEVICE_FORM))
        return full;
    bool is_share = starts_with(full, L"\\\\");
    const wchar_t *prefix = is_share ? LONG_SHARE_FORM : LONG_FORM, *rest = is_share ? full + 2 : full;
    wchar_t *joined = allocate(wcslen(prefix) + wcslen(rest) + 1);
    if (joined)
        wmemcpy(wmemcpy(joined, prefix, wcslen(prefix)) + wcslen(prefix), rest, wcslen(rest));
    return free_and_return(full, joined);
}

void win32_append(text *target, const wchar_t *wide) {
    int bytes = wide ? WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL) : 0;
    if (bytes <= 0)
        return;
    char *utf8 = malloc((size_t)bytes);
    if (utf8 && WideCharToMultiByte(CP_UTF8, 0, wide, -1, utf8, bytes, NULL, NULL))
        text_append(target, utf8, (size_t)bytes - 1);
    else
        target->failed = true;
    free(utf8);
}

void win32_append_path(text *target, const wchar_t *path) {
    size_t start = target->length;
    if (path && starts_with(path, LONG_SHARE_FORM)) {
        text_print(target, "//");
        path += wcslen(LONG_SHARE_FORM);
    } else if (path && starts_with(path, LONG_FORM) &&
               wcschr(path, L':')) { // a volume with no letter has no other form
        path += wcslen(LONG_FORM);
    }
    win32_append(target, path);
    if (target->data)
        os_path_use_slashes(target->data + start);
}

int win32_reason(void) {
    static const struct {
        DWORD error;
        int reason;
    } reasons[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},
        {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_DRIVE, ENOENT},
        {ERROR_INVALID_NAME, ENOENT},
        {ERROR_BAD_NETPATH, ENOENT},
        {ERROR_BAD_NET_NAME, ENOENT},
        {ERROR_BAD_PATHNAME, ENOENT},
        {ERROR_NOT_READY, ENOENT},
        {ERROR_INVALID_PARAMETER, ENOENT}, // for a device such as CON
        {ERROR_CANT_RESOLVE_FILENAME, ELOOP},
        {ERROR_DIRECTORY, ENOTDIR},
        {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_ALREADY_EXISTS, EEXIST},
        {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_SHARING_VIOLATION, EBUSY},
        {ERROR_LOCK_VIOLATION, EBUSY},
        {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_DISK_FULL, ENOSPC},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
        {ERROR_OUTOFMEMORY, ENOMEM},
        {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_NO_UNICODE_TRANSLATION, EILSEQ},
    };
    DWORD error = GetLastError();
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (reasons[i].error == error)
            return reasons[i].reason;
    return EIO;
}
