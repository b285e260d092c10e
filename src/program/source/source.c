#include "program/source/source.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

void source_free(source *self) {
    for (size_t i = 0; i < self->file_count; i++) {
        source_file *file = &self->files[i];
        for (size_t s = 0; s < file->site_count; s++)
            free(file->sites[s].name);
        free(file->sites);
        free(file->name);
        free(file->text);
    }
    for (size_t i = 0; i < self->folder_count; i++)
        free(self->folders[i]);
    free(self->folders);
    free(self->files);
    free(self->roots);
    free(self->options);
    free(self->unfollowed);
    free((void *)self->spirv.data);
    *self = (source){0};
}

oclet_status source_take_file(source *self, char *name, char *contents, file_place place) {
    if (!name || !contents || MEMORY_RESERVE(self->files, self->file_capacity, self->file_count + 1) != OCLET_OK) {
        free(name);
        free(contents);
        return error_out_of_memory();
    }
    self->files[self->file_count++] = (source_file){name, contents, strlen(contents), place};
    return OCLET_OK;
}

oclet_status source_take_site(source_file *file, include_site site) {
    if (!site.name || MEMORY_RESERVE(file->sites, file->site_capacity, file->site_count + 1) != OCLET_OK) {
        free(site.name);
        return error_out_of_memory();
    }
    file->sites[file->site_count++] = site;
    return OCLET_OK;
}

oclet_status source_take_folder(source *self, char *folder) {
    if (!folder || MEMORY_RESERVE(self->folders, self->folder_capacity, self->folder_count + 1) != OCLET_OK) {
        free(folder);
        return error_out_of_memory();
    }
    self->folders[self->folder_count++] = folder;
    return OCLET_OK;
}

oclet_status source_add_root(source *self, size_t file) {
    TRY(MEMORY_RESERVE(self->roots, self->root_capacity, self->root_count + 1));
    self->roots[self->root_count++] = file;
    return OCLET_OK;
}

oclet_status source_set_unfollowed(source *self, const char *format, ...) {
    if (self->unfollowed)
        return OCLET_OK;
    text reason = {0};
    TEXT_PRINT_ARGUMENTS(&reason, format);
    return (self->unfollowed = text_take(&reason)) ? OCLET_OK : error_out_of_memory();
}

// Names count, as __FILE__ and the log show them.
digest source_digest(const source *self) {
    digest sum = {0};
    digest_add_string(&sum, self->options);
    digest_add(&sum, self->spirv.data, self->spirv.size);
    digest_add(&sum, self->roots, self->root_count * sizeof *self->roots);
    for (size_t i = 0; i < self->file_count; i++) {
        const source_file *file = &self->files[i];
        digest_add_string(&sum, file->name);
        digest_add(&sum, file->text, file->length);
        for (size_t s = 0; s < file->site_count; s++)
            digest_add_number(&sum, file->sites[s].target);
    }
    return sum;
}
