/* The cache's folder: one file an entry, named by its key. There are no locks. A file appears whole, by a rename, and
 * may go at any moment. A function that returns an int gives 0 or an errno value, and sets no error. */
#pragma once

#include "base/digest.h"

#include <oclet/cache.h>

typedef struct cache_store {
    bool off, eager;
    char *folder; /* NULL if there is nowhere to keep it */
    uint64_t max_bytes;
} cache_store;

/* Settles what a program's and a context's descriptors and the environment ask for. Touches no file. */
oclet_status cache_store_open(cache_store *self, const oclet_cache_desc *program, const oclet_cache_desc *context);
void cache_store_close(cache_store *self);

static inline bool cache_store_is_usable(const cache_store *self) {
    return !self->off && self->folder;
}

/* The caller frees `*bytes`. */
int cache_store_read(const cache_store *self, digest key, char **bytes, size_t *size);

/* Makes the folder, and checks that it can be written. */
int cache_store_prepare(const cache_store *self);

/* For a few bytes, which are left for the next cache_store_write to count. */
int cache_store_write_small(const cache_store *self, digest key, const void *bytes, size_t size);

/* Also deletes whatever then exceeds the bounds. */
int cache_store_write(const cache_store *self, digest key, const void *bytes, size_t size);
