/* Small things that C lacks. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) ((type *)(void *)((char *)(pointer)-offsetof(type, member)))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

/* Returns the status of `call` from the calling function unless it is OCLET_OK. */
#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        oclet_status tried = (call);                                                                                   \
        if (tried != OCLET_OK)                                                                                         \
            return tried;                                                                                              \
    } while (0)

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

static inline size_t divide_up(size_t value, size_t divisor) {
    return value / divisor + (value % divisor != 0);
}

/* The largest power of two that is at most `value`, or 0. */
static inline size_t power_of_two_floor(size_t value) {
    return value ? (size_t)1 << (63 - __builtin_clzll(value)) : 0;
}

/* For "%zu thing%s". */
static inline const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}
