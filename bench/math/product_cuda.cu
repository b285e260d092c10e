#include "../algo/cuda_peer.h"
#include "product_peers.h"

#include <cublas_v2.h>

static void must(cublasStatus_t status) {
    if (status == CUBLAS_STATUS_SUCCESS)
        return;
    std::fprintf(stderr, "cuBLAS failed: %s\n", cublasGetStatusString(status));
    std::exit(1);
}

// cuBLAS is column-major, so it is given the transposed product. Like Oclet, it sums halves in float, even between the
// parts of a long sum, and keeps floats out of TF32.
extern "C" void cuda_multiply(void *data) {
    static cublasHandle_t handle;
    if (!handle) {
        must(cublasCreate(&handle));
        must(cublasSetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
    }
    const cuda_product &x = *static_cast<const cuda_product *>(data);
    const float floats[] = {1, 0};
    const double doubles[] = {1, 0};
    bool wide = x.element_bytes == sizeof(double);
    const void *one = wide ? static_cast<const void *>(doubles) : floats;
    const void *zero = wide ? static_cast<const void *>(doubles + 1) : floats + 1;
    cudaDataType type = wide ? CUDA_R_64F : x.element_bytes == sizeof(float) ? CUDA_R_32F : CUDA_R_16F;
    must(cublasGemmStridedBatchedEx(handle, x.b.turned ? CUBLAS_OP_T : CUBLAS_OP_N,
                                    x.a.turned ? CUBLAS_OP_T : CUBLAS_OP_N, x.n, x.m, x.k, one, x.b.first, type,
                                    x.b.stride, x.b.batch_stride, x.a.first, type, x.a.stride, x.a.batch_stride, zero,
                                    x.c.first, type, x.c.stride, x.c.batch_stride, x.batch,
                                    wide ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    must(cudaDeviceSynchronize());
}
