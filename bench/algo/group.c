/* Kernels written with <oclet/group.cl>, beside the same in CUDA and CUB, and beside what users write by hand. */
#include "algo/group_peers.h"
#include "algo/peers.h"

#include <stdlib.h>

static const char source[] = "#include <oclet/group.cl>\n"
                             "#define KERNEL(name) kernel void name(global float *out, global const float *in)\n"
                             "#define ITEM in[get_global_id(0)]\n"
                             "KERNEL(add) { oclet_atomic_add_float(out, ITEM); }\n"
                             "KERNEL(reduce) {\n"
                             "    local oclet_group_scratch scratch;\n"
                             "    float sum = oclet_group_reduce_add_float(scratch, ITEM);\n"
                             "    if (get_local_id(0) == 0) out[get_group_id(0)] = sum;\n"
                             "}\n"
                             "KERNEL(scan) {\n"
                             "    local oclet_group_scratch scratch;\n"
                             "    out[get_global_id(0)] = oclet_group_scan_inclusive_add_float(scratch, ITEM);\n"
                             "}\n"
                             "KERNEL(reduce_by_hand) {\n"
                             "    local float sums[256];\n"
                             "    uint id = get_local_id(0);\n"
                             "    sums[id] = ITEM;\n"
                             "    for (uint step = 128; step > 0; step /= 2) {\n"
                             "        barrier(CLK_LOCAL_MEM_FENCE);\n"
                             "        if (id < step) sums[id] += sums[id + step];\n"
                             "    }\n"
                             "    if (id == 0) out[get_group_id(0)] = sums[0];\n"
                             "}\n"
                             "KERNEL(scan_by_hand) {\n"
                             "    local float sums[2][256];\n"
                             "    uint id = get_local_id(0), side = 0;\n"
                             "    sums[0][id] = ITEM;\n"
                             "    for (uint step = 1; step < 256; step *= 2, side ^= 1) {\n"
                             "        barrier(CLK_LOCAL_MEM_FENCE);\n"
                             "        sums[side ^ 1][id] = sums[side][id] + (id >= step ? sums[side][id - step] : 0);\n"
                             "    }\n"
                             "    out[get_global_id(0)] = sums[side][id];\n"
                             "}\n";

// Every item is 1. It runs in CUDA if it has no kernel.
typedef struct problem {
    group_job job;
    size_t count;
    oclet_kernel *kernel;
    oclet_buffer *out, *in;
    float *cuda_out, *cuda_in;
} problem;

static void run(void *data) {
    const problem *self = data;
    if (self->kernel)
        MUST(oclet_run(bench_queue(), self->kernel, OCLET_LAUNCH(OCLET_GLOBAL(self->count), .local = {PEER_GROUP}),
                       self->out, self->in) ||
             oclet_queue_finish(bench_queue()));
    else
        ((void (*)(group_job, float *, const float *, size_t))bench_cuda_function("cuda_group_job"))(
            self->job, self->cuda_out, self->cuda_in, self->count);
}

static void clear_total(void *data) {
    const problem *self = data;
    const float zero = 0;
    if (self->kernel)
        MUST(oclet_write(bench_queue(), self->out, 0, 1, &zero, NULL) || oclet_queue_finish(bench_queue()));
    else
        bench_cuda_copy(self->cuda_out, &zero, sizeof zero);
}

static void check(problem *self, float *found) {
    size_t results = self->job == JOB_ATOMIC_ADD ? 1 : self->job == JOB_REDUCE ? self->count / PEER_GROUP : self->count;
    clear_total(self);
    run(self);
    if (self->kernel)
        MUST(oclet_read(bench_queue(), self->out, 0, results, found, NULL));
    else
        bench_cuda_copy(found, self->cuda_out, results * sizeof *found);
    for (size_t i = 0; i < results; i++)
        REQUIRE(found[i] == (float)(self->job == JOB_SCAN ? i % PEER_GROUP + 1 : self->count / results));
}

static void compete(group_job job, size_t count, const char *name, const char *by_hand) {
    float *items = malloc(count * sizeof *items);
    REQUIRE(items);
    for (size_t i = 0; i < count; i++)
        items[i] = 1;
    oclet_program *program = oclet_program_build(bench_context(), &(oclet_program_desc){.source = source});
    const oclet_buffer_desc ones = {.type = OCLET_FLOAT, .count = count, .data = items};
    problem ours = {job, count, oclet_program_kernel(program, name), oclet_buffer_create(bench_context(), &ones),
                    oclet_buffer_create(bench_context(), &ones)};
    REQUIRE(ours.kernel && ours.out && ours.in);
    problem plain = ours, cuda = {job, count};
    void (*prepare)(void *) = job == JOB_ATOMIC_ADD ? clear_total : NULL;
    bench_contender contenders[3] = {{"oclet", run, prepare, &ours}};
    size_t entered = 1;
    if (bench_has_cuda()) {
        cuda.cuda_out = bench_cuda_allocate(count * sizeof *items);
        cuda.cuda_in = bench_cuda_allocate(count * sizeof *items);
        bench_cuda_copy(cuda.cuda_in, items, count * sizeof *items);
        contenders[entered++] = (bench_contender){job == JOB_ATOMIC_ADD ? "CUDA" : "CUB", run, prepare, &cuda};
    }
    if (by_hand) {
        REQUIRE(plain.kernel = oclet_program_kernel(program, by_hand));
        contenders[entered++] = (bench_contender){"by hand", run, prepare, &plain};
    }
    for (size_t i = 0; i < entered; i++)
        check(contenders[i].data, items);
    bench_time(contenders, entered, 0.2);
    bench_report(bench_title("%s, %zu floats", name, count), contenders, entered, 1, 0);
    if (cuda.cuda_in) {
        bench_cuda_free(cuda.cuda_out);
        bench_cuda_free(cuda.cuda_in);
    }
    oclet_release(ours.out);
    oclet_release(ours.in);
    oclet_release(program);
    free(items);
}

BENCH(group_header) {
    compete(JOB_ATOMIC_ADD, 1 << 20, "add", NULL);
    compete(JOB_REDUCE, bench_large_count() / 4, "reduce", "reduce_by_hand");
    compete(JOB_SCAN, bench_large_count() / 4, "scan", "scan_by_hand");
}
