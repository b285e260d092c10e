/* A command line of options, and then perhaps the name of a file. */
#pragma once

#include <stdbool.h>

typedef struct option {
    const char *name;
    double *numbers; /* where its value goes, which is `count` numbers with commas between them */
    int count;
    bool *given; /* for one that has no value */
} option;

/* `options` ends with {0}. Returns false if a word is wrong, after saying which. */
bool options_read(int argc, char **argv, const option *options, const char **path);
