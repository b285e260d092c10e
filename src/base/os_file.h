/* What the library asks of the file system. A function that returns an int gives 0 or an errno value, and none sets
 * an error. Paths are UTF-8 on Windows, and '/' separates their parts everywhere. */
#pragma once

#include "base/text.h"

#include <stdio.h>

typedef struct os_file_info {
    uint64_t id[2]; /* the same by whichever path the file is reached */
    uint64_t bytes;
    int64_t age;    /* since it was last written or touched, in nanoseconds */
    uint64_t stamp; /* changes whenever it is written */
} os_file_info;

/* False unless the path leads to a regular file. errno is then ENOENT if this user can reach none there, or else says
 * why that could not be found out. */
bool os_file_describe(const char *path, os_file_info *info);

#ifdef _WIN32
#define OS_SEPARATORS "/\\"
#define OS_NOWHERE "/|/" /* a folder that cannot exist */
#else
#define OS_SEPARATORS "/"
#define OS_NOWHERE "/dev/null/"
#endif

/* Whether the path starts at a root or a drive, so that no folder may be put in front of it. */
bool os_path_is_absolute(const char *path);

/* Turns each of OS_SEPARATORS into '/', and returns `path`, which may be NULL. */
char *os_path_use_slashes(char *path);

/* Appends `path`, after the current folder unless it is absolute. */
void os_path_absolute(const char *path, text *absolute);

/* Makes the folders that lead to `path`, for this user alone. */
int os_make_parents(const char *path);

int os_check_writable(const char *folder);

/* Makes a new private folder whose path needs no quoting, in an option or in an #include. Its name follows from
 * `seed`, unless several that do are taken. The first call also removes those that this user's killed processes left a
 * day or more ago. */
int os_make_temporary_folder(uint64_t seed, text *path);

/* Follows no link. */
void os_remove_tree(const char *path);
int os_remove(const char *path);

/* ENOSYS on Windows, where it takes a privilege. */
int os_make_link(const char *target, const char *path);

/* Binary, and not passed on to child processes. Writing empties the file. NULL on failure, with errno set. */
typedef enum os_stream_mode { OS_STREAM_READ, OS_STREAM_WRITE } os_stream_mode;
FILE *os_stream_open(const char *path, os_stream_mode mode);

/* Writes a private file, which must be new. */
int os_file_create(const char *path, const void *data, size_t bytes);

typedef enum os_file_purpose {
    OS_FILE_CACHED, /* private, and may be lost to a power cut */
    OS_FILE_KEPT,   /* the user's: it reaches the disk, and a link or a pipe at the path is written through */
} os_file_purpose;

/* Others see the old file or the whole new one. */
int os_file_replace(const char *path, const void *data, size_t bytes, os_file_purpose purpose);

/* The steps of os_file_replace, for those who write a file piece by piece. */

/* Where bytes that are written to a path go. */
typedef struct os_target {
    text path;      /* of the regular file, there or not, that links lead to; empty for a pipe or a device */
    int descriptor; /* the one that the path names, as /dev/stdout does, or -1 */
} os_target;

/* Fails if something is there that cannot be written. Free the path whatever the result. */
int os_find_target(const char *path, os_target *target);

/* Opens a new file beside `target`, named with the start of its name, a dot, some more letters and OS_DRAFT_ENDING. One
 * that is to be kept has the permissions of the target, if that is there. `draft` is left empty on failure. */
int os_draft_create(const char *target, os_file_purpose purpose, text *draft, int *descriptor);
#define OS_DRAFT_ENDING ".draft"

/* Returns once what was written would survive a power cut. */
int os_file_sync(int descriptor);

/* Replaces whatever file is at `to`. */
int os_rename(const char *from, const char *to);

/* Reads a regular file that nobody but this user can have written, and makes its age zero. The caller frees `*data`. */
int os_file_read_private(const char *path, size_t limit_bytes, char **data, size_t *bytes);

/* Calls `visit` with each name in the folder, until it returns false. */
int os_folder_list(const char *path, bool (*visit)(const char *name, void *data), void *data);

/* Appends the folder where this user's programs keep their caches, if there is one. */
bool os_cache_folder(text *path);
