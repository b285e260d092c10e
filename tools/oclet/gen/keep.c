#include "keep.h"

#include "base/digest.h"
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void **blocks; // so that a leak checker sees them
static size_t block_count, block_capacity;

static void require_memory(bool enough) {
    if (enough)
        return;
    fputs("oclet: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

static void *keep(void *block) {
    require_memory(block && MEMORY_RESERVE(blocks, block_capacity, block_count + 1) == OCLET_OK);
    return blocks[block_count++] = block;
}

void *keep_memory(size_t count, size_t item_bytes) {
    return keep(memory_allocate(count, item_bytes));
}

char *keep_text(text *source) {
    return keep(text_take(source));
}

char *keep_print(const char *format, ...) {
    text printed = {0};
    TEXT_PRINT_ARGUMENTS(&printed, format);
    return keep_text(&printed);
}

// An array is full when its count is a power of two.
void *keep_room(void *items, size_t count, size_t item_bytes) {
    if (count == 0)
        return keep_memory(1, item_bytes);
    return count & (count - 1) ? items : memcpy(keep_memory(2 * count, item_bytes), items, count * item_bytes);
}

const size_t *word_find(word_table words, const char *word) {
    return words.table ? digest_table_find(words.table, digest_of(word, strlen(word))) : NULL;
}

bool word_add(word_table *words, const char *word, size_t number) {
    if (word_find(*words, word))
        return false;
    if (!words->table)
        words->table = keep_memory(1, sizeof *words->table);
    require_memory(digest_table_set(words->table, digest_of(word, strlen(word)), number) == OCLET_OK);
    return true;
}
