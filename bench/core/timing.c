#include "timing.h"

#include <stdlib.h>
#include <time.h>

enum { MIN_SAMPLES = 5 };

double bench_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_median(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, compare);
    return samples[count / 2];
}

double bench_time_once(const bench_contender *contender) {
    if (contender->prepare)
        contender->prepare(contender->data);
    double start = bench_now();
    contender->run(contender->data);
    return bench_now() - start;
}

void bench_time(bench_contender *contenders, size_t count, double budget_seconds) {
    double samples[BENCH_MAX_CONTENDERS][BENCH_MAX_SAMPLES];
    if (count > BENCH_MAX_CONTENDERS)
        abort();
    for (size_t i = 0; i < count; i++)
        bench_time_once(&contenders[i]);
    size_t taken = 0;
    for (double end = bench_now() + budget_seconds;
         taken < MIN_SAMPLES || (taken < BENCH_MAX_SAMPLES && bench_now() < end);) {
        // Forwards and backwards from each start, as a run is affected by the one before it.
        for (size_t turn = 0; turn < count; turn++) {
            size_t i = (taken / 2 + (taken % 2 ? count - turn : turn)) % count;
            samples[i][taken] = bench_time_once(&contenders[i]);
        }
        taken++;
    }
    for (size_t i = 0; i < count; i++)
        contenders[i].seconds = bench_median(samples[i], taken);
}
