#include "program/source/lexer.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

// Compilers also splice when spaces follow the backslash, and take a line feed and a return as one break there.
static size_t splice_length(const char *at) {
    if (*at != '\\')
        return 0;
    size_t length = 1 + strspn(at + 1, " \t\f\v");
    if (at[length] == '\n' && at[length + 1] == '\r')
        return length + 2;
    return line_break_length(at + length) ? length + line_break_length(at + length) : 0;
}

static const char *skip_splices(const char *at) {
    for (size_t length; (length = splice_length(at));)
        at += length;
    return at;
}

// Trigraphs may be on or off, and these ones change where a directive, a literal or a line starts or ends.
static bool has_telling_trigraph(const char *source) {
    for (const char *at = source; (at = strstr(at, "??")); at++)
        if (at[2] && strchr("=/'>", at[2]))
            return true;
    return false;
}

oclet_status lexer_open(lexer *self, const char *source) {
    *self = (lexer){.original = source, .mapped_to = source, .doubtful = has_telling_trigraph(source)};
    if (strchr(source, '\\')) {
        char *end = self->spliced = memory_allocate(strlen(source) + 1, 1);
        if (!end)
            return OCLET_ERROR_OUT_OF_MEMORY;
        while (*(source = skip_splices(source))) {
            size_t run = 1 + strcspn(source + 1, "\\");
            memcpy(end, source, run);
            source += run;
            end += run;
        }
        source = self->spliced;
    }
    self->start = self->at = self->mapped = source;
    return OCLET_OK;
}

void lexer_close(lexer *self) {
    free(self->spliced);
}

size_t lexer_offset(lexer *self, const char *position) {
    if (!self->spliced)
        return (size_t)(position - self->start);
    self->mapped_to = skip_splices(self->mapped_to);
    while (self->mapped < position) {
        size_t run = (size_t)(position - self->mapped);
        const char *backslash = memchr(self->mapped_to + 1, '\\', run - 1);
        run = backslash ? (size_t)(backslash - self->mapped_to) : run;
        self->mapped += run;
        self->mapped_to = skip_splices(self->mapped_to + run);
    }
    return (size_t)(self->mapped_to - self->original);
}

size_t count_line_breaks(const char *source, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += line_break_length(source + i) == 1;
    return count;
}

bool token_is(token self, const char *words) {
    return self.length > 0 && text_has_word(words, self.start, self.length);
}

static void skip_block_comment(lexer *self) {
    const char *end = strstr(self->at + 2, "*/");
    end = end ? end + 2 : NULL;
    // A message that is printed has no comments, but one that is skipped does.
    self->doubtful |= !end || (self->in_message && count_line_breaks(self->at, (size_t)(end - self->at)) > 0);
    self->at = end ? end : self->at + strlen(self->at);
}

// Returns whether it passed the end of a line.
static bool skip_space(lexer *self) {
    for (bool new_line = false;;) {
        const char *at = self->at;
        if (*at == '\n' || *at == '\r') {
            new_line = true;
            self->in_message = false;
            self->at++;
        } else if (*at == ' ' || *at == '\t' || *at == '\f' || *at == '\v') {
            self->at++;
        } else if (at[0] == '/' && at[1] == '/') {
            self->at += strcspn(at, "\r\n");
        } else if (at[0] == '/' && at[1] == '*') {
            skip_block_comment(self);
        } else {
            return new_line;
        }
    }
}

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

// To a preprocessor, a number goes on through points and the signs of exponents.
static size_t word_length(const char *start) {
    const char *at = start;
    while (((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z') || is_digit(*at) || *at == '_' || *at == '$' ||
           (is_digit(*start) && (*at == '.' || ((*at == '+' || *at == '-') && strchr("eEpP", at[-1])))))
        at++;
    return (size_t)(at - start);
}

// An unterminated one, as an apostrophe under #if 0 makes, ends with its line.
static size_t quoted_length(const char *start, char closer, bool *closed) {
    const char *at = start + 1;
    while (*at && *at != closer && !line_break_length(at))
        at += at[0] == '\\' && at[1] && !line_break_length(at + 1) ? 2 : 1;
    *closed = *at == closer;
    return (size_t)(at - start) + *closed;
}

static size_t hash_length(const char *at) {
    return at[0] == '#' ? 1 : at[0] == '%' && at[1] == ':' ? 2 : 0;
}

static bool expects_header_name(const lexer *self) {
    if (self->previous.kind == TOKEN_DIRECTIVE)
        return token_is(self->previous, "include include_next import embed");
    return token_is(self->previous, "(") && token_is(self->before_previous, "__has_include");
}

static void read_token(lexer *self, token *next) {
    const char *at = next->start;
    bool closed;
    if ((next->length = word_length(at))) {
        bool directive = self->previous.kind == TOKEN_HASH && self->previous.starts_line && !next->starts_line;
        next->kind = directive ? TOKEN_DIRECTIVE : TOKEN_WORD;
        self->in_message |= directive && token_is(*next, "error warning");
        self->doubtful |= at[next->length] == '"' && token_is(*next, "R LR uR UR u8R"); // a raw string, in C++
    } else if ((*at == '"' || *at == '<') && !next->starts_line && expects_header_name(self)) {
        next->length = quoted_length(at, *at == '<' ? '>' : '"', &closed);
        next->kind = closed ? TOKEN_HEADER_NAME : TOKEN_LITERAL;
        self->doubtful |= !closed;
    } else if (*at == '"' || *at == '\'') {
        next->length = quoted_length(at, *at, &closed);
        next->kind = TOKEN_LITERAL;
    } else if ((next->length = hash_length(at))) {
        size_t second = hash_length(at + next->length);
        next->length += second;
        next->kind = second ? TOKEN_PASTE : TOKEN_HASH;
    } else {
        next->length = 1;
        next->kind = TOKEN_OTHER;
        self->doubtful |= (unsigned char)*at >= 0x80 && next->starts_line && !self->in_message &&
                          memchr(at, '#', strcspn(at, "\r\n")); // a Unicode space may precede a directive
    }
}

token lexer_next(lexer *self) {
    const char *from = self->at;
    bool new_line = skip_space(self) || from == self->start || !*self->at;
    token next = {.start = self->at, .starts_line = new_line, .follows_space = self->at != from};
    if (*self->at)
        read_token(self, &next);
    self->at += next.length;
    self->before_previous = self->previous;
    return self->previous = next;
}

size_t lexer_skip_code(lexer *self) {
    if (!self->previous.starts_line || self->previous.kind == TOKEN_HASH)
        return 0;
    size_t length = strcspn(self->at, "#%/\"'");
    while (length > 0 && !line_break_length(self->at + length))
        length--;
    self->at += length;
    return length;
}
