/* The peers of a sort by a comparator, and of a gather. Each waits for its work. */
#ifndef REORDER_PEERS_H
#define REORDER_PEERS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Arrays of 32-bit words: cl_mem for Boost, and device pointers for CUDA. The items are less than their count. */
typedef struct reorder_data {
    void *queue;
    void *items, *out;
    size_t count;
} reorder_data;

/* Copies the items, and sorts the copy by all but their lowest four bits. */
void boost_sort_by_less(void *data);

/* out[i] = items[items[i]] */
void boost_gather(void *data);

#ifdef __cplusplus
}
#endif
#endif
