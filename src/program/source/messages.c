#include "program/source/messages.h"

#include "base/util.h"

#include <stdlib.h>
#include <string.h>

static bool take(const char **at, const char *prefix) {
    bool found = strncmp(*at, prefix, strlen(prefix)) == 0;
    *at += found ? strlen(prefix) : 0;
    return found;
}

static bool take_number(const char **at, const char *prefix, size_t *number) {
    const char *digits = *at;
    if (!take(&digits, prefix) || *digits < '0' || *digits > '9')
        return false;
    char *end;
    *number = strtoul(digits, &end, 10);
    *at = end;
    return true;
}

// NVIDIA's compiler and Oclgrind ignore #line. They count the lines of the copies of headers, and of the text that they
// were given, for which each has a name. This finds it in the log, unless it might mean one of the user's files.
static const char *find_main_name(const source *files, const char *log) {
    const char *name = strstr(log, "<kernel>:") ? "<kernel>" : "input.cl";
    for (size_t i = 0; i < files->file_count; i++)
        if (strstr(files->files[i].name, name))
            return NULL;
    return files->root_count > 0 ? name : NULL;
}

static bool translate_main_line(const stage *staged, const char *main_name, const char **at, text *out) {
    size_t line, root = staged->source->root_count;
    const char *rest = *at;
    if (!main_name || !take(&rest, main_name) || !take_number(&rest, ":", &line))
        return false;
    *at = rest;
    while (--root > 0 && staged->root_lines[root] > line) {
    }
    size_t before = staged->root_lines[root];
    text_print(out, "%s:%zu", staged->source->files[staged->source->roots[root]].name, MAX(line, before + 1) - before);
    return true;
}

static void translate_line_after_marker(const char **at, text *out) {
    size_t line;
    if (take_number(at, ":", &line))
        text_print(out, ":%zu", MAX(line, 2) - 1);
}

static bool translate_path(const stage *staged, const char **at, text *out) {
    const source *files = staged->source;
    size_t index;
    if (staged->folder.length == 0 || !take(at, staged->folder.data))
        return false;
    if (take_number(at, STAGE_COPY, &index) && index < files->file_count) {
        text_print(out, "%s", files->files[index].name);
        translate_line_after_marker(at, out);
    } else if (take_number(at, STAGE_LINK, &index)) {
        text_print(out, "%s", index < files->folder_count ? files->folders[index] : ".");
    } else if (take(at, STAGE_HEADERS)) {
        *at += strspn(*at, "/");
        size_t length = strcspn(*at, ":\n");
        text_append(out, *at, length);
        *at += length;
        translate_line_after_marker(at, out);
    }
    return true;
}

// Where ":LINE:COLUMN" and any remark in angle brackets end, at ": "; NULL if the line does not start with a place.
static const char *end_of_place(const char *line) {
    const char *end = strstr(line, ": ");
    return end && end > line && (end[-1] == '>' || (end[-1] >= '0' && end[-1] <= '9')) && strchr(line, ':') < end
               ? end
               : NULL;
}

// Intel's compiler prints a name as #line spelled it, with octal escapes.
static void write_unescaped(const char *at, const char *end, text *out) {
    for (; at < end; at++) {
        char letter = *at;
        if (letter == '\\' && end - at > 3 && strspn(at + 1, "01234567") >= 3) {
            letter = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
            at += 3;
        }
        text_append(out, &letter, letter != '\0');
    }
}

// PoCL puts the severity first, where editors do not look for it.
static void write_line(const char *line, text *out) {
    static const char *const severities[] = {"error: ", "warning: ", "note: "};
    for (size_t i = 0; i < COUNT_OF(severities); i++) {
        const char *place = line, *end;
        if (take(&place, severities[i]) && (end = end_of_place(place))) {
            const char *remark = strstr(place, " <Spelling=");
            text_print(out, "%.*s: %s%s\n", (int)((remark && remark < end ? remark : end) - place), place,
                       severities[i], end + 2);
            return;
        }
    }
    const char *rest = line;
    if (take(&rest, "In file included from "))
        rest += strlen(rest);
    else if (end_of_place(line))
        rest = end_of_place(line);
    write_unescaped(line, rest, out);
    text_print(out, "%s\n", rest);
}

// What NVIDIA's and Intel's compilers say of every program, and PoCL's of every failure.
static bool is_noise(const char *line) {
    static const char *const whole_lines[] = {
        "Compilation started",  "Compilation done",  "Linking started", "Linking done",
        "Device build started", "Device build done", "Done.",           "Reload Program Binary Object.",
    };
    for (size_t i = 0; i < COUNT_OF(whole_lines); i++)
        if (strcmp(line, whole_lines[i]) == 0)
            return true;
    return line[strspn(line, " \r")] == '\0' || strstr(line, "is a kernel, so overriding noinline attribute") ||
           take(&line, "Options used by backend compiler:") || take(&line, "remark: <unknown>:") ||
           (take(&line, "Kernel ") && strstr(line, " vectorized")) ||
           (take(&line, "Device ") && strstr(line, " failed to build the program") && !strchr(line, ':'));
}

// PoCL runs the preprocessor twice, and logs its warnings both times.
static bool is_repeated_warning(const char *line, digest_table *seen) {
    if (!take(&line, "warning: "))
        return false;
    digest key = digest_of(line, strlen(line));
    if (digest_table_find(seen, key))
        return true;
    digest_table_set(seen, key, 0);
    return false;
}

static bool starts_word(const text *line) {
    return line->length == 0 || line->data[line->length - 1] == ' ';
}

char *messages_translate(const stage *staged, const char *log) {
    const char *main_name = staged ? find_main_name(staged->source, log) : NULL;
    text out = {0};
    digest_table warnings = {0};
    for (const char *at = log; *at; at += *at == '\n') {
        text line = {0};
        while (*at && *at != '\n')
            if (!staged || !(take(&at, STAGE_NOWHERE) ||
                             (starts_word(&line) && translate_main_line(staged, main_name, &at, &line)) ||
                             translate_path(staged, &at, &line)))
                text_append(&line, at++, 1);
        if (!is_noise(text_string(&line)) && !is_repeated_warning(text_string(&line), &warnings))
            write_line(text_string(&line), &out);
        out.failed |= line.failed;
        text_free(&line);
    }
    digest_table_free(&warnings);
    return text_take(&out);
}
