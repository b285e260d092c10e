/* Everything that a build reads, held in memory, so that what is hashed, compiled and saved is one and the same. */
#pragma once

#include "base/digest.h"
#include "base/text.h"

#include <oclet/program.h>

#define NO_FILE SIZE_MAX
#define SOURCE_DEFINES_NAME "<defines>"

/* The operand of an #include or a __has_include. */
typedef struct include_site {
    size_t offset, length; /* in the file's text */
    char *name;            /* with its quotes or brackets */
    size_t target;         /* among the source's files, or NO_FILE */
} include_site;

typedef enum file_place {
    PLACE_TEXT, /* a source that was given as text */
    PLACE_DISK,
    PLACE_MEMORY, /* a header that the user gave, or a bundled one */
} file_place;

typedef struct source_file {
    char *name, *text;
    size_t length;
    file_place place;
    include_site *sites; /* in order */
    size_t site_count, site_capacity;
} source_file;

typedef struct source {
    char *options; /* without the -I and -include that the library has acted on */
    source_file *files;
    size_t file_count, file_capacity;
    size_t *roots; /* the files that are compiled, in order */
    size_t root_count, root_capacity;
    oclet_bytes spirv; /* in place of files */
    bool dated;        /* it mentions the time of its build */

    /* NULL if every include was followed. Otherwise it says why the compiler might read files that are not here. The
     * compiler is then left to find all includes itself, in `folders` and among `files`, which in that case holds
     * every header in memory. */
    char *unfollowed;
    char **folders;
    size_t folder_count, folder_capacity;
} source;

void source_free(source *self);

static inline bool source_is_known(const source *self) {
    return self->root_count > 0 || self->spirv.data;
}

/* These take over the strings, even when they fail. A NULL one means that memory ran out. */
oclet_status source_take_file(source *self, char *name, char *contents, file_place place);
oclet_status source_take_site(source_file *file, include_site site);
oclet_status source_take_folder(source *self, char *folder);

oclet_status source_add_root(source *self, size_t file);

/* Keeps the first reason. */
oclet_status source_set_unfollowed(source *self, const char *format, ...) OCLET_PRINTF(2, 3);

/* A hash of everything in it that the compiler is given. */
digest source_digest(const source *self);
