#include "algo/traversal/mentions.h"

#include "program/source/lexer.h"

#include <string.h>

// Looks at one token, and perhaps reads on. Whatever it returns is added to the bits that were found.
typedef unsigned (*finder)(lexer *reader, token next, const char *name);

// If there is no memory to read a text with, it counts as having everything.
static unsigned search_text(const char *code, finder find, const char *name, bool stops) {
    lexer reader;
    unsigned found = 0;
    if (!code)
        return 0;
    if (lexer_open(&reader, code) != OCLET_OK)
        return stops ? 1 : MENTIONS_NUMBER;
    for (token next; !(stops && found) && (next = lexer_next(&reader)).kind != TOKEN_END;)
        found |= find(&reader, next, name);
    lexer_close(&reader);
    return found;
}

// With a name, it stops at the first find.
static unsigned search(const traversal *self, finder find, const char *name, bool reads_preamble) {
    const char *codes[OCLET_MAX_OUTPUTS + 2] = {self->texts[TEXT_EXPRESSION], self->texts[TEXT_PREDICATE]};
    size_t count = 2;
    for (size_t i = 1; i < self->output_count; i++)
        codes[count++] = self->outputs[i].expression;
    codes[count++] = reads_preamble ? self->texts[TEXT_PREAMBLE] : NULL;
    unsigned found = 0;
    for (size_t i = 0; i < count && !(name && found); i++)
        found |= search_text(codes[i], find, name, name != NULL);
    return found;
}

static unsigned find_name(lexer *reader, token next, const char *name) {
    return token_is(next, name) && !token_is(reader->before_previous, ".");
}

bool mentions_name(const traversal *self, const char *name) {
    return search(self, find_name, name, false);
}

static unsigned find_call(lexer *reader, token next, const char *name) {
    if (!token_is(next, "(") || !token_is(reader->before_previous, name))
        return 0;
    unsigned count = 1;
    for (int depth = 1; depth > 0 && (next = lexer_next(reader)).kind != TOKEN_END;) {
        depth += token_is(next, "(") - token_is(next, ")");
        count += depth == 1 && token_is(next, ",");
    }
    return count;
}

unsigned mentions_arguments(const traversal *self, const char *name) {
    return search(self, find_call, name, true);
}

static unsigned find_index(lexer *reader, token next, const char *name) {
    (void)reader, (void)name;
    if (next.kind == TOKEN_HEADER_NAME || next.kind == TOKEN_PASTE || token_is(next, "i include"))
        return MENTIONS_NUMBER;
    return token_is(next, "i0 i1 i2 i3 i4 i5 i6 i7") ? 1u << (next.start[1] - '0') : 0;
}

unsigned mentions_indices(const traversal *self) {
    return search(self, find_index, NULL, true);
}
