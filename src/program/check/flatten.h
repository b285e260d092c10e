/* A program's source as one text, preprocessed as its devices' compiler would do it. Only the compiler's own macros are
 * left, with pragmas and line markers. Conditions on those macros are put to the compiler itself. */
#pragma once

#include "program/check/rewriting.h"
#include "program/program.h"

typedef struct flat_source {
    text preamble; /* takes back the macros of the program's options, which have had their effect */
    text code;
    dialect dialect;
} flat_source;

/* If the source cannot be read with certainty, `obstacle` says why. Free the result either way. */
oclet_status flatten(const oclet_program *program, flat_source *flat, text *obstacle);
void flat_source_free(flat_source *self);
