/* The workloads of core/ beside their peers. Each entrant has memory of its own, and its result is checked. */
#pragma once

#include "bench.h"
#include "core/trial.h"

/* A trial's objects, for a run that goes past the library. Such a run finds them in its trial's `user`. */
typedef struct raw_objects {
    cl_command_queue queue;
    cl_mem in, out;
    cl_kernel kernel;
    const void *user;
} raw_objects;

typedef struct entrant {
    const char *name;
    trial trial;        /* needs no queue */
    trial_step raw_run; /* in place of the workload's run */
    bool for_scale;
    raw_objects raw;
} entrant;

/* Times the entrants in turns, and reports. */
void contest(const char *title, entrant *entrants, size_t count, double budget_seconds);

/* For contests that others join. trial_end must follow. */
bench_contender entrant_begin(entrant *self);

/* For a BENCH_CHILD: prints the seconds that the first run takes. */
void contest_print_first_run(trial asked);
