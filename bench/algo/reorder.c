/* Sorts in the user's own order, and a random gather, beside CUB, Thrust and Boost.Compute. */
#include "peers.h"
#include "reorder_peers.h"

#include <stdlib.h>

typedef enum job { BY_LESS, BY_EXPRESSION, INDICES, GATHER, JOBS } job;

// The peers have no sort by an expression, so their comparator stands in for it.
static const struct {
    const char *title, *cuda;
    void (*boost)(void *data);
} jobs[JOBS] = {
    {"copy, and sort by less", "cuda_sort_by_less", boost_sort_by_less},
    {"copy, and sort by an expression", "cuda_sort_by_less", boost_sort_by_less},
    {"the indices that would sort"},
    {"gather", "cuda_gather", boost_gather},
};

typedef struct problem {
    job job;
    size_t count;
    oclet_buffer *items, *out;
} problem;

static void run(void *data) {
    const problem *self = data;
    oclet_queue *queue = bench_queue();
    const oclet_sort_desc sorts[] = {{self->out, .less = "a >> 4 < b >> 4"},
                                     {self->out, .expression = "x >> 4"},
                                     {self->items, .indices = self->out}};
    const oclet_evaluate_desc gather = {self->out, "t(k)",
                                        OCLET_INPUTS(OCLET_INPUT("k", self->items), OCLET_TABLE("t", self->items))};
    if (self->job < INDICES)
        MUST(oclet_copy(queue, self->out, 0, self->items, 0, self->count, NULL));
    MUST(self->job == GATHER ? oclet_evaluate(queue, &gather, NULL) : oclet_sort(queue, &sorts[self->job], NULL));
    MUST(oclet_queue_finish(queue));
}

static void check(problem *self, const uint32_t *items, uint32_t *found) {
    run(self);
    MUST(oclet_read(bench_queue(), self->out, 0, self->count, found, NULL));
    uint32_t difference = 0;
    for (size_t i = 0, last = 0; i < self->count; i++) {
        uint32_t item = self->job == INDICES ? items[found[i]] : found[i];
        REQUIRE(self->job == GATHER ? item == items[items[i]] : item >> 4 >= last);
        difference += item - items[i];
        last = item >> 4;
    }
    REQUIRE(self->job == GATHER || difference == 0);
}

static oclet_buffer *upload(size_t count, const uint32_t *items) {
    return oclet_buffer_create(bench_context(),
                               &(oclet_buffer_desc){.type = OCLET_UINT, .count = count, .data = items});
}

static void compare(size_t count) {
    size_t bytes = count * sizeof(uint32_t);
    uint32_t *items = malloc(2 * bytes);
    REQUIRE(items);
    uint64_t state = 1;
    for (size_t i = 0; i < count; i++) {
        state = state * UINT64_C(6364136223846793005) + 1;
        items[i] = (uint32_t)((state >> 32) % count);
    }
    // A buffer whose handle is given out is no longer as fast, so Boost has its own.
    oclet_buffer *all[] = {upload(count, items), upload(count, NULL), upload(count, items), upload(count, NULL)};
    problem self = {0, count, all[0], all[1]};
    reorder_data boost = {bench_bare_queue(), oclet_buffer_handle(all[2]), oclet_buffer_handle(all[3]), count};
    reorder_data cuda = {.count = count};
    if (bench_has_cuda()) {
        bench_cuda_copy(cuda.items = bench_cuda_allocate(bytes), items, bytes);
        cuda.out = bench_cuda_allocate(bytes);
    }
    for (; self.job < JOBS; self.job++) {
        bench_contender contenders[3] = {{"oclet", run, .data = &self},
                                         {"Boost", jobs[self.job].boost, .data = &boost}};
        size_t entrants = jobs[self.job].boost ? 2 + bench_has_cuda() : 1;
        if (entrants > 2)
            contenders[2] =
                (bench_contender){"CUDA", (void (*)(void *))bench_cuda_function(jobs[self.job].cuda), .data = &cuda};
        check(&self, items, items + count);
        for (size_t i = 0; i < entrants; i++) // in turns, each run would include a switch between two contexts
            bench_time(&contenders[i], 1, 0.01);
        bench_report(bench_title("%s, %zu", jobs[self.job].title, count), contenders, entrants, 1, 0);
    }
    if (bench_has_cuda()) {
        bench_cuda_free(cuda.items);
        bench_cuda_free(cuda.out);
    }
    for (size_t i = 0; i < COUNT_OF(all); i++)
        oclet_release(all[i]);
    free(items);
}

BENCH(reorder) {
    compare(MIN(bench_large_count(), (size_t)1 << 26));
    compare((size_t)1 << 20);
    compare(1000);
}
