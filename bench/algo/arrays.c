/* Operations on the rows and columns of a matrix of floats, each beside a plain pass over the same bytes. */
#include "peers.h"

#include <math.h>
#include <stdlib.h>

typedef enum kind { SUM, SCAN, TRANSPOSE, ADD } kind;

typedef struct job {
    const char *title;
    kind kind;
    int axis; // along which it combines, or repeats a vector
} job;

static const job jobs[] = {
    {"sum of each row", SUM, 1},      {"sum of each column", SUM, 0}, {"scan of each row", SCAN, 1},
    {"scan of each column", SCAN, 0}, {"transposed copy", TRANSPOSE}, {"add a row", ADD, 0},
    {"add a column", ADD, 1},
};

typedef struct trial {
    job job;
    size_t rows, columns;
    oclet_buffer *flat_in, *flat_out, *in, *out, *vector;
} trial;

static oclet_status issue(const trial *self, oclet_queue *queue) {
    oclet_axes axes = OCLET_AXIS(self->job.axis);
    switch (self->job.kind) {
    case SUM:
        return oclet_reduce(queue, &(oclet_reduce_desc){.in = self->in, .out = self->out, .axes = axes}, NULL);
    case SCAN:
        return oclet_scan(queue, &(oclet_scan_desc){self->in, self->out, .inclusive = true, .axes = axes}, NULL);
    case TRANSPOSE:
        return oclet_evaluate(queue, &(oclet_evaluate_desc){self->out, "x", OCLET_INPUTS(OCLET_INPUT("x", self->in))},
                              NULL);
    default:
        return oclet_evaluate(
            queue,
            &(oclet_evaluate_desc){self->out, "x + v",
                                   OCLET_INPUTS(OCLET_INPUT("x", self->in), OCLET_INPUT("v", self->vector))},
            NULL);
    }
}

static void run(void *data) {
    MUST(issue(data, bench_queue()) || oclet_queue_finish(bench_queue()));
}

static void run_plain(void *data) {
    const trial *self = data;
    oclet_queue *queue = bench_queue();
    if (self->job.kind == SUM)
        MUST(oclet_reduce(queue, &(oclet_reduce_desc){.in = self->flat_in, .out = self->flat_out}, NULL));
    else
        MUST(oclet_evaluate(
            queue, &(oclet_evaluate_desc){self->flat_out, "x", OCLET_INPUTS(OCLET_INPUT("x", self->flat_in))}, NULL));
    MUST(oclet_queue_finish(queue));
}

// The result for the item at that row and column, and where it is.
static double expected_at(const trial *self, const float *x, size_t row, size_t column, size_t *place) {
    size_t columns = self->columns, along = self->job.axis ? column : row, across = self->job.axis ? row : column;
    *place = self->job.kind == SUM         ? across
             : self->job.kind == TRANSPOSE ? column * self->rows + row
                                           : row * columns + column;
    if (self->job.kind == TRANSPOSE || self->job.kind == ADD)
        return x[row * columns + column] + (self->job.kind == ADD ? x[across] : 0);
    size_t count = self->job.kind == SCAN ? along + 1 : self->job.axis ? columns : self->rows;
    double sum = 0;
    for (size_t k = 0; k < count; k++)
        sum += x[self->job.axis ? row * columns + k : k * columns + column];
    return sum;
}

static void check(trial *self, const float *x) {
    run(self);
    for (size_t sample = 0; sample <= 4; sample++) {
        size_t place, row = (self->rows - 1) * sample / 4, column = (self->columns - 1) * (sample * 3 % 5) / 4;
        double expected = expected_at(self, x, row, column, &place);
        float found;
        MUST(oclet_read(bench_queue(), self->flat_out, place, 1, &found, NULL));
        REQUIRE(fabs(found - expected) <= 1e-3 * expected);
    }
}

#define VIEW(parent, ...) oclet_buffer_view(parent, &(oclet_view_desc){__VA_ARGS__})

static void time_job(trial self, oclet_buffer *in, oclet_buffer *out, const float *x) {
    size_t rows = self.rows, columns = self.columns, kept = self.job.axis ? rows : columns;
    bool turns = self.job.kind == TRANSPOSE;
    self.flat_in = VIEW(in, .count = rows * columns);
    self.flat_out = VIEW(out, .count = rows * columns);
    self.in =
        turns ? VIEW(in, OCLET_SHAPE(columns, rows), OCLET_STRIDES(1, columns)) : VIEW(in, OCLET_SHAPE(rows, columns));
    self.out = VIEW(out, .count = self.job.kind == SUM ? kept : rows * columns);
    self.vector = self.job.axis ? VIEW(in, OCLET_SHAPE(rows, 1)) : VIEW(in, OCLET_SHAPE(columns));
    check(&self, x);
    bench_contender contenders[] = {{"Oclet", run, .data = &self},
                                    {"plain pass", run_plain, .data = &self, .for_scale = true}};
    bench_time(contenders, COUNT_OF(contenders), 0.01);
    bench_report(bench_title("%zu x %zu, %s", rows, columns, self.job.title), contenders, COUNT_OF(contenders), 1, 0);
    oclet_buffer *views[] = {self.flat_in, self.flat_out, self.in, self.out, self.vector};
    for (size_t i = 0; i < COUNT_OF(views); i++)
        oclet_release(views[i]);
}

// A width of 0 stands for a square, and a negative one for a height.
static void time_shapes(size_t count, const long *widths, size_t width_count) {
    const oclet_buffer_desc desc = {.type = OCLET_FLOAT, .count = count};
    oclet_buffer *in = oclet_buffer_create(bench_context(), &desc), *out = oclet_buffer_create(bench_context(), &desc);
    float *x = malloc(count * sizeof *x);
    REQUIRE(x);
    MUST(oclet_random(bench_queue(), &(oclet_random_desc){.out = in}, NULL) ||
         oclet_read(bench_queue(), in, 0, count, x, NULL));
    for (const job *each = jobs; each < jobs + COUNT_OF(jobs); each++) {
        for (size_t i = 0; i < width_count; i++) {
            size_t side = widths[i] ? (size_t)labs(widths[i]) : (size_t)sqrt((double)count), other = count / side;
            time_job((trial){*each, widths[i] < 0 ? side : other, widths[i] < 0 ? other : side}, in, out, x);
        }
    }
    free(x);
    oclet_release(in);
    oclet_release(out);
}

static size_t large_count(void) {
    return MIN(bench_large_count(), (size_t)1 << 26);
}

BENCH(arrays_round) {
    static const long widths[] = {0, 16, -16};
    time_shapes(large_count(), widths, COUNT_OF(widths));
}

BENCH(arrays_odd) {
    static const long widths[] = {3, 17, 100, 130, 301, 777, 5003, 50257, -1001, -61, -21, -3};
    time_shapes(large_count(), widths, COUNT_OF(widths));
}

BENCH(arrays_small) {
    static const long widths[] = {10, 768, -10};
    time_shapes(50000, widths, COUNT_OF(widths));
}
