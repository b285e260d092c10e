/* How evenly a parallel-for shares out work. The devices are models that sleep, so any machine can have any mix. */
#include "bench.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_WORKERS = 4, ITEMS = 1 << 20, RUNS = 5 };

typedef struct model {
    const char *name;
    double speeds[MAX_WORKERS];
    double compile_seconds; // at the last worker's first launch
    bool uneven;            // most of the work is in the middle fifth
    size_t count;
} model;

typedef struct trial {
    const model *model;
    double seconds_at_speed_1;
    size_t size;
} trial;

// The part of the work that lies before that item.
static double work_before(const model *self, size_t item) {
    double x = (double)item / (double)self->count;
    return self->uneven ? 0.2 * x + 0.8 * fmin(fmax(5 * x - 2, 0), 1) : x;
}

static oclet_status sleep_through(const oclet_chunk *chunk) {
    const trial *self = chunk->user;
    bool *has_compiled = chunk->worker->state;
    double work = work_before(self->model, chunk->first + chunk->count) - work_before(self->model, chunk->first);
    double seconds = work * self->seconds_at_speed_1 / self->model->speeds[chunk->worker->index];
    if (!*has_compiled && chunk->worker->index == self->size - 1)
        seconds += self->model->compile_seconds;
    *has_compiled = true;
    usleep((useconds_t)(seconds * 1e6));
    return OCLET_OK;
}

static void run_model(const model *chosen, double ideal_seconds) {
    oclet_device *devices[MAX_WORKERS];
    trial self = {chosen};
    for (; self.size < MAX_WORKERS && chosen->speeds[self.size] > 0; self.size++) {
        devices[self.size] = oclet_context_get_info(bench_context())->devices[0];
        self.seconds_at_speed_1 += ideal_seconds * chosen->speeds[self.size];
    }
    oclet_team *team = oclet_team_create(&(oclet_team_desc){"", devices, self.size, .state_bytes = sizeof(bool)});
    double ratios[1 + RUNS];
    for (size_t run = 0; run < COUNT_OF(ratios); run++) {
        double start = bench_now();
        MUST(oclet_parallel_for(team, &(oclet_for_desc){"", chosen->count, sleep_through, &self}));
        ratios[run] = (bench_now() - start) / ideal_seconds;
    }
    printf("  %-50s first run %.2f | later runs %.2f\n", chosen->name, ratios[0], bench_median(ratios + 1, RUNS));
    MUST(oclet_team_close(team));
}

BENCH(team_model) {
    static const model models[] = {
        {"two alike", {1, 1}, .count = ITEMS},
        {"four alike", {1, 1, 1, 1}, .count = ITEMS},
        {"speeds 8, 4, 2 and 1", {8, 4, 2, 1}, .count = ITEMS},
        {"speeds 1 and 200", {1, 200}, .count = ITEMS},
        {"speeds 20 and 1, 50 items", {20, 1}, .count = 50},
        {"two alike, one compiling for half the run", {1, 1}, 0.1, .count = ITEMS},
        {"two alike, uneven items", {1, 1}, .uneven = true, .count = ITEMS},
        {"four alike, uneven items", {1, 1, 1, 1}, .uneven = true, .count = ITEMS},
        {"speeds 10 and 1, uneven items", {10, 1}, .uneven = true, .count = ITEMS},
    };
    printf("  time over that of a perfect share, which is 200 ms\n");
    for (size_t i = 0; i < COUNT_OF(models); i++)
        run_model(&models[i], 0.2);
}
