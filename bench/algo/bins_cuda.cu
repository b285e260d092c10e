#include "bins_peers.h"
#include "cuda_peer.h"

#include <cstdint>
#include <cub/device/device_histogram.cuh>
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/scatter.h>

namespace {

template <typename Item, typename Level> void histogram(void *data) {
    const bins_data &self = *static_cast<bins_data *>(data);
    run_cub([&](void *scratch, size_t &bytes) {
        return cub::DeviceHistogram::HistogramEven(scratch, bytes, static_cast<const Item *>(self.in),
                                                   static_cast<uint32_t *>(self.out), static_cast<int>(self.bins) + 1,
                                                   Level(0), Level(self.bins), static_cast<int>(self.count));
    });
    must(cudaDeviceSynchronize());
}

// CUB has no weights, and Thrust's scatter no operator. This is what their users write.
template <typename Value>
__global__ void add_each(const uint32_t *bins, const Value *values, Value *out, size_t count) {
    size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
    if (i < count)
        atomicAdd(out + bins[i], values[i]);
}

template <typename Value> void add(const bins_data &self) {
    add_each<<<unsigned((self.count + 255) / 256), 256>>>(static_cast<const uint32_t *>(self.in),
                                                          static_cast<const Value *>(self.other),
                                                          static_cast<Value *>(self.out), self.count);
    must(cudaDeviceSynchronize());
}

} // namespace

extern "C" void cuda_search(void *data) {
    const bins_data &self = *static_cast<bins_data *>(data);
    const uint32_t *keys = static_cast<uint32_t *>(self.other), *in = static_cast<uint32_t *>(self.in);
    thrust::lower_bound(thrust::device, keys, keys + self.bins, in, in + self.count, static_cast<uint32_t *>(self.out));
}

extern "C" void cuda_count_bytes(void *data) {
    histogram<uint8_t, int>(data);
}

extern "C" void cuda_count_words(void *data) {
    histogram<uint32_t, uint32_t>(data);
}

extern "C" void cuda_count_floats(void *data) {
    histogram<float, float>(data);
}

extern "C" void cuda_weigh(void *data) {
    const bins_data &self = *static_cast<bins_data *>(data);
    must(cudaMemsetAsync(self.out, 0, self.bins * sizeof(float)));
    add<float>(self);
}

extern "C" void cuda_scatter_sum(void *data) {
    add<uint32_t>(*static_cast<bins_data *>(data));
}

extern "C" void cuda_scatter(void *data) {
    const bins_data &self = *static_cast<bins_data *>(data);
    const uint32_t *values = static_cast<uint32_t *>(self.other);
    thrust::scatter(thrust::device, values, values + self.count, static_cast<uint32_t *>(self.in),
                    static_cast<uint32_t *>(self.out));
}
