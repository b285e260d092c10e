/* The peers of reduce, scan and sort by segments. Each waits for its work. */
#ifndef SEGMENTS_PEERS_H
#define SEGMENTS_PEERS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Arrays of 32-bit words: cl_mem for Boost, and device pointers for CUDA. */
typedef struct segment_data {
    void *queue;
    void *items, *keys, *starts, *out, *out_keys;
    size_t count, segments;
} segment_data;

/* A square matrix in compressed sparse rows, on the host. */
typedef struct sparse_data {
    const float *values;
    const int *columns, *starts;
    int rows;
} sparse_data;

void boost_reduce_by_keys(void *data);
void boost_unique(void *data);

#ifdef __cplusplus
}
#endif
#endif
