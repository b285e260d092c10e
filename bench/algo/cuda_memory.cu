#include "cuda_peer.h"

void *cuda_scratch(size_t bytes) {
    static void *memory;
    static size_t capacity;
    if (bytes > capacity) {
        must(cudaFree(memory));
        must(cudaMalloc(&memory, capacity = bytes));
    }
    return memory;
}

extern "C" bool cuda_has_card() {
    int count = 0;
    return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

extern "C" void *cuda_allocate(size_t bytes) {
    void *memory;
    must(cudaMalloc(&memory, bytes));
    return memory;
}

extern "C" void cuda_free(void *memory) {
    must(cudaFree(memory));
}

extern "C" void cuda_copy(void *to, const void *from, size_t bytes) {
    must(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
    must(cudaDeviceSynchronize());
}
