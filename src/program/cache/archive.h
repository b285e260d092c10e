/* The file that holds a saved program or a cache entry. docs/saved-programs.md specifies it. */
#pragma once

#include "program/cache/wire.h"
#include "program/source/source.h"

#define ARCHIVE_MAX_BYTES ((size_t)1 << 30)

typedef struct archive_binary {
    const char *identity; /* of the device and its driver */
    const char *log;
    oclet_bytes signatures;
    oclet_bytes code; /* empty in an entry that leaves it to the driver's own cache */
} archive_binary;

typedef struct archive {
    char *bytes; /* which the binaries point into */
    digest key;
    bool is_all_free; /* speaks for the kernels of binaries from before version 3 */
    archive_binary *binaries;
    size_t binary_count;
} archive;

/* Whether the bytes start as one does. */
bool archive_is_recognised(oclet_bytes bytes);

/* Takes over `bytes`, and fills an empty source with the options and whatever more was saved. Returns what is wrong
 * with the file, or NULL; free both either way. */
const char *archive_read(archive *self, char *bytes, size_t size, source *saved);
void archive_free(archive *self);

typedef struct archive_writer {
    text bytes, binaries;
    digest_table identities;
} archive_writer;

void archive_begin(archive_writer *self, digest key, bool is_all_free, const source *saved, bool with_source);

/* Does nothing if there is one with that identity already. */
void archive_add(archive_writer *self, const archive_binary *binary);

/* Completes `bytes`. False if memory ran out. */
bool archive_end(archive_writer *self);
void archive_writer_free(archive_writer *self);
