/* Files that the tool writes, whole or not at all.
 *
 * A regular file is written under a temporary name beside it, and renamed. Anything else, such as a FIFO or
 * /dev/stdout, is written directly. Nothing exists before output_open, so a crash until then leaves nothing behind.
 */
#pragma once

#include <oclet/oclet.h>

#include <stdio.h>
#include <sys/stat.h>

typedef struct output {
    const char *path;
    FILE *stream;
    int descriptor; /* the one that the path names, as /dev/stdout does, or -1 */
    char *target;   /* the absolute path after symbolic links, or NULL if it is written directly */
    char *draft;    /* or NULL while there is none */
    bool exists;
    struct stat facts; /* if it exists */
    struct output *next;
} output;

/* Checks that `path` can be written and is no other output's. If it is standard output, whatever else the process
 * prints there goes to standard error from now on. The output must not move until it is discarded. */
oclet_status output_prepare(output *self, const char *path);

/* Write to `stream` between these two. Closing reports any failure to write. */
oclet_status output_open(output *self);
oclet_status output_close(output *self);

/* Gives a closed output its name. */
oclet_status output_commit(output *self);

/* Ends an output in any state, {0} included, and removes what was not committed. */
void output_discard(output *self);
