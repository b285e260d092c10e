#include "program/preprocess/expand.h"

#include "base/util.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_EXPANSIONS = 1024, MAX_DEPTH = 128 };

// Whatever value a driver gives to a setting, the code around it reaches the same names.
static const meaning *first_of_note(const expander *self, const symbol *name, const meaning *from) {
    return from && from->is->kind == MACRO_DRIVERS && name->is_setting && !self->is_condition ? from->or_else : from;
}

static const definition *choose(expander *self, symbol *name) {
    const meaning *taken = name->meanings->or_else ? first_of_note(self, name, name->meanings) : name->meanings;
    if (first_of_note(self, name, taken->or_else)) {
        size_t i = 0;
        while (i < self->choice_count && self->choices[i].name != name)
            i++;
        if (i < self->choice_count)
            taken = self->choices[i].meanings;
        else if (!(self->is_incomplete |= i == EXPANDER_MAX_CHOICES))
            self->choices[self->choice_count++] = (binding){name, taken};
    }
    self->is_incomplete |= taken->is->kind == MACRO_LOST;
    return taken->is;
}

// A TOKEN_END on the stack is where a macro's replacement ends, and so where that macro can be expanded again.
static const pp_token *peek(expander *self, size_t floor) {
    pp_list *pending = &self->pending;
    for (; pending->count > floor; pending->count--) {
        const pp_token *top = &pending->items[pending->count - 1];
        if (top->kind != TOKEN_END)
            return macros_are_sound(self->macros) ? top : NULL;
        top->name->is_expanding = false;
    }
    return NULL;
}

static bool take(expander *self, size_t floor, pp_token *taken) {
    if (!peek(self, floor))
        return false;
    *taken = self->pending.items[--self->pending.count];
    taken->is_painted |= taken->name && taken->name->is_expanding;
    return true;
}

static bool take_sign(expander *self, size_t floor, char sign) {
    const pp_token *next = peek(self, floor);
    bool found = next && pp_is_sign(next, sign);
    self->pending.count -= found;
    return found;
}

static void push_reversed(expander *self, const pp_token *items, size_t first, size_t end) {
    while (end > first)
        macros_push(self->macros, &self->pending, items[--end]);
}

static void emit(expander *self, pp_token item) {
    macros_push(self->macros, &self->output, item);
}

// The opening parenthesis has been taken.
static void collect_arguments(expander *self, size_t floor, const definition *macro) {
    pp_token next;
    for (size_t depth = 1, count = 1; depth > 0;) {
        if (!take(self, floor, &next)) {
            macros_require(self->macros, false, "has a macro whose arguments cannot be followed to their end");
            return;
        }
        depth = depth + pp_is_sign(&next, '(') - pp_is_sign(&next, ')');
        bool separates =
            depth == 1 && pp_is_sign(&next, ',') && !(macro->is_variadic && count == macro->parameter_count);
        count += separates;
        macros_push(self->macros, &self->arguments, separates || depth == 0 ? (pp_token){0} : next);
    }
}

typedef struct span {
    size_t first, end;
} span;

// `from` is where the macro's arguments start. One that was left out is empty.
static span find_argument(expander *self, size_t from, unsigned parameter) {
    const pp_list *arguments = &self->arguments;
    span found = {from, from};
    for (; found.end < arguments->count; found.end++) {
        if (arguments->items[found.end].kind != TOKEN_END)
            continue;
        if (--parameter == 0)
            break;
        found.first = found.end + 1;
    }
    macros_spend(self->macros, (found.end - from) / 8);
    return found;
}

static void emit_string(expander *self, pp_token place, span argument) {
    const pp_token *items = self->arguments.items;
    size_t room = 2;
    for (size_t i = argument.first; i < argument.end; i++)
        room += 1 + 2 * items[i].length;
    char *string = macros_spend(self->macros, room / 8) ? macros_allocate(self->macros, room) : NULL, *at = string;
    if (!string)
        return;
    *at++ = '"';
    for (size_t i = argument.first; i < argument.end; i++) {
        if (i > argument.first && items[i].follows_space)
            *at++ = ' ';
        for (size_t k = 0; k < items[i].length; k++) {
            if (items[i].kind == TOKEN_LITERAL && strchr("\"\\", items[i].start[k]))
                *at++ = '\\';
            *at++ = items[i].start[k];
        }
    }
    *at++ = '"';
    emit(self, (pp_token){string, (size_t)(at - string), NULL, place.file, place.line, TOKEN_LITERAL});
}

// Gives way only to a name that could spell more than a number.
static void note_operand(expander *self, const pp_token *operand) {
    if (operand->was_scanned && operand->name && operand->name->may_be_predefined &&
        (!self->unsure.name || pp_is(&self->unsure, PP_COUNTERS)))
        self->unsure = *operand;
}

// Joins the token at `index` of the output to the one before. Each sign is a token here, so signs only lose the space.
static void paste(expander *self, size_t index) {
    pp_token *right = &self->output.items[index], *left = right - 1;
    right->follows_space = false;
    if ((right->is_joined = left->kind != TOKEN_WORD || right->kind != TOKEN_WORD))
        return;
    note_operand(self, left);
    note_operand(self, right);
    size_t length = left->length + right->length;
    char *spelling = macros_spend(self->macros, length / 8) ? macros_allocate(self->macros, length + 1) : NULL;
    if (!spelling)
        return;
    memcpy(spelling, left->start, left->length);
    memcpy(spelling + left->length, right->start, right->length);
    symbol *name = left->name ? macros_find(self->macros, spelling, length) : NULL;
    *left = (pp_token){spelling,
                       length,
                       name,
                       left->file,
                       left->line,
                       TOKEN_WORD,
                       .follows_space = left->follows_space,
                       .is_pasted = left->is_pasted || left->was_scanned || right->was_scanned};
    memmove(right, right + 1, (--self->output.count - index) * sizeof *right);
}

static void scan(expander *self, const pp_list *from, span part);

// NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep
static void emit_argument(expander *self, span argument, bool is_pasted) {
    if (is_pasted) {
        for (size_t i = argument.first; i < argument.end; i++)
            emit(self, self->arguments.items[i]);
    } else if (macros_require(self->macros, self->depth < MAX_DEPTH, "has macros nested too deep to follow")) {
        self->depth++;
        scan(self, &self->arguments, argument);
        self->depth--;
    }
}

// Writes the macro's replacement at the end of the output.
// NOLINTNEXTLINE(misc-no-recursion)
static void substitute(expander *self, const definition *macro, size_t arguments) {
    pp_list *output = &self->output;
    size_t run_start = output->count; // of the operands that are being pasted together
    for (size_t i = 0; i < macro->length && macros_spend(self->macros, 1); i++) {
        const pp_token *item = &macro->body[i];
        bool has_next = i + 1 < macro->length;
        bool joins_left = i > 0 && item[-1].kind == TOKEN_PASTE, joins_right = has_next && item[1].kind == TOKEN_PASTE;
        size_t start = output->count;
        if (item->kind == TOKEN_PASTE)
            continue;
        if (item->kind == TOKEN_HASH && has_next && item[1].parameter)
            emit_string(self, *item, find_argument(self, arguments, macro->body[++i].parameter));
        else if (item->parameter)
            emit_argument(self, find_argument(self, arguments, item->parameter), joins_left || joins_right);
        else if (macros_require(self->macros, !macro->is_variadic || !pp_is(item, "__VA_OPT__"), "uses __VA_OPT__"))
            emit(self, *item);

        bool is_empty = output->count == start, has_left = joins_left && start > run_start;
        bool is_variadic = macro->is_variadic && item->parameter == macro->parameter_count;
        if (!joins_left)
            run_start = start;
        if (!is_empty && has_left)
            paste(self, start);
        else if (!is_empty && !joins_left)
            output->items[start].follows_space = item->follows_space;
        else if (is_empty && has_left && is_variadic && pp_is_sign(&output->items[start - 1], ','))
            output->count--; // GNU C drops the comma before an empty list
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
static void replace(expander *self, size_t floor, const pp_token *use, const definition *macro) {
    size_t arguments = self->arguments.count, start = self->output.count;
    if (macro->kind == MACRO_FUNCTION)
        collect_arguments(self, floor, macro);
    substitute(self, macro, arguments);
    if (self->output.count > start)
        self->output.items[start].follows_space = use->follows_space;
    macros_push(self->macros, &self->pending, (pp_token){.name = use->name});
    use->name->is_expanding = true;
    push_reversed(self, self->output.items, start, self->output.count);
    self->arguments.count = arguments;
    self->output.count = start;
}

static pp_token digit(bool value) {
    return (pp_token){value ? "1" : "0", 1, .kind = TOKEN_WORD};
}

// What is not known stays as `defined(NAME)`.
static void emit_defined(expander *self, size_t floor, pp_token word) {
    pp_token operand;
    bool has_parentheses = take_sign(self, floor, '(');
    if (!take(self, floor, &operand) || !operand.name || (has_parentheses && !take_sign(self, floor, ')'))) {
        emit(self, word);
        return;
    }
    definition_kind kind = choose(self, operand.name)->kind;
    if (kind != MACRO_UNKNOWN) {
        emit(self, digit(kind != MACRO_UNDEFINED));
        return;
    }
    emit(self, word);
    emit(self, (pp_token){"(", 1, .kind = TOKEN_OTHER});
    emit(self, operand);
    emit(self, (pp_token){")", 1, .kind = TOKEN_OTHER});
}

static void emit_line(expander *self, pp_token place) {
    enum { ROOM = 24 };
    char *digits = macros_allocate(self->macros, ROOM);
    if (digits)
        emit(self, (pp_token){digits, (size_t)snprintf(digits, ROOM, "%zu", self->line), NULL, place.file, place.line,
                              TOKEN_WORD, .follows_space = place.follows_space});
}

// Appends the expansion of that part of the list to the output.
// NOLINTNEXTLINE(misc-no-recursion)
static void scan(expander *self, const pp_list *from, span part) {
    size_t floor = self->pending.count;
    bool is_condition = self->is_condition && self->depth == 0;
    push_reversed(self, from->items, part.first, part.end);
    for (pp_token next; take(self, floor, &next);) {
        const definition *macro = next.name && !next.is_painted ? choose(self, next.name) : NULL;
        definition_kind kind = macro ? macro->kind : MACRO_UNKNOWN;
        next.was_scanned = true;
        if (is_condition && pp_is(&next, "defined"))
            emit_defined(self, floor, next);
        else if (self->line > 0 && pp_is(&next, "__LINE__"))
            emit_line(self, next);
        else if (kind == MACRO_OBJECT || (kind == MACRO_FUNCTION && take_sign(self, floor, '(')))
            replace(self, floor, &next, macro);
        else
            emit(self, is_condition && kind == MACRO_UNDEFINED ? digit(false) : next);
    }
}

void expander_start(expander *self, bool is_condition) {
    self->is_condition = is_condition;
    self->choice_count = self->expansion_count = 0;
    self->is_incomplete = false;
}

// The choices turn like an odometer. Those after the one that turned are forgotten, as other names may then be met.
static bool turn(expander *self) {
    for (; self->choice_count > 0; self->choice_count--) {
        binding *last = &self->choices[self->choice_count - 1];
        if ((last->meanings = first_of_note(self, last->name, last->meanings->or_else)))
            return true;
    }
    return false;
}

bool expander_next(expander *self) {
    if (self->expansion_count++ > 0 && (self->is_incomplete || !turn(self)))
        return false;
    if ((self->is_incomplete |= self->expansion_count > MAX_EXPANSIONS))
        return false;
    self->output.count = 0;
    self->unsure = (pp_token){0};
    scan(self, &self->input, (span){0, self->input.count});
    return macros_are_sound(self->macros);
}

bool expander_guessed(const expander *self) {
    bool guessed = false;
    for (const binding *choice = self->choices; choice < self->choices + self->choice_count; choice++) {
        const definition *taken = choice->meanings->is;
        bool has_body = taken->kind == MACRO_OBJECT || taken->kind == MACRO_FUNCTION;
        if (!has_body && choice->name->may_be_predefined)
            return false;
        guessed |= taken->is_option || !has_body;
    }
    return guessed;
}

bool expander_wants_arguments(expander *self) {
    const pp_token *last = self->output.count > 0 ? &self->output.items[self->output.count - 1] : NULL;
    return last && last->name && choose(self, last->name)->kind == MACRO_FUNCTION;
}

void expander_free(expander *self) {
    free(self->input.items);
    free(self->output.items);
    free(self->pending.items);
    free(self->arguments.items);
}
