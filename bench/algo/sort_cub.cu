#include "cuda_peer.h"
#include "sort_peers.h"

#include <cstdint>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <string_view>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace {

template <typename T> cub::DoubleBuffer<T> column(const cuda_sorting &asked, int index) {
    return {static_cast<T *>(asked.columns[index][0]), static_cast<T *>(asked.columns[index][1])};
}

template <typename Key> void sort_keys(const cuda_sorting &asked) {
    auto keys = column<Key>(asked, 0);
    run_cub([&](void *scratch, size_t &bytes) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, keys, int(asked.count));
    });
}

template <typename Key> void sort_pairs(const cuda_sorting &asked) {
    auto keys = column<Key>(asked, 0);
    auto values = column<uint32_t>(asked, 1);
    run_cub([&](void *scratch, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, values, int(asked.count));
    });
}

struct row_start {
    int length;
    __host__ __device__ int operator()(int row) const {
        return row * length;
    }
};

void sort_rows(const cuda_sorting &asked) {
    auto keys = column<uint32_t>(asked, 0), values = column<uint32_t>(asked, 1);
    auto starts = thrust::make_transform_iterator(thrust::make_counting_iterator(0), row_start{int(asked.row_length)});
    run_cub([&](void *scratch, size_t &bytes) {
        return cub::DeviceSegmentedSort::StableSortPairs(scratch, bytes, keys, values, asked.count,
                                                         asked.count / asked.row_length, starts, starts + 1);
    });
}

auto choose(const cuda_sorting &asked) {
    std::string_view type = asked.type_name;
    if (asked.row_length)
        return sort_rows;
    if (asked.columns[1][0])
        return type == "uint" ? sort_pairs<uint32_t> : sort_pairs<uint64_t>;
    return type == "uchar"    ? sort_keys<uint8_t>
           : type == "ushort" ? sort_keys<uint16_t>
           : type == "uint"   ? sort_keys<uint32_t>
           : type == "ulong"  ? sort_keys<uint64_t>
           : type == "float"  ? sort_keys<float>
                              : sort_keys<double>;
}

} // namespace

void cub_sort(const cuda_sorting *asked) {
    choose (*asked)(*asked);
    must(cudaDeviceSynchronize());
}
