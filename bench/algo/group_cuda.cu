#include "cuda_peer.h"
#include "group_peers.h"

#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

namespace {

__device__ size_t item() {
    return size_t(blockIdx.x) * PEER_GROUP + threadIdx.x;
}

__global__ void add(float *out, const float *in) {
    atomicAdd(out, in[item()]);
}

__global__ void reduce(float *out, const float *in) {
    using block = cub::BlockReduce<float, PEER_GROUP>;
    __shared__ block::TempStorage scratch;
    float sum = block(scratch).Sum(in[item()]);
    if (threadIdx.x == 0)
        out[blockIdx.x] = sum;
}

__global__ void scan(float *out, const float *in) {
    using block = cub::BlockScan<float, PEER_GROUP, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ block::TempStorage scratch;
    float sum;
    block(scratch).InclusiveSum(in[item()], sum);
    out[item()] = sum;
}

} // namespace

void cuda_group_job(group_job job, float *out, const float *in, size_t count) {
    auto kernel = job == JOB_ATOMIC_ADD ? add : job == JOB_REDUCE ? reduce : scan;
    kernel<<<unsigned(count / PEER_GROUP), PEER_GROUP>>>(out, in);
    must(cudaDeviceSynchronize());
}
