/* The subcommands, beside clinfo and beside programs that do the same in plain OpenCL calls. */
#include "subcommand.h"

#include "bare.h"
#include "folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES = 128 };

static const char source[] = "kernel void twice(global float *y) { y[get_global_id(0)] *= 2; }\n";

static void run_program(void *command) {
    bench_run_program(command);
}

const char *subcommand_tool(void) {
    const char *other = getenv("OCLET_TOOL");
    return other ? other : TOOL_PATH;
}

bool subcommand_time(const char *title, const char *const *words, const char *const *peer) {
    const char *command[16] = {subcommand_tool()};
    if (!*command[0]) {
        printf("  skipped %s: the tool was not built\n", title);
        return false;
    }
    for (size_t i = 0; words[i]; i++)
        command[i + 1] = words[i];
    bench_contender contenders[] = {{"oclet", run_program, .data = command},
                                    {peer && *peer[0] != '/' ? peer[0] : "bare", run_program, .data = (void *)peer}};
    bench_time(contenders, peer ? 2 : 1, 0.1);
    bench_report(title, contenders, peer ? 2 : 1, 1, 0);
    return true;
}

BENCH_CHILD(bare_build) {
    MUST(clReleaseKernel(bare_kernel_from_file(argument, "twice")));
}

// It trusts the file's header, and keeps it.
BENCH_CHILD(bare_run) {
    size_t bytes;
    char *file = folder_read(argument, &bytes), *items = file + HEADER_BYTES;
    size_t count = (bytes - HEADER_BYTES) / 4;
    cl_kernel kernel = bare_kernel_from_file("twice.cl", "twice");
    cl_mem buffer = clCreateBuffer(bench_bare_context(), CL_MEM_COPY_HOST_PTR, 4 * count, items, NULL);
    MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer) ||
         clEnqueueNDRangeKernel(bench_bare_queue(), kernel, 1, NULL, &count, NULL, 0, NULL, NULL) ||
         clEnqueueReadBuffer(bench_bare_queue(), buffer, CL_TRUE, 0, 4 * count, items, 0, NULL, NULL));
    folder_write("new", file, bytes);
    MUST(folder_commit("new", "bare.npy"));
    free(file);
}

static void write_array(size_t count) {
    char *file = malloc(HEADER_BYTES + 4 * count + 1), dictionary[HEADER_BYTES - 10];
    REQUIRE(file);
    snprintf(dictionary, sizeof dictionary, "{'descr': '=f4', 'fortran_order': False, 'shape': (%zu,), }", count);
    snprintf(file, HEADER_BYTES + 1, "\x93NUMPY\1%c%c%c%-*s\n", 0, (int)sizeof dictionary, 0,
             (int)sizeof dictionary - 1, dictionary);
    for (size_t i = 0; i < count; i++)
        memcpy(file + HEADER_BYTES + 4 * i, &(float){(float)i}, 4);
    folder_write("in.npy", file, HEADER_BYTES + 4 * count);
    free(file);
}

static void time_run(const char *count) {
    write_array(strtoul(count, NULL, 10));
    if (!subcommand_time(bench_title("run, %s floats", count),
                         WORDS("run", "twice.cl", "twice", "--global", count, "inout:in.npy:out.npy"),
                         CHILD_WORDS("bare_run", "in.npy")))
        return;
    size_t bytes, bare_bytes;
    char *ours = folder_read("out.npy", &bytes), *bare = folder_read("bare.npy", &bare_bytes);
    REQUIRE(bytes == bare_bytes && memcmp(ours + HEADER_BYTES, bare + HEADER_BYTES, bytes - HEADER_BYTES) == 0);
    free(ours);
    free(bare);
}

BENCH(tool) {
    folder_enter();
    folder_write("twice.cl", source, strlen(source));
    subcommand_time("--version", WORDS("--version"), NULL);
    subcommand_time("cache", WORDS("cache"), NULL);
    subcommand_time("devices", WORDS("devices"), WORDS("clinfo", "--list"));
    subcommand_time("devices --html", WORDS("devices", "--html"), WORDS("clinfo"));
    subcommand_time("build", WORDS("build", "twice.cl"), CHILD_WORDS("bare_build", "twice.cl"));
    subcommand_time("bench launch", WORDS("bench", "launch", "--milliseconds", "0"), NULL);
    time_run("7");
    time_run("12345000");
#ifdef HAS_GEN
    subcommand_time("gen", WORDS("gen", "twice.cl", "-o", "twice.h"), NULL);
#endif
    folder_leave();
}
