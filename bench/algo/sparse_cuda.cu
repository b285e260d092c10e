/* cuSPARSE's product of a sparse matrix and a vector. */
#include "cuda_peer.h"
#include "segments_peers.h"

#include <cusparse.h>
#include <thrust/device_vector.h>

namespace {

void must(cusparseStatus_t code) {
    if (code == CUSPARSE_STATUS_SUCCESS)
        return;
    std::fprintf(stderr, "cuSPARSE failed: %s\n", cusparseGetErrorString(code));
    std::exit(1);
}

const float one = 1, zero = 0;

struct product {
    thrust::device_vector<float> values, x, y;
    thrust::device_vector<int> columns, starts;
    cusparseHandle_t handle;
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t in, out;
    void *scratch;
};

#define PRODUCT_ARGS(self)                                                                                             \
    (self)->handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, (self)->matrix, (self)->in, &zero, (self)->out,            \
        CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT

} // namespace

extern "C" void *cuda_sparse_begin(const sparse_data *host) {
    size_t rows = host->rows, count = host->starts[rows], bytes;
    auto *self = new product{{host->values, host->values + count},
                             thrust::device_vector<float>(rows, 1),
                             thrust::device_vector<float>(rows),
                             {host->columns, host->columns + count},
                             {host->starts, host->starts + rows + 1}};
    must(cusparseCreate(&self->handle));
    must(cusparseCreateCsr(&self->matrix, rows, rows, count, self->starts.data().get(), self->columns.data().get(),
                           self->values.data().get(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                           CUDA_R_32F));
    must(cusparseCreateDnVec(&self->in, rows, self->x.data().get(), CUDA_R_32F));
    must(cusparseCreateDnVec(&self->out, rows, self->y.data().get(), CUDA_R_32F));
    must(cusparseSpMV_bufferSize(PRODUCT_ARGS(self), &bytes));
    self->scratch = cuda_scratch(bytes);
    return self;
}

extern "C" void cuda_sparse_multiply(void *data) {
    auto *self = static_cast<product *>(data);
    must(cusparseSpMV(PRODUCT_ARGS(self), self->scratch));
    ::must(cudaDeviceSynchronize());
}

extern "C" void cuda_sparse_end(void *data) {
    auto *self = static_cast<product *>(data);
    must(cusparseDestroyDnVec(self->out));
    must(cusparseDestroyDnVec(self->in));
    must(cusparseDestroySpMat(self->matrix));
    must(cusparseDestroy(self->handle));
    delete self;
}
