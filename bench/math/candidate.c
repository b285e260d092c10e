/* The half of tune.py that calls CLBlast. `bench --child candidate float` answers each line with a number:
 *
 *     set KERNEL NAME=VALUE...    overrides a kernel's parameters
 *     gemm M N K                  the seconds that a product takes, or inf if it fails or is wrong
 *     transpose M N, copy M N     the same for a copy
 */
#include "bench.h"

#include <clblast_c.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_SIDE = 4096, MAX_PARAMETERS = 16, PERIOD = 1021 };

typedef struct trial {
    bool doubles, product, transposed;
    size_t bytes, m, n, k;
    cl_mem a, b, c, workspace;
    cl_command_queue queue;
} trial;

// Small integers, whose sums are exact.
static double element(size_t index) {
    index %= PERIOD;
    return (double)(index * index % 17) - 8;
}

static cl_mem make_matrix(const trial *self, size_t matrices) {
    double doubles[PERIOD];
    float floats[PERIOD];
    for (size_t i = 0; i < PERIOD; i++)
        floats[i] = (float)(doubles[i] = element(i));
    size_t count = (matrices * MAX_SIDE * MAX_SIDE / PERIOD + 1) * PERIOD;
    oclet_buffer *buffer = oclet_buffer_create(
        bench_context(), &(oclet_buffer_desc){.type = self->doubles ? OCLET_DOUBLE : OCLET_FLOAT, .count = count});
    MUST(oclet_fill(bench_queue(), buffer, 0, count, self->doubles ? (void *)doubles : floats, PERIOD, NULL));
    MUST(oclet_queue_finish(bench_queue()));
    return oclet_buffer_handle(buffer);
}

// Column-major, as oclet-math calls it.
static bool run(trial *self) {
    const CLBlastLayout layout = CLBlastLayoutColMajor;
    const CLBlastTranspose no = CLBlastTransposeNo, turn = self->transposed ? CLBlastTransposeYes : no;
    size_t m = self->m, n = self->n, k = self->k, stride = self->transposed ? n : m;
    CLBlastStatusCode code;
    if (self->product && self->doubles)
        code = CLBlastDgemmWithTempBuffer(layout, no, no, m, n, k, 1, self->a, 0, m, self->b, 0, k, 0, self->c, 0, m,
                                          &self->queue, NULL, self->workspace);
    else if (self->product)
        code = CLBlastSgemmWithTempBuffer(layout, no, no, m, n, k, 1, self->a, 0, m, self->b, 0, k, 0, self->c, 0, m,
                                          &self->queue, NULL, self->workspace);
    else if (self->doubles)
        code = CLBlastDomatcopy(layout, turn, m, n, 1, self->a, 0, m, self->c, 0, stride, &self->queue, NULL);
    else
        code = CLBlastSomatcopy(layout, turn, m, n, 1, self->a, 0, m, self->c, 0, stride, &self->queue, NULL);
    return code == CLBlastSuccess;
}

static double expected(const trial *self, size_t index) {
    if (!self->product)
        return element(self->transposed ? index / self->n + index % self->n * self->m : index);
    double sum = 0;
    for (size_t i = 0; i < self->k; i++)
        sum += element(index % self->m + i * self->m) * element(i + index / self->m * self->k);
    return sum;
}

// Checks a stretch at the start, the middle and the end.
static bool is_right(trial *self) {
    union {
        double doubles[256];
        float floats[256];
    } got;
    size_t total = self->m * self->n, count = total < COUNT_OF(got.floats) ? total : COUNT_OF(got.floats);
    if (clEnqueueFillBuffer(self->queue, self->c, &(int){-1}, sizeof(int), 0, total * self->bytes, 0, NULL, NULL) ||
        !run(self))
        return false;
    for (size_t part = 0; part <= 2; part++) {
        size_t start = (total - count) * part / 2;
        MUST(clEnqueueReadBuffer(self->queue, self->c, CL_TRUE, start * self->bytes, count * self->bytes, &got, 0, NULL,
                                 NULL));
        for (size_t i = 0; i < count; i++)
            if ((self->doubles ? got.doubles[i] : got.floats[i]) != expected(self, start + i))
                return false;
    }
    return true;
}

// A CPU's candidate has one thread, whose own time is not disturbed by other work.
static double now(void) {
    return bench_device()->type == OCLET_DEVICE_CPU ? (double)clock() / CLOCKS_PER_SEC : bench_now();
}

// The least of a few, as other candidates are being built meanwhile.
static double measure(trial *self) {
    if (!is_right(self))
        return INFINITY;
    double least = INFINITY, spent = 0;
    size_t enough = self->m * self->n == 1 ? 1 : 20;
    for (size_t runs = 0; runs < enough && (spent < 0.003 || (runs < 2 && spent < 0.2)); runs++) {
        double start = now();
        if (!run(self) || clFinish(self->queue) != CL_SUCCESS)
            return INFINITY;
        double seconds = now() - start;
        least = fmin(least, seconds);
        spent += seconds;
    }
    return least;
}

static double set_parameters(const trial *self, char *rest) {
    const char *kernel = strtok_r(NULL, " ", &rest), *names[MAX_PARAMETERS];
    size_t values[MAX_PARAMETERS], count = 0;
    for (; count < MAX_PARAMETERS && (names[count] = strtok_r(NULL, " =\n", &rest)); count++)
        values[count] = strtoul(rest, &rest, 10);
    MUST(CLBlastClearCache());
    MUST(CLBlastOverrideParameters(oclet_device_handle(oclet_queue_get_info(bench_queue())->device), kernel,
                                   self->doubles ? CLBlastPrecisionDouble : CLBlastPrecisionSingle, count, names,
                                   values));
    return 0;
}

static double time_shape(trial *self, const char *verb, char *rest) {
    self->product = strcmp(verb, "gemm") == 0;
    self->transposed = strcmp(verb, "transpose") == 0;
    self->m = strtoul(rest, &rest, 10);
    self->n = strtoul(rest, &rest, 10);
    self->k = strtoul(rest, &rest, 10);
    REQUIRE(self->m > 0 && self->n > 0 && self->m <= MAX_SIDE && self->n <= MAX_SIDE && self->k <= MAX_SIDE);
    return measure(self);
}

BENCH_CHILD(candidate) {
    trial self = {.doubles = strcmp(argument, "double") == 0, .queue = bench_bare_queue()};
    self.bytes = self.doubles ? sizeof(double) : sizeof(float);
    self.a = self.b = make_matrix(&self, 1);
    self.c = make_matrix(&self, 1);
    self.workspace = make_matrix(&self, 3);
    printf("%s %s\n", oclet_device_type_name(bench_device()->type), bench_device()->name);
    for (char line[1024], *rest; fflush(stdout) == 0 && fgets(line, sizeof line, stdin);) {
        const char *verb = strtok_r(line, " ", &rest);
        printf("%g\n", strcmp(verb, "set") == 0 ? set_parameters(&self, rest) : time_shape(&self, verb, rest));
    }
    MUST(CLBlastClearCache());
}
