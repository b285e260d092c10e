#include "algo/traversal/mentions.h"

#include "program/source/lexer.h"

#include <string.h>

// Where a token stands, and what is sought.
typedef struct reading {
    lexer tokens;
    const char *name;
    bool is_live; // it is in an expression, or in a macro, which an expression might use
    bool in_directive, in_enum;
    int depth; // of brackets
} reading;

// Looks at one token, and perhaps reads on. Whatever it returns is added to the bits that were found.
typedef unsigned (*finder)(reading *at, token next);

// With a name, it stops at the first find. If there is no memory to read a text with, it counts as having the most.
static unsigned search_text(const char *code, bool is_preamble, finder find, const char *name) {
    reading at = {.name = name};
    unsigned found = 0;
    if (!code)
        return 0;
    if (lexer_open(&at.tokens, code) != OCLET_OK)
        return name ? 1 : MENTIONS_NUMBER;
    for (token next; !(name && found) && (next = lexer_next(&at.tokens)).kind != TOKEN_END;) {
        at.in_directive = next.starts_line ? next.kind == TOKEN_HASH : at.in_directive;
        at.is_live = !is_preamble || at.in_directive;
        if (!at.in_directive && next.kind == TOKEN_OTHER)
            at.depth += token_is(next, "( {") - token_is(next, ") }");
        at.in_enum = token_is(next, "enum") || (at.in_enum && !token_is(next, "; ) }"));
        found |= find(&at, next);
    }
    lexer_close(&at.tokens);
    return found;
}

static unsigned search(const traversal *self, finder find, const char *name) {
    const char *codes[OCLET_MAX_OUTPUTS + 3] = {self->texts[TEXT_EXPRESSION], self->texts[TEXT_PREDICATE],
                                                self->texts[TEXT_LESS]};
    size_t count = 3;
    for (size_t i = 1; i < self->output_count; i++)
        codes[count++] = self->outputs[i].expression;
    codes[count++] = self->texts[TEXT_PREAMBLE];
    unsigned found = 0;
    for (size_t i = 0; i < count && !(name && found); i++)
        found |= search_text(codes[i], i + 1 == count, find, name);
    return found;
}

static unsigned find_name(reading *at, token next) {
    return at->is_live && token_is(next, at->name) && !token_is(at->tokens.before_previous, ".");
}

static unsigned find_name_or_include(reading *at, token next) {
    return find_name(at, next) || (next.kind == TOKEN_DIRECTIVE && token_is(next, "include"));
}

static unsigned find_name_in_expression(reading *at, token next) {
    return !at->in_directive && find_name(at, next);
}

bool mentions_name(const traversal *self, const char *name) {
    return search(self, find_name_in_expression, name);
}

bool may_mention_name(const traversal *self, const char *name) {
    return search(self, find_name_or_include, name);
}

static unsigned find_call(reading *at, token next) {
    if (!at->is_live || !token_is(next, "(") || !token_is(at->tokens.before_previous, at->name))
        return 0;
    unsigned count = 1;
    for (int depth = 1; depth > 0 && (next = lexer_next(&at->tokens)).kind != TOKEN_END;) {
        if (token_is(next, "__VA_ARGS__"))
            return 0;
        depth += token_is(next, "(") - token_is(next, ")");
        count += depth == 1 && token_is(next, ",");
    }
    return count;
}

unsigned mentions_arguments(const traversal *self, const char *name) {
    return search(self, find_call, name);
}

enum { DECLARED = OCLET_MAX_RANK + 1 }; // the shift of the bits for names that the preamble gives a meaning of its own

static unsigned find_index(reading *at, token next) {
    if (next.kind == TOKEN_PASTE || (at->is_live && token_is(next, "i include")))
        return MENTIONS_NUMBER;
    if (next.length != 2 || !token_is(next, "i0 i1 i2 i3 i4 i5 i6 i7"))
        return 0;
    unsigned bit = 1u << (next.start[1] - '0');
    bool is_declared = at->in_directive ? token_is(at->tokens.before_previous, "define")
                                        : !at->is_live && (at->depth == 0 || at->in_enum);
    return is_declared ? bit << DECLARED : at->is_live ? bit : 0;
}

unsigned mentions_indices(const traversal *self) {
    unsigned found = search(self, find_index, NULL);
    return found & ~(found >> DECLARED) & (2 * MENTIONS_NUMBER - 1);
}
