#include "program/source/gather.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/util.h"
#include "device/extensions.h"
#include "program/preprocess/preprocess.h"
#include "program/source/defines.h"
#include "program/source/lexer.h"
#include "program/source/options.h"
#include "program/source/scan.h"
#include "program/source/search.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct gathering {
    source *source;
    search search;
    text preamble;    // the defines and the forced includes
    text all_options; // with the environment's
    bool *visited;    // by file
    size_t visited_count, visited_capacity;
    bool has_macro_sites;
    oclet_status status; // of following those
} gathering;

static oclet_status visit(gathering *self, size_t file_index, size_t depth);

// NOLINTNEXTLINE(misc-no-recursion): at most OCLET_MAX_INCLUDE_DEPTH deep
static oclet_status follow(gathering *self, size_t file_index, include_site *site, size_t depth) {
    if (!*site->name) {
        self->has_macro_sites = true;
        return OCLET_OK;
    }
    size_t known_files = self->source->file_count;
    TRY(search_find(&self->search, file_index, site->name, &site->target));
    if (site->target == known_files && depth == OCLET_MAX_INCLUDE_DEPTH) {
        const source_file *file = &self->source->files[file_index];
        return FAIL_INVALID("%s:%zu: includes are nested deeper than the limit of %d", file->name,
                            1 + count_line_breaks(file->text, site->offset), OCLET_MAX_INCLUDE_DEPTH);
    }
    return site->target == NO_FILE ? OCLET_OK : visit(self, site->target, depth + 1);
}

// In the compiler's order, and each file once, as if all had guards.
// NOLINTNEXTLINE(misc-no-recursion)
static oclet_status visit(gathering *self, size_t file_index, size_t depth) {
    TRY(MEMORY_RESERVE(self->visited, self->visited_capacity, self->source->file_count));
    while (self->visited_count < self->source->file_count)
        self->visited[self->visited_count++] = false;
    if (self->visited[file_index])
        return OCLET_OK;
    self->visited[file_index] = true;
    TRY(scan_file(self->source, file_index));
    for (size_t i = 0; i < self->source->files[file_index].site_count; i++)
        TRY(follow(self, file_index, &self->source->files[file_index].sites[i], depth));
    return OCLET_OK;
}

// A site is rewritten to name one file, so all the ways of reading it must agree, at every time that it is reached.
static bool follow_candidate(void *data, const header_candidate *candidate) {
    gathering *self = data;
    include_site *site = candidate->site, found = {site->offset, .name = memory_duplicate_string(candidate->name)};
    self->status = found.name ? follow(self, candidate->file, &found, candidate->depth) : OCLET_ERROR_OUT_OF_MEMORY;
    if (self->status == OCLET_OK && site->target == NO_FILE && found.target != NO_FILE) {
        free(site->name);
        site->name = found.name;
        site->target = found.target;
        return true;
    }
    free(found.name);
    return self->status == OCLET_OK && (found.target == NO_FILE ? candidate->is_guess : found.target == site->target);
}

static void drop_unreached_sites(source_file *file) {
    size_t kept = 0;
    for (size_t i = 0; i < file->site_count; i++) {
        if (*file->sites[i].name)
            file->sites[kept++] = file->sites[i];
        else
            free(file->sites[i].name);
    }
    file->site_count = kept;
}

static oclet_status follow_macro_sites(gathering *self) {
    text doubt = {0};
    oclet_status status =
        preprocess(self->source, &(preprocess_hooks){.header = follow_candidate, .data = self}, &doubt);
    if (status == OCLET_OK && (status = self->status) == OCLET_OK && doubt.length > 0)
        status = source_set_unfollowed(self->source, "%s", doubt.data);
    text_free(&doubt);
    for (size_t i = 0; i < self->source->file_count; i++)
        drop_unreached_sites(&self->source->files[i]);
    return status;
}

static oclet_status add_root(gathering *self, oclet_source root, size_t number, const text *contents) {
    char fallback[40] = "<source>";
    if (number > 0)
        snprintf(fallback, sizeof fallback, "<source %zu>", number);
    if (!root.name && !root.text)
        return FAIL_INVALID("source %zu has neither a text nor a file's name", number);
    size_t file;
    TRY(root.text ? search_add_text(&self->search, root.name ? root.name : fallback, root.text, &file)
                  : search_add_path(&self->search, root.name, contents, &file));
    return source_add_root(self->source, file);
}

// The preamble is compiled first, but listed after the user's own sources.
static oclet_status add_roots(gathering *self, const oclet_program_desc *desc, const text *contents) {
    bool has_preamble = self->preamble.length > 0;
    if (has_preamble)
        TRY(source_add_root(self->source, NO_FILE));
    if (desc->source || desc->path)
        TRY(add_root(self, (oclet_source){desc->path, desc->source}, 0, contents));
    for (size_t i = 0; i < desc->source_count; i++)
        TRY(add_root(self, desc->sources[i], i + 1, NULL));
    return has_preamble ? search_add_text(&self->search, SOURCE_DEFINES_NAME, self->preamble.data, self->source->roots)
                        : OCLET_OK;
}

static oclet_status read_settings(gathering *self, const oclet_program_desc *desc) {
    for (size_t i = 0; i < desc->include_folder_count; i++) {
        if (!desc->include_folders[i])
            return FAIL_INVALID("include folder %zu is NULL", i + 1);
        TRY(source_take_folder(self->source, memory_duplicate_string(desc->include_folders[i])));
    }
    if (desc->config)
        TRY(defines_write(desc->config->defines, desc->config->define_count, &self->preamble));
    TRY(options_read(self->source, desc->config, desc->options, &self->preamble));
    options_with_environment(self->source->options, &self->all_options);
    if (self->preamble.failed || self->all_options.failed)
        return error_out_of_memory();
    option_word doubtful = options_find_doubtful(self->all_options.data);
    return doubtful.length == 0 ? OCLET_OK
                                : source_set_unfollowed(self->source, "the option %.*s could bring in something unseen",
                                                        (int)doubtful.length, doubtful.start);
}

static bool may_use_version(const gathering *self) {
    const source *all = self->source;
    bool found = self->has_macro_sites || all->unfollowed || strstr(text_string(&self->all_options), "OCLET_VERSION");
    for (size_t i = 0; !found && i < all->file_count; i++)
        found = strstr(all->files[i].text, "OCLET_VERSION");
    return found;
}

// These come before all else. Few sources get any, so the rest stay the same for the drivers' own caches.
static oclet_status add_own_macros(gathering *self) {
    source *all = self->source;
    text lines = {0};
    extensions_undefine_hidden(&lines);
    if (may_use_version(self))
        text_print(&lines, "#ifndef OCLET_VERSION\n#define OCLET_VERSION %d\n#endif\n", OCLET_VERSION);
    oclet_status status = lines.failed ? error_out_of_memory() : OCLET_OK;
    if (status == OCLET_OK && lines.length > 0 && (status = source_add_root(all, NO_FILE)) == OCLET_OK) {
        memmove(all->roots + 1, all->roots, (all->root_count - 1) * sizeof *all->roots);
        status = search_add_text(&self->search, SOURCE_DEFINES_NAME, lines.data, all->roots);
    }
    text_free(&lines);
    return status;
}

static oclet_status gather(gathering *self, const oclet_program_desc *desc, const text *contents) {
    TRY(search_open(&self->search, self->source, desc->headers, desc->header_count));
    TRY(read_settings(self, desc));
    TRY(add_roots(self, desc, contents));
    for (size_t i = 0; i < self->source->root_count; i++)
        TRY(visit(self, self->source->roots[i], 0));
    if (self->source->root_count > 0)
        TRY(add_own_macros(self));
    if (self->has_macro_sites)
        TRY(follow_macro_sites(self));
    return self->source->unfollowed && self->source->root_count > 0 ? search_add_all_headers(&self->search) : OCLET_OK;
}

static void gathering_free(gathering *self) {
    search_close(&self->search);
    text_free(&self->preamble);
    text_free(&self->all_options);
    free(self->visited);
}

oclet_status source_gather(source *self, const oclet_program_desc *desc, const text *contents) {
    gathering state = {self};
    oclet_status status = gather(&state, desc, contents);
    gathering_free(&state);
    return status;
}

bool source_gather_alone(source *self, const char *contents, const char *options) {
    gathering state = {self, .search = {self}};
    saved_error saved = error_save();
    bool alone = read_settings(&state, &(oclet_program_desc){.options = options}) == OCLET_OK &&
                 state.preamble.length == 0 &&
                 add_root(&state, (oclet_source){.text = contents}, 0, NULL) == OCLET_OK &&
                 scan_file(self, 0) == OCLET_OK && self->files[0].site_count == 0 && !self->unfollowed;
    error_restore(saved);
    gathering_free(&state);
    return alone;
}
