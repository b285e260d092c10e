#include "cuda_peer.h"
#include "reorder_peers.h"

#include <cstdint>
#include <cub/device/device_merge_sort.cuh>
#include <thrust/execution_policy.h>
#include <thrust/gather.h>

namespace {

struct coarsely_less {
    __device__ bool operator()(uint32_t a, uint32_t b) const {
        return a >> 4 < b >> 4;
    }
};

} // namespace

extern "C" void cuda_sort_by_less(void *data) {
    const reorder_data &self = *static_cast<reorder_data *>(data);
    auto *out = static_cast<uint32_t *>(self.out);
    must(cudaMemcpyAsync(out, self.items, self.count * sizeof *out, cudaMemcpyDeviceToDevice));
    run_cub([&](void *scratch, size_t &bytes) {
        return cub::DeviceMergeSort::StableSortKeys(scratch, bytes, out, static_cast<int>(self.count), coarsely_less());
    });
    must(cudaDeviceSynchronize());
}

extern "C" void cuda_gather(void *data) {
    const reorder_data &self = *static_cast<reorder_data *>(data);
    const auto *items = static_cast<const uint32_t *>(self.items);
    thrust::gather(thrust::device, items, items + self.count, items, static_cast<uint32_t *>(self.out));
}
