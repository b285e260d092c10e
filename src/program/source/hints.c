#include "program/source/hints.h"

#include "base/error.h"
#include "base/util.h"
#include "program/source/lexer.h"

#include <string.h>

static bool is_path_given_as_text(const source_file *file) {
    const char *suffix = strrchr(file->text, '.');
    return file->place == PLACE_TEXT && suffix && strcmp(suffix, ".cl") == 0 && !strpbrk(file->text, "\n;{#");
}

// What web pages and word processors put in place of ASCII.
static const struct look_alike {
    const char *bytes, *name;
} look_alikes[] = {
    {"\xc2\xa0", "a no-break space (U+00A0)"},
    {"\xe2\x80\xaf", "a no-break space (U+202F)"},
    {"\xe2\x80\x8b", "a zero-width space (U+200B)"},
    {"\xe3\x80\x80", "a wide space (U+3000)"},
    {"\xe2\x80\x93", "a dash (U+2013)"},
    {"\xe2\x80\x94", "a dash (U+2014)"},
    {"\xe2\x88\x92", "a typographic minus (U+2212)"},
    {"\xe2\x80\x98", "a curly quote (U+2018)"},
    {"\xe2\x80\x99", "a curly quote (U+2019)"},
    {"\xe2\x80\x9c", "a curly quote (U+201C)"},
    {"\xe2\x80\x9d", "a curly quote (U+201D)"},
};

static const char *look_alike_at(const char *at) {
    for (size_t i = 0; (unsigned char)*at > 127 && i < COUNT_OF(look_alikes); i++)
        if (strncmp(at, look_alikes[i].bytes, strlen(look_alikes[i].bytes)) == 0)
            return look_alikes[i].name;
    return NULL;
}

// Comments, strings and the messages of #error may hold anything.
static void name_first_look_alike(const source_file *file, text *logs) {
    lexer code;
    if (lexer_open(&code, file->text) != OCLET_OK)
        return;
    const char *name = NULL;
    for (token each; !name && (each = lexer_next(&code)).kind != TOKEN_END;) {
        bool is_code = (each.kind == TOKEN_WORD || each.kind == TOKEN_OTHER) && !code.in_message;
        for (size_t i = 0; is_code && !name && i < each.length; i++)
            if ((name = look_alike_at(each.start + i)))
                text_print(logs, "\nline %zu of %s has %s, which only looks like ASCII; type it again",
                           count_line_breaks(file->text, lexer_offset(&code, each.start + i)) + 1, file->name, name);
    }
    lexer_close(&code);
}

void hints_add(const source *files, text *logs) {
    if (strstr(text_string(logs), "' is ambiguous"))
        text_print(logs,
                   "\na built-in function does not convert between integers and floats: write fabs(x), fmax(x, 0) "
                   "or sqrt((float)k)");
    for (const source_file *file = files->files; file && file < files->files + files->file_count; file++) {
        if (is_path_given_as_text(file))
            text_print(logs, "\nthe source is the text \"%s\"; to read that file, give it as the path", file->text);
        name_first_look_alike(file, logs);
    }
}
