/* A function that is being given checks, and the edits that make them. */
#pragma once

#include "edits.h"
#include "nodes.h"

#define CHECKED_FUNCTION_PREFIX "_oclet_checked_"

/* An origin (checks.cl) is held as an expression for its address, such as "&_oclet_o3". It is valid once the pointer
 * that it goes with has been evaluated. NULL stands for one that is not known, and then nothing is checked. */
typedef const char *origin;
#define NO_ORIGIN "&_oclet_none"
#define ANY_ORIGIN "&_oclet_any"

/* A variable or a string that has an origin. */
typedef struct spanned {
    size_t id;
    address_space space;
} spanned;

/* What a function does, itself or through those that it calls. */
typedef struct needs {
    size_t check_count;      /* of places that can find a fault */
    size_t collective_count; /* of calls that all of a group must reach, such as barriers */
    bool has_barrier, has_sub_groups, looks_up;
    unsigned kept_spaces; /* a bit for each into which it keeps a pointer */
    ARRAY(spanned) variables;
    const char *gap; /* the first thing that cannot be checked */
    size_t sink_bytes[SPACE_GENERIC + 1];
} needs;

typedef struct function {
    struct checked_program *program;
    CXCursor definition;
    bool is_kernel, is_called, was_visited;
    bool is_beyond_clang; /* so it is left as it is */
    needs needs;

    edit_list edits; /* to its body */
    text locals;     /* to be declared at the start of that */
    size_t local_count;
    word_table origins; /* the number of each variable's, by its offset */
    word_table escaped; /* the offsets of pointers whose own address is taken */
    word_table names;   /* of its variables, which may hide types */
    cursor_list shared; /* the statements that declare its local memory */
} function;

typedef struct checked_program {
    reading source;
    ARRAY(function *) functions;
    word_table function_numbers; /* by the offset of the definition */
    ARRAY(check_site) sites;
    ARRAY(check_variable) variables;
    word_table variable_numbers;
    size_t sink_alignment;
    bool has_global_variables;
} checked_program;

void function_enter(checked_program *program, CXCursor definition);

/* NULL unless the program defines it. */
function *function_declared(const checked_program *program, CXCursor declaration);

bool function_returns_pointer(const function *self);

/* Whether it has a checked copy, for others to call in its place. */
bool function_has_copy(const function *self);

void function_note_gap(function *self, CXCursor at, const char *what);
void function_add_needs(function *self, const needs *more);

/* Declares a variable of that type for the checks, and gives its name. */
const char *function_add_local(function *self, const char *type);
origin function_add_origin(function *self);

/* Notes the variables that the function declares, before its body is visited. */
void function_survey(function *self);

/* The origin that goes with a pointer variable or an image, or NULL if its value may change unseen. */
origin function_origin_of(function *self, CXCursor variable);

/* The arguments of _oclet_span after the first, for a variable; NULL if its size is not known. */
const char *function_span_of(function *self, CXCursor variable);

/* Has a string literal make its origin. */
origin function_span_string(function *self, CXCursor string);

size_t function_add_site(function *self, CXCursor at, check_site site);

/* Puts text round an expression. */
void function_wrap(function *self, CXCursor expression, const char *before, const char *after);

/* The type of a pointer to an lvalue, and that of an expression that is a pointer or an array. */
const char *function_spell_address(const function *self, CXCursor lvalue);
const char *function_spell_pointer(const function *self, CXCursor pointer);

/* An access through a pointer, and the two halves of the call that checks it. The call gives the pointer back. */
typedef struct access {
    CXCursor at;
    const char *pointer_type;
    address_space space;
    CXType element;
    size_t count; /* of elements; 0 means 1 */
    site_verb verb;
    origin from;
} access;

typedef struct wrapping {
    const char *before, *after;
} wrapping;

/* False if there is nothing to check. */
bool function_check(function *self, const access *made, wrapping *call);

/* Checks one element, at a pointer. */
void function_check_pointer(function *self, CXCursor at, CXCursor pointer, origin from, site_verb verb);

/* Checks the index in `vector[index]`. */
void function_check_lane(function *self, CXCursor at, CXCursor vector, CXCursor index, site_verb verb);

/* Has an expression set the origin `to` as it is evaluated. It then has the type `void *`. */
void function_pass_origin(function *self, CXCursor pointer, address_space space, origin to, origin from);
