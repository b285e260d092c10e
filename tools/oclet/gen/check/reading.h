/* Clang's reading of a preprocessed program, and where its parts lie in the text. */
#pragma once

#include "../syntax.h"

#include "program/check/rewriting.h"

typedef struct clang_error {
    size_t offset;
    const char *message; /* with its place */
} clang_error;

typedef struct reading {
    CXIndex index;
    CXTranslationUnit unit;
    const char *text;
    size_t start; /* of the program, after what only Clang is given */
    char *bare;   /* the text with blanks for its directives, and for what is inside quotes */
    ARRAY(clang_error) errors;
} reading;

/* False if Clang could make nothing of it. Close it either way. */
bool reading_open(reading *self, const rewriting_request *request);
void reading_close(reading *self);

/* Offsets in the text. The first is that of a declaration's name. */
size_t offset_of(CXCursor cursor);
size_t start_of(CXCursor cursor);
size_t reading_end_of(const reading *self, CXCursor cursor);

const char *reading_text_of(const reading *self, CXCursor cursor);

/* The first `sign` from `offset` on that is not inside brackets which open there. */
size_t reading_find(const reading *self, size_t offset, char sign);

/* The last character before `offset` that is not blank. */
size_t reading_previous(const reading *self, size_t offset);

/* "blur.cl:14" */
const char *place_of(CXCursor cursor);
