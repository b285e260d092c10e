/* CLBlast's routines as commands. The matrices have been checked, are not empty, and have one type. */
#pragma once

#include "math/matrix/matrix.h"

/* c = alpha a b + beta c, where c overlaps neither. */
typedef struct product {
    oclet_matrix c, a, b;
    double alpha, beta;
} product;

oclet_status blast_multiply(operation *self, const product *wanted, const oclet_sync *sync);
