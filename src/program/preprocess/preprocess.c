#include "program/preprocess/preprocess.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/util.h"
#include "program/preprocess/branch.h"
#include "program/preprocess/cursor.h"
#include "program/preprocess/expand.h"
#include "program/source/options.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_BUDGET = 1 << 22, BUDGET_A_BYTE = 16, BYTES_A_STEP = 32 };

typedef struct opened_file {
    cursor start;
    symbol *once; // a macro that no text can name, which #pragma once defines
    symbol *guard;
} opened_file;

typedef struct preprocessor {
    const source *source;
    const preprocess_hooks *hooks;
    macro_table macros;
    expander expander;
    opened_file *files; // each is opened on first need
    size_t file_count, file_capacity;
    branches branches;
    size_t include_depth;
    pp_token place; // the latest directive or token of code
} preprocessor;

static void tell_token(preprocessor *self, const pp_token *item) {
    if (macros_are_sound(&self->macros))
        self->macros.out_of_memory |= !self->hooks->token(self->hooks->data, item, &self->macros.doubt);
}

static void tell_gap(preprocessor *self, const char *reason, bool is_counter) {
    if (macros_require(&self->macros, is_counter || !self->macros.has_loose_braces, reason))
        self->macros.out_of_memory |= !self->hooks->gap(self->hooks->data, &self->place, reason, is_counter);
}

/* Conditions */

static truth agree(truth so_far, truth next, bool is_first) {
    return is_first || so_far == next ? next : TRUTH_UNKNOWN;
}

static truth is_defined(const symbol *name) {
    truth result = TRUTH_UNKNOWN;
    for (const meaning *each = name ? name->meanings : NULL; each; each = each->or_else) {
        definition_kind kind = each->is->kind;
        result = agree(result,
                       kind == MACRO_UNKNOWN || kind == MACRO_LOST ? TRUTH_UNKNOWN
                       : kind == MACRO_UNDEFINED                   ? TRUTH_FALSE
                                                                   : TRUTH_TRUE,
                       each == name->meanings);
    }
    return result;
}

static truth negate(truth value) {
    return value == TRUTH_UNKNOWN ? value : value == TRUTH_TRUE ? TRUTH_FALSE : TRUTH_TRUE;
}

static void read_line(preprocessor *self, cursor *in) {
    self->expander.input.count = 0;
    while (!in->next.starts_line && macros_are_sound(&self->macros))
        macros_push(&self->macros, &self->expander.input, cursor_take(in, &self->macros));
}

static pp_token read_name(preprocessor *self, cursor *in) {
    return in->next.starts_line ? (pp_token){0} : cursor_take(in, &self->macros);
}

static truth decide(preprocessor *self, const pp_list *condition) {
    for (size_t i = 0; i < condition->count; i++)
        macros_require(&self->macros, !pp_is(&condition->items[i], "__has_include __COUNTER__"),
                       "has a condition that only the compiler can judge");
    return self->hooks->decide(self->hooks->data, condition) ? TRUTH_TRUE : TRUTH_FALSE;
}

static truth read_expression(preprocessor *self, cursor *in) {
    expander *line = &self->expander;
    truth result = TRUTH_UNKNOWN;
    read_line(self, in);
    for (expander_start(line, true); expander_next(line);) {
        result = agree(result, condition_evaluate(&line->output), line->expansion_count == 1);
        if (result == TRUTH_UNKNOWN && !line->unsure.name && self->hooks->decide)
            return decide(self, &line->output);
        if (result == TRUTH_UNKNOWN || line->unsure.name)
            return TRUTH_UNKNOWN;
    }
    return line->is_incomplete ? TRUTH_UNKNOWN : result;
}

static bool is_only_unknown(const symbol *name) {
    return name && !name->meanings->or_else && name->meanings->is->kind == MACRO_UNKNOWN;
}

static void begin_conditional(preprocessor *self, cursor *in, const pp_token *directive) {
    if (!branches_are_live(&self->branches) || pp_is(directive, "if")) {
        branches_open(&self->branches, branches_are_live(&self->branches) ? read_expression(self, in) : TRUTH_FALSE,
                      NULL);
        return;
    }
    pp_token condition[] = {{"defined", strlen("defined")}, read_name(self, in)};
    symbol *name = condition[1].name;
    truth exists = is_defined(name);
    if (exists == TRUTH_UNKNOWN && self->hooks->decide)
        exists = decide(self, &(pp_list){condition, COUNT_OF(condition)});
    if (pp_is(directive, "ifdef"))
        branches_open(&self->branches, exists, NULL);
    else
        branches_open(&self->branches, negate(exists), is_only_unknown(name) ? name : NULL);
}

// Whether a compiler knows #elifdef depends on its age.
static void continue_conditional(preprocessor *self, cursor *in, const pp_token *directive) {
    if (self->branches.count == 0 || pp_is(directive, "elifdef elifndef"))
        macros_require(&self->macros, false, "has a condition that compilers might read differently");
    else if (pp_is(directive, "endif"))
        branches_close(&self->branches);
    else if (branches_leave_arm(&self->branches))
        branches_enter_arm(&self->branches, pp_is(directive, "else") ? TRUTH_TRUE : read_expression(self, in));
}

/* Code */

// Adds the lists in parentheses that follow a name. False if it had to leave one out, as a directive interrupts it.
static bool read_argument_lists(preprocessor *self, cursor *in) {
    pp_list *input = &self->expander.input;
    while (token_is(in->next, "(")) {
        cursor ahead = *in;
        size_t count = input->count, depth = 0;
        do {
            if (ahead.next.kind == TOKEN_END || cursor_is_at_directive(&ahead) || !macros_are_sound(&self->macros)) {
                input->count = count;
                return false;
            }
            pp_token next = cursor_take(&ahead, &self->macros);
            depth = depth + pp_is_sign(&next, '(') - pp_is_sign(&next, ')');
            macros_push(&self->macros, input, next);
        } while (depth > 0);
        *in = ahead;
    }
    return true;
}

static void take_place(preprocessor *self, cursor *in) {
    self->place = cursor_take(in, &self->macros);
    self->expander.line = self->hooks->decide ? self->place.line : 0;
}

// Arguments keep their own lines.
static void place_at_use(expander *use) {
    const pp_token *first = use->input.items, *last = first + use->input.count - 1;
    for (pp_token *each = use->output.items; each < use->output.items + use->output.count; each++) {
        if (each->file != first->file || each->line < first->line || each->line > last->line)
            each->line = each > use->output.items ? each[-1].line : first->line;
        each->file = first->file;
    }
}

static void read_code(preprocessor *self, cursor *in) {
    take_place(self, in);
    const meaning *meanings = self->place.name ? self->place.name->meanings : NULL;
    if (!meanings || (!meanings->or_else && meanings->is->kind < MACRO_OBJECT)) {
        tell_token(self, &self->place);
        return;
    }
    expander *use = &self->expander;
    use->input.count = 0;
    macros_push(&self->macros, &use->input, self->place);
    bool is_whole = read_argument_lists(self, in), has_forked = false;
    for (expander_start(use, false); expander_next(use);) {
        bool lacks_arguments = !is_whole && expander_wants_arguments(use);
        if (has_forked || use->choice_count > 0)
            branches_tell_fork(&self->branches, has_forked ? FORK_TURNS : FORK_BEGINS);
        has_forked |= use->choice_count > 0;
        if (lacks_arguments)
            tell_gap(self, "has a directive among a macro's arguments", false);
        if (use->unsure.name)
            tell_gap(self, "pastes a macro of the compiler's", pp_is(&use->unsure, PP_COUNTERS));
        if (self->hooks->decide && use->output.count > 0)
            place_at_use(use);
        for (size_t i = 0; i < use->output.count; i++)
            tell_token(self, &use->output.items[i]);
    }
    if (use->is_incomplete && macros_are_sound(&self->macros))
        tell_gap(self, PP_TOO_MANY, false);
    if (has_forked)
        branches_tell_fork(&self->branches, FORK_ENDS);
}

/* Includes */

static bool spell_header_name(const pp_list *tokens, text *name) {
    for (size_t i = 0; i < tokens->count; i++) {
        text_append(name, " ", i > 0 && tokens->items[i].follows_space);
        text_append(name, tokens->items[i].start, tokens->items[i].length);
    }
    const char *first = text_string(name), *last = first + MAX(name->length, 1) - 1;
    return name->length > 2 &&
           ((*first == '"' && *last == '"' && tokens->count == 1) || (*first == '<' && *last == '>'));
}

// An expansion that is no header's name would stop the compiler, unless the driver's macros made one of it.
static void find_header(preprocessor *self, include_site *site, size_t file) {
    expander *line = &self->expander;
    bool is_clear = true;
    for (expander_start(line, false); is_clear && expander_next(line);) {
        text name = {0};
        header_candidate candidate = {file, self->include_depth, site, .is_guess = expander_guessed(line)};
        candidate.name = spell_header_name(&line->output, &name) ? name.data : NULL;
        self->macros.out_of_memory |= name.failed;
        is_clear = !line->unsure.name &&
                   (candidate.name ? self->hooks->header(self->hooks->data, &candidate) : candidate.is_guess);
        text_free(&name);
    }
    macros_require(&self->macros, is_clear && !line->is_incomplete && site->target != NO_FILE,
                   "has an include that only the compiler can follow");
}

static int compare_offsets(const void *offset, const void *site) {
    size_t wanted = *(const size_t *)offset, found = ((const include_site *)site)->offset;
    return (wanted > found) - (wanted < found);
}

static void read_file(preprocessor *self, size_t index);

// A header that is missing stops the compiler too, so that arm is not one that was built.
// NOLINTNEXTLINE(misc-no-recursion): at most OCLET_MAX_INCLUDE_DEPTH deep
static void read_include(preprocessor *self, cursor *in) {
    const source_file *file = &self->source->files[in->file];
    size_t offset = lexer_offset(&in->tokens, in->next.start);
    include_site *site =
        file->sites ? bsearch(&offset, file->sites, file->site_count, sizeof *site, compare_offsets) : NULL;
    if (site && in->next.kind != TOKEN_HEADER_NAME && self->hooks->header) {
        read_line(self, in);
        find_header(self, site, in->file);
    }
    if (!site || site->target == NO_FILE ||
        !macros_require(&self->macros, self->include_depth < OCLET_MAX_INCLUDE_DEPTH, "has includes nested too deep"))
        return;
    self->include_depth++;
    read_file(self, site->target);
    self->include_depth--;
}

/* Files */

bool pragma_is_doubtful(const pp_token *part) {
    static const char *const words[] = {"pop_macro",         "weak", "redefine_extname", "attribute",
                                        "function_pointers", "once"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (pp_contains(part, words[i]))
            return true;
    return false;
}

static void tell_directive(preprocessor *self, const pp_list *rest) {
    if (self->hooks->directive && macros_are_sound(&self->macros))
        self->hooks->directive(self->hooks->data, &self->place, rest);
}

static void read_pragma(preprocessor *self, cursor *in) {
    if (token_is(in->next, "once") && !in->next.starts_line && in->file != NO_FILE) {
        macros_set(&self->macros, self->files[in->file].once, MACRO_DRIVERS);
        return;
    }
    read_line(self, in);
    expander *line = &self->expander;
    for (size_t i = 0; i < line->input.count; i++)
        macros_require(&self->macros, !pragma_is_doubtful(&line->input.items[i]), PRAGMA_DOUBT);
    // Compilers expand the macros in a hint for a loop, but not in the language's own pragmas.
    expander_start(line, false);
    bool is_expanded = self->hooks->directive && line->input.count > 0 && !pp_is(line->input.items, "OPENCL STDC") &&
                       expander_next(line);
    tell_directive(self, is_expanded ? &line->output : &line->input);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void read_directive(preprocessor *self, cursor *in) {
    take_place(self, in);
    const pp_token directive = self->place;
    if (pp_is(&directive, "if ifdef ifndef")) {
        begin_conditional(self, in, &directive);
    } else if (pp_is(&directive, "elif elifdef elifndef else endif")) {
        continue_conditional(self, in, &directive);
    } else if (!branches_are_live(&self->branches)) {
        return;
    } else if (pp_is(&directive, "define")) {
        read_line(self, in);
        macros_define(&self->macros, self->expander.input.items, self->expander.input.count);
        tell_directive(self, &self->expander.input);
    } else if (pp_is(&directive, "undef")) {
        pp_token name = read_name(self, in);
        macros_set(&self->macros, name.name, MACRO_UNDEFINED);
        tell_directive(self, &(pp_list){&name, 1});
    } else if (pp_is(&directive, "line") && self->hooks->directive) {
        read_line(self, in);
        tell_directive(self, &self->expander.input);
    } else if (pp_is(&directive, "include") && in->file != NO_FILE) {
        read_include(self, in);
    } else if (pp_is(&directive, "pragma")) {
        read_pragma(self, in);
    }
}

// NOLINTNEXTLINE(misc-no-recursion)
static void read_text(preprocessor *self, cursor in) {
    size_t open_before = self->branches.count;
    while (in.next.kind != TOKEN_END && macros_spend(&self->macros, 1)) {
        if (cursor_is_at_directive(&in)) {
            cursor_skip(&in);
            if (in.next.kind == TOKEN_DIRECTIVE)
                read_directive(self, &in);
            while (!in.next.starts_line)
                cursor_skip(&in);
        } else if (self->hooks->token && branches_are_live(&self->branches)) {
            read_code(self, &in);
        } else {
            macros_spend(&self->macros, lexer_skip_code(&in.tokens) / BYTES_A_STEP);
            cursor_skip(&in);
        }
    }
    macros_require(&self->macros, self->branches.count == open_before,
                   "has a conditional that does not end in its file");
}

static opened_file *open_file(preprocessor *self, size_t index) {
    macro_table *macros = &self->macros;
    if (!macros_check(macros, MEMORY_RESERVE(self->files, self->file_capacity, self->source->file_count)))
        return NULL;
    while (self->file_count < self->source->file_count)
        self->files[self->file_count++] = (opened_file){0};
    opened_file *file = &self->files[index];
    if (file->once)
        return file;
    const source_file *contents = &self->source->files[index];
    if (!macros_check(macros, cursor_open(&file->start, contents->text, index)))
        return NULL;
    macros->budget += MIN(contents->length, (SIZE_MAX - macros->budget) / BUDGET_A_BYTE) * BUDGET_A_BYTE;
    file->guard = cursor_find_guard(file->start, macros);
    self->place = (pp_token){.file = index, .line = 1};
    macros_require(macros, !strstr(file->start.tokens.start, "pop_macro"), PRAGMA_DOUBT);
    return (file->once = macros_create(macros, MACRO_UNDEFINED)) ? file : NULL;
}

// No driver is taken to define a header's guard. Otherwise nothing that any header defines would be certain.
// NOLINTNEXTLINE(misc-no-recursion)
static void read_file(preprocessor *self, size_t index) {
    const opened_file *file = open_file(self, index);
    if (!file || is_defined(file->guard) == TRUTH_TRUE || is_defined(file->once) == TRUTH_TRUE)
        return;
    if (is_only_unknown(file->guard))
        macros_set(&self->macros, file->guard, MACRO_UNDEFINED);
    bool may_be_skipped = is_defined(file->once) == TRUTH_UNKNOWN;
    if (may_be_skipped)
        branches_open(&self->branches, TRUTH_UNKNOWN, NULL);
    read_text(self, file->start);
    if (may_be_skipped && macros_are_sound(&self->macros))
        branches_close(&self->branches);
}

static void read_all(preprocessor *self, const text *options, cursor *in_options) {
    macro_table *macros = &self->macros;
    macros_set(macros, macros_find(macros, "__OPENCL_VERSION__", strlen("__OPENCL_VERSION__")), MACRO_DRIVERS);
    if (!macros_check(macros,
                      options->failed ? error_out_of_memory() : cursor_open(in_options, options->data, NO_FILE)))
        return;
    read_text(self, *in_options);
    for (size_t i = 0; i < self->source->root_count && macros_are_sound(macros); i++)
        read_file(self, self->source->roots[i]);
}

void preprocess_print_place(const source *whole, const pp_token *item, text *out) {
    if (item->file == NO_FILE)
        text_print(out, "<options>");
    else
        text_print(out, "%s:%zu", whole->files[item->file].name, item->line);
}

oclet_status preprocess(const source *whole, const preprocess_hooks *hooks, text *doubt) {
    preprocessor self = {whole, hooks, .macros.budget = LEAST_BUDGET, .place.file = NO_FILE};
    self.expander.macros = &self.macros;
    self.branches = (branches){&self.macros, hooks};
    text options = {0};
    cursor in_options = {0};
    if (macros_require(&self.macros, options_write_directives(whole->options, &options),
                       "has a macro that drivers might read differently"))
        read_all(&self, &options, &in_options);
    if (self.macros.doubt) {
        preprocess_print_place(whole, &self.place, doubt);
        text_print(doubt, " %s", self.macros.doubt);
    }
    for (size_t i = 0; i < self.file_count; i++)
        lexer_close(&self.files[i].start.tokens);
    lexer_close(&in_options.tokens);
    text_free(&options);
    free(self.files);
    free(self.branches.open);
    expander_free(&self.expander);
    macros_free(&self.macros);
    return self.macros.out_of_memory || doubt->failed ? error_out_of_memory() : OCLET_OK;
}
