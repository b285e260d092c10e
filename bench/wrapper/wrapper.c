/* A generated wrapper's launch beside oclet_run's, of the same kernel. */
#include "bench.h"

#include "wrapped.cl.h"

enum { ITEMS = 256, LAUNCHES = 2000 };

typedef struct adder {
    wrapped_kernels kernels;
    size_t items;
    oclet_buffer *sums;
    cl_uint runs;
} adder;

static const wrapped_Step step = {1, 3};

static void run_wrapper(void *data) {
    adder *self = data;
    oclet_queue *queue = bench_queue();
    for (unsigned i = 0; i < LAUNCHES; i++)
        MUST(wrapped_add(queue, &self->kernels, OCLET_RANGE(self->items), self->sums, 1U, step));
    MUST(oclet_queue_finish(queue));
    self->runs++;
}

static void run_macro(void *data) {
    adder *self = data;
    oclet_queue *queue = bench_queue();
    for (unsigned i = 0; i < LAUNCHES; i++)
        MUST(oclet_run(queue, self->kernels.add, OCLET_RANGE(self->items), self->sums, 1U, OCLET_VALUE(step)));
    MUST(oclet_queue_finish(queue));
    self->runs++;
}

static void time_launches(const char *title, wrapped_kernels kernels, size_t items) {
    adder adders[] = {{kernels, items}, {kernels, items}};
    for (size_t i = 0; i < COUNT_OF(adders); i++)
        adders[i].sums = oclet_buffer_create(bench_context(), &(oclet_buffer_desc){.type = OCLET_UINT, .count = ITEMS});
    bench_contender contenders[] = {{"wrapper", run_wrapper, .data = &adders[0]},
                                    {"oclet_run", run_macro, .data = &adders[1]}};
    bench_time(contenders, COUNT_OF(contenders), 1);
    bench_report(title, contenders, COUNT_OF(contenders), LAUNCHES, 0);
    for (size_t i = 0; i < COUNT_OF(adders); i++) {
        cl_uint sums[ITEMS];
        MUST(oclet_read(bench_queue(), adders[i].sums, 0, ITEMS, sums, NULL));
        for (size_t k = 0; k < ITEMS; k++)
            REQUIRE(sums[k] == (k < items ? adders[i].runs * LAUNCHES * 3 : 0));
    }
}

BENCH(wrapper) {
    const wrapped_kernels kernels = wrapped_kernels_build(bench_context());
    time_launches("queued, 3 arguments", kernels, ITEMS);
    time_launches("no items, so no driver", kernels, 0);
}
