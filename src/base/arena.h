/* Many small allocations that are freed together. An arena starts as {0}. */
#pragma once

#include <stddef.h>

typedef struct arena {
    struct arena_block *newest;
    size_t used, capacity; /* of that block */
} arena;

/* Zeroed. On failure it sets an out-of-memory error and gives NULL. */
void *arena_allocate(arena *self, size_t bytes);
void arena_free(arena *self);
