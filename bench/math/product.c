/* Products of random numbers, beside cuBLAS or else CLBlast. Every contender's result is checked against doubles. */
#include "algo/peers.h"
#include "base/half.h"
#include "product_peers.h"
#include "support.h"

#include <clblast_c.h>

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { CHECKED_ELEMENTS = 200 };

typedef struct sizes {
    size_t m, n, k, batch;
} sizes;

static const sizes gpu_cells[] = {{4096, 4096, 4096}, {1024, 1024, 1024}, {3000, 5000, 777}, {16, 4096, 4096},
                                  {1, 50257, 768},    {128, 128, 100000}, {64, 64, 64, 4096}};
static const sizes cpu_cells[] = {
    {1024, 1024, 1024}, {16, 2048, 2048}, {1, 3072, 768}, {128, 128, 20000}, {64, 64, 64, 4096}};

static const sizes odd_shapes[] = {
    {1, 1, 1000003},   {1, 4099, 1021},   {3001, 1, 1531},    {1, 37, 100003},   {2, 5003, 769},     {3, 3, 300007},
    {7, 2051, 2053},   {2999, 5, 1201},   {13, 9001, 127},    {20011, 11, 67},   {31, 33, 50021},    {65, 63, 9973},
    {129, 127, 8191},  {257, 255, 4097},  {47, 3001, 1499},   {1777, 97, 1013},  {1999, 2003, 1},    {1501, 1499, 9},
    {1201, 1303, 65},  {17, 5, 33},       {101, 103, 107},    {333, 335, 337},   {701, 555, 999},    {1025, 1023, 1027},
    {3, 3, 3, 100003}, {9, 7, 11, 10007}, {33, 31, 35, 1009}, {1, 197, 63, 509}, {197, 197, 63, 23}, {511, 61, 509, 7},
};

// A matrix, and all of its buffer on the host.
typedef struct array {
    oclet_matrix matrix;
    const oclet_layout *layout;
    void *host;
} array;

typedef struct problem {
    array c, a, b;
} problem;

static void download(const array *self) {
    MUST(oclet_read(bench_queue(), self->matrix.buffer, 0, self->layout->count, self->host, NULL));
}

static size_t bytes_of(const array *self) {
    return self->layout->count * self->layout->element_bytes;
}

// `gap` comes before it and after each line.
static array array_create(oclet_type type, size_t batch, size_t rows, size_t columns, bool turned, size_t gap) {
    static uint64_t seed;
    size_t stride = (turned ? rows : columns) + gap, next = stride * (turned ? columns : rows);
    oclet_buffer *buffer =
        oclet_buffer_create(bench_context(), &(oclet_buffer_desc){.type = type, .count = gap + batch * next});
    MUST(oclet_random(bench_queue(), &(oclet_random_desc){.out = buffer, .seed = ++seed, .range = OCLET_BETWEEN(-1, 1)},
                      NULL));
    array self = {{buffer, rows, columns, stride, gap, turned, batch, next}, &oclet_buffer_get_info(buffer)->layout};
    self.host = malloc(bytes_of(&self));
    REQUIRE(self.host);
    download(&self);
    return self;
}

static double element(const array *self, size_t index, size_t row, size_t column) {
    const oclet_matrix *x = &self->matrix;
    size_t at =
        x->offset + index * x->batch_stride + (x->column_major ? column * x->stride + row : row * x->stride + column);
    if (self->layout->type == OCLET_HALF)
        return half_to_float(((const cl_half *)self->host)[at]);
    return self->layout->type == OCLET_FLOAT ? ((const float *)self->host)[at] : ((const double *)self->host)[at];
}

// Elements from the last on, by a large prime. The error of a sum in any order is in practice far below a few roundings
// of the sum of its terms' sizes.
static void check(const problem *self) {
    const oclet_matrix *c = &self->c.matrix;
    oclet_type type = self->c.layout->type;
    size_t count = c->batch * c->rows * c->columns;
    for (size_t i = 0; i < MIN(count, CHECKED_ELEMENTS); i++) {
        size_t at = count - 1 - i * 15485863 % count;
        size_t index = at / c->columns / c->rows, row = at / c->columns % c->rows, column = at % c->columns;
        double sum = 0, size = 0;
        for (size_t k = 0; k < self->a.matrix.columns; k++) {
            double term = element(&self->a, index, row, k) * element(&self->b, index, k, column);
            sum += term;
            size += fabs(term);
        }
        double allowed = 8 * (type == OCLET_DOUBLE ? DBL_EPSILON : FLT_EPSILON) * size;
        if (type == OCLET_HALF)
            allowed += fmax(fabs(sum) * 0x1p-11, 0x1p-25);
        REQUIRE(fabs(element(&self->c, index, row, column) - sum) <= allowed);
    }
}

static void run_library(void *data) {
    const problem *self = data;
    MUST(oclet_matmul(bench_queue(), self->c.matrix, self->a.matrix, self->b.matrix, NULL));
    MUST(oclet_queue_finish(bench_queue()));
}

// With the parameters that the library has given it for this device, if any.
static void run_clblast(void *data) {
    const problem *self = data;
    const oclet_matrix *c = &self->c.matrix, *a = &self->a.matrix, *b = &self->b.matrix;
    cl_command_queue queue = bench_bare_queue();
#define TURNED(x) ((x)->column_major ? CLBlastTransposeYes : CLBlastTransposeNo)
#define ONE(x) oclet_buffer_handle((x)->buffer), (x)->offset, (x)->stride
#define ALL(x) ONE(x), (x)->batch_stride
#define CALL(routine, ...)                                                                                             \
    (self->c.layout->type == OCLET_DOUBLE ? CLBlastD##routine(__VA_ARGS__) : CLBlastS##routine(__VA_ARGS__))
#define SIZES CLBlastLayoutRowMajor, TURNED(a), TURNED(b), c->rows, c->columns, a->columns
    MUST(c->batch > 1 ? CALL(gemmStridedBatched, SIZES, 1, ALL(a), ALL(b), 0, ALL(c), c->batch, &queue, NULL)
                      : CALL(gemm, SIZES, 1, ONE(a), ONE(b), 0, ONE(c), &queue, NULL));
    MUST(clFinish(queue));
}

static cuda_matrix copy_to_cuda(const array *from, void **memory) {
    const oclet_matrix *x = &from->matrix;
    *memory = bench_cuda_allocate(bytes_of(from));
    bench_cuda_copy(*memory, from->host, bytes_of(from));
    return (cuda_matrix){(char *)*memory + x->offset * from->layout->element_bytes, x->stride, x->batch_stride,
                         x->column_major};
}

// It starts from zeros, so that it cannot pass on another's result.
static void check_on_device(const bench_contender *contender, const problem *self) {
    MUST(oclet_evaluate(bench_queue(), &(oclet_evaluate_desc){self->c.matrix.buffer, "0"}, NULL));
    MUST(oclet_queue_finish(bench_queue()));
    contender->run(contender->data);
    download(&self->c);
    check(self);
}

static size_t time_beside_cublas(const problem *self, bench_contender *contenders, double seconds) {
    const oclet_matrix *c = &self->c.matrix;
    void *memory[3];
    cuda_product peer = {self->c.layout->element_bytes,
                         c->batch,
                         c->rows,
                         c->columns,
                         self->a.matrix.columns,
                         copy_to_cuda(&self->c, &memory[0]),
                         copy_to_cuda(&self->a, &memory[1]),
                         copy_to_cuda(&self->b, &memory[2])};
    contenders[1] = (bench_contender){"cuBLAS", (void (*)(void *))bench_cuda_function("cuda_multiply"), .data = &peer};
    for (size_t i = 0; i < 2; i++) // a run beforehand has the card switch to that contender's context
        contenders[i].prepare = contenders[i].run;
    bench_time(contenders, 2, seconds);
    contenders[1].data = NULL;
    bench_cuda_copy(self->c.host, memory[0], bytes_of(&self->c));
    check(self);
    for (size_t i = 0; i < COUNT_OF(memory); i++)
        bench_cuda_free(memory[i]);
    return 2;
}

static size_t time_beside_clblast(problem *self, bench_contender *contenders, double seconds) {
    size_t count = self->c.layout->type == OCLET_HALF ? 1 : 2;
    contenders[1] = (bench_contender){"CLBlast", run_clblast, .data = self};
    bench_time(contenders, count, seconds);
    if (count > 1)
        check_on_device(&contenders[1], self);
    return count;
}

// The bits of `turned` are for a and b.
static problem problem_create(oclet_type type, sizes s, unsigned turned, size_t gap) {
    size_t batch = MAX(s.batch, 1);
    return (problem){array_create(type, batch, s.m, s.n, false, gap),
                     array_create(type, batch, s.m, s.k, turned & 2, gap),
                     array_create(type, batch, s.k, s.n, turned & 1, gap)};
}

static void problem_free(const problem *self) {
    const array *arrays[] = {&self->c, &self->a, &self->b};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        oclet_release(arrays[i]->matrix.buffer);
        free(arrays[i]->host);
    }
}

static void compare(oclet_type type, sizes s, unsigned turned, size_t gap, double seconds) {
    problem self = problem_create(type, s, turned, gap);
    bench_contender contenders[2] = {{"oclet", run_library, .data = &self}};
    size_t count = bench_has_cuda() ? time_beside_cublas(&self, contenders, seconds)
                                    : time_beside_clblast(&self, contenders, seconds);
    check_on_device(&contenders[0], &self);
    double operations = 2 * (double)(self.c.matrix.batch * s.m * s.n * s.k);
    bench_report(bench_title("%s %.0zu%s%zux%zux%zu %c%c, %.0f GF/s ", oclet_type_name(type), s.batch,
                             s.batch ? " of " : "", s.m, s.n, s.k, turned & 2 ? 'T' : 'N', turned & 1 ? 'T' : 'N',
                             operations / contenders[0].seconds * 1e-9),
                 contenders, count, 1, 0);
    problem_free(&self);
}

static const oclet_type types[] = {OCLET_HALF, OCLET_FLOAT, OCLET_DOUBLE};

BENCH(product_table) {
    bool is_gpu = bench_device()->type == OCLET_DEVICE_GPU;
    for (size_t type = 0; type < COUNT_OF(types) - !bench_device()->doubles; type++)
        for (size_t i = 0; i < (is_gpu ? COUNT_OF(gpu_cells) : COUNT_OF(cpu_cells)); i++)
            compare(types[type], (is_gpu ? gpu_cells : cpu_cells)[i], 0, 0, 0.1);
    MUST(CLBlastClearCache());
}

BENCH(product_sweep) {
    for (size_t i = 0; i < 4 * COUNT_OF(odd_shapes); i++) {
        compare(OCLET_HALF, odd_shapes[i / 4], i % 4, 3, 0.02);
        compare(OCLET_FLOAT, odd_shapes[i / 4], i % 4, 3, 0.02);
    }
    MUST(CLBlastClearCache());
}

BENCH_CHILD(product_first_call) {
    problem self = problem_create(types[*argument - '0'], (sizes){2048, 2048, 256}, 0, 0);
    printf("%g\n", bench_time_once(&(bench_contender){"", run_library, .data = &self}));
    problem_free(&self);
}

BENCH(product_first_call) {
    for (size_t type = 0; type < COUNT_OF(types) - !bench_device()->doubles; type++) {
        bench_contender runs[] = {{"in a process"}, {"in the next", .for_scale = true}};
        for (size_t run = 0; run < COUNT_OF(runs); run++)
            bench_run_child("product_first_call", (char[]){(char)('0' + type), 0}, &runs[run].seconds, 1);
        bench_report(bench_title("%s 2048x2048x256", oclet_type_name(types[type])), runs, COUNT_OF(runs), 1, 0);
    }
}
