#include "program/cache/store.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/os.h"
#include "base/os_file.h"
#include "base/util.h"
#include "program/cache/archive.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ENTRY_ENDING ".oclet"
#define ABANDONED_DRAFT_AGE ((int64_t)600 * SECOND)

enum { KEY_DIGITS = 32 };

oclet_status cache_store_open(cache_store *self, const oclet_cache_desc *program, const oclet_cache_desc *context) {
    *self = (cache_store){.off = program->off || context->off || os_variable_is_off("OCLET_CACHE"),
                          .eager = program->eager || context->eager,
                          .max_bytes = program->max_bytes   ? program->max_bytes
                                       : context->max_bytes ? context->max_bytes
                                                            : OCLET_DEFAULT_CACHE_BYTES};
    const char *given = program->folder && *program->folder   ? program->folder
                        : context->folder && *context->folder ? context->folder
                                                              : os_variable("OCLET_CACHE_DIR");
    text folder = {0};
    if (given)
        os_path_absolute(given, &folder);
    else if (os_cache_folder(&folder))
        text_print(&folder, "/oclet");
    else
        return OCLET_OK;
    return (self->folder = text_take(&folder)) ? OCLET_OK : error_out_of_memory();
}

void cache_store_close(cache_store *self) {
    free(self->folder);
}

static char *path_of(const cache_store *self, digest key) {
    text path = {0};
    text_print(&path, "%s/%016" PRIx64 "%016" PRIx64 ENTRY_ENDING, self->folder, key.high, key.low);
    return text_take(&path);
}

int cache_store_read(const cache_store *self, digest key, char **bytes, size_t *size) {
    char *path = path_of(self, key);
    int reason = path ? os_file_read_private(path, ARCHIVE_MAX_BYTES, bytes, size) : ENOMEM;
    free(path);
    return reason;
}

int cache_store_prepare(const cache_store *self) {
    char *path = path_of(self, (digest){0});
    int reason = path ? os_make_parents(path) : ENOMEM;
    free(path);
    return reason ? reason : os_check_writable(self->folder);
}

typedef struct listed_file {
    char *path;
    os_file_info info;
    bool is_draft;
} listed_file;

typedef struct listing {
    const char *folder;
    listed_file *files;
    size_t count, capacity;
    bool failed;
} listing;

// The folder may be one that the user keeps other things in.
static bool list_if_ours(const char *name, void *data) {
    listing *self = data;
    if (strspn(name, "0123456789abcdef") != KEY_DIGITS)
        return true;
    const char *ending = name + KEY_DIGITS;
    listed_file file = {.is_draft = strncmp(ending, ENTRY_ENDING ".", strlen(ENTRY_ENDING ".")) == 0 &&
                                    strcmp(strrchr(ending, '.'), OS_DRAFT_ENDING) == 0};
    if (!file.is_draft && strcmp(ending, ENTRY_ENDING) != 0)
        return true;
    text path = {0};
    text_print(&path, "%s/%s", self->folder, name);
    file.path = text_take(&path);
    self->failed = !file.path || MEMORY_RESERVE(self->files, self->capacity, self->count + 1) != OCLET_OK;
    if (!self->failed && os_file_describe(file.path, &file.info))
        self->files[self->count++] = file;
    else
        free(file.path);
    return !self->failed;
}

static int list_files(const cache_store *self, listing *found) {
    *found = (listing){self->folder};
    int reason = self->folder ? os_folder_list(self->folder, list_if_ours, found) : 0;
    return found->failed ? ENOMEM : reason == ENOENT ? 0 : reason;
}

static void listing_free(listing *self) {
    for (size_t i = 0; i < self->count; i++)
        free(self->files[i].path);
    free(self->files);
}

static int compare_ages(const void *a, const void *b) {
    int64_t first = ((const listed_file *)a)->info.age, second = ((const listed_file *)b)->info.age;
    return (first > second) - (first < second);
}

// The new entry is kept whatever the files' times say, as a file server's clock may be far from this one.
static void trim(const cache_store *self, const char *new_entry, uint64_t bytes) {
    listing found;
    if (list_files(self, &found) == 0 && found.count > 0)
        qsort(found.files, found.count, sizeof *found.files, compare_ages);
    for (size_t i = 0, kept = 1; !found.failed && i < found.count; i++) {
        const listed_file *file = &found.files[i];
        if (strcmp(file->path, new_entry) == 0)
            continue;
        bool abandoned = file->is_draft && file->info.age > ABANDONED_DRAFT_AGE;
        if (abandoned || (bytes += file->info.bytes) > self->max_bytes || ++kept > OCLET_MAX_CACHE_ENTRIES)
            os_remove(file->path);
    }
    listing_free(&found);
}

int cache_store_write_small(const cache_store *self, digest key, const void *bytes, size_t size) {
    char *path = path_of(self, key);
    int reason = path ? os_make_parents(path) : ENOMEM;
    if (reason == 0)
        reason = size > self->max_bytes ? EFBIG : os_file_replace(path, bytes, size, OS_FILE_CACHED);
    free(path);
    return reason;
}

int cache_store_write(const cache_store *self, digest key, const void *bytes, size_t size) {
    if (size > self->max_bytes)
        return EFBIG;
    char *path = path_of(self, key);
    int reason = path ? os_file_replace(path, bytes, size, OS_FILE_CACHED) : ENOMEM;
    if (path)
        trim(self, path, reason == 0 ? size : 0);
    free(path);
    return reason;
}

static oclet_status survey(const oclet_cache_desc *desc, bool clearing, oclet_cache_info *info) {
    static const oclet_cache_desc defaults = {0};
    cache_store store;
    TRY(cache_store_open(&store, desc ? desc : &defaults, &defaults));
    *info = (oclet_cache_info){.off = store.off, .max_bytes = store.max_bytes};
    snprintf(info->folder, sizeof info->folder, "%s", store.folder ? store.folder : "");
    listing found;
    int reason = list_files(&store, &found);
    for (size_t i = 0; i < found.count; i++) {
        info->bytes += found.files[i].info.bytes;
        info->entry_count += !found.files[i].is_draft;
        int removal = clearing ? os_remove(found.files[i].path) : 0;
        if (removal != 0 && removal != ENOENT)
            reason = removal;
    }
    listing_free(&found);
    cache_store_close(&store);
    return reason == 0 ? OCLET_OK
                       : FAIL(OCLET_ERROR_IO, "cannot %s the cache at %s: %s", clearing ? "clear" : "read",
                              info->folder, strerror(reason));
}

oclet_status oclet_cache_query(const oclet_cache_desc *desc, oclet_cache_info *info) {
    if (!info)
        return FAIL_INVALID("oclet_cache_query: there is nowhere to put the result");
    return survey(desc, false, info);
}

oclet_status oclet_cache_clear(const oclet_cache_desc *desc) {
    oclet_cache_info info;
    return survey(desc, true, &info);
}
