/* What each name means to the preprocessor.
 *
 * The driver defines macros too, and does not say which. So a condition may be unknown, and a name that is defined
 * under one has several possible meanings afterwards.
 */
#pragma once

#include "base/arena.h"
#include "base/digest.h"
#include "program/source/lexer.h"

typedef struct pp_token {
    const char *start;
    size_t length;
    struct symbol *name; /* NULL unless it is an identifier */
    size_t file, line;   /* where it is written; NO_FILE for an option */
    token_kind kind;
    unsigned parameter; /* in a macro's body, the one that it names, counted from 1 */
    bool follows_space;
    bool is_painted;  /* it was met inside its own expansion, and is never expanded */
    bool was_scanned; /* a macro of the driver's would have replaced it by now */
    bool is_pasted;   /* from such a name */
    bool is_joined;   /* ## has made it one operator with the sign before it */
} pp_token;

static inline bool pp_is_sign(const pp_token *self, char sign) {
    return self->kind == TOKEN_OTHER && *self->start == sign;
}

bool pp_is(const pp_token *self, const char *words);
bool pp_starts_with(const pp_token *self, const char *prefix);
bool pp_contains(const pp_token *self, const char *part);
bool pp_has_small_letters(const pp_token *self);

#define PP_COUNTERS "__LINE__ __COUNTER__"

typedef struct pp_list {
    pp_token *items;
    size_t count, capacity;
} pp_list;

typedef enum definition_kind {
    MACRO_UNKNOWN,   /* the source says nothing of it */
    MACRO_UNDEFINED, /* for certain */
    MACRO_DRIVERS,   /* the driver defines it, for certain */
    MACRO_OBJECT,
    MACRO_FUNCTION,
    MACRO_LOST, /* it has more meanings than are kept */
} definition_kind;

typedef struct definition {
    definition_kind kind;
    unsigned parameter_count;
    bool is_variadic;
    bool is_option; /* it came from -D */
    const pp_token *body;
    size_t length;
} definition;

/* A list of possibilities, which never changes once it is made. */
typedef struct meaning {
    const definition *is;
    const struct meaning *or_else;
} meaning;

typedef struct symbol {
    const meaning *meanings;
    bool may_be_predefined; /* it is shaped like the names that the language and compilers keep for their macros */
    bool is_setting;        /* it is any other name in capitals, which stands for a value if a driver defines it */
    bool is_expanding;

    /* Scratch for macro.c. */
    size_t visit, arm_count;
    const meaning *merged;
} symbol;

/* A name, with what it meant at some point. */
typedef struct binding {
    symbol *name;
    const meaning *meanings;
} binding;

typedef struct binding_list {
    binding *items;
    size_t count, capacity;
} binding_list;

/* After the first failure or doubt all work stops, so only the end result needs a check. */
typedef struct macro_table {
    arena memory;
    digest_table symbols;
    binding_list undo, arm_results;
    size_t visits;
    size_t budget;         /* of steps, which keeps the cost in proportion to the source */
    bool has_loose_braces; /* some macro opens or closes one that it does not match */
    bool out_of_memory;
    const char *doubt; /* why the rest cannot be read with certainty */
} macro_table;

static inline bool macros_are_sound(const macro_table *self) {
    return !self->out_of_memory && !self->doubt;
}

/* Notes the doubt unless the condition holds. All three say whether work can go on. */
bool macros_require(macro_table *self, bool condition, const char *doubt);
bool macros_spend(macro_table *self, size_t steps);
bool macros_check(macro_table *self, oclet_status allocation);

void *macros_allocate(macro_table *self, size_t bytes);
void macros_push(macro_table *self, pp_list *list, pp_token item);

/* Both give NULL if memory runs out. The first makes one that has no name. */
symbol *macros_create(macro_table *self, definition_kind without_body);
symbol *macros_find(macro_table *self, const char *name, size_t length);

/* `line` is what follows the word `define`. */
void macros_define(macro_table *self, const pp_token *line, size_t count);
void macros_set(macro_table *self, symbol *name, definition_kind without_body);

/* The arms of a conditional of which any one may be compiled. Each starts from the same meanings. */
typedef struct macro_fork {
    size_t undo_start, result_start, arm_count;
} macro_fork;

macro_fork macros_fork(const macro_table *self);
void macros_end_arm(macro_table *self, macro_fork *arms);

/* After the last arm has ended, gives each name all that it could then mean. */
void macros_join(macro_table *self, const macro_fork *arms);

void macros_free(macro_table *self);
