/* What the CUDA peers share. Each is an extern "C" function that the benchmark finds with bench_cuda_function. */
#ifndef CUDA_PEER_H
#define CUDA_PEER_H

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

inline void must(cudaError_t code) {
    if (code == cudaSuccess)
        return;
    std::fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(code));
    std::exit(1);
}

/* At least that much device memory, kept between calls as a careful user of CUB would. */
void *cuda_scratch(size_t bytes);

/* Makes the two calls that a CUB function wants, as call(scratch, bytes), and does not wait. */
template <typename Call> void run_cub(Call call) {
    size_t bytes = 0;
    must(call(nullptr, bytes));
    must(call(cuda_scratch(bytes), bytes));
}

#endif
