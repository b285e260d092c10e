/* What compiling costs a first run: for ranges that keep changing, for unused kernels, and for includes that macros
 * make. Each source has a salt, so that every cache is cold. */
#include "bare.h"
#include "folder.h"
#include "subcommand.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SIDE = 200, KERNELS = 60, ROUNDS = 5 };

static char *salted(const char *source) {
    static unsigned count;
    char *whole;
    REQUIRE(asprintf(&whole, "%s\nconstant long salt = %ld%03u;\n", source, (long)time(NULL), ++count) > 0);
    return whole;
}

static const char eliminate[] =
    "kernel void eliminate(global int *m) { m[get_global_id(1) * 200 + get_global_id(0)]++; }";

static double shrink_bare(oclet_buffer *matrix) {
    char *source = salted(eliminate);
    cl_program program = bare_program_of_source(source);
    MUST(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "eliminate", NULL);
    MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), &(cl_mem){oclet_buffer_handle(matrix)}));
    double start = bench_now();
    for (size_t n = SIDE; n > 0; n--)
        MUST(clEnqueueNDRangeKernel(bench_bare_queue(), kernel, 2, NULL, (size_t[]){n, n}, NULL, 0, NULL, NULL));
    MUST(clFinish(bench_bare_queue()));
    double seconds = bench_now() - start;
    MUST(clReleaseKernel(kernel) || clReleaseProgram(program));
    free(source);
    return seconds;
}

// What the driver is left to choose counts as a new group each time.
static size_t count_variants(const oclet_group_choice *choices, size_t count) {
    size_t variants = 0;
    bool has_tails = false;
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        while (memcmp(choices[first].local, choices[i].local, sizeof choices->local) != 0)
            first++;
        variants += first == i || choices[i].local[0] == 0;
        has_tails |= choices[i].tail_count > 0;
    }
    return variants + has_tails;
}

static double shrink_ours(oclet_buffer *matrix, oclet_group_choice choices[SIDE]) {
    char *source = salted(eliminate);
    oclet_kernel *kernel = oclet_program_kernel(
        oclet_program_build(bench_context(), &(oclet_program_desc){.source = source}), "eliminate");
    double start = bench_now();
    for (size_t n = SIDE; n > 0; n--)
        MUST(oclet_run(bench_queue(), kernel, OCLET_LAUNCH(OCLET_GLOBAL(n, n), .choice = &choices[n - 1]), matrix));
    MUST(oclet_queue_finish(bench_queue()));
    free(source);
    return bench_now() - start;
}

BENCH(shrinking_range) {
    static int counts[SIDE * SIDE];
    oclet_buffer *matrix = oclet_buffer_create(
        bench_context(), &(oclet_buffer_desc){.type = OCLET_INT, .count = COUNT_OF(counts), .data = counts});
    oclet_group_choice choices[SIDE];
    bench_contender all[] = {{"oclet", .seconds = shrink_ours(matrix, choices)}, {"bare"}};
    all[1].seconds = shrink_bare(matrix);
    bench_report("200 x 200 down to 1 x 1, cold", all, COUNT_OF(all), 1, 0);
    if (bench_device()->type == OCLET_DEVICE_CPU)
        printf("    in at most %zu group sizes\n", count_variants(choices, SIDE));
    MUST(oclet_read(bench_queue(), matrix, 0, COUNT_OF(counts), counts, NULL));
    for (int i = 0; i < SIDE * SIDE; i++)
        REQUIRE(counts[i] == 2 * (SIDE - MAX(i / SIDE, i % SIDE)));
}

static void write_kernels(void) {
    static char text[KERNELS * 128];
    for (int i = 0, length = 0; i < KERNELS; i++)
        length += snprintf(
            text + length, sizeof text - (size_t)length,
            "kernel void k%d(global float *y) { y[get_global_id(0)] = sqrt(get_global_id(0) + %d.f); }\n", i, i);
    char *source = salted(text);
    folder_write("many.cl", source, strlen(source));
    free(source);
}

static double run_tool_cold(const char *cache) {
    write_kernels();
    MUST(setenv("OCLET_CACHE", cache, 1));
    double start = bench_now();
    bench_run_program(WORDS(subcommand_tool(), "run", "many.cl", "k7", "--global", "1024", "out:y.npy:1024"));
    MUST(unsetenv("OCLET_CACHE"));
    return bench_now() - start;
}

static void time_cold_run(void) {
    double on[ROUNDS], off[ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++) {
        on[i] = run_tool_cold("1");
        off[i] = run_tool_cold("0");
    }
    const bench_contender all[] = {{"oclet", .seconds = bench_median(on, ROUNDS)},
                                   {"cache off", .seconds = bench_median(off, ROUNDS)}};
    bench_report("oclet run, 1 kernel of 60, cold", all, COUNT_OF(all), 1, 0);
}

static void time_macro_include(void) {
    char *header = salted("#define ANSWER 3");
    folder_write("answer.h", header, strlen(header));
    free(header);
    const oclet_program_desc desc = {
        .source = "#include QUOTE(FOLDER/answer.h)\nkernel void put(global int *out) { *out = ANSWER; }",
        .options = "-D SPELL(x)=#x -D QUOTE(x)=SPELL(x) -D FOLDER=."};
    bench_contender all[] = {{"second build"}, {"first", .for_scale = true}};
    for (size_t i = COUNT_OF(all); i-- > 0;) {
        double start = bench_now();
        oclet_program *program = oclet_program_build(bench_context(), &desc);
        all[i].seconds = bench_now() - start;
        REQUIRE(oclet_program_get_origin(program) == (i > 0 ? OCLET_FROM_SOURCE : OCLET_FROM_CACHE));
    }
    bench_report("an include that macros make", all, COUNT_OF(all), 1, 0);
}

BENCH(cold_build) {
    folder_enter();
    MUST(setenv("OCLET_CACHE_DIR", "cache", 1));
    if (*subcommand_tool())
        time_cold_run();
    time_macro_include();
    MUST(unsetenv("OCLET_CACHE_DIR"));
    folder_leave();
}
