/* What teams and barriers share: living outside any context, and waiting. */
#pragma once

#include "base/object.h"

/* As object_create, for an object that belongs to no context. */
void *standalone_create(const object_class *class, size_t bytes, const char *label);

/* Zeroed memory that suits any cl_* vector, which malloc's need not. The caller frees `*block`. */
void *allocate_aligned(size_t count, size_t item_bytes, void **block);

/* A condition whose waiters stay awake briefly, as waking a thread costs more than a small task. */
typedef struct bell {
    os_condition condition;
    atomic_uint rings;
    unsigned sleepers;
    int64_t crowded_until;
} bell;

void bell_init(bell *self);
void bell_destroy(bell *self);

/* Both need the mutex. A wait lets go of it meanwhile and may end early; it returns false once os_now has reached the
 * deadline. */
void bell_ring(bell *self);
bool bell_wait(bell *self, os_mutex *mutex, int64_t deadline);
