/* The program cache, which keeps built programs on disk so that later builds, in any process, skip the compiler. It
 * also keeps the group shapes that were found best for their kernels.
 *
 * An entry is found by everything that decides its contents: sources, headers, configuration, device and driver. So it
 * is never stale, and never needs clearing. No fault of the cache can fail a build.
 */
#ifndef OCLET_CACHE_H
#define OCLET_CACHE_H

#include <oclet/error.h>

OCLET_BEGIN_DECLS

#define OCLET_DEFAULT_CACHE_BYTES (256u << 20)
#define OCLET_MAX_CACHE_ENTRIES 4096

/* The cache's settings, which appear in the descriptors of programs and of contexts. A program's folder and limit
 * win over its context's. The cache is off if either says so, or if OCLET_CACHE=0; and eager if either says so. */
typedef struct oclet_cache_desc {
    bool off;
    /* Stores the driver's binary at once, even where taking it compiles every kernel, as on PoCL. Without this, a
     * program of several kernels may be left to the driver's own cache, which is slower to load from. */
    bool eager;
    const char *folder; /* by default $OCLET_CACHE_DIR, else $XDG_CACHE_HOME/oclet, else ~/.cache/oclet */
    uint64_t max_bytes; /* above this, the entries that were used longest ago are deleted */
} oclet_cache_desc;

typedef struct oclet_cache_info {
    bool off;
    char folder[4096]; /* "" if there is nowhere to keep a cache */
    uint64_t max_bytes;
    uint64_t bytes; /* what the entries take now */
    size_t entry_count;
} oclet_cache_info;

/* Neither needs a driver. A NULL descriptor means the default cache, and a folder that is not there is an empty one.
 * Clearing deletes only the library's own files, and is safe while other processes build. */
OCLET_API OCLET_NODISCARD oclet_status oclet_cache_query(const oclet_cache_desc *desc, oclet_cache_info *info);
OCLET_API OCLET_NODISCARD oclet_status oclet_cache_clear(const oclet_cache_desc *desc);

OCLET_END_DECLS
#endif
