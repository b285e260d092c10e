/* Kernels that are launched with no group size, beside the driver's choice and the best of all power-of-two shapes.
 * Each starts with every cache cold. $KERNEL picks one. */
#include "bare.h"
#include "folder.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { FLOATS = 1 << 24, EARLY_LAUNCHES = 200, LONG_RUN = 10000, TIMED_LAUNCHES = 9 };

static const double CPU_SECONDS = 10, DRIVER_SECONDS = 4;

typedef struct workload {
    const char *kernel;
    size_t on_gpu[3], on_cpu[3];
} workload;

static const workload workloads[] = {
    {"scale", {1 << 24}, {1 << 22}},
    {"scale_by_rows", {4096, 4096}, {4096, 4096}},
    {"transpose", {4096, 4096}, {2048, 2048}},
    {"turn", {1920, 1080}, {1920, 1080}},
    {"laplace", {4096, 4096}, {2048, 2048}},
    {"laplace_3d", {256, 256, 256}, {128, 128, 128}},
    {"box_blur", {3840, 2160}, {1280, 720}},
    {"product", {1024, 1024}, {256, 256}},
    {"product_by_rows", {1024, 1024}, {256, 256}},
    {"fractal", {4000, 3000}, {640, 480}},
    {"attraction", {8192}, {2048}},
    {"row_sums", {16384}, {4096}},
    {"gather", {1 << 24}, {1 << 20}},
    {"strided", {1 << 20}, {1 << 16}},
};

typedef struct contestant {
    oclet_launch_desc range;
    oclet_group_choice choice;
    oclet_buffer *out, *in;
    oclet_kernel *kernel;
    cl_kernel bare;
} contestant;

static bool on_cpu(void) {
    return bench_device()->type == OCLET_DEVICE_CPU;
}

static void issue_ours(contestant *self) {
    self->range.choice = &self->choice;
    MUST(oclet_run(bench_queue(), self->kernel, &self->range, self->out, self->in, self->range.global[0],
                   MAX(self->range.global[1], 1)));
}

static void run_ours(void *self) {
    issue_ours(self);
    MUST(oclet_queue_finish(bench_queue()));
}

// A driver may refuse a group that is within the device's limits.
static bool try_bare(const contestant *self) {
    const oclet_launch_desc *range = &self->range;
    return clEnqueueNDRangeKernel(bench_bare_queue(), self->bare, range->rank, NULL, range->global,
                                  range->local[0] ? range->local : NULL, 0, NULL, NULL) == CL_SUCCESS &&
           clFinish(bench_bare_queue()) == CL_SUCCESS;
}

static void run_bare(void *self) {
    REQUIRE(try_bare(self));
}

static double time_once(void (*run)(void *), contestant *self) {
    return bench_time_once(&(bench_contender){.run = run, .data = self});
}

static oclet_buffer *new_buffer(const float *data) {
    oclet_buffer *made =
        oclet_buffer_create(bench_context(), &(oclet_buffer_desc){.type = OCLET_FLOAT, .count = FLOATS, .data = data});
    REQUIRE(made);
    return made;
}

static contestant set_out(const workload *job) {
    const size_t *global = on_cpu() ? job->on_cpu : job->on_gpu;
    float *data = malloc(FLOATS * sizeof *data);
    REQUIRE(data);
    for (uint32_t i = 0; i < FLOATS; i++)
        data[i] = (float)(i * 2654435761u >> 22) / 1024;
    contestant made = {{global[2]   ? 3
                        : global[1] ? 2
                                    : 1,
                        {global[0], global[1], global[2]}},
                       .out = new_buffer(data),
                       .in = new_buffer(data)};
    MUST(oclet_queue_finish(bench_queue()));
    free(data);
    return made;
}

// The salt is an option, which makes a program new to every cache.
static const char *new_salt(void) {
    static char salt[48];
    static unsigned count;
    snprintf(salt, sizeof salt, "-DSALT_%ld_%u", (long)time(NULL), ++count);
    return salt;
}

static oclet_kernel *build_ours(const workload *job, const char *salt) {
    oclet_kernel *kernel = oclet_program_kernel(
        oclet_program_build(bench_context(), &(oclet_program_desc){.path = PLAIN_KERNELS, .options = salt}),
        job->kernel);
    REQUIRE(kernel);
    return kernel;
}

static void build_bare(contestant *self, const workload *job) {
    char *source = folder_read(PLAIN_KERNELS, &(size_t){0});
    cl_program program = bare_program_of_source(source);
    MUST(clBuildProgram(program, 0, NULL, new_salt(), NULL, NULL));
    REQUIRE(self->bare = clCreateKernel(program, job->kernel, NULL));
    const cl_mem memory[] = {oclet_buffer_handle(self->out), oclet_buffer_handle(self->in)};
    const cl_int sizes[] = {(cl_int)self->range.global[0], (cl_int)MAX(self->range.global[1], 1)};
    for (cl_uint i = 0; i < 2; i++)
        MUST(clSetKernelArg(self->bare, i, sizeof(cl_mem), &memory[i]) ||
             clSetKernelArg(self->bare, 2 + i, sizeof(cl_int), &sizes[i]));
    MUST(clReleaseProgram(program));
    free(source);
}

static bool divides(const oclet_launch_desc *range) {
    for (unsigned d = 0; d < 3; d++)
        if (MAX(range->global[d], 1) % range->local[d] != 0 || range->local[d] > bench_device()->max_group_shape[d])
            return false;
    return true;
}

// Groups of under 16 are never best. One that is far behind gets no more launches.
static contestant find_best(contestant each) {
    contestant best = each;
    double least = INFINITY;
    size_t *local = each.range.local, most = bench_device()->max_group_size;
    for (local[2] = 1; local[2] <= most; local[2] *= 4) {
        for (local[1] = 1; local[1] * local[2] <= most; local[1] *= 2) {
            for (local[0] = divide_up(16, local[1] * local[2]); local[0] * local[1] * local[2] <= most; local[0] *= 2) {
                if (!divides(&each.range) || !try_bare(&each))
                    continue;
                double samples[5] = {time_once(run_bare, &each)};
                size_t count = 1;
                for (; count < COUNT_OF(samples) && samples[0] < 2 * least; count++)
                    samples[count] = time_once(run_bare, &each);
                double seconds = bench_median(samples, count);
                best = seconds < least ? each : best;
                least = MIN(seconds, least);
            }
        }
    }
    return best;
}

typedef struct race {
    size_t launches;
    double ours, drivers; // seconds so far
    double driver_launch; // once it has used its time, the driver's side is reckoned from this
} race;

static void race_until(race *self, contestant *ours, contestant *driver, size_t launches) {
    for (; self->launches < launches && (self->launches < 10 || self->ours < CPU_SECONDS); self->launches++) {
        self->ours += time_once(run_ours, ours);
        if (self->launches >= 10 && self->drivers > DRIVER_SECONDS && self->drivers > 1.5 * self->ours) {
            self->drivers += self->driver_launch;
            continue;
        }
        double seconds = time_once(run_bare, driver);
        self->drivers += seconds;
        self->driver_launch += self->launches ? (seconds - self->driver_launch) / (double)self->launches : 0;
    }
}

static void report_race(const race *self, const char *kernel) {
    const bench_contender totals[] = {{"oclet", .seconds = self->ours}, {"driver's choice", .seconds = self->drivers}};
    bench_report(bench_title("%s, all of %zu", kernel, self->launches), totals, COUNT_OF(totals), 1, 0);
}

// Returns its time over the best shape's.
static double report_shape(const char *kernel, const char *when, contestant *ours, contestant *best,
                           contestant *driver) {
    bench_contender all[] = {{"oclet", run_ours, .data = ours},
                             {"best", run_bare, .data = best, .for_scale = true},
                             {"driver's choice", run_bare, .data = driver}};
    bench_time(all, COUNT_OF(all), on_cpu() ? 1 : 0);
    const size_t *local = ours->choice.local, *target = best->range.local;
    bench_report(bench_title("%s, %s", kernel, when), all, COUNT_OF(all), 1, 0);
    printf("    %zu x %zu x %zu%s; the best is %zu x %zu x %zu\n", local[0], local[1], local[2],
           ours->choice.grounds == OCLET_GROUP_SETTLED ? ", settled" : "", target[0], target[1], target[2]);
    return all[0].seconds / all[1].seconds;
}

static void require_same_results(contestant *ours, contestant *driver) {
    float *results[] = {malloc(FLOATS * sizeof(float)), malloc(FLOATS * sizeof(float))};
    REQUIRE(results[0] && results[1]);
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        MUST(oclet_fill(bench_queue(), ours->out, 0, FLOATS, &(float){0}, 1, NULL) ||
             oclet_queue_finish(bench_queue()));
        i == 0 ? run_ours(ours) : run_bare(driver);
        MUST(oclet_read(bench_queue(), ours->out, 0, FLOATS, results[i], NULL));
    }
    REQUIRE(memcmp((void *)results[0], (void *)results[1], FLOATS * sizeof(float)) == 0);
    free(results[0]);
    free(results[1]);
}

// Prints the groups of its first launch.
BENCH_CHILD(tuning) {
    char *salt;
    const workload *job = &workloads[strtoul(argument, &salt, 10)];
    contestant ours = set_out(job);
    ours.kernel = build_ours(job, salt + 1);
    run_ours(&ours);
    printf("%zu %zu %zu\n", ours.choice.local[0], ours.choice.local[1], ours.choice.local[2]);
}

static void report_second_process(size_t index, const char *salt) {
    char argument[64];
    double local[3];
    snprintf(argument, sizeof argument, "%zu,%s", index, salt);
    bench_run_child("tuning", argument, local, COUNT_OF(local));
    printf("    a second process starts with %g x %g x %g\n", local[0], local[1], local[2]);
}

enum { WAITED, QUEUED, WAYS };

static void time_workload(size_t index, double log_sums[WAYS]) {
    const workload *job = &workloads[index];
    contestant ours = set_out(job), driver = ours, searcher = ours; // on the same memory, for the sake of caches
    char salt[48];
    snprintf(salt, sizeof salt, "%s", new_salt());
    ours.kernel = build_ours(job, salt);
    build_bare(&driver, job);
    build_bare(&searcher, job);
    contestant best = find_best(searcher);

    race totals = {0};
    for (size_t launches = 1; launches <= 10; launches *= 10) {
        race_until(&totals, &ours, &driver, launches);
        report_race(&totals, job->kernel);
    }
    race_until(&totals, &ours, &driver, on_cpu() ? LONG_RUN : EARLY_LAUNCHES - TIMED_LAUNCHES);
    report_second_process(index, salt);
    log_sums[WAITED] += log(report_shape(job->kernel, on_cpu() ? "after 10 s" : "after 200", &ours, &best, &driver));
    race_until(&totals, &ours, &driver, LONG_RUN);
    report_race(&totals, job->kernel);
    require_same_results(&ours, &driver);

    if (!on_cpu()) {
        ours.kernel = build_ours(job, new_salt());
        for (size_t i = 0; i < EARLY_LAUNCHES; i++)
            issue_ours(&ours);
        MUST(oclet_queue_finish(bench_queue()));
        log_sums[QUEUED] += log(report_shape(job->kernel, "200 at once", &ours, &best, &driver));
    }
    MUST(clReleaseKernel(driver.bare) || clReleaseKernel(searcher.bare));
    oclet_release(ours.out);
    oclet_release(ours.in);
}

BENCH(tuning) {
    const char *only = getenv("KERNEL");
    double log_sums[WAYS] = {0}, count = 0;
    folder_enter();
    MUST(setenv("OCLET_CACHE_DIR", "cache", 1));
    for (size_t i = 0; i < COUNT_OF(workloads); i++) {
        if (!only || strcmp(only, workloads[i].kernel) == 0) {
            time_workload(i, log_sums);
            count++;
        }
    }
    printf("  geometric mean over the best shape: %.3f", exp(log_sums[WAITED] / count));
    if (!on_cpu())
        printf("; with the launches queued at once: %.3f", exp(log_sums[QUEUED] / count));
    printf("\n");
    MUST(unsetenv("OCLET_CACHE_DIR"));
    folder_leave();
}
