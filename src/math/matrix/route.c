#include "math/matrix/route.h"

#include "math/matrix/blast.h"
#include "math/matrix/tensor/tensor.h"
#include "math/matrix/tiles.h"

#define ANY SIZE_MAX

// The products that go to the library's own kernel although CLBlast could do them. Each is within all of one row's
// limits. The sides are those of the result, and the work is m n k. Only the last row rests on timings, as an H100
// gives all of them to tensor cores.
// clang-format off
static const struct own_product {
    bool needs_vectors;
    size_t min_batch, max_short_side, max_long_side, min_terms, max_work;
} own_products[] = {
    {false, 2, ANY, ANY,    0, (1 << 30) - 1}, // a batch of small ones is one launch, not one for each
    {false, 1, 256, 256, 8192, ANY},           // unless a long one is split, a few groups do all the work
    {true,  1, ANY, ANY,    0, ANY},           // on a CPU with vectors, every shape is faster
};
// clang-format on

static bool is_own(const product *wanted, bool has_vectors) {
    size_t m = wanted->c.rows, n = wanted->c.columns, k = wanted->a.columns;
    double work = (double)m * (double)n * (double)k;
    for (const struct own_product *row = own_products; row < own_products + COUNT_OF(own_products); row++)
        if ((has_vectors || !row->needs_vectors) && wanted->c.batch >= row->min_batch &&
            MIN(m, n) <= row->max_short_side && MAX(m, n) <= row->max_long_side && k >= row->min_terms &&
            work <= (double)row->max_work)
            return true;
    return false;
}

static bool is_stacked(const oclet_matrix *matrix) {
    return matrix_is_flat(matrix) && !matrix->column_major && matrix->batch_stride == matrix->rows * matrix->stride;
}

// If all share b, and the rows of a and of c run on from one matrix to the next, a batch is one tall product.
static void stack_rows(product *x) {
    if (x->b.batch_stride != 0 || !is_stacked(&x->a) || !is_stacked(&x->c))
        return;
    x->a.rows = x->c.rows = x->c.rows * x->c.batch;
    x->a.batch = x->b.batch = x->c.batch = 1;
    x->a.batch_stride = x->c.batch_stride = 0;
}

oclet_status route_multiply(operation *self, product wanted) {
    size_t vector_floats;
    TRY(tiles_vector_floats(self, &vector_floats));
    TRY(matrix_flatten(self, &wanted.c));
    TRY(matrix_flatten(self, &wanted.a));
    TRY(matrix_flatten(self, &wanted.b));
    stack_rows(&wanted);
    product turned = product_transposed(&wanted);
    stack_rows(&turned);
    wanted = product_transposed(&turned);
    bool is_direct = tiles_would_not_pay(&wanted), is_done;
    TRY(tensor_multiply(self, &wanted, !is_direct, &is_done));
    if (is_done)
        return OCLET_OK;
    bool takes_own = is_direct || !blast_takes(&wanted) || is_own(&wanted, vector_floats > 0);
    return (takes_own ? tiles_multiply : blast_multiply)(self, &wanted, &self->last);
}
