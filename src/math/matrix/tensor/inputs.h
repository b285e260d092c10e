/* How a product's inputs lie for the kernels of tensor cores. An input here is a, or b transposed, so that it has a row
 * for each index along one side of the result, and a column for each term. */
#pragma once

#include "math/matrix/matrix.h"

/* Whether its neighbours in memory are taken to be indices, rather than terms. */
bool input_lies_along_side(const oclet_matrix *input);

/* Whether its lines all start at multiples of 16 bytes, or a copy in which they do would save time. If tensor cores
 * are forced, any product is taken to be worth another launch. */
bool input_should_be_aligned(const oclet_matrix *input, const oclet_matrix *c, bool is_forced);

/* Replaces it with such a copy in scratch memory, unless it is aligned. */
oclet_status input_align(operation *self, oclet_matrix *input);
