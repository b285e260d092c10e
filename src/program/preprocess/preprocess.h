/* Reads a source as the driver's preprocessor might. That tells the library which headers and which names the
 * compiler could meet.
 *
 * Where the text depends on the driver's own macros, it forks, and each possibility is given in turn. A caller that can
 * ask the driver gets the one exact reading instead, in which only the driver's macros are left unexpanded.
 */
#pragma once

#include "program/preprocess/macro.h"
#include "program/source/source.h"

typedef enum fork_step {
    FORK_BEGINS,
    FORK_TURNS, /* to its next arm */
    FORK_ENDS,
} fork_step;

/* A way in which a macro-made include could name its header. */
typedef struct header_candidate {
    size_t file, depth; /* of the include */
    include_site *site;
    const char *name; /* with its quotes or brackets */
    bool is_guess;    /* see expander_guessed */
} header_candidate;

/* Each is optional. Without the first three, only directives are read. */
typedef struct preprocess_hooks {
    /* Those three return false if memory ran out. This one may give a reason to doubt the rest. */
    bool (*token)(void *data, const pp_token *token, const char **doubt);
    bool (*fork)(void *data, fork_step step);
    /* Stands for an expansion that could not be worked out, but whose braces are sure to match. With `is_counter`, all
     * that is not known is a number that was pasted into a name. */
    bool (*gap)(void *data, const pp_token *place, const char *reason, bool is_counter);
    /* May add files to the source, and give the site a name and a target. Returns false to doubt the rest. */
    bool (*header)(void *data, const header_candidate *candidate);
    void *data;

    /* Both or neither, for an exact reading. The first settles a condition on the driver's macros. The second is told
     * of each #define, #undef, #pragma and #line, with the rest of its line. What a macro expands to is then placed
     * where the macro is used. */
    bool (*decide)(void *data, const pp_list *condition);
    void (*directive)(void *data, const pp_token *name, const pp_list *rest);
} preprocess_hooks;

/* If the source cannot be read to its end with certainty, `doubt` is given the place and the reason. */
oclet_status preprocess(const source *whole, const preprocess_hooks *hooks, text *doubt);

/* Whether this part of a pragma could change what a name stands for. */
bool pragma_is_doubtful(const pp_token *part);
#define PP_TOO_MANY "has macros whose meanings depend on too many of the compiler's own"
#define PRAGMA_DOUBT "has a pragma that could change what a name stands for"

/* Appends "FILE:LINE". */
void preprocess_print_place(const source *whole, const pp_token *token, text *out);
