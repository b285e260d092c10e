/* In a context that checks, each program has a twin, built from its source with checks put in, and launches go to that.
 * The program itself is built as always. So its signatures, logs and binaries, and what is saved or cached for it, are
 * the same with checks as without. */
#pragma once

#include "program/check/rewriting.h"
#include "program/kernel.h"

typedef struct twin {
    oclet_program *program; /* NULL if there is an obstacle */
    text obstacle;
    atomic_bool was_named; /* the obstacle, to the user */
    text bytes;
    rewriting rewriting; /* read from those */
} twin;

/* As a kernel is opened, under its program's mutex: gives it its `checks`. The first call builds the twin. What cannot
 * be checked is no failure. */
oclet_status twin_find_kernel(oclet_kernel *kernel);

/* Tells the user that a launch goes unchecked, or partly so, unless that has been said of the kernel before. */
void twin_name_gap(oclet_kernel *kernel, bool is_partial, const char *reason);
