/* The checks on products, and the cases that BLAS defines but no kernel handles. */
#include "math/matrix/elements.h"
#include "math/matrix/route.h"

#include <float.h>
#include <math.h>

// What messages call the operands.
typedef struct names {
    const char *c, *a, *b;
} names;

// Rounds alpha or beta as the kernel will, so that a factor which rounds to 0 is treated as 0 here too.
static oclet_status round_to_float(const operation *self, const char *name, double *factor) {
    if (isfinite(*factor) && fabs(*factor) > FLT_MAX)
        return FAIL_INVALID("%s: %s is %g, which does not fit a float", self->name, name, *factor);
    *factor = (float)*factor;
    return OCLET_OK;
}

static oclet_status check_type(const operation *self, const oclet_matrix *matrix, const char *name) {
    oclet_type type = matrix_type(matrix);
    if (type != OCLET_HALF && type != OCLET_FLOAT && type != OCLET_DOUBLE && type != OCLET_FLOAT2 &&
        type != OCLET_DOUBLE2)
        return FAIL_INVALID("%s: %s holds %s, but a product takes half, float or double, or float2 or double2 as "
                            "complex numbers",
                            self->name, name, oclet_type_name(type));
    return check_buffer(self, matrix->buffer, name, USE_STRIDED);
}

static oclet_status check_types(const operation *self, const names *name, const product *x) {
    TRY(check_type(self, &x->a, name->a));
    TRY(check_type(self, &x->b, name->b));
    TRY(check_type(self, &x->c, name->c));
    oclet_type a = matrix_type(&x->a), b = matrix_type(&x->b), c = matrix_type(&x->c);
    if (a != b || (c != a && c != sum_type(x)))
        return FAIL_INVALID(
            "%s: %s holds %s, %s %s and %s %s, but they must have one type, except that halves may give floats",
            self->name, name->c, oclet_type_name(c), name->a, oclet_type_name(a), name->b, oclet_type_name(b));
    return OCLET_OK;
}

static oclet_status check_input(operation *self, oclet_matrix *input, const char *name, const oclet_matrix *c,
                                const char *c_name) {
    bool overlap;
    TRY(matrix_match_batch(self, input, name, c, c_name));
    TRY(matrices_overlap(self, c, input, &overlap));
    if (overlap)
        return FAIL_INVALID("%s: %s (%zu x %zu) overlaps %s (%zu x %zu), which is read while it is written", self->name,
                            c_name, SHAPE_OF(c), name, SHAPE_OF(input));
    return OCLET_OK;
}

static oclet_status check_operands(operation *self, const names *name, product *x) {
    TRY(matrix_check(self, &x->a, name->a, USE_READ));
    TRY(matrix_check(self, &x->b, name->b, USE_READ));
    TRY(matrix_check(self, &x->c, name->c, x->beta == 0 ? USE_WRITE : USE_READ | USE_WRITE));
    if (x->a.columns != x->b.rows)
        return FAIL_INVALID("%s: %s is %zu x %zu, so %s must have %zu row%s, but it is %zu x %zu", self->name, name->a,
                            SHAPE_OF(&x->a), name->b, x->a.columns, plural(x->a.columns), SHAPE_OF(&x->b));
    if (x->c.rows != x->a.rows || x->c.columns != x->b.columns)
        return FAIL_INVALID("%s: %s (%zu x %zu) times %s (%zu x %zu) is %zu x %zu, but %s is %zu x %zu", self->name,
                            name->a, SHAPE_OF(&x->a), name->b, SHAPE_OF(&x->b), x->a.rows, x->b.columns, name->c,
                            SHAPE_OF(&x->c));
    TRY(check_types(self, name, x));
    TRY(check_input(self, &x->a, name->a, &x->c, name->c));
    return check_input(self, &x->b, name->b, &x->c, name->c);
}

static oclet_status multiply(operation *self, const names *name, product x) {
    TRY(check_operands(self, name, &x));
    self->result = x.c.buffer;
    if (oclet_type_scalar(sum_type(&x)) == OCLET_FLOAT) {
        TRY(round_to_float(self, "alpha", &x.alpha));
        TRY(round_to_float(self, "beta", &x.beta));
    }
    if (x.c.batch == 0 || element_count(&x.c) == 0)
        return operation_skip(self, x.c.buffer);
    if (x.a.columns == 0 || x.alpha == 0)
        return elements_scale(self, &x.c, x.beta);
    return route_multiply(self, x);
}

static oclet_status multiply_matrices(oclet_queue *queue, product wanted, const oclet_sync *sync, const char *name) {
    operation self;
    oclet_status status = operation_begin(&self, queue, &wanted, sync, name);
    return operation_end(&self, status == OCLET_OK ? multiply(&self, &(names){"c", "a", "b"}, wanted) : status);
}

oclet_status oclet_matmul(oclet_queue *queue, oclet_matrix c, oclet_matrix a, oclet_matrix b, const oclet_sync *sync) {
    return multiply_matrices(queue, (product){c, a, b, 1, 0}, sync, __func__);
}

oclet_status oclet_gemm(oclet_queue *queue, oclet_matrix c, double alpha, oclet_matrix a, oclet_matrix b, double beta,
                        const oclet_sync *sync) {
    return multiply_matrices(queue, (product){c, a, b, alpha, beta}, sync, __func__);
}

static oclet_status multiply_vector(operation *self, oclet_buffer *y, oclet_matrix a, oclet_buffer *x) {
    TRY(check_buffer(self, y, "y", USE_WRITE | USE_STRIDED));
    TRY(check_buffer(self, x, "x", USE_READ | USE_STRIDED));
    const product wanted = {{y, layout_of(y)->count, 1}, a, {x, layout_of(x)->count, 1}, 1, 0};
    return multiply(self, &(names){"y", "a", "x"}, wanted);
}

oclet_status oclet_matvec(oclet_queue *queue, oclet_buffer *y, oclet_matrix a, oclet_buffer *x,
                          const oclet_sync *sync) {
    operation self;
    oclet_status status = operation_begin(&self, queue, &a, sync, __func__);
    return operation_end(&self, status == OCLET_OK ? multiply_vector(&self, y, a, x) : status);
}
