#pragma once

#include "memory/rect.h"

typedef struct rect_copy {
    size_t size[3];
    /* One step goes from the first to the second; with scratch memory between them, two go through all three. */
    const allocation *memories[3];
    rect_side sides[3];
} rect_copy;

/* The `enqueue` of a command whose data is a rect_copy. */
cl_int rect_copy_enqueue(const void *data, const enqueue_point *at);
