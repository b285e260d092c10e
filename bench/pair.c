#include "pair.h"

typedef struct repetition {
    const pair *timed;
    workbench *w;
    size_t repeats;
} repetition;

static void repeat_ours(void *data) {
    const repetition *self = data;
    for (size_t i = 0; i < self->repeats; i++)
        MUST(self->timed->ours(self->w));
    MUST(oclet_queue_finish(bench_queue()));
}

static void repeat_bare(void *data) {
    const repetition *self = data;
    for (size_t i = 0; i < self->repeats; i++)
        MUST(self->timed->bare(self->w));
    MUST(clFinish(bench_bare_queue()));
}

void pair_time(const pair *timed, workbench *w, size_t repeats, const char *detail) {
    repetition both = {timed, w, repeats};
    bench_contender contenders[] = {{"oclet", repeat_ours, .data = &both}, {"bare", repeat_bare, .data = &both}};
    bench_time(contenders, COUNT_OF(contenders), 0.05);
    bench_report(bench_title("%s%s%s", timed->name, detail ? ", " : "", detail ? detail : ""), contenders,
                 COUNT_OF(contenders), (double)repeats, 0);
}

int made_and_released(void *object) {
    oclet_release(object);
    return !object;
}
