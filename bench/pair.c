#include "pair.h"

typedef struct repetition {
    int (*once)(workbench *w);
    workbench *w;
    size_t repeats;
    bool is_bare;
} repetition;

static void repeat(void *data) {
    const repetition *self = data;
    for (size_t i = 0; i < self->repeats; i++)
        MUST(self->once(self->w));
    MUST(self->is_bare ? clFinish(bench_bare_queue()) : (int)oclet_queue_finish(bench_queue()));
}

void pair_time(const pair *timed, workbench *w, size_t repeats, const char *detail) {
    bench_contender contenders[] = {
        {"oclet", repeat, .data = &(repetition){timed->ours, w, repeats}},
        {"bare", repeat, .data = &(repetition){timed->bare, w, repeats, true}},
        {timed->scale_name, repeat, .data = &(repetition){timed->for_scale, w, repeats, true}, .for_scale = true},
    };
    size_t count = timed->for_scale ? 3 : 2;
    bench_time(contenders, count, 0.05);
    bench_report(bench_title("%s%s%s", timed->name, detail ? ", " : "", detail ? detail : ""), contenders, count,
                 (double)repeats, 0);
}

int made_and_released(void *object) {
    oclet_release(object);
    return !object;
}
