/* What reaches what in a program. Nodes are names and pieces of code, and each is no freer than those that it needs. */
#pragma once

#include "base/arena.h"
#include "base/digest.h"

#include <oclet/kernel.h>

typedef struct node {
    oclet_kernel_freedom freedom;
    struct edge *users;
    struct node *next_made, *next_in_queue;
    bool is_declared;
    bool approximates; /* it reaches a function that does */
} node;

/* Starts as {0}. Running out of memory is remembered; `scrap` then stands in for new nodes. */
typedef struct graph {
    arena memory;
    digest_table names;
    node *first, *last, scrap;
    bool failed;
} graph;

/* A name has one node for its calls and another for its mentions, so that a variable is not taken for a function. */
typedef enum name_space { NAMES_OF_FUNCTIONS, NAMES_OF_OTHERS } name_space;

node *graph_add(graph *self);
node *graph_name(graph *self, name_space space, const char *name, size_t length);
void graph_link(graph *self, node *user, node *needed);

/* Lowers the node's freedom to `level`, if that is lower, with a copy of the obstacle. */
void graph_restrict(graph *self, node *which, oclet_freedom level, const char *obstacle);

/* Passes each restriction, and each approximation, on to all that can reach it. */
void graph_settle(graph *self);

/* A node as if it reached all the others. */
node graph_sum(const graph *self);

void graph_free(graph *self);
