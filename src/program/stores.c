#include "program/stores.h"

#include "program/source/lexer.h"

static bool is_sign(token self, char sign) {
    return self.kind == TOKEN_OTHER && *self.start == sign;
}

static bool is_name(token self, token before, const char *name) {
    bool is_member = is_sign(before, '.') || (is_sign(before, '>') && before.start[-1] == '-');
    return self.kind == TOKEN_WORD && !is_member && token_is(self, name);
}

// Passes over all up to the sign that closes one which has just been read.
static void skip_group(lexer *reader, char opening, char closing) {
    token next;
    for (size_t depth = 1; depth > 0 && (next = lexer_next(reader)).kind != TOKEN_END;)
        depth = depth + is_sign(next, opening) - is_sign(next, closing);
}

static bool enter_body(lexer *reader, const char *function) {
    for (token next; (next = lexer_next(reader)).kind != TOKEN_END;) {
        if (!token_is(next, function) || !is_sign(lexer_next(reader), '('))
            continue;
        skip_group(reader, '(', ')');
        if (is_sign(lexer_next(reader), '{'))
            return true;
    }
    return false;
}

// The pointer's name has just been read. Passes over its subscripts and members, and gives the token after them.
static bool reaches_element(lexer *reader, bool dereferenced, token *after) {
    for (;; dereferenced = true) {
        *after = lexer_next(reader);
        if (is_sign(*after, '['))
            skip_group(reader, '[', ']');
        else if (is_sign(*after, '.'))
            lexer_next(reader);
        else if (is_sign(*after, '-') && after->start[1] == '>')
            lexer_next(reader), lexer_next(reader);
        else
            return dereferenced;
    }
}

static bool body_only_stores(lexer *reader, const char *pointer) {
    bool stores = false;
    token before = {0}, next = lexer_next(reader);
    for (size_t depth = 1; depth > 0 && next.kind != TOKEN_END;) {
        if (is_name(next, before, pointer)) {
            stores = reaches_element(reader, is_sign(before, '*'), &next) && is_sign(next, '=') && next.start[1] != '=';
            if (!stores)
                return false;
        }
        depth = depth + is_sign(next, '{') - is_sign(next, '}');
        before = next;
        next = lexer_next(reader);
    }
    return stores;
}

bool kernel_only_stores(const oclet_kernel *kernel, const char *pointer) {
    const source *code = &kernel_program(kernel)->source;
    bool found = false, stores = false;
    for (size_t i = 0; !found && i < code->file_count; i++) {
        lexer reader;
        if (lexer_open(&reader, code->files[i].text) != OCLET_OK)
            return false;
        found = enter_body(&reader, kernel->signature.name);
        stores = found && body_only_stores(&reader, pointer);
        lexer_close(&reader);
    }
    return stores;
}
