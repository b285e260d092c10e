/* The product of cuBLAS, in product_cuda.cu. */
#ifndef PRODUCT_PEERS_H
#define PRODUCT_PEERS_H

#include <stdbool.h>
#include <stddef.h>

/* A batch of row-major matrices, or column-major ones if they are turned. */
typedef struct cuda_matrix {
    void *first;
    size_t stride, batch_stride;
    bool turned;
} cuda_matrix;

/* c = a b, where c is not turned. The elements are halves, floats or doubles, by their size. */
typedef struct cuda_product {
    size_t element_bytes, batch, m, n, k;
    cuda_matrix c, a, b;
} cuda_product;

#endif
