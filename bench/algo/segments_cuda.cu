#include "cuda_peer.h"
#include "segments_peers.h"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_select.cuh>

namespace {

uint32_t *words(void *memory) {
    return static_cast<uint32_t *>(memory);
}

// Calls call(problem, count, a word for the number of runs, scratch, bytes).
template <typename Call> void run(void *data, Call call) {
    const segment_data &self = *static_cast<segment_data *>(data);
    static uint32_t *runs;
    if (!runs)
        must(cudaMalloc(&runs, sizeof *runs));
    run_cub(
        [&](void *scratch, size_t &bytes) { return call(self, static_cast<int>(self.count), runs, scratch, bytes); });
    must(cudaDeviceSynchronize());
}

} // namespace

extern "C" void cuda_reduce_by_keys(void *data) {
    run(data, [](const segment_data &self, int count, uint32_t *runs, void *scratch, size_t &bytes) {
        return cub::DeviceReduce::ReduceByKey(scratch, bytes, words(self.keys), words(self.out_keys), words(self.items),
                                              words(self.out), runs, cuda::std::plus<uint32_t>(), count);
    });
}

extern "C" void cuda_scan_by_keys(void *data) {
    run(data, [](const segment_data &self, int count, uint32_t *, void *scratch, size_t &bytes) {
        return cub::DeviceScan::InclusiveSumByKey(scratch, bytes, words(self.keys), words(self.items), words(self.out),
                                                  count);
    });
}

extern "C" void cuda_reduce_by_starts(void *data) {
    run(data, [](const segment_data &self, int, uint32_t *, void *scratch, size_t &bytes) {
        return cub::DeviceSegmentedReduce::Sum(scratch, bytes, words(self.items), words(self.out),
                                               static_cast<int>(self.segments), words(self.starts),
                                               words(self.starts) + 1);
    });
}

extern "C" void cuda_unique(void *data) {
    run(data, [](const segment_data &self, int count, uint32_t *runs, void *scratch, size_t &bytes) {
        return cub::DeviceSelect::Unique(scratch, bytes, words(self.keys), words(self.out_keys), runs, count);
    });
}

extern "C" void cuda_sort_by_starts(void *data) {
    run(data, [](const segment_data &self, int count, uint32_t *, void *scratch, size_t &bytes) {
        return cub::DeviceSegmentedSort::StableSortKeys(scratch, bytes, words(self.items), words(self.out), count,
                                                        self.segments, words(self.starts), words(self.starts) + 1);
    });
}
