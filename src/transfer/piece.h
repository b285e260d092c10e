/* Copies between strided arrays of the same sizes, whatever kernels may do with their memory. */
#pragma once

#include "memory/elements.h"

/* Elements of a buffer's type, anywhere in its allocation. */
typedef struct piece {
    oclet_buffer *buffer;
    placed_shape place;
} piece;

/* They may overlap. */
oclet_status piece_copy(oclet_queue *queue, const piece *to, const piece *from, const oclet_sync *sync,
                        const char *call);

/* A reference to scratch memory with the label, type and byte order of `model`; NULL on failure. */
oclet_buffer *piece_scratch(oclet_queue *queue, const oclet_buffer *model, size_t count);

/* The sync for each command of a call but its last. */
#define WAIT_ONLY(sync) (&(const oclet_sync){(sync) ? (sync)->wait : NULL})
