/* The ways to a kernel within one process, for a program of 1 and of 23. The driver has seen each source before. */
#include "bare.h"
#include "folder.h"
#include "pair.h"

#include <stdio.h>

struct workbench {
    char source[4096];
    oclet_program *program;
    oclet_bytes binary;
};

static int use(oclet_program *program) {
    return !oclet_program_kernel(program, "k0") || made_and_released(program);
}

static int use_bare(cl_program program) {
    return clReleaseKernel(clCreateKernel(program, "k0", NULL)) || clReleaseProgram(program);
}

static int build_bare(cl_program program) {
    return clBuildProgram(program, 0, NULL, "", NULL, NULL) || use_bare(program);
}

static int replace_binary(const workbench *w) {
    bare_program_save(oclet_program_handle(w->program), "binary.new");
    return folder_commit("binary.new", "binary");
}

static int link_ours(const workbench *w) {
    oclet_program *object = oclet_program_compile(bench_context(), &(oclet_program_desc){.source = w->source});
    return use(oclet_program_link(bench_context(), &(oclet_link_desc){.inputs = &object, 1})) ||
           made_and_released(object);
}

static int link_bare(const workbench *w) {
    cl_program object = bare_program_of_source(w->source);
    return clCompileProgram(object, 0, NULL, "", 0, NULL, NULL, NULL, NULL) ||
           use_bare(clLinkProgram(bench_bare_context(), 0, NULL, "", 1, &object, NULL, NULL, NULL)) ||
           clReleaseProgram(object);
}

#define DESC(...) bench_context(), (&(oclet_program_desc){__VA_ARGS__})

// clang-format off
PAIR(cached, use(oclet_program_build(DESC(.source = w->source))), build_bare(bare_program_of_source(w->source)))
PAIR(uncached, use(oclet_program_build(DESC(.source = w->source, .cache.off = true))), build_bare(bare_program_of_source(w->source)))
PAIR(in_the_background, use(oclet_program_start(DESC(.source = w->source, .cache.off = true), NULL, NULL)),
     build_bare(bare_program_of_source(w->source)))
PAIR(binaries, use(oclet_program_build(DESC(.binaries = &w->binary, 1))), build_bare(bare_program_of_binary(w->binary)))
PAIR(save, oclet_program_save(w->program, "saved", NULL), replace_binary(w))
PAIR(load, use(oclet_program_load(bench_context(), "saved")), build_bare(bare_program_load("binary")))
PAIR(compile_and_link, link_ours(w), link_bare(w))
// clang-format on

static void time_program(int kernel_count, const char *detail) {
    static const pair *const pairs[] = {&cached, &uncached, &in_the_background, &binaries,
                                        &save,   &load,     &compile_and_link};
    workbench w;
    for (int i = 0, length = 0; i < kernel_count; i++)
        length += snprintf(w.source + length, sizeof w.source - (size_t)length,
                           "kernel void k%d(global float *y, float a) { y[get_global_id(0)] *= a + %d; }\n", i, i);
    w.program = oclet_program_build(DESC(.source = w.source));
    MUST(oclet_program_binary(w.program, 0, &w.binary));
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        pair_time(pairs[i], &w, 1, detail);
}

BENCH(build) {
    folder_enter();
    time_program(1, "1 kernel");
    time_program(23, "23 kernels");
    folder_leave();
}
