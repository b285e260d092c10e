#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MIN_SAMPLES = 5, MAX_SAMPLES = 1001 };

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

static double time_once(const bench_contender *contender) {
    if (contender->prepare)
        contender->prepare(contender->data);
    double start = bench_now();
    contender->run(contender->data);
    return bench_now() - start;
}

void bench_time(bench_contender *contenders, size_t count, double budget_seconds) {
    double(*samples)[MAX_SAMPLES] = calloc(count, sizeof *samples);
    REQUIRE(samples);
    for (size_t i = 0; i < count; i++)
        time_once(&contenders[i]);
    size_t taken = 0;
    for (double end = bench_now() + budget_seconds;
         taken < MIN_SAMPLES || (taken < MAX_SAMPLES && bench_now() < end);) {
        // Forwards and backwards from each start, as a run is affected by the one before it.
        for (size_t turn = 0; turn < count; turn++) {
            size_t i = (taken / 2 + (taken % 2 ? count - turn : turn)) % count;
            samples[i][taken] = time_once(&contenders[i]);
        }
        taken++;
    }
    for (size_t i = 0; i < count; i++)
        contenders[i].seconds = bench_median(samples[i], taken);
    free(samples);
}

void bench_report(const char *title, const bench_contender *contenders, size_t count, double per_run, double bytes) {
    printf("  %-34s", title);
    for (size_t i = 0; i < count; i++) {
        double seconds = contenders[i].seconds / per_run;
        bool brief = contenders[0].seconds / per_run < 1e-3;
        printf("%s%s %8.*f %s", i > 0 ? " | " : "", contenders[i].name, brief ? 2 : 3, seconds * (brief ? 1e6 : 1e3),
               brief ? "us" : "ms");
        if (bytes > 0)
            printf(" %5.1f GB/s", bytes / seconds * 1e-9);
        if (i > 0)
            printf(" %5.2fx", contenders[0].seconds / contenders[i].seconds);
    }
    printf("\n");
}
