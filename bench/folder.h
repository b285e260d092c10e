/* A temporary folder, for benchmarks that need files. */
#pragma once

#include <stddef.h>

/* Makes a new one the current folder; goes back, and deletes it. */
void folder_enter(void);
void folder_leave(void);

void folder_write(const char *name, const void *data, size_t bytes);

/* Renames a file once it is on the disk, as the library does with what it saves. 0 for success. */
int folder_commit(const char *temporary, const char *name);

/* The file's contents, and a zero byte, for the caller to free. */
char *folder_read(const char *name, size_t *bytes);
