/* The library's own kernel for products, which takes every type, layout and batch on every device. */
#pragma once

#include "math/matrix/product.h"

/* How many floats a CPU's vectors hold, or 0 if the kernel will run in the groups of a GPU. */
oclet_status tiles_vector_floats(const operation *self, size_t *floats);

/* Whether each element of its inputs is used so seldom that a GPU had better read it directly. */
bool tiles_would_not_pay(const product *wanted);

oclet_status tiles_multiply(operation *self, const product *wanted, const oclet_sync *sync);
