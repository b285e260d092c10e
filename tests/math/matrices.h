/* Matrices of random numbers, with a copy on the host to work out what their buffers should hold. */
#pragma once

#include "support/programs.h"

#include <oclet/math.h>

typedef struct sample {
    oclet_matrix matrix;
    double *host; /* of its whole buffer, with two to a complex number */
    size_t count;
    oclet_type type;
} sample;

/* Packed and row-major. Halves are multiples of 1 / 32, so that a float holds the sums of their products exactly. */
sample packed_sample(oclet_type type, size_t rows, size_t columns);

/* At random it has gaps, has an offset, is column-major and is in a view that starts at element 1. */
sample any_sample(oclet_type type, size_t rows, size_t columns);

/* The same for a batch, whose matrices may also have gaps between them, or interleave. 0 gives no batch. */
sample any_batch(oclet_type type, size_t batch, size_t rows, size_t columns);

/* One matrix of a batch, or the one that all share. */
sample sample_of_batch(sample of, size_t index);

sample sample_block(sample of, size_t first_row, size_t first_column, size_t rows, size_t columns);
double *sample_at(const sample *self, size_t row, size_t column);

/* Makes the buffer hold what the host does. */
void sample_upload(const sample *self);

/* Sets the elements to NaN, on both sides. */
void sample_spoil(const sample *self);

/* c = alpha a b + beta c, on the host and in double, for each matrix of c. Only halves are rounded. */
void sample_multiply(const sample *c, double alpha, const sample *a, const sample *b, double beta);

/* The whole buffer holds what the host does. */
#define assert_matches(self, tolerance) sample_check(self, tolerance, __FILE__, __LINE__)
void sample_check(const sample *self, double tolerance, const char *file, int line);

/* What rounding may do to a sum of that many products of a sample's numbers. */
double sum_tolerance(oclet_type type, size_t terms);

/* Checks oclet_gemm with factors that are chosen at random. What a zero multiplies is first set to NaN. */
void check_gemm(oclet_queue *queue, const sample *c, const sample *a, const sample *b);

/* How many more random cases $OCLET_SWEEP asks for. */
size_t sweep_count(void);

/* The driver's count, in which PoCL includes the context's programs and buffers. */
cl_uint references_to(cl_context context);
void assert_references_fall_to(cl_context context, cl_uint count);
