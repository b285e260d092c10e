#include "bundle.h"

#include "base/util.h"
#include "program/source/gather.h"
#include "program/source/lexer.h"

#include <stdlib.h>
#include <string.h>

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// With no link in it, and a final slash; "" if there is no such folder.
static const char *real_folder(const char *folder) {
    char *real = realpath(*folder ? folder : ".", NULL);
    const char *kept = real ? keep_print("%s%s", real, real[1] ? "/" : "") : "";
    free(real);
    return kept;
}

static const char *folder_of(const char *path) {
    return real_folder(keep_print("%.*s", (int)(base_name(path) - path), path));
}

// The path from the nearest of the main file's folder and the include folders, if it is under any.
static const char *short_path(const source *gathered, const char *path) {
    const char *folder = folder_of(path), *rest = NULL;
    for (size_t i = 0; i <= gathered->folder_count; i++) {
        const char *top = i == 0 ? folder_of(gathered->files[0].name) : real_folder(gathered->folders[i - 1]);
        size_t length = strlen(top);
        if (length > 1 && strncmp(folder, top, length) == 0 && (!rest || folder + length > rest))
            rest = folder + length;
    }
    return keep_print("%s%s", rest ? rest : "", base_name(path));
}

static void add_file(bundle *self, bundled_file file) {
    word_add(&self->by_name, file.name, self->files.count);
    APPEND(self->files, file);
}

// It has only letters that are safe in an #include and in a comment.
static const char *choose_name(const bundle *self, const source *gathered, size_t index) {
    const source_file *file = &gathered->files[index];
    char *plain = keep_print("%s", file->place == PLACE_DISK ? short_path(gathered, file->name)
                                   : index == 0              ? base_name(file->name)
                                                             : file->name);
    for (char *letter = plain; *letter; letter++)
        if (*letter < ' ' || *letter > '~' || strchr("\"'<>*?:\\", *letter))
            *letter = '_';
    const char *name = plain;
    for (size_t copy = 2; bundle_find(self, name) || starts_with(name, BUNDLE_NOT_FOUND); copy++)
        name = keep_print("%zu/%s", copy, plain);
    return name;
}

// The header is the same however the line ends were saved.
static void append_lines(text *out, const char *at, const char *end) {
    while (at < end) {
        size_t line_break = line_break_length(at);
        text_append(out, line_break ? "\n" : at, 1);
        at += MAX(line_break, 1);
    }
}

static void write_site(bundle *self, const include_site *site, text *out) {
    if (site->target == NO_FILE) {
        text_print(out, "<" BUNDLE_NOT_FOUND "%.*s>", (int)strlen(site->name) - 2, site->name + 1);
        return;
    }
    self->files.items[site->target].is_included = true;
    text_print(out, "<%s>", self->files.items[site->target].name);
}

bool bundle_must_rewrite(const computed_include *include) {
    const char *name = include->spelling;
    return *name == '/' || strstr(name, "./") || strstr(name, "//");
}

// Puts the name of the file in the place of the macro, and leaves a final comment and the count of lines.
static oclet_status pin(bundled_file *file, const computed_include *include) {
    const char *line = file->text;
    for (size_t i = 1; i < include->line; i++)
        line = strchr(line, '\n') + 1;
    lexer words;
    TRY(lexer_open(&words, line));
    token last = {0};
    while ((last = lexer_next(&words)).kind != TOKEN_DIRECTIVE && last.kind != TOKEN_END) {
    }
    size_t start = lexer_offset(&words, last.start + last.length - 1) + 1;
    for (token next; !(next = lexer_next(&words)).starts_line;)
        last = next;
    size_t end = lexer_offset(&words, last.start + last.length - 1) + 1;
    lexer_close(&words);
    text out = {0};
    text_print(&out, "%.*s <%s>", (int)(line + start - file->text), file->text, include->target);
    for (size_t lost = count_line_breaks(line + start, end - start); lost > 0; lost--)
        text_print(&out, "\\\n");
    text_print(&out, "%s", line + end);
    file->text = keep_text(&out);
    return OCLET_OK;
}

static oclet_status pin_all(bundle *self) {
    for (size_t i = 0; self->is_complete && i < self->computed.count; i++) {
        const computed_include *include = &self->computed.items[i];
        for (size_t k = 0; bundle_must_rewrite(include) && k < self->files.count; k++)
            if (strcmp(self->files.items[k].origin, include->from) == 0)
                TRY(pin(&self->files.items[k], include));
    }
    return OCLET_OK;
}

static const char *rewrite(bundle *self, const source_file *file) {
    text out = {0};
    size_t done = 0;
    for (size_t i = 0; i < file->site_count; i++) {
        const include_site *site = &file->sites[i];
        if (!strchr("\"<", file->text[site->offset])) // a macro makes it, which a later -D may change
            continue;
        append_lines(&out, file->text + done, file->text + site->offset);
        write_site(self, site, &out);
        for (size_t lost = count_line_breaks(file->text + site->offset, site->length); lost > 0; lost--)
            text_print(&out, "\\\n");
        done = site->offset + site->length;
    }
    append_lines(&out, file->text + done, file->text + file->length);
    if (out.length > 0 && out.data[out.length - 1] != '\n')
        text_print(&out, "\n");
    return keep_text(&out);
}

// Clang does not say whether the name was in quotes, so the library is asked to look in both ways. In quotes, and from
// a text, it looks last in the current folder.
static oclet_source make_question(const computed_include *include) {
    if (include->tries_current_folder)
        return (oclet_source){
            .text = keep_print("#include \"%s\"\n#include \"%s\"\n", include->spelling, include->spelling)};
    return (oclet_source){.text = keep_print("#include \"%s%s\"\n#include <%s>\n", folder_of(include->from),
                                             include->spelling, include->spelling)};
}

static void take_answer(bundle *self, const source_file *question, computed_include *include) {
    include->target = NULL;
    if (question->site_count != 2)
        return;
    size_t beside = question->sites[0].target, elsewhere = question->sites[1].target;
    size_t found = MIN(beside, elsewhere);
    include->is_missing = found == NO_FILE;
    if (found == NO_FILE || (beside != elsewhere && MAX(beside, elsewhere) != NO_FILE))
        return;
    self->files.items[found].is_included = true;
    include->target = self->files.items[found].name;
    if (!bundle_find(self, include->spelling) && !(self->is_complete && bundle_must_rewrite(include)))
        add_file(self, (bundled_file){include->spelling, keep_print("#include <%s>\n", include->target),
                                      include->spelling, .is_included = true, .is_ours = true});
}

static void take_files(bundle *self, const source *gathered) {
    for (size_t i = 0; i < gathered->file_count; i++) {
        const source_file *file = &gathered->files[i];
        add_file(self, (bundled_file){choose_name(self, gathered, i), .origin = keep_print("%s", file->name),
                                      .is_on_disk = file->place == PLACE_DISK, .is_ours = file->place == PLACE_MEMORY});
    }
    for (size_t i = 0; i < gathered->file_count; i++)
        self->files.items[i].text = rewrite(self, &gathered->files[i]);
    size_t root_count = gathered->root_count - self->computed.count;
    for (size_t i = 0; i < root_count; i++)
        APPEND(self->roots, gathered->roots[i]);
    for (size_t i = 0; i < self->computed.count; i++)
        take_answer(self, &gathered->files[gathered->roots[root_count + i]], &self->computed.items[i]);
    self->options = keep_print("%s", gathered->options);
}

oclet_status bundle_gather(bundle *self, const oclet_program_desc *desc) {
    *self = (bundle){.computed = self->computed, .is_complete = self->is_complete};
    ARRAY(oclet_source) questions = {0};
    for (size_t i = 0; i < self->computed.count; i++)
        APPEND(questions, make_question(&self->computed.items[i]));
    oclet_program_desc asked = *desc;
    asked.sources = questions.items;
    asked.source_count = questions.count;

    source gathered = {0};
    oclet_status status = source_gather(&gathered, &asked, NULL);
    if (status == OCLET_OK)
        take_files(self, &gathered);
    source_free(&gathered);
    return status == OCLET_OK ? pin_all(self) : status;
}

const bundled_file *bundle_find(const bundle *self, const char *name) {
    const size_t *index = word_find(self->by_name, name);
    return index ? &self->files.items[*index] : NULL;
}
