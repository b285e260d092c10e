/* Chooses and runs the benchmarks. */
#include "bench.h"
#include "report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct entry {
    const char *name;
    void (*run)(void);
    void (*run_child)(const char *argument);
} entry;

static entry entries[128];
static size_t entry_count;
static oclet_context *context;
static oclet_queue *queue;
static cl_context bare_context;
static cl_command_queue bare_queue;

static void add(entry added) {
    REQUIRE(entry_count < COUNT_OF(entries));
    entries[entry_count++] = added;
}

void bench_add(const char *name, void (*run)(void)) {
    add((entry){name, .run = run});
}

void bench_add_child(const char *name, void (*run)(const char *argument)) {
    add((entry){name, .run_child = run});
}

void bench_abort(const char *what, const char *file, int line) {
    fprintf(stderr, "%s:%d: failed: %s\n%s\n", file, line, what, oclet_last_error()->message);
    exit(1);
}

oclet_context *bench_context(void) {
    if (!context)
        REQUIRE(context = oclet_context_create(NULL));
    return context;
}

oclet_queue *bench_queue(void) {
    if (!queue)
        REQUIRE(queue = oclet_queue_create(bench_context(), NULL));
    return queue;
}

const oclet_device_info *bench_device(void) {
    return oclet_device_get_info(oclet_context_get_info(bench_context())->devices[0]);
}

cl_context bench_bare_context(void) {
    if (!bare_context)
        bare_context = oclet_context_handle(bench_context());
    return bare_context;
}

cl_device_id bench_bare_device(void) {
    return oclet_device_handle(oclet_context_get_info(bench_context())->devices[0]);
}

cl_command_queue bench_bare_queue(void) {
    if (!bare_queue)
        REQUIRE(bare_queue = clCreateCommandQueue(bench_bare_context(), bench_bare_device(), 0, NULL));
    return bare_queue;
}

static void close_context(void) {
    if (bare_queue)
        MUST(clReleaseCommandQueue(bare_queue));
    if (context)
        MUST(oclet_context_close(context));
    context = NULL;
    queue = NULL;
    bare_context = NULL;
    bare_queue = NULL;
}

static int run_child(const char *name, const char *argument) {
    for (size_t i = 0; i < entry_count; i++) {
        if (entries[i].run_child && strcmp(entries[i].name, name) == 0) {
            entries[i].run_child(argument);
            close_context();
            return 0;
        }
    }
    return 2;
}

static bool is_chosen(const char *name, char **prefixes) {
    for (char **prefix = prefixes; *prefix; prefix++)
        if (strncmp(name, *prefix, strlen(*prefix)) == 0)
            return true;
    return !*prefixes;
}

int main(int argc, char **argv) {
    if (argc == 4 && strcmp(argv[1], "--child") == 0)
        return run_child(argv[2], argv[3]);
    setvbuf(stdout, NULL, _IOLBF, 0);
    const oclet_device_info *device = bench_device();
    printf("%s, %s, driver %s\nTimes are medians. \"x\" is the first contender's time over the other's: lower is "
           "better.\n",
           device->name, oclet_platform_get_info(device->platform)->name, device->driver_version);
    size_t ran = 0;
    for (size_t i = 0; i < entry_count; i++) {
        if (!entries[i].run || !is_chosen(entries[i].name, argv + 1))
            continue;
        report_start(entries[i].name);
        entries[i].run();
        close_context();
        ran++;
    }
    report_worst_ratios();
    if (ran == 0)
        fprintf(stderr, "there is no such benchmark\n");
    return ran == 0 ? 2 : 0;
}
