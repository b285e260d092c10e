/* Finding the includes in a text. Conditions are the compiler's to judge, so every include counts. */
#pragma once

#include "program/source/source.h"

/* The macros that have been defined, for includes that are named by one. Starts as {0}. */
typedef struct macro_index {
    digest_table by_name;
    char **headers; /* the values that are one string */
    size_t header_count, header_capacity;
} macro_index;

/* Gives a file its sites, with no targets yet, and notes in the source whatever cannot be followed or cached. */
oclet_status scan_file(source *self, size_t file_index, macro_index *macros);

/* The string, with its quotes, if that is the macro's only definition so far; else NULL. */
const char *macro_header(const macro_index *macros, const char *name);

void macro_index_free(macro_index *macros);

/* Notes that the include at `offset` in a file cannot be followed. */
oclet_status scan_give_up(source *self, size_t file_index, size_t offset);
