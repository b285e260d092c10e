#include "matrices.h"

#include <oclet/foreign.h>

#include <CL/cl_half.h>
#include <complex.h>
#include <math.h>
#include <time.h>

static size_t number_count(const sample *self) {
    return self->count * oclet_type_lanes(self->type);
}

// The Khronos function shifts a sign into an int's top bit, which UBSan reports.
static double half_value(cl_half bits) {
    return (bits & 0x8000 ? -1.0 : 1.0) * cl_half_to_float(bits & 0x7fff);
}

static void put_number(oclet_type type, void *numbers, size_t index, double value) {
    if (type == OCLET_HALF)
        ((cl_half *)numbers)[index] = cl_half_from_double(value, CL_HALF_RTE);
    else if (oclet_type_scalar(type) == OCLET_FLOAT)
        ((float *)numbers)[index] = (float)value;
    else
        ((double *)numbers)[index] = value;
}

static double get_number(oclet_type type, const void *numbers, size_t index) {
    if (type == OCLET_HALF)
        return half_value(((const cl_half *)numbers)[index]);
    return oclet_type_scalar(type) == OCLET_FLOAT ? ((const float *)numbers)[index] : ((const double *)numbers)[index];
}

void sample_upload(const sample *self) {
    void *numbers = test_memory(self->count * oclet_type_size(self->type));
    for (size_t i = 0; i < number_count(self); i++)
        put_number(self->type, numbers, i, self->host[i]);
    assert_ok(oclet_write(test_queue(), self->matrix.buffer, 0, self->count, numbers, NULL));
}

static sample fill(oclet_type type, oclet_matrix matrix, size_t count, size_t skipped) {
    matrix.buffer = MADE(NEW_VIEW(test_buffer(type, skipped + count, NULL), .offset = skipped, .count = count));
    sample self = {matrix, test_memory(count * oclet_type_lanes(type) * sizeof(double)), count, type};
    for (size_t i = 0; i < number_count(&self); i++) {
        double value = ldexp((double)(test_random() >> 11), -52) - 1;
        self.host[i] = type == OCLET_HALF                        ? round(value * 32) / 32
                       : oclet_type_scalar(type) == OCLET_DOUBLE ? value
                                                                 : (float)value;
    }
    sample_upload(&self);
    return self;
}

sample packed_sample(oclet_type type, size_t rows, size_t columns) {
    return fill(type, (oclet_matrix){NULL, rows, columns}, rows * columns, 0);
}

static size_t some_or_none(void) {
    return test_random_below(2) * test_random_below(9);
}

sample any_batch(oclet_type type, size_t batch, size_t rows, size_t columns) {
    oclet_matrix matrix = {NULL,          rows, columns, .offset = some_or_none(), .column_major = test_random_below(2),
                           .batch = batch};
    size_t lines = matrix.column_major ? columns : rows, length = rows + columns - lines, gap = some_or_none();
    size_t stride = length + gap, next = lines * stride, later = batch > 1 ? batch - 1 : 0;
    if (later > 0 && test_random_below(3) == 0) {
        matrix.batch_stride = next = stride;
        stride *= batch;
    } else if (later > 0 && test_random_below(2) == 0) {
        matrix.batch_stride = next += 3;
    }
    matrix.stride = stride == length ? 0 : stride;
    size_t count = matrix.offset + (lines ? later * next + (lines - 1) * stride + length : 0) + some_or_none();
    return fill(type, matrix, count, test_random_below(2));
}

sample any_sample(oclet_type type, size_t rows, size_t columns) {
    return any_batch(type, 0, rows, columns);
}

static size_t stride_of(const oclet_matrix *m) {
    return m->stride ? m->stride : m->column_major ? m->rows : m->columns;
}

static size_t batch_of(const sample *self) {
    return self->matrix.batch ? self->matrix.batch : 1;
}

sample sample_of_batch(sample of, size_t index) {
    oclet_matrix *m = &of.matrix;
    if (m->batch > 1)
        m->offset +=
            index * (m->batch_stride ? m->batch_stride : stride_of(m) * (m->column_major ? m->columns : m->rows));
    m->batch = 0;
    return of;
}

sample sample_block(sample of, size_t first_row, size_t first_column, size_t rows, size_t columns) {
    of.matrix = oclet_matrix_block(of.matrix, first_row, first_column, rows, columns);
    return of;
}

double *sample_at(const sample *self, size_t row, size_t column) {
    const oclet_matrix *m = &self->matrix;
    size_t index = m->offset + (m->column_major ? column * stride_of(m) + row : row * stride_of(m) + column);
    return &self->host[self->type == OCLET_FLOAT2 || self->type == OCLET_DOUBLE2 ? 2 * index : index];
}

static double complex element_at(const sample *self, size_t row, size_t column) {
    const double *at = sample_at(self, row, column);
    return self->type == OCLET_FLOAT2 || self->type == OCLET_DOUBLE2 ? at[0] + at[1] * I : at[0];
}

static void set_element(const sample *self, size_t row, size_t column, double complex value) {
    double *at = sample_at(self, row, column);
    at[0] = self->type == OCLET_HALF ? half_value(cl_half_from_double(creal(value), CL_HALF_RTE)) : creal(value);
    if (oclet_type_lanes(self->type) == 2)
        at[1] = cimag(value);
}

void sample_spoil(const sample *self) {
    for (size_t index = 0; index < batch_of(self); index++) {
        const sample one = sample_of_batch(*self, index);
        for (size_t row = 0; row < one.matrix.rows; row++)
            for (size_t column = 0; column < one.matrix.columns; column++)
                set_element(&one, row, column, NAN * (1 + I));
    }
    sample_upload(self);
}

static void multiply_one(sample c, double alpha, sample a, sample b, double beta) {
    for (size_t row = 0; row < c.matrix.rows; row++) {
        for (size_t column = 0; column < c.matrix.columns; column++) {
            double complex sum = 0;
            for (size_t i = 0; alpha != 0 && i < a.matrix.columns; i++)
                sum += element_at(&a, row, i) * element_at(&b, i, column);
            set_element(&c, row, column, alpha * sum + (beta == 0 ? 0 : beta * element_at(&c, row, column)));
        }
    }
}

void sample_multiply(const sample *c, double alpha, const sample *a, const sample *b, double beta) {
    for (size_t i = 0; i < batch_of(c); i++)
        multiply_one(sample_of_batch(*c, i), alpha, sample_of_batch(*a, i), sample_of_batch(*b, i), beta);
}

void sample_check(const sample *self, double tolerance, const char *file, int line) {
    void *got = test_memory(self->count * oclet_type_size(self->type));
    assert_ok(oclet_read(test_queue(), self->matrix.buffer, 0, self->count, got, NULL));
    for (size_t i = 0; i < number_count(self); i++) {
        double value = get_number(self->type, got, i);
        if (!(fabs(value - self->host[i]) <= tolerance)) {
            print_error("%zu x %zu: number %zu of the buffer of %s is %.17g, not %.17g\n", self->matrix.rows,
                        self->matrix.columns, i, oclet_type_name(self->type), value, self->host[i]);
            _fail(file, line);
        }
    }
}

double sum_tolerance(oclet_type type, size_t terms) {
    return type == OCLET_HALF ? 0 : (oclet_type_scalar(type) == OCLET_DOUBLE ? 2e-15 : 1e-6) * (double)(terms + 1);
}

void check_gemm(oclet_queue *queue, const sample *c, const sample *a, const sample *b) {
    static const double factors[] = {0, 0, 1, 1, -0.75, 2.5};
    double alpha = factors[1 + test_random_below(5)], beta = factors[test_random_below(6)];
    if (alpha == 0)
        sample_spoil(a);
    if (beta == 0)
        sample_spoil(c);
    assert_ok(oclet_gemm(queue, c->matrix, alpha, a->matrix, b->matrix, beta, NULL));
    sample_multiply(c, alpha, a, b, beta);
    assert_matches(c, sum_tolerance(c->type, a->matrix.columns));
}

size_t sweep_count(void) {
    const char *count = getenv("OCLET_SWEEP");
    return count ? strtoul(count, NULL, 10) : 0;
}

cl_uint references_to(cl_context context) {
    cl_uint count = 0;
    __typeof__(clGetContextInfo) *get_info = (__typeof__(clGetContextInfo) *)oclet_driver_function("clGetContextInfo");
    assert_int_equal(get_info(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, NULL), CL_SUCCESS);
    return count;
}

// A driver's threads may hold on to a finished command for a moment.
void assert_references_fall_to(cl_context context, cl_uint count) {
    for (int tries = 0; tries < 5000 && references_to(context) > count; tries++)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    assert_int_equal(references_to(context), count);
}
