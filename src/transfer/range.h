/* Copies between ranges of any views. All ranges have been checked. */
#pragma once

#include "memory/elements.h"

/* Some elements of a buffer, counted in their order. */
typedef struct element_range {
    oclet_buffer *buffer;
    size_t offset, count;
} element_range;

/* Whether they lie side by side in memory, in their order. */
bool range_is_contiguous(element_range self);

/* A reference to a contiguous buffer of their count, type and byte order; NULL on failure. It is a view of them if they
 * are contiguous, and otherwise scratch memory. */
oclet_buffer *range_packed(oclet_queue *queue, element_range self);

/* The two have one count and one type, and may overlap. It may take several commands: each follows the wait list and
 * the command before it, and the last gives the event. */
oclet_status range_copy(oclet_queue *queue, element_range to, element_range from, const oclet_sync *sync,
                        const char *call);
