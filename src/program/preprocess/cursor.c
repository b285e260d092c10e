#include "program/preprocess/cursor.h"

#include "base/util.h"

#include <string.h>

oclet_status cursor_open(cursor *self, const char *contents, size_t file) {
    *self = (cursor){.file = file, .line = 1};
    TRY(lexer_open(&self->tokens, contents));
    cursor_skip(self);
    return OCLET_OK;
}

pp_token cursor_take(cursor *self, macro_table *macros) {
    token taken = self->next;
    size_t offset = lexer_offset(&self->tokens, taken.start);
    self->line += count_line_breaks(self->tokens.original + self->offset, offset - self->offset);
    self->offset = offset;
    cursor_skip(self);
    bool is_name = taken.kind == TOKEN_WORD && (*taken.start < '0' || *taken.start > '9');
    return (pp_token){taken.start,
                      taken.length,
                      is_name ? macros_find(macros, taken.start, taken.length) : NULL,
                      self->file,
                      self->line,
                      taken.kind,
                      .follows_space = taken.follows_space};
}

static pp_token take_operand_of(cursor *self, const char *directive, macro_table *macros) {
    if (!cursor_is_at_directive(self))
        return (pp_token){0};
    cursor_skip(self);
    if (self->next.kind != TOKEN_DIRECTIVE || !token_is(self->next, directive))
        return (pp_token){0};
    cursor_skip(self);
    return cursor_take(self, macros);
}

static bool is_named_after_a_file(const pp_token *word) {
    size_t end = word->length, start;
    while (end > 0 && word->start[end - 1] == '_')
        end--;
    for (start = end; start > 0 && word->start[start - 1] != '_';)
        start--;
    return pp_is(&(pp_token){word->start + start, end - start}, "H h CL cl HPP CLH INCLUDED");
}

// The same form around a name of the language's, such as __kernel, holds stand-ins for other compilers.
symbol *cursor_find_guard(cursor from, macro_table *macros) {
    pp_token tested = take_operand_of(&from, "ifndef", macros);
    if (!tested.name || take_operand_of(&from, "define", macros).name != tested.name ||
        !(from.next.starts_line || token_is(from.next, "1")) ||
        (tested.name->may_be_predefined && !is_named_after_a_file(&tested)))
        return NULL;
    size_t depth = 1;
    for (; depth > 0 && from.next.kind != TOKEN_END; cursor_skip(&from)) {
        lexer_skip_code(&from.tokens);
        if (from.next.kind != TOKEN_DIRECTIVE)
            continue;
        if (depth == 1 && token_is(from.next, "else elif"))
            return NULL;
        depth = depth + token_is(from.next, "if ifdef ifndef") - token_is(from.next, "endif");
    }
    return depth == 0 && from.next.kind == TOKEN_END ? tested.name : NULL;
}
