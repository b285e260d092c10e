/* How soon a fresh process has a program, and how soon the result of its first launch. */
#include "bare.h"
#include "folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum { ITEMS = 1024, WARM_ROUNDS = 9, COLD_ROUNDS = 3 };
enum { READY, LAUNCHED, RESIDENT_KIB, FIGURES };

static const char *from_parent(const char *variable) {
    const char *value = getenv(variable);
    REQUIRE(value);
    return value;
}

// The salt keeps the driver's own cache cold.
static const char *source_text(void) {
    static char source[256];
    snprintf(source, sizeof source, "kernel void fill(global int *out) { out[get_global_id(0)] = %s; }",
             from_parent("SALT"));
    return source;
}

static void print_figures(double start, double ready, int last_item) {
    double launched = bench_now();
    struct rusage usage;
    MUST(getrusage(RUSAGE_SELF, &usage));
    REQUIRE(strcmp(bench_device()->name, from_parent("PARENT_DEVICE")) == 0);
    REQUIRE(last_item == strtol(from_parent("SALT"), NULL, 10));
    printf("%g %g %ld\n", ready - start, launched - start, usage.ru_maxrss);
}

BENCH_CHILD(program_library) {
    static int items[ITEMS];
    oclet_queue *queue = bench_queue();
    oclet_buffer *out =
        oclet_buffer_create(bench_context(), &(oclet_buffer_desc){.type = OCLET_INT, .count = ITEMS, .data = items});
    double start = bench_now();
    oclet_program *program = oclet_program_build(bench_context(), &(oclet_program_desc){.source = source_text()});
    oclet_kernel *kernel = oclet_program_kernel(program, "fill");
    double ready = bench_now();
    MUST(oclet_run(queue, kernel, OCLET_RANGE(ITEMS), out));
    MUST(oclet_read(queue, out, 0, ITEMS, items, NULL));
    print_figures(start, ready, items[ITEMS - 1]);
    REQUIRE(oclet_program_get_origin(program) ==
            (strcmp(argument, "warm") == 0 ? OCLET_FROM_CACHE : OCLET_FROM_SOURCE));
}

// From "binary" or from "source"; "save" also keeps the binary, with the code of its launch.
BENCH_CHILD(program_bare) {
    static int items[ITEMS];
    cl_context context = bench_bare_context();
    cl_device_id device = bench_bare_device();
    cl_command_queue queue = bench_bare_queue();
    cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof items, items, NULL);
    double start = bench_now();
    cl_program program =
        strcmp(argument, "binary") == 0 ? bare_program_load("binary") : bare_program_of_source(source_text());
    MUST(clBuildProgram(program, 1, &device, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "fill", NULL);
    double ready = bench_now();
    MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), &out));
    MUST(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){ITEMS}, NULL, 0, NULL, NULL));
    MUST(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof items, items, 0, NULL, NULL));
    print_figures(start, ready, items[ITEMS - 1]);
    if (strcmp(argument, "save") == 0)
        bare_program_save(program, "binary");
    MUST(clReleaseKernel(kernel) || clReleaseProgram(program) || clReleaseMemObject(out));
}

static void change_salt(void) {
    static long salt;
    char digits[24];
    snprintf(digits, sizeof digits, "%ld", salt = salt ? salt + 1 : time(NULL) % 1000000 * 100);
    MUST(setenv("SALT", digits, 1));
}

typedef struct way {
    const char *name, *child, *argument;
    double samples[FIGURES][WARM_ROUNDS];
} way;

static void compare(const char *state, way *ways, size_t count, size_t rounds, void (*before_each)(void)) {
    for (size_t round = 0; round < rounds; round++) {
        for (size_t i = 0; i < count; i++) {
            double figures[FIGURES];
            if (before_each)
                before_each();
            bench_run_child(ways[i].child, ways[i].argument, figures, FIGURES);
            for (size_t f = 0; f < FIGURES; f++)
                ways[i].samples[f][round] = figures[f];
        }
    }
    for (size_t f = READY; f <= LAUNCHED; f++) {
        bench_contender medians[3];
        for (size_t i = 0; i < count; i++)
            medians[i] = (bench_contender){ways[i].name, .seconds = bench_median(ways[i].samples[f], rounds)};
        bench_report(bench_title("%s, %s", state, f == READY ? "kernel ready" : "first result"), medians, count, 1, 0);
    }
    printf("  %s, peak memory over %s: %+.0f KiB\n", state, ways[1].name,
           bench_median(ways[0].samples[RESIDENT_KIB], rounds) - bench_median(ways[1].samples[RESIDENT_KIB], rounds));
}

BENCH(program_cache) {
    folder_enter();
    MUST(setenv("OCLET_CACHE_DIR", "cache", 1) || setenv("PARENT_DEVICE", bench_device()->name, 1));
    way cold[] = {{"oclet", "program_library", "cold"}, {"bare source", "program_bare", "source"}};
    compare("first process", cold, COUNT_OF(cold), COLD_ROUNDS, change_salt);

    double ignored[FIGURES];
    bench_run_child("program_library", "cold", ignored, FIGURES);
    bench_run_child("program_bare", "save", ignored, FIGURES);
    way warm[] = {{"oclet", "program_library", "warm"},
                  {"bare binary", "program_bare", "binary"},
                  {"driver's cache", "program_bare", "source"}};
    compare("second process", warm, COUNT_OF(warm), WARM_ROUNDS, NULL);

    MUST(unsetenv("OCLET_CACHE_DIR"));
    folder_leave();
}
