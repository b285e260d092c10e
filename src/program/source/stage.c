#include "program/source/stage.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/os.h"
#include "base/util.h"
#include "program/source/lexer.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static oclet_status check(int reason) {
    if (reason == ENOMEM)
        return error_out_of_memory();
    return reason == 0 ? OCLET_OK
                       : FAIL(OCLET_ERROR_IO, "cannot write headers to a temporary folder: %s", strerror(reason));
}

static oclet_status make_folder(stage *self) {
    return check(os_make_temporary_folder(source_digest(self->source).high, &self->folder));
}

void stage_quote_name(const char *name, text *out) {
    text_print(out, "\"");
    for (const char *letter = name; *letter; letter++) {
        unsigned char byte = (unsigned char)*letter;
        if (byte < ' ' || byte > '~' || strchr("\"\\?", byte))
            text_print(out, "\\%03o", byte);
        else
            text_append(out, letter, 1);
    }
    text_print(out, "\"");
}

// A debugger may be started from any folder.
static void write_line_marker(const stage *self, const source_file *file, text *out) {
    text name = {0};
    if (self->settings.for_debugger && file->place == PLACE_DISK)
        os_path_absolute(file->name, &name);
    else
        text_print(&name, "%s", file->name);
    text_print(out, "#line 1 ");
    stage_quote_name(text_string(&name), out);
    text_print(out, "\n");
    out->failed |= name.failed;
    text_free(&name);
}

static void write_copy_name(const stage *self, size_t file_index, text *out) {
    text_print(out, "%s" STAGE_COPY "%zu", self->folder.data, file_index);
}

static void write_site(const stage *self, const source_file *file, const include_site *site, text *out) {
    if (site->target == NO_FILE) {
        text_print(out, "%c" STAGE_NOWHERE "%s", site->name[0], site->name + 1);
    } else {
        text_print(out, "\"");
        write_copy_name(self, site->target, out);
        text_print(out, "\"");
    }
    for (size_t lost = count_line_breaks(file->text + site->offset, site->length); lost > 0; lost--)
        text_print(out, "\\\n");
}

// With no more breaks than it takes, so that an error at the end of the file is on its last line. A final backslash,
// or the trigraph for one, splices a break away.
static void end_last_line(const source_file *file, text *out) {
    size_t end = file->length;
    while (end > 0 && strchr(" \t\f\v\r\n", file->text[end - 1]))
        end--;
    if ((end > 0 && file->text[end - 1] == '\\') || (end > 2 && strncmp(file->text + end - 3, "?\?/", 3) == 0))
        text_print(out, "\n\n");
    else if (file->length > 0 && file->text[file->length - 1] != '\n')
        text_print(out, "\n");
}

static void write_marked(const stage *self, const source_file *file, text *out) {
    write_line_marker(self, file, out);
    size_t done = 0;
    for (size_t i = 0; !self->source->unfollowed && i < file->site_count; i++) {
        text_append(out, file->text + done, file->sites[i].offset - done);
        write_site(self, file, &file->sites[i], out);
        done = file->sites[i].offset + file->sites[i].length;
    }
    text_append(out, file->text + done, file->length - done);
    end_last_line(file, out);
}

static void write_file(const stage *self, const source_file *file, text *out) {
    text marked = {0};
    write_marked(self, file, self->settings.aliases.count > 0 ? &marked : out);
    if (marked.length > 0)
        aliases_spell_out(&self->settings.aliases, marked.data, out);
    out->failed |= marked.failed;
    text_free(&marked);
}

static oclet_status create_file(const stage *self, size_t file_index) {
    const source_file *file = &self->source->files[file_index];
    text path = {0}, contents = {0};
    if (self->source->unfollowed)
        text_print(&path, "%s" STAGE_HEADERS "%s", self->folder.data, file->name);
    else
        write_copy_name(self, file_index, &path);
    write_file(self, file, &contents);
    int reason = path.failed || contents.failed ? ENOMEM : self->source->unfollowed ? os_make_parents(path.data) : 0;
    if (reason == 0)
        reason = os_file_create(path.data, contents.data, contents.length);
    text_free(&path);
    text_free(&contents);
    return check(reason);
}

static oclet_status copy_included_files(stage *self, bool *included) {
    const source *staged = self->source;
    for (size_t i = 0; i < staged->file_count; i++) {
        for (size_t s = 0; s < staged->files[i].site_count; s++) {
            size_t target = staged->files[i].sites[s].target;
            if (target == NO_FILE || included[target])
                continue;
            included[target] = true;
            if (self->folder.length == 0)
                TRY(make_folder(self));
            TRY(create_file(self, target));
        }
    }
    return OCLET_OK;
}

static oclet_status link_folder(stage *self, size_t index, const char *folder) {
    text target = {0}, link = {0};
    os_path_absolute(folder, &target);
    text_print(&link, "%s" STAGE_LINK "%zu", self->folder.data, index);
    int reason = target.failed || link.failed ? ENOMEM : os_make_link(target.data, link.data);
    if (reason == 0) {
        text_print(&self->options, " -I %s", link.data);
    } else if (reason == ENOSYS) {
        const char *quote = strchr(target.data, ' ') ? "\"" : "";
        text_print(&self->options, " -I %s%s%s", quote, target.data, quote);
        reason = 0;
    }
    text_free(&target);
    text_free(&link);
    return check(reason);
}

static oclet_status set_out_search_path(stage *self) {
    const source *staged = self->source;
    TRY(make_folder(self));
    if (!self->settings.cache_sees_headers) // a new text is then the only way to be sure of today's headers
        text_print(&self->main, "// %lu %" PRId64 "\n", os_process_id(), os_now());
    for (size_t i = 0; i < staged->folder_count; i++)
        TRY(link_folder(self, i, staged->folders[i]));
    for (size_t i = 0; i < staged->file_count; i++)
        if (staged->files[i].place == PLACE_MEMORY)
            TRY(create_file(self, i));
    text_print(&self->options, " -I %s" STAGE_HEADERS, self->folder.data);
    return link_folder(self, staged->folder_count, ".");
}

// So that the compiler looks beside it.
static oclet_status include_from_disk(stage *self, const source_file *file) {
    text path = {0};
    os_path_absolute(file->name, &path);
    const char *name = text_string(&path), *ends = strchr(name, '"') ? "<>" : "\"\"";
    bool spellable = !strchr(name, ends[1]) && !strpbrk(name, "\r\n");
    text_print(&self->main, "#include %c%s%c\n", ends[0], name, ends[1]);
    self->main.failed |= path.failed;
    text_free(&path);
    return spellable ? OCLET_OK
                     : FAIL_INVALID("%s, and no #include can spell the path %s", self->source->unfollowed, file->name);
}

static oclet_status write_root(stage *self, size_t file_index, bool included) {
    const source_file *file = &self->source->files[file_index];
    if (self->source->unfollowed && file->place == PLACE_DISK)
        return include_from_disk(self, file);
    if (!included) {
        write_file(self, file, &self->main);
        return OCLET_OK;
    }
    // As one file, it keeps the effect of its #pragma once.
    text_print(&self->main, "#include \"");
    write_copy_name(self, file_index, &self->main);
    text_print(&self->main, "\"\n");
    return OCLET_OK;
}

// Writes one line inside a comment, which it must neither end nor seem to start again. Returns the next, or NULL.
static const char *quote_line(const char *line, text *out) {
    for (; *line && !line_break_length(line); line++) {
        text_append(out, line, 1);
        text_append(out, " ", (line[0] == '*' && line[1] && strchr("/\\?", line[1])) || strncmp(line, "/*", 2) == 0);
    }
    return *line && line[line_break_length(line)] ? line + line_break_length(line) : NULL;
}

// A comment with the lines of the user's sources. Where several have a line of one number, it shows each, by name.
static oclet_status write_quotable_lines(stage *self) {
    const source *staged = self->source;
    const char **lines = memory_allocate(staged->root_count, sizeof *lines);
    if (!lines)
        return OCLET_ERROR_OUT_OF_MEMORY;
    size_t unfinished = 0;
    for (size_t i = 0; i < staged->root_count; i++) {
        const source_file *file = &staged->files[staged->roots[i]];
        lines[i] = strcmp(file->name, SOURCE_DEFINES_NAME) == 0 ? NULL : file->text;
        unfinished += lines[i] != NULL;
    }
    for (text_print(&self->main, "/* "); unfinished > 0; text_print(&self->main, "\n")) {
        bool several = unfinished > 1;
        for (size_t i = 0; i < staged->root_count; i++) {
            if (lines[i] && several) {
                text_print(&self->main, " [");
                quote_line(staged->files[staged->roots[i]].name, &self->main);
                text_print(&self->main, "] ");
            }
            if (lines[i] && !(lines[i] = quote_line(lines[i], &self->main)))
                unfinished--;
        }
    }
    text_print(&self->main, " */\n");
    free(lines);
    return OCLET_OK;
}

static oclet_status set_out(stage *self, bool *included) {
    const source *staged = self->source;
    text_print(&self->options, "-cl-kernel-arg-info %s%s", self->settings.for_debugger ? "-g -cl-opt-disable " : "",
               staged->options);
    if (staged->root_count > 0) {
        // PoCL's own cache ignores comments, blank lines and names, and would give an old log and old debugging lines.
        text_print(&self->options, " -DOCLET_SOURCE_%016" PRIx64, source_digest(staged).low);
        if (self->settings.quotable)
            TRY(write_quotable_lines(self));
        TRY(staged->unfollowed ? set_out_search_path(self) : copy_included_files(self, included));
    }
    for (size_t i = 0, lines = 0, counted = 0; i < staged->root_count; i++) {
        lines += count_line_breaks(text_string(&self->main) + counted, self->main.length - counted);
        counted = self->main.length;
        self->root_lines[i] = lines + 1;
        TRY(write_root(self, staged->roots[i], included[staged->roots[i]]));
    }
    return self->main.failed || self->options.failed ? error_out_of_memory() : OCLET_OK;
}

oclet_status stage_open(stage *self, const source *staged, const stage_settings *settings) {
    *self = (stage){staged, settings ? *settings : (stage_settings){0},
                    .root_lines = memory_allocate(staged->root_count, sizeof(size_t))};
    bool *included = memory_allocate(staged->file_count, sizeof *included);
    oclet_status status = self->root_lines && included ? set_out(self, included) : OCLET_ERROR_OUT_OF_MEMORY;
    free(included);
    return status;
}

void stage_close(stage *self) {
    if (self->folder.length > 0)
        os_remove_tree(self->folder.data);
    text_free(&self->folder);
    text_free(&self->main);
    text_free(&self->options);
    free(self->root_lines);
}
