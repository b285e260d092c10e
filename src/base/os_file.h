/* What the library asks of the file system. A function that returns an int gives 0 or an errno value, and none records
 * an error. */
#pragma once

#include "base/text.h"

typedef struct os_file_info {
    uint64_t id[2]; /* the same by whichever path the file is reached */
    uint64_t bytes;
    int64_t age; /* since it was last written or touched, in nanoseconds */
} os_file_info;

/* False unless the path leads to a regular file. */
bool os_file_describe(const char *path, os_file_info *info);

static inline bool os_path_is_absolute(const char *path) {
    return *path == '/';
}

/* Appends `path`, after the current folder unless it is absolute. */
void os_path_absolute(const char *path, text *absolute);

/* Makes the folders that lead to `path`, for this user alone. */
int os_make_parents(const char *path);

int os_check_writable(const char *folder);

/* Makes a new private folder whose path needs no quoting, in an option or in an #include. The first call also
 * removes those that this user's killed processes left a day or more ago. */
int os_make_temporary_folder(text *path);

/* Follows no link. */
void os_remove_tree(const char *path);
int os_remove(const char *path);
int os_make_link(const char *target, const char *path);

/* Writes a private file, which must be new. */
int os_file_create(const char *path, const void *data, size_t bytes);

typedef enum os_file_purpose {
    OS_FILE_CACHED, /* private, and may be lost to a power cut */
    OS_FILE_KEPT,   /* the user's: it reaches the disk, and a link or a pipe at the path is written through */
} os_file_purpose;

/* Others see the old file or the whole new one. Until then it is `path`, a dot, some more letters and OS_DRAFT_ENDING.
 */
int os_file_replace(const char *path, const void *data, size_t bytes, os_file_purpose purpose);
#define OS_DRAFT_ENDING ".draft"

/* Reads a regular file that nobody but this user can have written, and makes its age zero. The caller frees `*data`. */
int os_file_read_private(const char *path, size_t limit_bytes, char **data, size_t *bytes);

/* Calls `visit` with each name in the folder, until it returns false. */
int os_folder_list(const char *path, bool (*visit)(const char *name, void *data), void *data);

/* Appends the folder where this user's programs keep their caches, if there is one. */
bool os_cache_folder(text *path);
