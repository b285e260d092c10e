#include "base/arena.h"

#include "base/memory.h"
#include "base/util.h"

#include <stdlib.h>

#define BLOCK_BYTES (64 * KIB)

typedef struct arena_block {
    struct arena_block *older;
    uint64_t words[];
} arena_block;

void *arena_allocate(arena *self, size_t bytes) {
    size_t words = divide_up(bytes, sizeof(uint64_t));
    if (!self->newest || words > self->capacity - self->used) {
        size_t capacity = MAX(words, BLOCK_BYTES / sizeof(uint64_t));
        arena_block *block = memory_allocate(1 + capacity, sizeof(uint64_t));
        if (!block)
            return NULL;
        block->older = self->newest;
        *self = (arena){block, 0, capacity};
    }
    self->used += words;
    return self->newest->words + self->used - words;
}

void arena_free(arena *self) {
    for (arena_block *block = self->newest, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *self = (arena){0};
}
