/* The library's own programs. A recipe says how to write one's source, and a context keeps those that it has built. */
#pragma once

#include "operation/lru.h"
#include "operation/strategy.h"

#include <oclet/program.h>

/* A program is known by `write`, `device` and the bytes of `key`. The key must cover all that the source depends on,
 * other than the strategy. Beware of padding in a key that is a struct. */
typedef struct recipe {
    const char *label;
    void (*write)(const void *data, const strategy *how, text *source); /* called only if it must be built */
    const void *data;
    const void *key;
    size_t key_bytes;
    size_t group; /* the size of every kernel's groups, or 0 if operation_launch is not used */

    /* On PATH_NVIDIA, a limit on an item's registers, so that enough groups fit at once. The compiler ignores it for a
     * kernel with a required group size, so KERNEL then declares none. */
    unsigned max_registers;

    /* Optional: builds for this device alone, rather than for all of the context's. */
    oclet_device *device;

    /* Optional: changes or tests a program that has just been built. If it fails, the program is not kept. */
    oclet_status (*finish)(const void *data, oclet_program *program);

    /* Optional: finds whether a kept program must be built again. */
    oclet_status (*check_stale)(const oclet_program *program, bool *is_stale);
} recipe;

typedef struct recipe_cache {
    lru programs;
    oclet_context *context;
    strategy strategy;
} recipe_cache;

/* Lasts as long as the context; NULL on failure. */
recipe_cache *recipe_cache_of(oclet_context *context);

/* Finds or builds the program, which the caller must oclet_drop; NULL on failure. */
oclet_program *recipe_get(recipe_cache *cache, const recipe *wanted);

/* For `write`. The first appends a macro, and the second an embedded file, such as "algo/scan.cl". */
void source_define(text *source, const char *name, size_t value);
void source_add_file(text *source, const char *name);

/* Appends `code`. The compiler's messages will call it, and whatever is printed after it, `name`. */
void source_add_text(text *source, const char *name, const char *code);

/* Appends lanes.cl, set up for groups of `group` items: a power of two up to the strategy's max_group or loose_group.
 */
void source_add_lanes(text *source, const strategy *how, size_t group);
