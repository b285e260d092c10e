#include "program/source/scan.h"

#include "base/memory.h"
#include "base/util.h"
#include "program/source/lexer.h"

#include <stdlib.h>
#include <string.h>

#define NOT_ONE_STRING SIZE_MAX

typedef struct scanner {
    source *source;
    size_t file_index;
    macro_index *macros;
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

oclet_status scan_give_up(source *self, size_t file_index, size_t offset) {
    const source_file *file = &self->files[file_index];
    return self->unfollowed ? OCLET_OK
                            : source_set_unfollowed(self, "only the compiler can follow the include at %s:%zu",
                                                    file->name, 1 + count_line_breaks(file->text, offset));
}

static oclet_status give_up(scanner *self, token at) {
    return scan_give_up(self->source, self->file_index, lexer_offset(&self->lexer, at.start));
}

static oclet_status add_site(scanner *self, token operand) {
    size_t offset = lexer_offset(&self->lexer, operand.start);
    size_t length = lexer_offset(&self->lexer, operand.start + operand.length - 1) + 1 - offset;
    return source_take_site(&self->source->files[self->file_index],
                            (include_site){offset, length, spell(operand), NO_FILE});
}

static oclet_status scan_include(scanner *self) {
    token directive = self->current;
    if (advance_to(self, TOKEN_HEADER_NAME))
        return add_site(self, self->current);
    token macro = self->current;
    if (macro.kind == TOKEN_WORD && !macro.starts_line && advance(self).starts_line)
        return add_site(self, macro);
    return give_up(self, directive);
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
    return advance_to(self, TOKEN_HEADER_NAME) ? add_site(self, self->current) : give_up(self, name);
}

static oclet_status scan_define(scanner *self) {
    if (!advance_to(self, TOKEN_WORD))
        return OCLET_OK;
    macro_index *macros = self->macros;
    digest name = digest_of(self->current.start, self->current.length);
    bool is_literal = advance_to(self, TOKEN_LITERAL);
    token value = self->current;
    if (!is_literal || !advance(self).starts_line || value.length < 2 || value.start[0] != '"' ||
        value.start[value.length - 1] != '"' || digest_table_find(&macros->by_name, name))
        return digest_table_set(&macros->by_name, name, NOT_ONE_STRING);

    TRY(MEMORY_RESERVE(macros->headers, macros->header_capacity, macros->header_count + 1));
    if (!(macros->headers[macros->header_count] = spell(value)))
        return OCLET_ERROR_OUT_OF_MEMORY;
    return digest_table_set(&macros->by_name, name, macros->header_count++);
}

// Always moves on, to a token that is still to be scanned.
static oclet_status scan_token(scanner *self) {
    token here = self->current;
    bool directive = here.kind == TOKEN_DIRECTIVE, reserved = here.kind == TOKEN_WORD && *here.start == '_';
    if (directive && token_is(here, "include"))
        return scan_include(self);
    if (directive && token_is(here, "define"))
        return scan_define(self);
    if (reserved && token_is(here, "__has_include"))
        return scan_has_include(self, self->lexer.before_previous);
    if ((directive && token_is(here, "include_next import embed")) ||
        (reserved && token_is(here, "__has_include_next __has_embed")))
        TRY(give_up(self, here));
    self->source->dated |= reserved && token_is(here, "__DATE__ __TIME__ __TIMESTAMP__");
    advance(self);
    return OCLET_OK;
}

oclet_status scan_file(source *self, size_t file_index, macro_index *macros) {
    scanner state = {self, file_index, macros};
    TRY(lexer_open(&state.lexer, self->files[file_index].text));
    oclet_status status = OCLET_OK;
    for (advance(&state); status == OCLET_OK && state.current.kind != TOKEN_END;)
        status = scan_token(&state);
    if (status == OCLET_OK && state.lexer.doubtful)
        status = source_set_unfollowed(self,
                                       "%s has a trigraph, a raw string or something left open, which could hide "
                                       "an include",
                                       self->files[file_index].name);
    lexer_close(&state.lexer);
    return status;
}

const char *macro_header(const macro_index *macros, const char *name) {
    const size_t *index = digest_table_find(&macros->by_name, digest_of(name, strlen(name)));
    return index && *index != NOT_ONE_STRING ? macros->headers[*index] : NULL;
}

void macro_index_free(macro_index *macros) {
    for (size_t i = 0; i < macros->header_count; i++)
        free(macros->headers[i]);
    free(macros->headers);
    digest_table_free(&macros->by_name);
}
