#include "contest.h"

#include <stdio.h>

bench_contender entrant_begin(entrant *self) {
    trial *own = &self->trial;
    own->queue = bench_queue();
    bench_contender contender = trial_begin(own, self->name);
    contender.for_scale = self->for_scale;
    MUST(own->status);
    if (!self->raw_run)
        return contender;
    own->work.run = self->raw_run;
    own->user = &self->raw;
    self->raw.queue = bench_bare_queue();
    self->raw.in = own->in ? oclet_buffer_handle(own->in) : NULL;
    self->raw.out = own->out ? oclet_buffer_handle(own->out) : NULL;
    self->raw.kernel = own->kernel ? oclet_kernel_handle(own->kernel) : NULL;
    return contender;
}

void contest(const char *title, entrant *entrants, size_t count, double budget_seconds) {
    bench_contender contenders[BENCH_MAX_CONTENDERS];
    REQUIRE(count <= COUNT_OF(contenders));
    for (size_t i = 0; i < count; i++)
        contenders[i] = entrant_begin(&entrants[i]);
    bench_time(contenders, count, budget_seconds);
    for (size_t i = 0; i < count; i++)
        MUST(trial_end(&entrants[i].trial));
    const trial *first = &entrants[0].trial;
    bench_report(title, contenders, count, first->launches, first->work.traffic * (double)first->count);
}

void contest_print_first_run(trial asked) {
    entrant only = {.trial = asked};
    bench_contender contender = entrant_begin(&only);
    printf("%g\n", bench_time_once(&contender));
    MUST(trial_end(&only.trial));
}
