#include "program/source/scan.h"

#include "base/memory.h"
#include "base/util.h"
#include "program/source/lexer.h"

#include <stdlib.h>
#include <string.h>

typedef struct scanner {
    source *source;
    size_t file_index;
    lexer lexer;
    token current;
} scanner;

static token advance(scanner *self) {
    return self->current = lexer_next(&self->lexer);
}

// Moves on, and says whether that found a token of this kind on the same line.
static bool advance_to(scanner *self, token_kind kind) {
    return advance(self).kind == kind && !self->current.starts_line;
}

static char *spell(token spelled) {
    char *copy = memory_allocate(spelled.length + 1, 1);
    return copy ? memcpy(copy, spelled.start, spelled.length) : NULL;
}

static oclet_status give_up(scanner *self, token at) {
    const source_file *file = &self->source->files[self->file_index];
    if (self->source->unfollowed)
        return OCLET_OK;
    return source_set_unfollowed(self->source, "%s:%zu has an include that only the compiler can follow", file->name,
                                 1 + count_line_breaks(file->text, lexer_offset(&self->lexer, at.start)));
}

static oclet_status add_site(scanner *self, token first, token last) {
    size_t offset = lexer_offset(&self->lexer, first.start);
    size_t length = lexer_offset(&self->lexer, last.start + last.length - 1) + 1 - offset;
    char *name = spell(first.kind == TOKEN_HEADER_NAME ? first : (token){.start = ""});
    return source_take_site(&self->source->files[self->file_index], (include_site){offset, length, name, NO_FILE});
}

static oclet_status scan_include(scanner *self) {
    token directive = self->current;
    if (advance_to(self, TOKEN_HEADER_NAME))
        return add_site(self, self->current, self->current);
    token first = self->current, last = first;
    if (first.kind != TOKEN_WORD || first.starts_line)
        return give_up(self, directive);
    while (!advance(self).starts_line)
        last = self->current;
    return add_site(self, first, last);
}

static oclet_status scan_has_include(scanner *self, token before) {
    token name = self->current;
    if (before.kind == TOKEN_DIRECTIVE && token_is(before, "ifdef ifndef elifdef elifndef")) {
        advance(self);
        return OCLET_OK;
    }
    if (!token_is(advance(self), "("))
        return token_is(before, "defined") || (token_is(before, "(") && token_is(self->current, ")"))
                   ? OCLET_OK
                   : give_up(self, name);
    return advance_to(self, TOKEN_HEADER_NAME) ? add_site(self, self->current, self->current) : give_up(self, name);
}

// Always moves on, to a token that is still to be scanned.
static oclet_status scan_token(scanner *self) {
    token here = self->current;
    bool directive = here.kind == TOKEN_DIRECTIVE, reserved = here.kind == TOKEN_WORD && *here.start == '_';
    if (directive && token_is(here, "include"))
        return scan_include(self);
    if (reserved && token_is(here, "__has_include"))
        return scan_has_include(self, self->lexer.before_previous);
    if ((directive && token_is(here, "include_next import embed")) ||
        (reserved && token_is(here, "__has_include_next __has_embed")))
        TRY(give_up(self, here));
    self->source->dated |= reserved && token_is(here, "__DATE__ __TIME__ __TIMESTAMP__");
    advance(self);
    return OCLET_OK;
}

oclet_status scan_file(source *self, size_t file_index) {
    scanner state = {self, file_index};
    TRY(lexer_open(&state.lexer, self->files[file_index].text));
    oclet_status status = OCLET_OK;
    const char *whole = state.lexer.start;
    bool code_matters = strstr(whole, "__has_") || strstr(whole, "__DATE__") || strstr(whole, "__TIME");
    for (advance(&state); status == OCLET_OK && state.current.kind != TOKEN_END;) {
        if (!code_matters)
            lexer_skip_code(&state.lexer);
        status = scan_token(&state);
    }
    if (status == OCLET_OK && state.lexer.doubtful)
        status = source_set_unfollowed(self,
                                       "%s has a trigraph, a raw string or something left open, which could hide "
                                       "an include",
                                       self->files[file_index].name);
    lexer_close(&state.lexer);
    return status;
}
