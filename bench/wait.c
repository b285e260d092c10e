/* How long a wait overshoots, and how much of a core it takes. */
#include "bench.h"

#include <stdio.h>
#include <time.h>

static const char source[] = "kernel void spin(global float *y, int turns) {\n"
                             "    float a = y[0];\n"
                             "    for (int i = 0; i < turns; i++) a = a * 0.999f + 1;\n"
                             "    y[0] = a;\n"
                             "}\n";

typedef struct spin {
    oclet_kernel *kernel;
    oclet_buffer *buffer;
    cl_int turns;
    double wall_seconds, busy_seconds;
} spin;

static double thread_seconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}

static void tally(spin *self, double sign) {
    self->wall_seconds += sign * bench_now();
    self->busy_seconds += sign * thread_seconds();
}

static void run_oclet(void *data) {
    spin *self = data;
    tally(self, -1);
    MUST(oclet_run(bench_queue(), self->kernel, OCLET_RANGE(1), self->buffer, self->turns));
    MUST(oclet_queue_finish(bench_queue()));
    tally(self, 1);
}

static void run_bare(void *data) {
    spin *self = data;
    cl_kernel kernel = oclet_kernel_handle(self->kernel);
    cl_mem buffer = oclet_buffer_handle(self->buffer);
    tally(self, -1);
    MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    MUST(clSetKernelArg(kernel, 1, sizeof self->turns, &self->turns));
    MUST(clEnqueueNDRangeKernel(bench_bare_queue(), kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, NULL));
    MUST(clFinish(bench_bare_queue()));
    tally(self, 1);
}

BENCH(wait) {
    spin trial = {.turns = 2000000};
    trial.kernel =
        oclet_program_kernel(oclet_program_build(bench_context(), &(oclet_program_desc){.source = source}), "spin");
    trial.buffer = oclet_buffer_create(bench_context(), &(oclet_buffer_desc){.type = OCLET_FLOAT, .count = 1});
    bench_contender calibration = {"", run_oclet, .data = &trial};
    bench_time(&calibration, 1, 0);

    static const double lengths[] = {0.0005, 0.005, 0.1};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        spin ours = {trial.kernel, trial.buffer, (cl_int)(trial.turns * lengths[i] / calibration.seconds)}, bare = ours;
        bench_contender contenders[] = {{"oclet", run_oclet, .data = &ours}, {"bare", run_bare, .data = &bare}};
        bench_time(contenders, COUNT_OF(contenders), 0.3);
        bench_report(bench_title("core in use %.1f %% (bare %.1f %%)", 100 * ours.busy_seconds / ours.wall_seconds,
                                 100 * bare.busy_seconds / bare.wall_seconds),
                     contenders, COUNT_OF(contenders), 1, 0);
    }
}
