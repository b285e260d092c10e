/* Reduce, scan, select, evaluate and random beside Boost.Compute, and beside CUB and cuRAND on an NVIDIA card. */
#include "passes_peers.h"
#include "peers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void finish(const pass_data *self, oclet_status status) {
    MUST(status || oclet_queue_finish(self->queue));
}

static void reduce(void *data) {
    pass_data *self = data;
    uint32_t sum;
    MUST(oclet_reduce(self->queue, &(oclet_reduce_desc){.in = self->in, .result = &sum}, NULL));
    self->result = sum;
}

static void scan(void *data) {
    const pass_data *self = data;
    finish(self, oclet_scan(self->queue, &(oclet_scan_desc){.in = self->in, .out = self->out}, NULL));
}

static void select_odd(void *data) {
    pass_data *self = data;
    size_t passed;
    oclet_select_desc desc = {.in = self->in, .out = self->out, .predicate = "x % 2 == 1", .result = &passed};
    MUST(oclet_select(self->queue, &desc, NULL));
    self->result = passed;
}

static void evaluate(void *data) {
    const pass_data *self = data;
    oclet_evaluate_desc desc = {self->out, "3 * x + 1", OCLET_INPUTS(OCLET_INPUT("x", (oclet_buffer *)self->in))};
    finish(self, oclet_evaluate(self->queue, &desc, NULL));
}

static void draw(void *data) {
    const pass_data *self = data;
    finish(self, oclet_random(self->queue, &(oclet_random_desc){.out = self->out}, NULL));
}

static void copy(void *data) {
    const pass_data *self = data;
    MUST(clEnqueueCopyBuffer(self->queue, self->in, self->out, 0, 0, self->count * sizeof(cl_uint), 0, NULL, NULL) ||
         clFinish(self->queue));
}

typedef struct work {
    const char *title;
    void (*ours)(void *data), (*boost)(void *data);
    const char *cuda_name, *cuda_function;
    oclet_type out_type;
} work;

static const work works[] = {
    {"reduce to the host", reduce, boost_reduce, "CUB", "cuda_reduce", OCLET_UINT},
    {"exclusive scan", scan, boost_scan, "CUB", "cuda_scan", OCLET_UINT},
    {"select half", select_odd, boost_select, "CUB", "cuda_select", OCLET_UINT},
    {"evaluate 3 * x + 1", evaluate, boost_evaluate, "CUB", "cuda_evaluate", OCLET_UINT},
    {"uniform floats", draw, boost_random, "cuRAND", "cuda_random", OCLET_FLOAT},
};

static oclet_buffer *zeros(oclet_type type, size_t count) {
    return oclet_buffer_create(bench_context(), &(oclet_buffer_desc){.type = type, .count = count});
}

static void require_same_output(const pass_data *ours, oclet_buffer *theirs) {
    uint32_t differences;
    oclet_reduce_desc desc = {
        .in = ours->out, .expression = "x != y", OCLET_INPUTS(OCLET_INPUT("y", theirs)), .result = &differences};
    MUST(oclet_reduce(bench_queue(), &desc, NULL) || differences);
}

// `cuda` has memory only if there is a card.
static void compare(const work *chosen, oclet_buffer *in, pass_data cuda) {
    oclet_buffer *boost_out = zeros(OCLET_UINT, cuda.count);
    pass_data ours = {bench_queue(), in, zeros(chosen->out_type, cuda.count), cuda.count};
    pass_data boost = {bench_bare_queue(), oclet_buffer_handle(in), oclet_buffer_handle(boost_out), cuda.count};
    bench_contender contenders[] = {
        {"Oclet", chosen->ours, .data = &ours},
        {"Boost", chosen->boost, .data = &boost},
        {chosen->cuda_name, cuda.in ? (void (*)(void *))bench_cuda_function(chosen->cuda_function) : NULL,
         .data = &cuda},
    };
    // CUDA does not take turns, or each run would include the card's switch between the two contexts.
    bench_time(contenders, 2, 0.2);
    if (cuda.in)
        bench_time(&contenders[2], 1, 0.05);
    REQUIRE(ours.result == boost.result && (!cuda.in || ours.result == cuda.result));
    if (chosen->out_type == OCLET_UINT)
        require_same_output(&ours, boost_out);

    char title[64];
    snprintf(title, sizeof title, "%s, %zu", chosen->title, cuda.count);
    bench_report(title, contenders, cuda.in ? 3 : 2, 1, 0);
    oclet_release(ours.out);
    oclet_release(boost_out);
}

static void time_copy(oclet_buffer *in, size_t count) {
    oclet_buffer *out = zeros(OCLET_UINT, count);
    pass_data bare = {bench_bare_queue(), oclet_buffer_handle(in), oclet_buffer_handle(out), count};
    bench_contender contender = {"driver", copy, .data = &bare};
    bench_time(&contender, 1, 0.1);
    bench_report("a copy, for scale", &contender, 1, 1, 0);
    oclet_release(out);
}

static void compare_all(size_t count) {
    size_t bytes = count * sizeof(uint32_t);
    oclet_buffer *in = zeros(OCLET_UINT, count);
    MUST(oclet_random(bench_queue(), &(oclet_random_desc){.out = in}, NULL) || oclet_queue_finish(bench_queue()));
    pass_data cuda = {.count = count};
    if (bench_has_cuda()) {
        void *host = malloc(bytes);
        MUST(oclet_read(bench_queue(), in, 0, count, host, NULL));
        cuda.in = bench_cuda_allocate(bytes);
        cuda.out = bench_cuda_allocate(bytes);
        bench_cuda_copy(cuda.in, host, bytes);
        free(host);
    }
    for (size_t i = 0; i < COUNT_OF(works); i++)
        compare(&works[i], in, cuda);
    time_copy(in, count);
    if (cuda.in) {
        bench_cuda_free(cuda.in);
        bench_cuda_free(cuda.out);
    }
    oclet_release(in);
}

BENCH(algo_peers) {
    compare_all(bench_large_count());
    compare_all(1 << 20);
    compare_all(1000);
}

// Prints the time of the first call in a new context.
BENCH_CHILD(algo_first_call) {
    const work *chosen = &works[strtoul(argument, NULL, 10) % COUNT_OF(works)];
    pass_data ours = {bench_queue(), zeros(OCLET_UINT, 1 << 20), zeros(chosen->out_type, 1 << 20)};
    double start = bench_now();
    chosen->ours(&ours);
    printf("%g\n", bench_now() - start);
}

BENCH(algo_first_call) {
    for (size_t i = 0; i < COUNT_OF(works); i++) {
        bench_contender runs[] = {{"in a process"}, {"in the next"}};
        for (size_t run = 0; run < COUNT_OF(runs); run++)
            bench_run_child("algo_first_call", (char[]){(char)('0' + i), 0}, &runs[run].seconds, 1);
        bench_report(works[i].title, runs, COUNT_OF(runs), 1, 0);
    }
}
