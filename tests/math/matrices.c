#include "matrices.h"

#include <oclet/foreign.h>

#include <math.h>
#include <time.h>

static bool holds_doubles(const sample *self) {
    return oclet_buffer_get_info(self->matrix.buffer)->layout.type == OCLET_DOUBLE;
}

static void upload(const sample *self) {
    float *floats = test_memory(self->count * sizeof *floats);
    for (size_t i = 0; i < self->count; i++)
        floats[i] = (float)self->host[i];
    const void *data = holds_doubles(self) ? (void *)self->host : floats;
    assert_ok(oclet_write(test_queue(), self->matrix.buffer, 0, self->count, data, NULL));
}

static sample fill(oclet_type type, oclet_matrix matrix, size_t count, size_t skipped) {
    matrix.buffer = MADE(NEW_VIEW(test_buffer(type, skipped + count, NULL), .offset = skipped, .count = count));
    sample self = {matrix, test_memory(count * sizeof(double)), count};
    for (size_t i = 0; i < count; i++) {
        double value = ldexp((double)(test_random() >> 11), -52) - 1;
        self.host[i] = type == OCLET_DOUBLE ? value : (float)value;
    }
    upload(&self);
    return self;
}

sample packed_sample(oclet_type type, size_t rows, size_t columns) {
    return fill(type, (oclet_matrix){NULL, rows, columns}, rows * columns, 0);
}

static size_t some_or_none(void) {
    return test_random_below(2) * test_random_below(9);
}

sample any_sample(oclet_type type, size_t rows, size_t columns) {
    oclet_matrix matrix = {NULL, rows, columns, .offset = some_or_none(), .column_major = test_random_below(2)};
    size_t lines = matrix.column_major ? columns : rows, length = rows + columns - lines, gap = some_or_none();
    matrix.stride = gap ? length + gap : 0;
    size_t count = matrix.offset + (lines ? lines * (length + gap) - gap : 0) + some_or_none();
    return fill(type, matrix, count, test_random_below(2));
}

sample sample_block(sample of, size_t first_row, size_t first_column, size_t rows, size_t columns) {
    of.matrix = oclet_matrix_block(of.matrix, first_row, first_column, rows, columns);
    return of;
}

double *sample_at(const sample *self, size_t row, size_t column) {
    const oclet_matrix *m = &self->matrix;
    if (m->column_major)
        return &self->host[m->offset + column * (m->stride ? m->stride : m->rows) + row];
    return &self->host[m->offset + row * (m->stride ? m->stride : m->columns) + column];
}

void sample_spoil(const sample *self) {
    for (size_t row = 0; row < self->matrix.rows; row++)
        for (size_t column = 0; column < self->matrix.columns; column++)
            *sample_at(self, row, column) = NAN;
    upload(self);
}

void sample_multiply(const sample *c, double alpha, const sample *a, const sample *b, double beta) {
    for (size_t row = 0; row < c->matrix.rows; row++) {
        for (size_t column = 0; column < c->matrix.columns; column++) {
            double sum = 0, *result = sample_at(c, row, column);
            for (size_t i = 0; alpha != 0 && i < a->matrix.columns; i++)
                sum += *sample_at(a, row, i) * *sample_at(b, i, column);
            *result = alpha * sum + (beta == 0 ? 0 : beta * *result);
        }
    }
}

void sample_check(const sample *self, double tolerance, const char *file, int line) {
    void *got = test_memory(self->count * sizeof(double));
    assert_ok(oclet_read(test_queue(), self->matrix.buffer, 0, self->count, got, NULL));
    for (size_t i = 0; i < self->count; i++) {
        double value = holds_doubles(self) ? ((double *)got)[i] : ((float *)got)[i];
        if (!(fabs(value - self->host[i]) <= tolerance)) {
            print_error("%zu x %zu: element %zu of the buffer is %.17g, not %.17g\n", self->matrix.rows,
                        self->matrix.columns, i, value, self->host[i]);
            _fail(file, line);
        }
    }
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
