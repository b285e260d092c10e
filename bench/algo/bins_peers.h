/* The CUDA peers of search, histogram and scatter. Each takes a bins_data, and waits for the device. */
#ifndef BINS_PEERS_H
#define BINS_PEERS_H

#include <stddef.h>

typedef struct bins_data {
    void *in, *other, *out; /* each an oclet_buffer or CUDA's pointer; `other` holds keys, weights or values */
    size_t count, bins;
} bins_data;

#endif
