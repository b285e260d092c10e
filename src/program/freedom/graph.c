#include "program/freedom/graph.h"

#include <string.h>

typedef struct edge {
    node *user;
    struct edge *next;
} edge;

static void *allocate(graph *self, size_t bytes) {
    void *made = self->failed ? NULL : arena_allocate(&self->memory, bytes);
    self->failed = !made;
    return made;
}

node *graph_add(graph *self) {
    node *made = allocate(self, sizeof *made);
    if (!made)
        return &self->scrap;
    made->freedom.level = OCLET_FREE;
    *(self->last ? &self->last->next_made : &self->first) = made;
    return self->last = made;
}

node *graph_name(graph *self, name_space space, const char *name, size_t length) {
    digest key = digest_of(name, length);
    key.high ^= space;
    const size_t *known = digest_table_find(&self->names, key);
    if (known)
        return (node *)(uintptr_t)*known; // NOLINT(performance-no-int-to-ptr)
    node *made = graph_add(self);
    self->failed = self->failed || digest_table_set(&self->names, key, (uintptr_t)made) != OCLET_OK;
    return made;
}

void graph_link(graph *self, node *user, node *needed) {
    edge *made = needed->users && needed->users->user == user ? NULL : allocate(self, sizeof *made);
    if (!made)
        return;
    *made = (edge){user, needed->users};
    needed->users = made;
}

void graph_restrict(graph *self, node *which, oclet_freedom level, const char *obstacle) {
    char *copy = level < which->freedom.level ? allocate(self, strlen(obstacle) + 1) : NULL;
    if (copy)
        which->freedom = (oclet_kernel_freedom){level, memcpy(copy, obstacle, strlen(obstacle) + 1)};
}

// These say whether the user learnt something new from the node that it needs.
typedef bool inheritance(node *user, const node *needed);

static bool inherit_freedom(node *user, const node *needed) {
    bool is_lower = needed->freedom.level < user->freedom.level;
    if (is_lower)
        user->freedom = needed->freedom;
    return is_lower;
}

static bool inherit_binding(node *user, const node *needed) {
    return needed->freedom.level == OCLET_NOT_FREE && inherit_freedom(user, needed);
}

static bool inherit_splitting(node *user, const node *needed) {
    return needed->freedom.level == OCLET_FREE_TO_REGROUP && inherit_freedom(user, needed);
}

static bool inherit_approximation(node *user, const node *needed) {
    bool is_new = needed->approximates && !user->approximates;
    user->approximates |= is_new;
    return is_new;
}

// Breadth first, so that each is given the obstacle nearest to it.
static void spread(graph *self, inheritance *inherit) {
    node *head = NULL, **tail = &head;
    for (node *each = self->first; each; each = each->next_made) {
        each->next_in_queue = NULL;
        node blank = {.freedom.level = OCLET_FREE}; // which learns whatever there is to pass on
        if (inherit(&blank, each)) {
            *tail = each;
            tail = &each->next_in_queue;
        }
    }
    for (; head; head = head->next_in_queue) {
        for (const edge *use = head->users; use; use = use->next) {
            if (inherit(use->user, head)) {
                *tail = use->user;
                tail = &use->user->next_in_queue;
            }
        }
    }
}

void graph_settle(graph *self) {
    spread(self, inherit_binding);
    spread(self, inherit_splitting);
    spread(self, inherit_approximation);
}

node graph_sum(const graph *self) {
    node sum = {.freedom.level = OCLET_FREE};
    for (const node *each = self->first; each; each = each->next_made) {
        inherit_freedom(&sum, each);
        inherit_approximation(&sum, each);
    }
    return sum;
}

void graph_free(graph *self) {
    arena_free(&self->memory);
    digest_table_free(&self->names);
}
