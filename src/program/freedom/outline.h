/* Divides a source into its declarations, and enters in a graph the names that each declares and uses.
 *
 * It knows only as much of the grammar as that takes. A declaration of an unusual shape might declare any name, so
 * every kernel is taken to reach it.
 */
#pragma once

#include "program/freedom/graph.h"
#include "program/source/source.h"

typedef struct outline {
    graph graph;
    node *shared;    /* what every kernel reaches */
    node *renamed;   /* what pasting may reach once PoCL has renamed the built-in functions */
    bool is_tangled; /* the declarations could not be told apart, so every kernel reaches them all */
} outline;

void outline_open(outline *self);
oclet_status outline_add(outline *self, const source *code);
