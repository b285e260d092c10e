/* A product that has been checked and is not empty, as CLBlast and the library's own kernel take it. */
#pragma once

#include "math/matrix/matrix.h"

/* c = alpha a b + beta c, where c overlaps neither, and all three have one batch. */
typedef struct product {
    oclet_matrix c, a, b;
    double alpha, beta;
} product;

/* The transpose of a product is the product of the transposes, in the other order. */
static inline product product_transposed(const product *of) {
    return (product){oclet_transposed(of->c), oclet_transposed(of->b), oclet_transposed(of->a), of->alpha, of->beta};
}

/* What its sums are held in. */
static inline oclet_type sum_type(const product *of) {
    return matrix_type(&of->a) == OCLET_HALF ? OCLET_FLOAT : matrix_type(&of->a);
}
