/* The peers of reduce, scan, select, evaluate and random, on 32-bit items. Each waits for the device. */
#ifndef PASSES_PEERS_H
#define PASSES_PEERS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pass_data {
    void *queue;    /* an oclet_queue, a cl_command_queue, or nothing for CUDA */
    void *in, *out; /* each an oclet_buffer, a cl_mem or CUDA's pointer */
    size_t count;
    uint64_t result; /* the sum, or the number of odd items that were selected */
} pass_data;

/* Each takes a pass_data. Their namesakes in passes_cuda.cu start with cuda_. */
void boost_reduce(void *data);
void boost_scan(void *data);
void boost_select(void *data);
void boost_evaluate(void *data);
void boost_random(void *data);

#ifdef __cplusplus
}
#endif
#endif
