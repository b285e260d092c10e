/* Matrices of random numbers, with a copy on the host to work out what their buffers should hold. */
#pragma once

#include "support/programs.h"

#include <oclet/math.h>

typedef struct sample {
    oclet_matrix matrix;
    double *host; /* of its whole buffer */
    size_t count;
} sample;

/* Packed and row-major. */
sample packed_sample(oclet_type type, size_t rows, size_t columns);

/* At random it has gaps, has an offset, is column-major and is in a view that starts at element 1. */
sample any_sample(oclet_type type, size_t rows, size_t columns);

sample sample_block(sample of, size_t first_row, size_t first_column, size_t rows, size_t columns);
double *sample_at(const sample *self, size_t row, size_t column);

/* Sets the elements to NaN, on both sides. */
void sample_spoil(const sample *self);

/* c = alpha a b + beta c, on the host. */
void sample_multiply(const sample *c, double alpha, const sample *a, const sample *b, double beta);

/* The whole buffer holds what the host does. */
#define assert_matches(self, tolerance) sample_check(self, tolerance, __FILE__, __LINE__)
void sample_check(const sample *self, double tolerance, const char *file, int line);

/* How many more random cases $OCLET_SWEEP asks for. */
size_t sweep_count(void);

/* The driver's count, in which PoCL includes the context's programs and buffers. */
cl_uint references_to(cl_context context);
void assert_references_fall_to(cl_context context, cl_uint count);
