/* Macro expansion, as C99 specifies it. Where names have several meanings, it is done once for each combination:
 *
 *     for (expander_start(e, ...); expander_next(e);)
 *         use(e->output);
 */
#pragma once

#include "program/preprocess/macro.h"

enum { EXPANDER_MAX_CHOICES = 32 };

typedef struct expander {
    macro_table *macros;
    pp_list input; /* the caller's to fill */
    pp_list output;
    size_t line; /* likewise: what __LINE__ stands for, or 0 to leave that name as it is */

    /* The names with several meanings that this expansion met, each with the rest of its list, of which it took the
     * first. */
    binding choices[EXPANDER_MAX_CHOICES];
    size_t choice_count;

    /* A name that it pasted, if the driver may have replaced that; the output is then not to be relied on. */
    pp_token unsure;
    bool is_incomplete; /* there were too many combinations to go through */

    bool is_condition; /* so `defined` is an operator, and what is certainly undefined is 0 */
    size_t expansion_count;
    unsigned depth;    /* of arguments within arguments */
    pp_list pending;   /* a stack, whose top is read next */
    pp_list arguments; /* a stack; each ends with a TOKEN_END */
} expander;

void expander_start(expander *self, bool is_condition);

/* False when there are no more, or work has stopped. */
bool expander_next(expander *self);

/* Whether the expansion took one of the user's names to have no definition, though it may have one, or chose how to
 * read an option. */
bool expander_guessed(const expander *self);

/* Whether the expansion ends with a macro that would take its arguments from what follows. */
bool expander_wants_arguments(expander *self);

void expander_free(expander *self);
