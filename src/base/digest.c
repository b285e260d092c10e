#include "base/digest.h"

#include "base/memory.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

digest digest_of(const void *data, size_t bytes) {
    XXH128_hash_t hash = XXH3_128bits(data ? data : "", data ? bytes : 0);
    return (digest){hash.low64, hash.high64};
}

void digest_add(digest *running, const void *data, size_t bytes) {
    digest pair[] = {*running, digest_of(data, bytes)};
    *running = digest_of(pair, sizeof pair);
}

void digest_add_string(digest *running, const char *string) {
    digest_add(running, string, strlen(string));
}

void digest_add_number(digest *running, uint64_t number) {
    digest_add(running, &number, sizeof number);
}

typedef struct digest_slot {
    digest key;
    size_t value;
    bool taken;
} digest_slot;

// The capacity is a power of two, and at least half the slots are free.
static digest_slot *slot_for(const digest_table *table, digest key) {
    for (size_t i = key.low;; i++) {
        digest_slot *slot = &table->slots[i & (table->capacity - 1)];
        if (!slot->taken || digest_equal(slot->key, key))
            return slot;
    }
}

size_t *digest_table_find(const digest_table *table, digest key) {
    digest_slot *slot = table->count > 0 ? slot_for(table, key) : NULL;
    return slot && slot->taken ? &slot->value : NULL;
}

static oclet_status grow(digest_table *table) {
    digest_table grown = {.count = table->count, .capacity = MAX(table->capacity * 2, 16)};
    if (!(grown.slots = memory_allocate(grown.capacity, sizeof *grown.slots)))
        return OCLET_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].taken)
            *slot_for(&grown, table->slots[i].key) = table->slots[i];
    free(table->slots);
    *table = grown;
    return OCLET_OK;
}

oclet_status digest_table_set(digest_table *table, digest key, size_t value) {
    if (table->count >= table->capacity / 2)
        TRY(grow(table));
    digest_slot *slot = slot_for(table, key);
    table->count += !slot->taken;
    *slot = (digest_slot){key, value, true};
    return OCLET_OK;
}

void digest_table_free(digest_table *table) {
    free(table->slots);
    *table = (digest_table){0};
}
