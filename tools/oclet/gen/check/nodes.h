/* What Clang's C interface leaves to be worked out about an expression or a type. */
#pragma once

#include "reading.h"

/* Without the parentheses and implicit conversions round it. */
CXCursor strip(CXCursor expression);

CXCursor last_child(CXCursor parent);

static inline CXType type_of(CXCursor cursor) {
    return clang_getCanonicalType(clang_getCursorType(cursor));
}

bool type_is_array(CXType type);
bool type_is_image(CXType type);

/* Clang shows a parameter that was declared as an array with that type, though it is a pointer. These count both. */
bool type_is_pointer(CXType type);
CXType type_pointee(CXType pointer);
address_space type_pointee_space(CXType pointer);

/* Whether a parameter of that type has an origin passed beside it. */
static inline bool type_has_origin(CXType type) {
    return type_is_pointer(type) || type_is_image(type);
}

address_space type_space(CXType type);

/* "global", and so on. */
const char *space_name(address_space space);

/* The variable or parameter that a stripped expression names, or else a null cursor. */
CXCursor variable_named(CXCursor expression);

bool is_constant(CXCursor expression);

/* Whether a stripped expression is `v.xy` or `p->xy`, of a vector. */
bool is_swizzle(CXCursor expression);

typedef enum operator_kind {
    OPERATOR_OTHER,
    OPERATOR_DEREFERENCE,
    OPERATOR_ADDRESS,
    OPERATOR_STEP, /* ++, --, += and the like */
    OPERATOR_ASSIGN,
    OPERATOR_COMMA,
} operator_kind;

operator_kind operator_of(const reading *source, CXCursor expression);

/* The last character of a binary operator. */
const char *operator_end(const reading *source, CXCursor expression);
