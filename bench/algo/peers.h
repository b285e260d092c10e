/* What the algorithms' benchmarks share, and how they reach CUDA. */
#ifndef PEERS_H
#define PEERS_H

#include "bench.h"

/* 32-bit items enough to show the device's full speed. */
size_t bench_large_count(void);

/* Whether the CUDA peers were built, and the benchmark's device is a card that runs them. */
bool bench_has_cuda(void);

/* A function from a .cu file here, which must be there, to be cast to its own type. */
oclet_function bench_cuda_function(const char *name);

/* CUDA's device memory. A copy goes in any direction, and has ended when it returns. */
void *bench_cuda_allocate(size_t bytes);
void bench_cuda_free(void *memory);
void bench_cuda_copy(void *to, const void *from, size_t bytes);

#endif
