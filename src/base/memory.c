#include "base/memory.h"

#include "base/error.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

void *memory_allocate(size_t count, size_t item_bytes) {
    void *memory = calloc(MAX(count, 1), MAX(item_bytes, 1));
    if (!memory)
        error_out_of_memory();
    return memory;
}

void *memory_duplicate(const void *source, size_t bytes) {
    void *copy = malloc(MAX(bytes, 1));
    if (!copy) {
        error_out_of_memory();
        return NULL;
    }
    return memcpy(copy, source, bytes);
}

char *memory_duplicate_string(const char *source) {
    return memory_duplicate(source, strlen(source) + 1);
}

oclet_status memory_reserve(void *items_pointer, size_t *capacity, size_t needed, size_t item_bytes) {
    if (needed <= *capacity)
        return OCLET_OK;
    size_t grown = MAX(MAX(needed, *capacity * 2), 4), bytes;
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    if (__builtin_mul_overflow(grown, item_bytes, &bytes) || !(items = realloc(items, bytes)))
        return error_out_of_memory();
    memcpy(items_pointer, &items, sizeof items);
    *capacity = grown;
    return OCLET_OK;
}
