#include "picture/origins.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/os_file.h"

#include <oclet/addon.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS = 4093 };

typedef struct origin {
    struct origin *next;
    os_file_info file;
    atomic_bool ignore_orientation;
} origin;

// The lists only grow, so they need no lock.
typedef _Atomic(origin *) bucket;

static oclet_status init(void *state, oclet_context *context) {
    (void)state, (void)context;
    return OCLET_OK;
}

static void destroy(void *state) {
    for (size_t i = 0; i < BUCKETS; i++)
        for (origin *each = ((bucket *)state)[i], *next; each; each = next) {
            next = each->next;
            free(each);
        }
}

static bucket *bucket_of(oclet_context *context, const os_file_info *file) {
    static const oclet_attachment attachment = {BUCKETS * sizeof(bucket), init, .destroy = destroy};
    bucket *buckets = oclet_context_attach(context, &attachment);
    return buckets ? &buckets[(file->id[0] ^ file->id[1]) % BUCKETS] : NULL;
}

// A new file may get the id of a deleted one, so the size must match too.
static origin *find(origin *each, const os_file_info *file) {
    while (each && (memcmp(each->file.id, file->id, sizeof file->id) != 0 || each->file.bytes != file->bytes))
        each = each->next;
    return each;
}

// Leaves `*list` NULL if the path leads to no regular file.
static oclet_status locate(oclet_context *context, const char *path, os_file_info *file, bucket **list) {
    *list = NULL;
    if (!path || !os_file_describe(path, file))
        return OCLET_OK;
    return (*list = bucket_of(context, file)) ? OCLET_OK : oclet_add_error_context(path);
}

oclet_status origins_add(oclet_context *context, const char *path, bool ignore_orientation) {
    os_file_info file;
    bucket *list;
    oclet_status status = locate(context, path, &file, &list);
    if (!list)
        return status;
    origin *noted = find(*list, &file);
    if (!noted) {
        if (!(noted = memory_allocate(1, sizeof *noted)))
            return OCLET_ERROR_OUT_OF_MEMORY;
        noted->file = file;
        while (!atomic_compare_exchange_weak(list, &noted->next, noted)) {
        }
    }
    noted->ignore_orientation = ignore_orientation;
    return OCLET_OK;
}

oclet_status origins_find(oclet_context *context, const char *path, oclet_picture_desc *loaded) {
    os_file_info file;
    bucket *list;
    oclet_status status = locate(context, path, &file, &list);
    origin *noted = list ? find(*list, &file) : NULL;
    if (noted)
        *loaded =
            (oclet_picture_desc){.path = path, .max_pixels = SIZE_MAX, .ignore_orientation = noted->ignore_orientation};
    return status;
}
