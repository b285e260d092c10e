/* The top items of the rows and columns of a matrix of floats, each beside a plain read of the same bytes. */
#include "peers.h"

#include <math.h>
#include <stdlib.h>

typedef struct trial {
    size_t rows, columns, wanted;
    int axis;
    oclet_buffer *in, *out, *indices;
} trial;

static void run(void *data) {
    const trial *self = data;
    MUST(oclet_top(bench_queue(), &(oclet_top_desc){self->in, self->out, self->indices, OCLET_AXIS(self->axis)}, NULL));
    MUST(oclet_queue_finish(bench_queue()));
}

static void run_plain(void *data) {
    const trial *self = data;
    MUST(oclet_reduce(bench_queue(), &(oclet_reduce_desc){.in = self->in, .out = self->out}, NULL));
    MUST(oclet_queue_finish(bench_queue()));
}

// A result is right if as many items of its line precede it as its rank says.
static void check(const trial *self, const float *x, size_t line, size_t rank) {
    size_t length = self->axis ? self->columns : self->rows, step = self->axis ? 1 : self->columns, before = 0;
    size_t result = self->axis ? line * self->wanted + rank : rank * self->columns + line;
    const float *items = x + (self->axis ? line * length : line);
    float value;
    cl_uint place;
    MUST(oclet_read(bench_queue(), self->out, result, 1, &value, NULL) ||
         oclet_read(bench_queue(), self->indices, result, 1, &place, NULL));
    REQUIRE(place < length && items[place * step] == value);
    for (size_t i = 0; i < length; i++)
        before += items[i * step] > value || (items[i * step] == value && i < place);
    REQUIRE(before == rank);
}

static void time_trial(trial self, oclet_buffer *in, const float *x, const char *order) {
    size_t lines = self.axis ? self.rows : self.columns, results = lines * self.wanted;
    self.in = oclet_buffer_view(in, &(oclet_view_desc){OCLET_SHAPE(self.rows, self.columns)});
    self.out = oclet_buffer_create(bench_context(), &(oclet_buffer_desc){.type = OCLET_FLOAT, .count = results});
    self.indices = oclet_buffer_create(bench_context(), &(oclet_buffer_desc){.type = OCLET_UINT, .count = results});
    run(&self);
    check(&self, x, 0, 0);
    check(&self, x, lines - 1, self.wanted - 1);
    bench_contender contenders[] = {{"Oclet", run, .data = &self},
                                    {"plain read", run_plain, .data = &self, .for_scale = true}};
    bench_time(contenders, COUNT_OF(contenders), 0.01);
    bench_report(bench_title("%zu x %zu %s, %zu a %s", self.rows, self.columns, order, self.wanted,
                             self.axis ? "row" : "column"),
                 contenders, COUNT_OF(contenders), 1, 0);
    oclet_release(self.in);
    oclet_release(self.out);
    oclet_release(self.indices);
}

BENCH(top) {
    static const char *const orders[] = {"random", "rising", "equal"};
    size_t count = MIN(bench_large_count(), (size_t)1 << 26), side = (size_t)sqrt((double)count);
    const trial trials[] = {
        {side, side, 8, 1},     {count / 16, 16, 8, 1},   {16, count / 16, 8, 1},        {1, count, 8, 1},
        {count / 61, 61, 4, 1}, {count / 777, 777, 5, 1}, {count / 50257, 50257, 32, 1}, {side, side, 8, 0},
        {count / 16, 16, 8, 0}, {16, 50257, 50, 1},       {1, count, 1000, 1},           {side, side, 100, 0},
    };
    enum { ROUND_TRIALS = 3 }; // the others are timed on random items alone
    oclet_buffer *in = oclet_buffer_create(bench_context(), &(oclet_buffer_desc){.type = OCLET_FLOAT, .count = count});
    float *x = malloc(count * sizeof *x);
    REQUIRE(x);
    for (size_t order = 0; order < COUNT_OF(orders); order++) {
        const oclet_evaluate_desc fill = {in, order == 1 ? "as_float(0x3f800000 + (int)i)" : "1.0f"};
        MUST(order == 0 ? oclet_random(bench_queue(), &(oclet_random_desc){.out = in}, NULL)
                        : oclet_evaluate(bench_queue(), &fill, NULL));
        MUST(oclet_read(bench_queue(), in, 0, count, x, NULL));
        for (size_t i = 0; i < (order == 0 ? COUNT_OF(trials) : ROUND_TRIALS); i++)
            time_trial(trials[i], in, x, orders[order]);
    }
    free(x);
    oclet_release(in);
}
