#include "report.h"

#include "bench.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define RATIO_LIMIT 1.2
enum { ALWAYS_LISTED = 5 };

// The first contender beside its fastest peer.
typedef struct comparison {
    const char *benchmark;
    char title[64], peer[32];
    double ratio, excess_seconds;
} comparison;

static const char *current;
static comparison *comparisons;
static size_t comparison_count;

const char *bench_title(const char *format, ...) {
    static char title[sizeof comparisons->title];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(title, sizeof title, format, arguments);
    va_end(arguments);
    return title;
}

void report_start(const char *benchmark) {
    printf("\n%s\n", current = benchmark);
}

static void remember(const char *title, const bench_contender *contenders, size_t count, double per_run) {
    const bench_contender *peer = NULL;
    for (size_t i = 1; i < count; i++)
        if (!contenders[i].for_scale && (!peer || contenders[i].seconds < peer->seconds))
            peer = &contenders[i];
    if (!peer)
        return;
    REQUIRE(comparisons = reallocarray(comparisons, comparison_count + 1, sizeof *comparisons));
    comparison *added = &comparisons[comparison_count++];
    *added = (comparison){current, .ratio = contenders[0].seconds / peer->seconds,
                          .excess_seconds = (contenders[0].seconds - peer->seconds) / per_run};
    snprintf(added->title, sizeof added->title, "%s", title);
    snprintf(added->peer, sizeof added->peer, "%s", peer->name);
}

void bench_report(const char *title, const bench_contender *contenders, size_t count, double per_run, double bytes) {
    printf("  %-33s ", title);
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
    remember(title, contenders, count, per_run);
}

static int worst_first(const void *a, const void *b) {
    double first = ((const comparison *)a)->ratio, second = ((const comparison *)b)->ratio;
    return (first < second) - (first > second);
}

void report_worst_ratios(void) {
    if (comparison_count == 0)
        return;
    qsort(comparisons, comparison_count, sizeof *comparisons, worst_first);
    size_t over = 0;
    while (over < comparison_count && comparisons[over].ratio > RATIO_LIMIT)
        over++;
    printf("\nThe worst ratios to the fastest peer: %zu of %zu are over %.1f\n", over, comparison_count, RATIO_LIMIT);
    for (size_t i = 0; i < comparison_count && (i < over || i < ALWAYS_LISTED); i++) {
        const comparison *row = &comparisons[i];
        printf("  %6.2fx %+11.2f us  %s: %s, beside %s\n", row->ratio, row->excess_seconds * 1e6, row->benchmark,
               row->title, row->peer);
    }
}
