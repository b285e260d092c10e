/* Numbers on the command line. The tool never calls setlocale, so they read the same everywhere. */
#pragma once

#include <oclet/oclet.h>

enum { MAX_LANES = 16 };

/* Lanes in the widest type of their kind. A launch narrows them to the parameter's type, and checks that they fit. */
typedef union wide_vector {
    uint64_t integers[MAX_LANES];
    double reals[MAX_LANES];
} wide_vector;

/* How many numbers, joined by commas, make up `text`; 0 if it is anything else. */
size_t number_list_length(const char *text);

/* Reads a list that has as many numbers as the parameter has lanes. `arg` points into `lanes`. */
oclet_status number_list_read(const char *text, const oclet_parameter *parameter, wide_vector *lanes, oclet_arg *arg);

/* Reads 1 to `capacity` counts and returns how many there were, or 0 if `text` is anything else. */
size_t number_read_counts(const char *text, size_t *counts, size_t capacity);
