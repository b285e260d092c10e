#include "program/check/flatten.h"

#include "base/util.h"
#include "program/check/questions.h"
#include "program/preprocess/preprocess.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_READINGS = 32,    // each but the last finds conditions that wrong guesses had hidden
    MAX_BLANK_LINES = 16, // beyond which a marker is shorter
};

typedef struct flattening {
    const source *source;
    flat_source *flat;
    questions asked;
    text gap;              // the first expansion that could not be worked out
    size_t file, line;     // that the output has reached
    const char *token_end; // of the last on the line, where it is written

    // What the latest #line has made of the rest of its file.
    struct renumbering {
        size_t file, shift;
        pp_token name;
    } renumbered;
} flattening;

// Each sign is a token of its own, so only those that were written or pasted together may touch.
static void write_token(const pp_token *item, const char **previous_end, text *out) {
    if (!item->start) // as after an #ifdef with no name
        return;
    text_append(out, " ", *previous_end && item->start != *previous_end && !item->is_joined);
    text_append(out, item->start, item->length);
    *previous_end = item->start + item->length;
}

static void write_tokens(const pp_list *tokens, text *out) {
    const char *end = NULL;
    for (size_t i = 0; i < tokens->count; i++)
        write_token(&tokens->items[i], &end, out);
}

static void move_to(flattening *self, const pp_token *place) {
    text *code = &self->flat->code;
    if (place->file == self->file && place->line >= self->line && place->line - self->line <= MAX_BLANK_LINES) {
        for (; self->line < place->line; self->line++)
            text_append(code, "\n", 1);
        return;
    }
    bool is_renumbered = place->file == self->renumbered.file;
    text_print(code, "\n#line %zu ", place->line + (is_renumbered ? self->renumbered.shift : 0));
    if (is_renumbered && self->renumbered.name.start)
        text_append(code, self->renumbered.name.start, self->renumbered.name.length);
    else
        stage_quote_name(self->source->files[place->file].name, code);
    text_append(code, "\n", 1);
    self->file = place->file;
    self->line = place->line;
}

// An operator or a number may go on after a spliced line.
static bool take_token(void *data, const pp_token *item, const char **doubt) {
    (void)doubt;
    flattening *self = data;
    if (item->start != self->token_end && !item->is_joined)
        move_to(self, item);
    write_token(item, &self->token_end, &self->flat->code);
    return !self->flat->code.failed;
}

static void renumber(flattening *self, const pp_token *directive, const pp_list *rest) {
    struct renumbering *now = &self->renumbered;
    if (rest->count > 1 || now->file != directive->file)
        now->name = rest->count > 1 ? rest->items[1] : (pp_token){0};
    now->file = directive->file;
    now->shift = strtoul(rest->items->start, NULL, 10) - (directive->line + 1);
}

static void take_directive(void *data, const pp_token *name, const pp_list *rest) {
    flattening *self = data;
    bool is_option = name->file == NO_FILE;
    if (rest->count == 0 || (pp_is(name, "define") && !is_option))
        return;
    if (is_option) {
        text_print(&self->flat->preamble, "#undef %.*s\n", (int)rest->items->length, rest->items->start);
        return;
    }
    self->file = NO_FILE; // so a marker comes next, on a new line
    if (pp_is(name, "line")) {
        renumber(self, name, rest);
        return;
    }
    text_print(&self->flat->code, "\n#%.*s ", (int)name->length, name->start);
    write_tokens(rest, &self->flat->code);
}

static bool decide(void *data, const pp_list *condition) {
    flattening *self = data;
    text spelled = {0};
    write_tokens(condition, &spelled);
    self->flat->code.failed |= spelled.failed;
    bool holds = questions_answer(&self->asked, text_string(&spelled));
    text_free(&spelled);
    return holds;
}

static bool take_gap(void *data, const pp_token *place, const char *reason, bool is_counter) {
    (void)is_counter;
    flattening *self = data;
    if (self->gap.length == 0) {
        preprocess_print_place(self->source, place, &self->gap);
        text_print(&self->gap, " %s", reason);
    }
    return !self->gap.failed;
}

static bool take_fork(void *data, fork_step step) {
    (void)step;
    return take_gap(data, &(pp_token){.file = NO_FILE}, "leaves a condition on a pasted name open", false);
}

static dialect find_dialect(questions *asked) {
    bool has_generic = questions_answer(asked, "__OPENCL_C_VERSION__ == 200 || (__OPENCL_C_VERSION__ > 200 && "
                                               "defined __opencl_c_generic_address_space)");
    // Some versions of PoCL take OpenCL C 2.0, and define all its macros, but leave that address space out.
    if (has_generic && questions_answer(asked, "defined POCL_DEVICE_ADDRESS_BITS"))
        has_generic = questions_answer(asked, "__has_builtin(to_global)");
    bool is_new = questions_answer(asked, "__OPENCL_C_VERSION__ >= 200");
    return has_generic ? DIALECT_GENERIC : is_new ? DIALECT_3_0 : DIALECT_1_2;
}

static oclet_status read_once(flattening *self, text *obstacle) {
    flat_source_free(self->flat);
    text_free(obstacle);
    text_free(&self->gap);
    self->file = self->renumbered.file = NO_FILE;
    self->token_end = NULL;
    self->flat->dialect = find_dialect(&self->asked);
    const preprocess_hooks hooks = {take_token,   take_fork,        take_gap,
                                    .data = self, .decide = decide, .directive = take_directive};
    TRY(preprocess(self->source, &hooks, obstacle));
    if (obstacle->length == 0)
        text_print(obstacle, "%s", text_string(&self->gap));
    text_print(&self->flat->code, "\n");
    return self->flat->code.failed || self->flat->preamble.failed ? error_out_of_memory() : OCLET_OK;
}

static oclet_status read_until_sure(flattening *self, const oclet_program *program, text *obstacle) {
    for (unsigned reading = 0; reading < MAX_READINGS; reading++) {
        TRY(read_once(self, obstacle));
        text refusal = {0};
        bool guessed_right;
        oclet_status status = questions_settle(&self->asked, program, &guessed_right, &refusal);
        if (status != OCLET_OK || refusal.length > 0 || refusal.failed) {
            text_free(obstacle);
            *obstacle = refusal;
            return status;
        }
        if (guessed_right)
            return OCLET_OK;
    }
    text_free(obstacle);
    text_print(obstacle, "its conditions on the compiler's macros are nested more than %d deep", MAX_READINGS);
    return OCLET_OK;
}

oclet_status flatten(const oclet_program *program, flat_source *flat, text *obstacle) {
    *flat = (flat_source){0};
    flattening self = {&program->source, flat};
    oclet_status status = read_until_sure(&self, program, obstacle);
    questions_free(&self.asked);
    text_free(&self.gap);
    return status == OCLET_OK && obstacle->failed ? error_out_of_memory() : status;
}

void flat_source_free(flat_source *self) {
    text_free(&self->preamble);
    text_free(&self->code);
}
