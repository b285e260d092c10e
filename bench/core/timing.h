/* Contenders take turns within one run, so that a noisy machine treats them alike. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <oclet/base.h>

OCLET_BEGIN_DECLS

/* In seconds. */
double bench_now(void);
double bench_median(double *samples, size_t count);

enum { BENCH_MAX_CONTENDERS = 8, BENCH_MAX_SAMPLES = 1001 };

typedef struct bench_contender {
    const char *name;
    void (*run)(void *data);     /* timed; returns when the device has finished */
    void (*prepare)(void *data); /* optional, not timed, before each run */
    void *data;
    double seconds; /* the result: the median */
    bool for_scale; /* it does an easier job, such as one on pinned memory, so it is no peer */
} bench_contender;

double bench_time_once(const bench_contender *contender);

/* Warms each up, then times them in turns, for about `budget_seconds` in all but at least five times each. */
void bench_time(bench_contender *contenders, size_t count, double budget_seconds);

OCLET_END_DECLS
#endif
