/* Memory that lasts until the generator ends, which it does at once if there is no more. */
#pragma once

#include "base/text.h"

#include <string.h>

/* Zeroed. */
void *keep_memory(size_t count, size_t item_bytes);

char *keep_print(const char *format, ...) OCLET_PRINTF(1, 2);

/* Leaves {0}. */
char *keep_text(text *source);

static inline bool starts_with(const char *whole, const char *start) {
    return strncmp(whole, start, strlen(start)) == 0;
}

/* An array that starts as {0}. */
#define ARRAY(type)                                                                                                    \
    struct {                                                                                                           \
        __typeof__(type) *items;                                                                                       \
        size_t count;                                                                                                  \
    }
#define APPEND(array, ...)                                                                                             \
    ((array).items = keep_room((array).items, (array).count, sizeof(__typeof__(*(array).items))),                      \
     (array).items[(array).count++] = (__VA_ARGS__))
void *keep_room(void *items, size_t count, size_t item_bytes);

/* A set of strings, each with a number. It starts as {0}. */
typedef struct word_table {
    struct digest_table *table;
} word_table;

/* NULL if the word is not there. */
const size_t *word_find(word_table words, const char *word);

/* False, with no change, if the word was there. */
bool word_add(word_table *words, const char *word, size_t number);
