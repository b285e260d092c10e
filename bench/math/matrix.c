/* Products, against CLBlast with the same parameters and memory, and against CLBlast as it comes. */
#include "support.h"

#include <clblast_c.h>

#include <stdio.h>
#include <stdlib.h>

typedef struct shape {
    oclet_type type;
    size_t m, n, k;
    bool gpu_only;
} shape;

static const shape shapes[] = {
    {OCLET_FLOAT, 17, 5, 33},         {OCLET_FLOAT, 100, 100, 100},           {OCLET_FLOAT, 256, 256, 256},
    {OCLET_FLOAT, 701, 555, 999},     {OCLET_FLOAT, 1024, 1024, 1024},        {OCLET_FLOAT, 4096, 4096, 4096, true},
    {OCLET_FLOAT, 2000, 2000, 8},     {OCLET_FLOAT, 8, 2000, 2000},           {OCLET_FLOAT, 16, 16, 50000},
    {OCLET_FLOAT, 2048, 1, 2048},     {OCLET_FLOAT, 8, 8192, 8192, true},     {OCLET_FLOAT, 24, 24, 20000},
    {OCLET_DOUBLE, 17, 5, 33},        {OCLET_DOUBLE, 256, 256, 256},          {OCLET_DOUBLE, 701, 555, 999},
    {OCLET_DOUBLE, 1024, 1024, 1024}, {OCLET_DOUBLE, 4096, 4096, 4096, true},
};

typedef struct problem {
    shape shape;
    oclet_buffer *a, *b, *c, *peers_c, *workspace;
    cl_mem raw_a, raw_b, raw_c, raw_workspace;
    bool skips_fill;
} problem;

static bool is_run(const shape *self) {
    return !self->gpu_only || bench_device()->type == OCLET_DEVICE_GPU;
}

// Brief ones are queued in runs, so that the time is the call's and not the wait's.
static size_t repeats(const shape *self) {
    return self->m * self->n * self->k < 2000000 ? 16 : 1;
}

static problem problem_create(shape s) {
    problem self = {s, make_numbers(s.type, s.m * s.k), make_numbers(s.type, s.k * s.n),
                    make_numbers(s.type, s.m * s.n), make_numbers(s.type, s.m * s.n)};
    self.raw_a = oclet_buffer_handle(self.a);
    self.raw_b = oclet_buffer_handle(self.b);
    self.raw_c = oclet_buffer_handle(self.peers_c);
    return self;
}

static void problem_free(problem *self) {
    oclet_buffer *buffers[] = {self->a, self->b, self->c, self->peers_c, self->workspace};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        oclet_release(buffers[i]);
}

static void run_library(void *data) {
    const problem *self = data;
    const shape *s = &self->shape;
    for (size_t i = 0; i < repeats(s); i++)
        MUST(oclet_matmul(bench_queue(), (oclet_matrix){self->c, s->m, s->n}, (oclet_matrix){self->a, s->m, s->k},
                          (oclet_matrix){self->b, s->k, s->n}, NULL));
    MUST(oclet_queue_finish(bench_queue()));
}

#define BLAST(self, routine, ...)                                                                                      \
    MUST((self)->shape.type == OCLET_DOUBLE ? CLBlastD##routine(__VA_ARGS__) : CLBlastS##routine(__VA_ARGS__))
#define UNTURNED(layout) CLBlastLayout##layout, CLBlastTransposeNo, CLBlastTransposeNo

// CLBlast multiplies the old result even by a beta of 0, so without the fill a NaN there would stay.
static void multiply_vector(const problem *self, cl_command_queue queue) {
    const shape *s = &self->shape;
    size_t size = oclet_type_size(s->type);
    if (!self->skips_fill)
        MUST(clEnqueueFillBuffer(queue, self->raw_c, &(double){0}, size, 0, s->m * size, 0, NULL, NULL));
    BLAST(self, gemv, CLBlastLayoutRowMajor, CLBlastTransposeNo, s->m, s->k, 1, self->raw_a, 0, s->k, self->raw_b, 0, 1,
          0, self->raw_c, 0, 1, &queue, NULL);
}

// As its manual has it.
static void run_plainly(void *data) {
    const problem *self = data;
    const shape *s = &self->shape;
    cl_command_queue queue = bench_bare_queue();
    for (size_t i = 0; i < repeats(s); i++)
        if (s->n == 1)
            multiply_vector(self, queue);
        else
            BLAST(self, gemm, UNTURNED(RowMajor), s->m, s->n, s->k, 1, self->raw_a, 0, s->k, self->raw_b, 0, s->n, 0,
                  self->raw_c, 0, s->n, &queue, NULL);
    MUST(clFinish(queue));
}

// For a product that goes through padded copies.
static void run_with_workspace(void *data) {
    const problem *self = data;
    const shape *s = &self->shape;
    cl_command_queue queue = bench_bare_queue();
    for (size_t i = 0; i < repeats(s); i++)
        BLAST(self, gemmWithTempBuffer, UNTURNED(ColMajor), s->n, s->m, s->k, 1, self->raw_b, 0, s->n, self->raw_a, 0,
              s->k, 0, self->raw_c, 0, s->n, &queue, NULL, self->raw_workspace);
    MUST(clFinish(queue));
}

// The library's parameters would hold for the whole process.
BENCH_CHILD(stock_products) {
    (void)argument;
    for (const shape *s = shapes; s < shapes + COUNT_OF(shapes); s++) {
        bench_contender stock = {.run = run_plainly};
        if (is_run(s)) {
            problem self = problem_create(*s);
            stock.data = &self;
            bench_time(&stock, 1, 0.1);
            problem_free(&self);
        }
        printf("%g ", stock.seconds);
    }
    printf("\n");
    MUST(CLBlastClearCache());
}

// The library gives CLBlast its parameters when it first calls it. A checked context does, as it has no tensor cores.
static void tune_blast(oclet_type type) {
    enum { SIDE = 64 };
    oclet_context *context = oclet_context_create(&(oclet_context_desc){.check = true});
    const oclet_buffer_desc square = {.type = type, .count = (size_t)SIDE * SIDE};
    const oclet_matrix in = {oclet_buffer_create(context, &square), SIDE, SIDE};
    const oclet_matrix out = {oclet_buffer_create(context, &square), SIDE, SIDE};
    MUST(oclet_matmul(oclet_queue_create(context, NULL), out, in, in, NULL) || oclet_context_close(context));
}

static void compare(const shape *s, double stock_seconds) {
    problem self = problem_create(*s);
    run_library(&self);
    size_t bytes;
    BLAST(&self, GemmTempBufferSize, UNTURNED(ColMajor), s->n, s->m, s->k, 0, s->n, 0, s->k, 0, s->n,
          &(cl_command_queue){bench_bare_queue()}, &bytes);
    self.workspace = oclet_buffer_create(bench_context(), &(oclet_buffer_desc){.type = OCLET_UCHAR, .count = bytes});
    self.raw_workspace = oclet_buffer_handle(self.workspace);

    problem unfilled = self;
    unfilled.skips_fill = true;
    bench_contender contenders[4] = {
        {"oclet", run_library, .data = &self},
        {"CLBlast", bytes > 0 && s->n > 1 ? run_with_workspace : run_plainly, .data = &self}};
    size_t count = 2;
    if (s->n == 1)
        contenders[count++] = (bench_contender){"no fill", run_plainly, .data = &unfilled, .for_scale = true};
    bench_time(contenders, count, 0.3);
    contenders[count++] = (bench_contender){"untuned", .seconds = stock_seconds};
    require_alike(self.c, self.peers_c, 0);
    double operations = 2 * (double)(s->m * s->n * s->k * repeats(s));
    bench_report(bench_title("%s %zux%zux%zu, %.0f GF/s", oclet_type_name(s->type), s->m, s->n, s->k,
                             operations / contenders[0].seconds * 1e-9),
                 contenders, count, (double)repeats(s), 0);
    problem_free(&self);
}

BENCH(matmul) {
    double stock_seconds[COUNT_OF(shapes)];
    bench_run_child("stock_products", "", stock_seconds, COUNT_OF(shapes));
    if (bench_device()->type != OCLET_DEVICE_CPU) {
        tune_blast(OCLET_FLOAT);
        if (bench_device()->doubles)
            tune_blast(OCLET_DOUBLE);
    }
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (is_run(&shapes[i]))
            compare(&shapes[i], stock_seconds[i]);
}
