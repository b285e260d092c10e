/* What os_file.c needs from each system. */
#pragma once

#include "base/os_file.h"

#include <errno.h>

/* The errno of os_file_describe, from what looking at the path gave. */
static inline int native_reason_for_no_file(int reason) {
    bool leads_nowhere = reason == 0 || reason == ENOTDIR || reason == EACCES || reason == ELOOP ||
                         reason == ENAMETOOLONG || reason == EILSEQ;
    return leads_nowhere ? ENOENT : reason;
}

/* Both make a folder for this user alone. The second fills in the six X's that end `pattern`. */
int native_make_folder(const char *path);
int native_make_unique_folder(char *pattern);

/* False for a link. */
bool native_is_private_folder(const char *path, int64_t *age);

/* Appends a place for temporary folders, or nothing; the best is at 0. False past the last. */
bool native_temporary_parent(size_t index, text *path);

/* Opens a file, which must be new, for writing. It is private if `model` is NULL. Otherwise it has the permissions of
 * the file at `model`, or the usual ones if there is none. */
int native_create(const char *path, const char *model, int *descriptor);

/* Opens a pipe or a device for writing. */
int native_open_device(const char *path, int *descriptor);

/* Opens for reading, on the terms of os_file_read_private. */
int native_open_private(const char *path, int *descriptor, uint64_t *bytes);

/* Writing more than this to a file would end the process. */
uint64_t native_file_limit(void);
