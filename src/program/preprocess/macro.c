#include "program/preprocess/macro.h"

#include "base/memory.h"
#include "base/util.h"
#include "program/source/source.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_MEANINGS = 64, MAX_PARAMETERS = 256, MAX_LIST = 1 << 20 };

static const char too_much[] = "has macros that expand to too much to follow";

#define BODILESS(kind) [kind] = {&(const definition){kind}}
static const meaning bodiless[] = {BODILESS(MACRO_UNKNOWN), BODILESS(MACRO_UNDEFINED), BODILESS(MACRO_DRIVERS),
                                   BODILESS(MACRO_LOST)};

bool pp_is(const pp_token *self, const char *words) {
    return self->length > 0 && text_has_word(words, self->start, self->length);
}

bool pp_starts_with(const pp_token *self, const char *prefix) {
    return self->length >= strlen(prefix) && memcmp(self->start, prefix, strlen(prefix)) == 0;
}

bool pp_contains(const pp_token *self, const char *part) {
    for (size_t at = 0; at < self->length; at++)
        if (self->start[at] == *part && pp_starts_with(&(pp_token){self->start + at, self->length - at}, part))
            return true;
    return false;
}

bool pp_has_small_letters(const pp_token *self) {
    for (size_t i = 0; i < self->length; i++)
        if (self->start[i] >= 'a' && self->start[i] <= 'z')
            return true;
    return false;
}

static bool may_be_predefined(const pp_token *word) {
    static const char *const families[] = {"__",     "cl_",   "CL_",    "CLK_",   "FLT_",  "DBL_",  "HALF_",
                                           "FP_",    "M_",    "CHAR_",  "INT_",   "LONG_", "SHRT_", "SCHAR_",
                                           "UCHAR_", "UINT_", "ULONG_", "USHRT_", "HUGE_"};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (*word->start == *families[i] && pp_starts_with(word, families[i]))
            return word->length > strlen(families[i]);
    return pp_is(word, "NULL NAN INFINITY MAXFLOAT true false");
}

bool macros_require(macro_table *self, bool condition, const char *doubt) {
    if (!condition && macros_are_sound(self))
        self->doubt = doubt;
    return macros_are_sound(self);
}

bool macros_spend(macro_table *self, size_t steps) {
    self->budget -= MIN(steps, self->budget);
    return macros_require(self, self->budget > 0, too_much);
}

bool macros_check(macro_table *self, oclet_status allocation) {
    self->out_of_memory |= allocation != OCLET_OK;
    return macros_are_sound(self);
}

void *macros_allocate(macro_table *self, size_t bytes) {
    void *made = arena_allocate(&self->memory, bytes);
    self->out_of_memory |= !made;
    return made;
}

void macros_push(macro_table *self, pp_list *list, pp_token item) {
    if (macros_spend(self, 1) && macros_require(self, list->count < MAX_LIST, too_much) &&
        macros_check(self, MEMORY_RESERVE(list->items, list->capacity, MAX(list->count + 1, 256))))
        list->items[list->count++] = item;
}

symbol *macros_create(macro_table *self, definition_kind without_body) {
    symbol *made = macros_allocate(self, sizeof *made);
    if (made)
        made->meanings = &bodiless[without_body];
    return made;
}

symbol *macros_find(macro_table *self, const char *name, size_t length) {
    digest key = digest_of(name, length);
    const size_t *known = digest_table_find(&self->symbols, key);
    if (known)
        return (symbol *)(uintptr_t)*known; // NOLINT(performance-no-int-to-ptr)
    symbol *made = macros_create(self, MACRO_UNKNOWN);
    if (!made || !macros_check(self, digest_table_set(&self->symbols, key, (uintptr_t)made)))
        return NULL;
    made->may_be_predefined = may_be_predefined(&(pp_token){name, length});
    made->is_setting = !made->may_be_predefined && !pp_has_small_letters(&(pp_token){name, length});
    return made;
}

static bool record(macro_table *self, binding_list *list, symbol *name) {
    if (!macros_spend(self, 1) ||
        !macros_check(self, MEMORY_RESERVE(list->items, list->capacity, MAX(list->count + 1, 256))))
        return false;
    list->items[list->count++] = (binding){name, name->meanings};
    return true;
}

static void assign(macro_table *self, symbol *name, const meaning *meanings) {
    if (name && meanings && record(self, &self->undo, name))
        name->meanings = meanings;
}

void macros_set(macro_table *self, symbol *name, definition_kind without_body) {
    assign(self, name, &bodiless[without_body]);
}

static const meaning *prepend(macro_table *self, const definition *first, const meaning *rest) {
    meaning *made = macros_allocate(self, sizeof *made);
    if (made)
        *made = (meaning){first, rest};
    return made;
}

// Starts after the opening parenthesis, and returns where the body starts.
static const pp_token *read_parameters(macro_table *self, const pp_token *at, const pp_token *end, definition *made,
                                       const symbol **names) {
    for (const pp_token *before = at - 1; at < end && !pp_is_sign(at, ')'); before = at++) {
        bool starts_ellipsis = pp_is_sign(at, '.') && !made->is_variadic;
        made->is_variadic |= starts_ellipsis;
        if (!macros_require(self, (at->name || pp_is(at, ", .")) && made->parameter_count < MAX_PARAMETERS,
                            "has a macro whose parameters cannot be read"))
            return end;
        if (at->name || (starts_ellipsis && !before->name))
            names[made->parameter_count++] = at->name ? at->name : macros_find(self, "__VA_ARGS__", 11);
    }
    return MIN(at + 1, end);
}

void macros_define(macro_table *self, const pp_token *line, size_t count) {
    if (count == 0 || !line->name)
        return;
    const pp_token *at = line + 1, *end = line + count;
    bool touches_name = at < end && !at->follows_space;
    definition *made = macros_allocate(self, sizeof *made);
    if (!made || !macros_require(self, !touches_name || (*at->start != '\\' && (unsigned char)*at->start < 0x80),
                                 "has a macro whose name is not ASCII"))
        return;
    const symbol *parameters[MAX_PARAMETERS] = {0};
    made->is_option = line->file == NO_FILE;
    made->kind = touches_name && pp_is_sign(at, '(') ? MACRO_FUNCTION : MACRO_OBJECT;
    if (made->kind == MACRO_FUNCTION)
        at = read_parameters(self, at + 1, end, made, parameters);
    made->length = (size_t)(end - at);
    pp_token *body = macros_allocate(self, made->length * sizeof *body);
    ptrdiff_t braces = 0;
    for (size_t i = 0; body && i < made->length; i++) {
        braces += pp_is_sign(&at[i], '{') - pp_is_sign(&at[i], '}');
        self->has_loose_braces |= braces < 0 || (braces > 0 && i + 1 == made->length);
        body[i] = at[i];
        for (unsigned p = 0; at[i].name && p < made->parameter_count; p++)
            if (parameters[p] == at[i].name)
                body[i].parameter = p + 1;
    }
    made->body = body;
    assign(self, line->name, prepend(self, made, NULL));
}

macro_fork macros_fork(const macro_table *self) {
    return (macro_fork){self->undo.count, self->arm_results.count};
}

void macros_end_arm(macro_table *self, macro_fork *arms) {
    arms->arm_count++;
    for (self->visits++; self->undo.count > arms->undo_start;) {
        binding change = self->undo.items[--self->undo.count];
        if (change.name->visit != self->visits)
            record(self, &self->arm_results, change.name);
        change.name->visit = self->visits;
        change.name->meanings = change.meanings;
    }
}

static bool are_alike(macro_table *self, const definition *a, const definition *b) {
    if (a->kind != b->kind || a->parameter_count != b->parameter_count || a->is_variadic != b->is_variadic ||
        a->length != b->length || !macros_spend(self, 1 + a->length))
        return false;
    for (size_t i = 0; i < a->length; i++) {
        const pp_token *x = &a->body[i], *y = &b->body[i];
        if (x->parameter != y->parameter || x->length != y->length || memcmp(x->start, y->start, x->length) != 0 ||
            (i > 0 && x->follows_space != y->follows_space))
            return false;
    }
    return true;
}

static const meaning *unite(macro_table *self, const meaning *all, const meaning *more) {
    for (; more; more = more->or_else) {
        size_t passed = 0;
        const meaning *known = all;
        for (; known && !are_alike(self, known->is, more->is); known = known->or_else)
            passed++;
        if (passed == MAX_MEANINGS)
            return &bodiless[MACRO_LOST];
        if (!known)
            all = prepend(self, more->is, all);
    }
    return all;
}

void macros_join(macro_table *self, const macro_fork *arms) {
    const binding *results = self->arm_results.items;
    self->visits++;
    for (size_t i = arms->result_start; i < self->arm_results.count; i++) {
        symbol *name = results[i].name;
        bool is_first = name->visit != self->visits;
        name->merged = is_first ? results[i].meanings : unite(self, name->merged, results[i].meanings);
        name->arm_count = is_first ? 1 : name->arm_count + 1;
        name->visit = self->visits;
    }
    while (self->arm_results.count > arms->result_start) {
        symbol *name = results[--self->arm_results.count].name;
        if (name->merged)
            assign(self, name,
                   name->arm_count < arms->arm_count ? unite(self, name->merged, name->meanings) : name->merged);
        name->merged = NULL;
    }
}

void macros_free(macro_table *self) {
    arena_free(&self->memory);
    digest_table_free(&self->symbols);
    free(self->undo.items);
    free(self->arm_results.items);
}
