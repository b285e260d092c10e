// NOLINTBEGIN(misc-no-recursion): as deep as the statements and the calls, and OpenCL has no recursion
#include "kept.h"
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
        else if (type_of(variable).kind == CXType_Pointer)
            visit_keeping(self, value);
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
        visit_passing(self, value, clang_getCursorResultType(self->definition), "_oclet_result");
    else if (has_value)
        visit_value(self, value);
    if (!self->is_kernel)
        return;
    if (has_value)
        function_wrap(self, value, "for (", ";;) goto _oclet_end");
    size_t start = start_of(statement);
    edits_replace(&self->edits, start, start + strlen("return"), has_value ? "" : "goto _oclet_end");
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

#define GOES_ON "_oclet_goes_on(_oclet_s)"

// Whether a counter that goes one way must soon fail the test. An unsigned one never falls below 0, and its bound may
// have wrapped round.
static bool is_near_bound(const reading *source, CXCursor test) {
    if (test.kind != CXCursor_BinaryOperator)
        return false;
    const char *sign = operator_end(source, test);
    bool is_strict = *sign != '=';
    CXCursor counter = children_of(test).items[0];
    return strchr("<>", sign[-!is_strict]) &&
           ((type_of(counter).kind == CXType_Int && type_of(strip(counter)).kind == CXType_Int) ||
            (is_strict && is_constant(last_child(test))));
}

static bool is_steady_step(const reading *source, CXCursor step) {
    if (operator_of(source, step) == OPERATOR_COMMA)
        return is_steady_step(source, children_of(step).items[0]) || is_steady_step(source, last_child(step));
    if (step.kind == CXCursor_CompoundAssignOperator)
        return strchr("+-/>", operator_end(source, step)[-1]) && is_constant(last_child(step));
    return operator_of(source, step) == OPERATOR_STEP;
}

// A loop that has been fed a bad value could go on for ever, so a fault ends it. A loop that only counts is left for
// the compiler to unroll, and one that the whole group must go round cannot be left by one item.
static void visit_loop(function *self, CXCursor loop) {
    const reading *source = &self->program->source;
    const text_range condition = find_condition(source, loop);
    size_t collective_count = self->needs.collective_count;
    const char *letters = source->bare + condition.start;
    size_t length = condition.end - condition.start;
    bool has_bound = false, has_step = false;
    cursor_list parts = children_of(loop);
    for (size_t i = 0; i < parts.count; i++) {
        CXCursor part = parts.items[i];
        size_t check_count = self->needs.check_count;
        visit_statement(self, part);
        if (loop.kind != CXCursor_ForStmt || i + 1 == parts.count || start_of(part) < condition.start)
            continue;
        if (start_of(part) < condition.end)
            has_bound = self->needs.check_count == check_count && is_near_bound(source, strip(part));
        else
            has_step = is_steady_step(source, strip(part));
    }
    bool runs_once = loop.kind == CXCursor_DoStmt && length == 1 && *letters == '0';
    if ((has_bound && has_step) || runs_once || self->needs.collective_count > collective_count)
        return;
    self->needs.check_count++; // it needs the state
    if (strspn(letters, " \n") >= length)
        edits_replace(&self->edits, condition.start, condition.start, GOES_ON);
    else
        edits_wrap(&self->edits, condition.start, condition.end, "!!(", ") & " GOES_ON);
}

// A jump back makes a loop too, out of statements that have been visited.
static void visit_jump(function *self, CXCursor jump) {
    CXCursor label = clang_getCursorReferenced(last_child(jump));
    if (start_of(label) > start_of(jump) || self->needs.collective_count > 0)
        return;
    self->needs.check_count++;
    function_wrap(self, jump, "if (!" GOES_ON ") {} else ", "");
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
    } else if (statement.kind == CXCursor_GotoStmt) {
        visit_jump(self, statement);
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
    kept_expect_parameters(self);
    visit_statement(self, last_child(self->definition));
}
// NOLINTEND(misc-no-recursion)
