#include "program/source/alias.h"

#include "base/memory.h"
#include "base/util.h"
#include "program/source/lexer.h"

#include <stdlib.h>

oclet_status aliases_add(alias_list *self, const char *name, const char *access, const char *type) {
    TRY(MEMORY_RESERVE(self->items, self->capacity, self->count + 1));
    type_alias *added = &self->items[self->count++];
    *added =
        (type_alias){memory_duplicate_string(name), memory_duplicate_string(access), memory_duplicate_string(type)};
    return added->name && added->access && added->type ? OCLET_OK : OCLET_ERROR_OUT_OF_MEMORY;
}

void aliases_free(alias_list *self) {
    for (size_t i = 0; i < self->count; i++) {
        free(self->items[i].name);
        free(self->items[i].access);
        free(self->items[i].type);
    }
    free(self->items);
    *self = (alias_list){0};
}

static const type_alias *find(const alias_list *self, token word) {
    for (size_t i = 0; word.kind == TOKEN_WORD && i < self->count; i++)
        if (token_is(word, self->items[i].name))
            return &self->items[i];
    return NULL;
}

// A parameter is the alias, a name, and then a comma, a parenthesis or, in a macro, the end of the line.
void aliases_spell_out(const alias_list *self, const char *contents, text *out) {
    lexer tokens;
    if (lexer_open(&tokens, contents) != OCLET_OK) {
        out->failed = true;
        return;
    }
    size_t done = 0;
    token before = {0}, type = {0}, name = {0}, after;
    do {
        after = lexer_next(&tokens);
        const type_alias *alias = find(self, type);
        if (alias && name.kind == TOKEN_WORD && (token_is(after, ", )") || after.starts_line)) {
            size_t offset = lexer_offset(&tokens, type.start);
            bool has_access = token_is(before, "read_only write_only read_write __read_only __write_only __read_write");
            text_append(out, contents + done, offset - done);
            text_print(out, "%s %s", has_access ? "" : alias->access, alias->type);
            done = lexer_offset(&tokens, type.start + type.length - 1) + 1;
        }
        before = type;
        type = name;
        name = after;
    } while (after.kind != TOKEN_END);
    text_print(out, "%s", contents + done);
    lexer_close(&tokens);
}
