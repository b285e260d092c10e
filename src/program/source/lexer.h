/* OpenCL C as a preprocessor reads it: lines spliced, comments gone, directives and header names picked out. */
#pragma once

#include <oclet/error.h>

typedef enum token_kind {
    TOKEN_END,
    TOKEN_WORD,        /* an identifier or a number */
    TOKEN_DIRECTIVE,   /* the word after a # that starts a line */
    TOKEN_HEADER_NAME, /* with its quotes or angle brackets */
    TOKEN_LITERAL,     /* a string or a character, with its quotes */
    TOKEN_PASTE,       /* ## */
    TOKEN_HASH,
    TOKEN_OTHER, /* any one byte */
} token_kind;

typedef struct token {
    token_kind kind;
    const char *start; /* lasts as long as the lexer */
    size_t length;
    bool starts_line; /* also true of the end */
    bool follows_space;
} token;

typedef struct lexer {
    const char *original, *start, *at;
    char *spliced;                  /* only if there was something to splice */
    const char *mapped, *mapped_to; /* how far lexer_offset has got, in the spliced text and in the original */
    token previous, before_previous;
    bool in_message; /* the rest of an #error or #warning line */
    /* Compilers might read what has been passed differently, or it runs on into whatever follows the text. */
    bool doubtful;
} lexer;

oclet_status lexer_open(lexer *self, const char *source);
void lexer_close(lexer *self);

token lexer_next(lexer *self);

/* For a reader that wants only directives. If the last token began a line of code, this passes over the lines up to
 * the next that could hold a directive, a comment or a literal. Returns how many bytes that was. */
size_t lexer_skip_code(lexer *self);

/* Where a byte of a token stands in the original text. Ask in order. */
size_t lexer_offset(lexer *self, const char *position);

/* Whether the token is one of the space-separated words. */
bool token_is(token self, const char *words);

/* The length of the line break at `at`, or 0. */
static inline size_t line_break_length(const char *at) {
    return *at == '\r' ? 1 + (at[1] == '\n') : *at == '\n';
}

size_t count_line_breaks(const char *source, size_t length);
