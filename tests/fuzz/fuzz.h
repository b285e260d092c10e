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
