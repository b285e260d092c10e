#pragma once

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* A copy with `zeros` zero bytes after it, for the caller to free. */
static inline char *terminated(const uint8_t *data, size_t size, size_t zeros) {
    char *copy = calloc(size + zeros, 1);
    REQUIRE(copy);
    return memcpy(copy, data, size);
}

/* Divides a terminated copy at its zero bytes, of which it must end with `count`. */
static inline void divide(const char *copy, const char **parts, size_t count) {
    for (size_t i = 0; i < count; copy += strlen(copy) + 1)
        parts[i++] = copy;
}
