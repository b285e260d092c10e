/* A place in a file, with one token of look-ahead. A copy reads on by itself. */
#pragma once

#include "program/preprocess/macro.h"

typedef struct cursor {
    lexer tokens;
    token next;
    size_t file;
    size_t line, offset; /* of the last token that was taken */
} cursor;

/* Close `tokens` when no copy and no token is needed any more. */
oclet_status cursor_open(cursor *self, const char *contents, size_t file);

static inline void cursor_skip(cursor *self) {
    self->next = lexer_next(&self->tokens);
}

pp_token cursor_take(cursor *self, macro_table *macros);

static inline bool cursor_is_at_directive(const cursor *self) {
    return self->next.kind == TOKEN_HASH && self->next.starts_line;
}

/* The macro of an include guard that encloses all the rest, or NULL. */
symbol *cursor_find_guard(cursor from, macro_table *macros);
