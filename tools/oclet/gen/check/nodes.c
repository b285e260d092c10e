#include "nodes.h"

static bool is_transparent(CXCursor expression, CXCursor child) {
    if (expression.kind == CXCursor_InitListExpr) // braces round a scalar
        return type_of(expression).kind == CXType_Pointer;
    return expression.kind == CXCursor_ParenExpr ||
           clang_equalRanges(clang_getCursorExtent(expression), clang_getCursorExtent(child));
}

CXCursor strip(CXCursor expression) {
    while (expression.kind == CXCursor_ParenExpr || expression.kind == CXCursor_UnexposedExpr ||
           expression.kind == CXCursor_InitListExpr) {
        cursor_list children = children_of(expression);
        if (children.count != 1 || !is_transparent(expression, children.items[0]))
            break;
        expression = children.items[0];
    }
    return expression;
}

CXCursor last_child(CXCursor parent) {
    cursor_list children = children_of(parent);
    return children.count > 0 ? children.items[children.count - 1] : clang_getNullCursor();
}

bool type_is_array(CXType type) {
    enum CXTypeKind kind = clang_getCanonicalType(type).kind;
    return kind == CXType_ConstantArray || kind == CXType_IncompleteArray;
}

bool type_is_image(CXType type) {
    enum CXTypeKind kind = clang_getCanonicalType(type).kind;
    return kind >= CXType_OCLImage1dRO && kind <= CXType_OCLImage3dRW;
}

bool type_is_pointer(CXType type) {
    return clang_getCanonicalType(type).kind == CXType_Pointer || type_is_array(type);
}

// It keeps the names that the source uses, unless they hide the pointer itself.
CXType type_pointee(CXType pointer) {
    CXType found = type_is_array(pointer) ? clang_getArrayElementType(pointer) : clang_getPointeeType(pointer);
    if (found.kind != CXType_Invalid)
        return found;
    pointer = clang_getCanonicalType(pointer);
    return type_is_array(pointer) ? clang_getArrayElementType(pointer) : clang_getPointeeType(pointer);
}

address_space type_space(CXType type) {
    address_space space = address_space_of(clang_getCanonicalType(type));
    return space >= SPACE_GLOBAL && space <= SPACE_GENERIC ? space : SPACE_PRIVATE;
}

// A canonical array has the qualifiers of its elements.
address_space type_pointee_space(CXType pointer) {
    return type_space(type_is_array(pointer) ? pointer : type_pointee(pointer));
}

const char *space_name(address_space space) {
    static const char *const names[] = {[SPACE_GLOBAL] = "global", "local", "constant", "private", "generic"};
    return names[space];
}

CXCursor variable_named(CXCursor expression) {
    CXCursor named =
        expression.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(expression) : clang_getNullCursor();
    return named.kind == CXCursor_VarDecl || named.kind == CXCursor_ParmDecl ? named : clang_getNullCursor();
}

bool is_constant(CXCursor expression) {
    CXEvalResult value = clang_Cursor_Evaluate(expression);
    bool has_value = value != NULL;
    clang_EvalResult_dispose(value);
    return has_value;
}

bool is_swizzle(CXCursor expression) {
    cursor_list children = expression.kind == CXCursor_UnexposedExpr ? children_of(expression) : (cursor_list){0};
    if (children.count != 1 || start_of(children.items[0]) != start_of(expression))
        return false;
    CXType base = type_of(children.items[0]);
    return (type_is_pointer(base) ? type_pointee(base) : base).kind == CXType_ExtVector;
}

static operator_kind unary_operator(const reading *source, CXCursor expression) {
    size_t start = start_of(expression);
    const char *sign = source->bare + start;
    if (start == start_of(last_child(expression)) || starts_with(sign, "++") || starts_with(sign, "--"))
        return OPERATOR_STEP;
    return *sign == '*' ? OPERATOR_DEREFERENCE : *sign == '&' ? OPERATOR_ADDRESS : OPERATOR_OTHER;
}

const char *operator_end(const reading *source, CXCursor expression) {
    return source->bare + reading_previous(source, start_of(last_child(expression)));
}

static operator_kind binary_operator(const reading *source, CXCursor expression) {
    const char *last = operator_end(source, expression);
    return *last == ',' ? OPERATOR_COMMA : *last == '=' && !strchr("=!<>", last[-1]) ? OPERATOR_ASSIGN : OPERATOR_OTHER;
}

operator_kind operator_of(const reading *source, CXCursor expression) {
    return expression.kind == CXCursor_CompoundAssignOperator ? OPERATOR_STEP
           : expression.kind == CXCursor_UnaryOperator        ? unary_operator(source, expression)
           : expression.kind == CXCursor_BinaryOperator       ? binary_operator(source, expression)
                                                              : OPERATOR_OTHER;
}
