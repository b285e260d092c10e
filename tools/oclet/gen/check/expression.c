// NOLINTBEGIN(misc-no-recursion): as deep as the expression, which Clang has limited
#include "../types.h"
#include "kept.h"
#include "visit.h"

static const reading *source_of(const function *self) {
    return &self->program->source;
}

static bool is_lvalue(const function *self, CXCursor expression) {
    return !clang_Cursor_isNull(variable_named(expression)) || expression.kind == CXCursor_ArraySubscriptExpr ||
           expression.kind == CXCursor_MemberRefExpr || is_swizzle(expression) ||
           (expression.kind == CXCursor_UnaryOperator &&
            operator_of(source_of(self), expression) == OPERATOR_DEREFERENCE);
}

static bool is_literal(CXCursor expression) {
    return expression.kind == CXCursor_StringLiteral || expression.kind == CXCursor_CompoundLiteralExpr;
}

static bool is_array(const function *self, CXCursor expression) {
    return type_is_array(type_of(expression)) && (is_lvalue(self, expression) || is_literal(expression)) &&
           variable_named(expression).kind != CXCursor_ParmDecl;
}

static bool is_constant_within(CXCursor index, CXCursor array) {
    CXEvalResult result = strip(index).kind == CXCursor_IntegerLiteral ? clang_Cursor_Evaluate(index) : NULL;
    long long value = result ? clang_EvalResult_getAsLongLong(result) : -1;
    clang_EvalResult_dispose(result);
    return value >= 0 && value < clang_getArraySize(type_of(array));
}

// An lvalue that is a part of another, or lies at some distance from a pointer.
typedef struct lvalue_parts {
    CXCursor base, index; // the second may be null
    bool is_through_pointer;
} lvalue_parts;

static lvalue_parts take_apart(const function *self, CXCursor lvalue) {
    cursor_list children = children_of(lvalue);
    lvalue_parts parts = {children.items[0], clang_getNullCursor()};
    if (lvalue.kind == CXCursor_ArraySubscriptExpr) {
        bool is_reversed = type_is_pointer(type_of(children.items[1]));
        parts = (lvalue_parts){children.items[is_reversed], children.items[!is_reversed]};
    }
    CXCursor base = strip(parts.base);
    bool stays_inside =
        !clang_Cursor_isNull(parts.index) && is_array(self, base) && is_constant_within(parts.index, base);
    parts.is_through_pointer = type_is_pointer(type_of(parts.base)) && !stays_inside;
    return parts;
}

static origin locate_variable(function *self, CXCursor name) {
    const char *span = function_span_of(self, variable_named(name));
    if (!span) {
        function_note_gap(self, name, keep_print("uses %s, whose size is not known", name_of(name)));
        return NULL;
    }
    origin made = function_add_origin(self);
    function_wrap(self, name, keep_print("(*(_oclet_span(%s, %s), &", made, span), "))");
    return made;
}

// Visits an lvalue without touching it. All of a variable can be touched safely, so that has an origin only if it
// `becomes_pointer`.
static origin locate(function *self, CXCursor lvalue, bool becomes_pointer) {
    lvalue = strip(lvalue);
    if (!is_lvalue(self, lvalue)) {
        visit_value(self, lvalue);
        if (becomes_pointer && lvalue.kind == CXCursor_StringLiteral)
            return function_span_string(self, lvalue);
        if (becomes_pointer)
            function_note_gap(self, lvalue, "points into a temporary value");
        return NULL;
    }
    if (lvalue.kind == CXCursor_DeclRefExpr)
        return becomes_pointer ? locate_variable(self, lvalue) : NULL;
    const lvalue_parts parts = take_apart(self, lvalue);
    if (!clang_Cursor_isNull(parts.index))
        visit_value(self, parts.index);
    return parts.is_through_pointer ? visit_pointer(self, parts.base) : locate(self, parts.base, becomes_pointer);
}

// A vector's lane has no address, and a pointer to a member of a packed struct would promise too much alignment.
static bool needs_its_whole(const function *self, CXCursor lvalue) {
    if (!is_lvalue(self, lvalue) || lvalue.kind == CXCursor_DeclRefExpr || lvalue.kind == CXCursor_UnaryOperator)
        return false;
    CXCursor base = strip(take_apart(self, lvalue).base);
    CXType whole = type_is_pointer(type_of(base)) ? type_pointee(type_of(base)) : type_of(base);
    if (lvalue.kind == CXCursor_ArraySubscriptExpr && type_is_pointer(type_of(base)))
        return false;
    return whole.kind != CXType_Record || clang_Type_getAlignOf(whole) < clang_Type_getAlignOf(type_of(lvalue)) ||
           (!type_is_pointer(type_of(base)) && needs_its_whole(self, base));
}

static void touch(function *self, CXCursor lvalue, site_verb verb) {
    lvalue = strip(lvalue);
    if (needs_its_whole(self, lvalue)) {
        const lvalue_parts parts = take_apart(self, lvalue);
        if (!clang_Cursor_isNull(parts.index))
            visit_value(self, parts.index);
        if (!clang_Cursor_isNull(parts.index) && type_of(parts.base).kind == CXType_ExtVector)
            function_check_lane(self, lvalue, parts.base, parts.index, verb);
        if (parts.is_through_pointer)
            function_check_pointer(self, lvalue, parts.base, visit_pointer(self, parts.base), verb);
        else
            touch(self, parts.base, verb);
        return;
    }
    origin from = locate(self, lvalue, false);
    CXType type = type_of(lvalue);
    wrapping call;
    if (from &&
        function_check(self,
                       &(access){lvalue, function_spell_address(self, lvalue), type_space(type), type, 1, verb, from},
                       &call))
        function_wrap(self, lvalue, keep_print("(*%s&(", call.before), keep_print(")%s)", call.after));
}

static origin origin_of_variable(function *self, CXCursor expression) {
    return function_origin_of(self, variable_named(strip(expression)));
}

void visit_passing(function *self, CXCursor expression, CXType destination, origin to) {
    origin from = visit_pointer(self, expression);
    if (!from || strcmp(from, to) != 0)
        function_pass_origin(self, expression, type_pointee_space(destination), to, from);
}

static origin visit(function *self, CXCursor expression, bool wants_origin);

origin visit_keeping(function *self, CXCursor pointer) {
    origin from = visit_pointer(self, pointer);
    kept_note(self, strip(pointer), from);
    return from;
}

static origin visit_step(function *self, CXCursor step, CXCursor lvalue, bool wants_origin) {
    origin known = origin_of_variable(self, lvalue);
    if (known || !type_is_pointer(type_of(lvalue)))
        return known;
    if (kept_may_be_in(lvalue))
        return kept_step(self, step, lvalue);
    return wants_origin ? kept_look_up(self, step, false) : NULL;
}

static origin visit_assignment(function *self, CXCursor left, CXCursor right, bool wants_origin) {
    origin to = origin_of_variable(self, left);
    if (to) {
        visit_passing(self, right, type_of(left), to);
        return to;
    }
    touch(self, left, VERB_WRITES);
    if (type_is_pointer(type_of(left)) && kept_may_be_in(strip(left)))
        return visit_keeping(self, right);
    return visit(self, right, wants_origin);
}

static origin visit_choice(function *self, CXCursor choice, const CXCursor *operands) {
    origin chosen = function_add_origin(self);
    visit_value(self, operands[0]);
    visit_passing(self, operands[1], type_of(choice), chosen);
    visit_passing(self, operands[2], type_of(choice), chosen);
    function_wrap(self, choice, keep_print("((%s)(", function_spell_pointer(self, choice)), "))");
    return chosen;
}

static origin visit_cast(function *self, CXCursor cast, bool wants_origin) {
    CXCursor operand = last_child(cast); // any others are within its type
    bool is_from_pointer = type_is_pointer(type_of(strip(operand)));
    origin from = visit(self, operand, wants_origin && is_from_pointer);
    if (!wants_origin || is_from_pointer)
        return from;
    return strip(operand).kind == CXCursor_IntegerLiteral ? NO_ORIGIN : kept_look_up(self, cast, false);
}

// Clang lists the first operand of `a ?: b` three times.
static void visit_children(function *self, CXCursor parent) {
    cursor_list children = children_of(parent);
    for (size_t i = 0; i < children.count; i++)
        if (i == 0 || start_of(children.items[i]) != start_of(children.items[i - 1]))
            visit_statement(self, children.items[i]);
}

// A bad read often gives 0, and a CPU stops at a division by that.
static void guard_division(function *self, CXCursor operation, CXCursor divisor) {
    const char *sign = operator_end(source_of(self), operation);
    oclet_type type = types_number_of(type_of(divisor));
    if (!strchr("/%", sign[-(operation.kind == CXCursor_CompoundAssignOperator)]) || type == OCLET_STRUCT ||
        oclet_type_is_float(type) || is_constant(divisor))
        return;
    const char *name = oclet_type_name(type), *value = function_add_local(self, name);
    self->needs.check_count++; // so that it has a copy
    function_wrap(self, divisor, keep_print("(%s = (", value),
                  keep_print("), %s != (%s)0 ? %s : (%s)1)", value, name, value, name));
}

static origin visit_operator(function *self, CXCursor expression, bool wants_origin) {
    cursor_list operands = children_of(expression);
    CXCursor first = operands.items[0], last = operands.items[operands.count - 1];
    switch (operator_of(source_of(self), expression)) {
    case OPERATOR_ADDRESS:
        return locate(self, first, wants_origin);
    case OPERATOR_ASSIGN:
        return visit_assignment(self, first, last, wants_origin);
    case OPERATOR_STEP:
        touch(self, first, VERB_UPDATES);
        if (operands.count > 1) {
            visit_value(self, last);
            guard_division(self, expression, last);
        }
        return visit_step(self, expression, strip(first), wants_origin);
    case OPERATOR_COMMA:
        visit_value(self, first);
        return visit(self, last, wants_origin);
    default:
        if (operands.count == 1)
            return visit(self, first, wants_origin);
        bool pointer_is_first = !wants_origin || type_is_pointer(type_of(first));
        visit_value(self, pointer_is_first ? last : first);
        guard_division(self, expression, last);
        return visit(self, pointer_is_first ? first : last, wants_origin);
    }
}

static origin visit_lvalue(function *self, CXCursor lvalue, bool wants_origin) {
    if (is_array(self, lvalue))
        return locate(self, lvalue, wants_origin);
    touch(self, lvalue, VERB_READS);
    origin known = wants_origin ? origin_of_variable(self, lvalue) : NULL;
    if (known || !wants_origin || type_is_image(type_of(lvalue)))
        return known;
    return kept_look_up(self, lvalue, kept_may_be_in(lvalue));
}

static void visit_initialisers(function *self, CXCursor list) {
    cursor_list items = children_of(list);
    for (size_t i = 0; i < items.count; i++) {
        bool is_designated =
            items.items[i].kind == CXCursor_UnexposedExpr && type_of(items.items[i]).kind == CXType_Void;
        CXCursor value = is_designated ? last_child(items.items[i]) : items.items[i];
        bool fills_array = type_is_array(type_of(value)) && variable_named(strip(value)).kind != CXCursor_ParmDecl;
        if (type_is_pointer(type_of(value)) && !fills_array)
            visit_keeping(self, value);
        else
            visit_value(self, value);
    }
}

// Clang's own atomics look like calls, but are expressions of a kind that it does not show.
static bool is_clangs_atomic(const function *self, CXCursor expression) {
    const char *start = source_of(self)->bare + start_of(expression);
    return expression.kind == CXCursor_UnexposedExpr &&
           (starts_with(start, "__atomic_") || starts_with(start, "__c11_atomic_") ||
            starts_with(start, "__opencl_atomic_"));
}

static origin visit(function *self, CXCursor expression, bool wants_origin) {
    expression = strip(expression);
    if (is_lvalue(self, expression))
        return visit_lvalue(self, expression, wants_origin);
    if (wants_origin && is_array(self, expression))
        return locate(self, expression, true);
    switch (expression.kind) {
    case CXCursor_UnaryExpr: // sizeof, which evaluates nothing
    case CXCursor_StringLiteral:
        return NULL;
    case CXCursor_IntegerLiteral:
        return NO_ORIGIN;
    case CXCursor_BlockExpr:
        function_note_gap(self, expression, "has a block");
        return NULL;
    case CXCursor_CompoundLiteralExpr:
        return visit(self, last_child(expression), wants_origin);
    case CXCursor_InitListExpr:
        visit_initialisers(self, expression);
        return NULL;
    case CXCursor_CallExpr:
        return visit_call(self, expression, wants_origin);
    case CXCursor_CStyleCastExpr:
        return visit_cast(self, expression, wants_origin);
    case CXCursor_UnaryOperator:
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return visit_operator(self, expression, wants_origin);
    default:
        if (wants_origin && expression.kind == CXCursor_ConditionalOperator)
            return visit_choice(self, expression, children_of(expression).items);
        if (is_clangs_atomic(self, expression))
            function_note_gap(self, expression, "uses an atomic of Clang's own");
        visit_children(self, expression);
        return wants_origin && type_is_pointer(type_of(expression)) ? kept_look_up(self, expression, false) : NULL;
    }
}

void visit_value(function *self, CXCursor expression) {
    visit(self, expression, false);
}

origin visit_pointer(function *self, CXCursor expression) {
    return visit(self, expression, true);
}
// NOLINTEND(misc-no-recursion)
