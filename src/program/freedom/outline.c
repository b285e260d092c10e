#include "program/freedom/outline.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/util.h"
#include "program/freedom/telling.h"
#include "program/kernel.h"
#include "program/preprocess/preprocess.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_CALLEES = 12 };
enum { AFTER_NAME = 1, AFTER_PARENTHESIS = 2, AFTER_OTHER = 4 };

// A stretch of a declaration between forks. It takes two nodes, so that the arms of a fork do not reach each other.
typedef struct stretch {
    node *uses;     // all that the declaration has used up to its end
    node *declared; // the same, and all that comes after it
} stretch;

// How far the reading has got. After a fork, it stands for the ends of all the arms.
typedef struct position {
    stretch current;        // has no nodes between declarations
    size_t depth;           // of brackets of all kinds
    size_t attribute_depth; // that of the inside of an attribute or a _Pragma, while in one; else 0
    bool in_declarator, in_initializer, in_function, is_typedef;
    unsigned after;                // what the last token may have been
    pp_token callees[MAX_CALLEES]; // the names that it may have been, not counting closing parentheses
    size_t callee_count;
} position;

typedef struct open_fork {
    position start, ends;
    bool has_ends;
} open_fork;

typedef struct reader {
    outline *outline;
    graph *graph;
    const source *code;
    position at;
    open_fork *forks;
    size_t fork_count, fork_capacity;
    char last_sign;
    bool lost_a_name;
} reader;

static stretch new_stretch(reader *self) {
    stretch made = {graph_add(self->graph), graph_add(self->graph)};
    graph_link(self->graph, made.declared, made.uses);
    return made;
}

static void lead_to(reader *self, stretch earlier, stretch later) {
    if (!earlier.uses)
        return;
    graph_link(self->graph, later.uses, earlier.uses);
    graph_link(self->graph, earlier.declared, later.declared);
}

static void restrict_at(reader *self, const pp_token *place, oclet_freedom level, const char *reason, size_t quoted) {
    node *uses = self->at.current.uses;
    if (level >= uses->freedom.level)
        return;
    text obstacle = {0};
    preprocess_print_place(self->code, place, &obstacle);
    text_print(&obstacle, " %s%.*s", reason, (int)MIN(quoted, 100), place->start);
    graph_restrict(self->graph, uses, level, text_string(&obstacle));
    self->graph->failed |= obstacle.failed;
    text_free(&obstacle);
}

static void restrict_by(reader *self, const pp_token *name, name_use how) {
    restrict_at(self, name, freedom_despite(name, how), "uses ", name->length);
}

static void share(reader *self) {
    graph_link(self->graph, self->outline->shared, self->at.current.declared);
}

static void use(reader *self, const pp_token *name, name_use how) {
    restrict_by(self, name, how);
    if (name->is_pasted)
        graph_link(self->graph, self->at.current.uses, self->outline->renamed);
    self->at.current.uses->approximates |= how == USE_CALL && function_approximates(name);
    name_space space = how == USE_CALL ? NAMES_OF_FUNCTIONS : NAMES_OF_OTHERS;
    graph_link(self->graph, self->at.current.uses, graph_name(self->graph, space, name->start, name->length));
}

static void declare(reader *self, name_space space) {
    for (const pp_token *name = self->at.callees; name < self->at.callees + self->at.callee_count; name++) {
        node *declared = graph_name(self->graph, space, name->start, name->length);
        declared->is_declared = true;
        graph_link(self->graph, declared, self->at.current.declared);
        if (pp_starts_with(name, KERNEL_RENAMED_PREFIX))
            share(self);
        else if (pp_contains(name, KERNEL_RENAMED_PREFIX))
            graph_link(self->graph, self->outline->renamed, declared);
    }
}

static bool is_after_a_type(const position *at) {
    if (at->callee_count != 1)
        return false;
    static const char *const scalars[] = {"char", "uchar", "short", "ushort", "int",   "uint",
                                          "long", "ulong", "half",  "float",  "double"};
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        const pp_token *name = at->callees;
        size_t length = strlen(scalars[i]);
        if (pp_starts_with(name, scalars[i]) &&
            (name->length == length || text_has_word("2 3 4 8 16", name->start + length, name->length - length)))
            return true;
    }
    return false;
}

// OpenCL C has no pointers to functions, so a function is reached only where a parenthesis follows its name.
static void read_parenthesis(reader *self) {
    position *at = &self->at;
    if (at->depth == 0 && !at->in_initializer) {
        if (at->after == AFTER_NAME && !at->is_typedef)
            declare(self, NAMES_OF_FUNCTIONS);
        else
            share(self);
        at->in_declarator = true;
    } else if (at->in_declarator && !is_after_a_type(at)) { // as in `int (name(void))`
        declare(self, NAMES_OF_FUNCTIONS);
    }
    for (size_t i = 0; i < at->callee_count; i++) {
        if (at->depth > 0 || at->in_initializer)
            use(self, &at->callees[i], USE_CALL);
        else
            restrict_by(self, &at->callees[i], USE_CALL);
    }
}

// A sign outside all brackets.
static void read_outer_sign(reader *self, char sign) {
    position *at = &self->at;
    if (!at->in_initializer && at->after & AFTER_NAME && strchr("[;,=", sign))
        declare(self, NAMES_OF_OTHERS);
    if (sign == '{' && !at->in_initializer) {
        at->in_function = at->after == AFTER_PARENTHESIS;
        if (!at->in_function && at->after != AFTER_NAME)
            share(self);
    }
    if (sign == '=' || sign == ',')
        at->in_initializer = sign == '=';
}

static void count_bracket(reader *self, char sign) {
    bool closes = sign == ')' || sign == ']' || sign == '}';
    self->outline->is_tangled |= closes && self->at.depth == 0;
    self->at.depth += (size_t)(sign == '(' || sign == '[' || sign == '{') - (closes && self->at.depth > 0);
}

static void read_sign(reader *self, char sign) {
    position *at = &self->at;
    if (sign == '(')
        read_parenthesis(self);
    else if (at->depth == 0)
        read_outer_sign(self, sign);
    count_bracket(self, sign);
    at->in_declarator &= at->depth > 0;
    at->after = sign == ')' ? AFTER_PARENTHESIS : AFTER_OTHER;
    if (sign != ')')
        at->callee_count = 0;
    if (at->depth == 0 && (sign == ';' || (sign == '}' && at->in_function)))
        *at = (position){.after = AFTER_OTHER};
}

static void read_name(reader *self, const pp_token *name) {
    position *at = &self->at;
    use(self, name, USE_MENTION);
    if (pp_is(name, "__attribute__ __attribute _Pragma")) {
        at->attribute_depth = at->depth + 1;
        return;
    }
    at->is_typedef |= at->depth == 0 && pp_is(name, "typedef");
    at->after = AFTER_NAME;
    at->callees[0] = *name;
    at->callee_count = 1;
}

// What stands before an attribute is still the last thing when it ends.
static void read_in_attribute(reader *self, const pp_token *item, char sign) {
    if (item->name)
        use(self, item, USE_IN_ATTRIBUTE);
    count_bracket(self, sign);
    if (self->at.depth < self->at.attribute_depth)
        self->at.attribute_depth = 0;
}

// Each of these can spell a bracket, or a part of a name.
static const char *find_doubt(reader *self, const pp_token *item, char sign) {
    const char pair[] = {self->last_sign, sign};
    self->last_sign = sign;
    if (sign == '\\' || (unsigned char)sign >= 0x80)
        return "has a name that is not ASCII";
    if (sign && text_has_word("<% %> <: :> ?\?", pair, sizeof pair))
        return "has a digraph or a trigraph";
    if (self->at.attribute_depth && item->kind == TOKEN_LITERAL && pragma_is_doubtful(item))
        return PRAGMA_DOUBT;
    return self->lost_a_name ? PP_TOO_MANY : NULL;
}

static bool read_token(void *data, const pp_token *item, const char **doubt) {
    reader *self = data;
    char sign = *(item->kind == TOKEN_OTHER ? item->start : "");
    *doubt = find_doubt(self, item, sign);
    if (!self->at.current.uses)
        self->at.current = new_stretch(self);
    if (self->at.attribute_depth) {
        read_in_attribute(self, item, sign);
    } else if (item->name) {
        read_name(self, item);
    } else if (sign) {
        read_sign(self, sign);
    } else {
        self->at.after = AFTER_OTHER;
        self->at.callee_count = 0;
    }
    return !self->graph->failed;
}

// Outside a function's braces it might declare anything, though a counter makes no more than a name.
static bool read_gap(void *data, const pp_token *place, const char *reason, bool is_counter) {
    reader *self = data;
    if (!self->at.current.uses)
        self->at.current = new_stretch(self);
    if (!is_counter || self->at.depth > 0)
        restrict_at(self, place, OCLET_NOT_FREE, reason, 0);
    if (!self->at.in_function)
        share(self);
    return !self->graph->failed;
}

static void merge_callees(reader *self, position *all, const position *more) {
    for (const pp_token *name = more->callees; name < more->callees + more->callee_count; name++) {
        size_t i = 0;
        while (i < all->callee_count && all->callees[i].name != name->name)
            i++;
        self->lost_a_name |= i == MAX_CALLEES;
        if (i == all->callee_count && i < MAX_CALLEES)
            all->callees[all->callee_count++] = *name;
    }
}

// A function that is not seen to end runs on into the next declaration, which loses nothing.
static void end_arm(reader *self, open_fork *fork) {
    position *all = &fork->ends;
    const position *at = &self->at;
    if (!fork->has_ends) {
        *all = *at;
        all->current = (stretch){0};
        fork->has_ends = true;
    }
    if (at->current.uses && !all->current.uses)
        all->current = new_stretch(self);
    lead_to(self, at->current, all->current);
    self->outline->is_tangled |= all->depth != at->depth || all->in_initializer != at->in_initializer;
    if (all->attribute_depth != at->attribute_depth)
        self->lost_a_name = true;
    all->in_declarator |= at->in_declarator;
    all->in_function &= at->in_function;
    all->is_typedef |= at->is_typedef;
    all->after |= at->after;
    merge_callees(self, all, at);
}

static bool read_fork(void *data, fork_step step) {
    reader *self = data;
    if (step == FORK_BEGINS) {
        if (MEMORY_RESERVE(self->forks, self->fork_capacity, self->fork_count + 1) != OCLET_OK)
            return false;
        self->forks[self->fork_count++] = (open_fork){self->at};
    }
    open_fork *fork = &self->forks[self->fork_count - 1];
    if (step != FORK_BEGINS)
        end_arm(self, fork);
    self->fork_count -= step == FORK_ENDS;
    self->at = step == FORK_ENDS ? fork->ends : fork->start;
    if (step != FORK_ENDS && fork->start.current.uses) {
        self->at.current = new_stretch(self);
        lead_to(self, fork->start.current, self->at.current);
    }
    return !self->graph->failed;
}

void outline_open(outline *self) {
    *self = (outline){0};
    self->shared = graph_add(&self->graph);
    self->renamed = graph_add(&self->graph);
}

oclet_status outline_add(outline *self, const source *code) {
    reader state = {self, &self->graph, code, .at.after = AFTER_OTHER};
    text doubt = {0};
    oclet_status status =
        preprocess(code, &(preprocess_hooks){read_token, read_fork, read_gap, .data = &state}, &doubt);
    self->is_tangled |= state.at.depth > 0;
    if (doubt.length > 0)
        graph_restrict(&self->graph, self->shared, OCLET_NOT_FREE, doubt.data);
    text_free(&doubt);
    free(state.forks);
    return status == OCLET_OK && self->graph.failed ? error_out_of_memory() : status;
}
