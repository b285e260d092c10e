/* 128-bit hashes (XXH3), which stand in for what was hashed, and a table that is keyed by them. */
#pragma once

#include <oclet/error.h>

typedef struct digest {
    uint64_t low, high;
} digest;

digest digest_of(const void *data, size_t bytes);

/* Adding "ab" and then "c" differs from adding "a" and then "bc". A running digest starts as {0}. */
void digest_add(digest *running, const void *data, size_t bytes);
void digest_add_string(digest *running, const char *string);
void digest_add_number(digest *running, uint64_t number);

static inline bool digest_equal(digest a, digest b) {
    return a.low == b.low && a.high == b.high;
}

static inline bool digest_is_zero(digest value) {
    return digest_equal(value, (digest){0});
}

/* Starts as {0}. */
typedef struct digest_table {
    struct digest_slot *slots;
    size_t count, capacity;
} digest_table;

/* NULL if the key is not there. The pointer lasts until the table next grows. */
size_t *digest_table_find(const digest_table *table, digest key);
oclet_status digest_table_set(digest_table *table, digest key, size_t value);
void digest_table_free(digest_table *table);
