// NOLINTBEGIN(misc-no-recursion): as deep as the statements and the calls, and OpenCL has no recursion
#include "visit.h"

// Any other variable has a constant for its initialiser.
static void visit_declarations(function *self, CXCursor statement) {
    cursor_list declared = children_of(statement);
    bool has_shared = false;
    for (size_t i = 0; i < declared.count; i++) {
        CXCursor variable = declared.items[i], value = clang_Cursor_getVarDeclInitializer(variable);
        if (variable.kind != CXCursor_VarDecl)
            continue;
        has_shared |= type_space(type_of(variable)) == SPACE_LOCAL;
        if (clang_Cursor_isNull(value) || type_space(type_of(variable)) != SPACE_PRIVATE)
            continue;
        origin to = function_origin_of(self, variable);
        if (to)
            visit_passing(self, value, type_of(variable), to);
        else
            visit_value(self, value);
    }
    if (has_shared)
        APPEND(self->shared, statement);
}

// A kernel reports its fault at its end, so that is where it must leave.
static void visit_return(function *self, CXCursor statement) {
    CXCursor value = last_child(statement);
    bool has_value = !clang_Cursor_isNull(value);
    if (has_value && function_returns_pointer(self))
        visit_passing(self, value, clang_getCursorResultType(self->definition), "oclet_result");
    else if (has_value)
        visit_value(self, value);
    if (!self->is_kernel)
        return;
    if (has_value)
        function_wrap(self, value, "for (", ";;) goto oclet_end");
    size_t start = start_of(statement);
    edits_replace(&self->edits, start, start + strlen("return"), has_value ? "" : "goto oclet_end");
}

typedef struct text_range {
    size_t start, end;
} text_range;

static text_range find_condition(const reading *source, CXCursor loop) {
    size_t start =
        loop.kind == CXCursor_DoStmt ? start_of(last_child(loop)) : reading_find(source, start_of(loop), '(') + 1;
    if (loop.kind != CXCursor_ForStmt)
        return (text_range){start, reading_find(source, start, ')')};
    start = reading_find(source, start, ';') + 1;
    return (text_range){start, reading_find(source, start, ';')};
}

// A search that has run off its array would go on for ever, so a fault ends it. A loop that only counts is left for the
// compiler to unroll, and one that the whole group must go round cannot be left by one item.
static void visit_loop(function *self, CXCursor loop) {
    const reading *source = &self->program->source;
    const text_range condition = find_condition(source, loop);
    const needs before = self->needs;
    const char *letters = source->bare + condition.start;
    size_t length = condition.end - condition.start;
    bool only_counts = loop.kind == CXCursor_ForStmt && strcspn(letters, "<>;") < length;
    cursor_list parts = children_of(loop);
    for (size_t i = 0; i < parts.count; i++) {
        size_t check_count = self->needs.check_count;
        visit_statement(self, parts.items[i]);
        if (i + 1 < parts.count && start_of(parts.items[i]) >= condition.start)
            only_counts &= self->needs.check_count == check_count;
    }
    if (only_counts || self->needs.check_count == before.check_count ||
        self->needs.collective_count > before.collective_count)
        return;
    if (strspn(letters, " \n") >= length)
        edits_replace(&self->edits, condition.start, condition.start, "oclet_s->is_faultless");
    else
        edits_wrap(&self->edits, condition.start, condition.end, "oclet_s->is_faultless && (", ")");
}

// The pointer that an operand is made from by casts alone, or a null cursor.
static CXCursor pointer_within(CXCursor operand) {
    for (operand = strip(operand); !type_is_pointer(type_of(operand)); operand = strip(last_child(operand)))
        if (operand.kind != CXCursor_CStyleCastExpr)
            return clang_getNullCursor();
    return operand;
}

// In PTX, `[%1]` is the element that operand 1 points to. Any other use of memory is a gap, but for a prefetch, which
// touches nothing.
static void visit_assembly(function *self, CXCursor statement) {
    const char *written = reading_text_of(&self->program->source, statement);
    const char *bare = self->program->source.bare + start_of(statement);
    bool is_prefetch = strstr(written, "\"prefetch"), is_load = strstr(written, "\"ld.");
    bool is_of_vectors = strstr(written, ".v2") || strstr(written, ".v4");
    size_t address_count = 0;
    for (const char *at = written; (at = strchr(at, '[')); at++)
        address_count += bare[at - written] != '[';
    cursor_list operands = children_of(statement);
    bool has_gap = false;
    for (size_t i = 0; i < operands.count; i++) {
        CXCursor pointer = pointer_within(operands.items[i]);
        bool is_pointer = !clang_Cursor_isNull(pointer) && !is_prefetch;
        if (is_pointer && !is_of_vectors && address_count > 0 && strstr(written, keep_print("[%%%zu]", i)) &&
            type_pointee(type_of(pointer)).kind != CXType_Void) {
            function_check_pointer(self, statement, pointer, visit_pointer(self, pointer),
                                   is_load ? VERB_READS : VERB_UPDATES);
            address_count--;
        } else {
            visit_value(self, operands.items[i]);
            has_gap |= is_pointer;
        }
    }
    if (has_gap || (address_count > 0 && !is_prefetch))
        function_note_gap(self, statement, "reaches memory in assembly language");
    self->needs.collective_count++;
}

void visit_statement(function *self, CXCursor statement) {
    if (clang_isExpression(statement.kind)) {
        visit_value(self, statement);
    } else if (statement.kind == CXCursor_DeclStmt) {
        visit_declarations(self, statement);
    } else if (statement.kind == CXCursor_ReturnStmt) {
        visit_return(self, statement);
    } else if (statement.kind == CXCursor_ForStmt || statement.kind == CXCursor_WhileStmt ||
               statement.kind == CXCursor_DoStmt) {
        visit_loop(self, statement);
    } else if (statement.kind == CXCursor_GCCAsmStmt) {
        visit_assembly(self, statement);
    } else if (clang_isStatement(statement.kind)) {
        cursor_list children = children_of(statement);
        for (size_t i = 0; i < children.count; i++)
            visit_statement(self, children.items[i]);
    }
}

void visit_function(function *self) {
    if (self->was_visited || self->is_beyond_clang)
        return;
    self->was_visited = true;
    function_survey(self);
    visit_statement(self, last_child(self->definition));
}
// NOLINTEND(misc-no-recursion)
