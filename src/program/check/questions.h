/* Conditions of the preprocessor that only a driver can judge. It is given a program with a kernel under each, and the
 * kernels that it finds there are the answers. Nothing is run. */
#pragma once

#include "program/program.h"

/* Starts as {0}. */
typedef struct questions {
    digest_table numbers; /* of the conditions, in the order in which they came up */
    bool *answers;
    size_t count, capacity, settled_count;
    text unsettled; /* the program that asks about the rest */
} questions;

/* Whether the condition holds. A new one is guessed not to. */
bool questions_answer(questions *self, const char *condition);

/* Replaces the guesses with the answers of the program's devices, under its options. If those cannot be had, `refusal`
 * says why. */
oclet_status questions_settle(questions *self, const oclet_program *program, bool *guessed_right, text *refusal);

void questions_free(questions *self);
