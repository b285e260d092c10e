/* What `oclet bench` times, and at which size. */
#pragma once

#include "../tool.h"
#include "core/trial.h"

typedef enum bench_group { GROUP_TRANSFER, GROUP_LAUNCH, GROUP_ALGORITHM, GROUP_SWEEP, GROUP_COUNT } bench_group;
extern const char *const group_names[GROUP_COUNT];

typedef struct measure {
    bench_group group;
    const workload *work;
    unsigned launches;
    const char *title; /* in place of the workload's */
} measure;

extern const measure measures[];
extern const size_t measure_count;

const char *measure_title(const measure *self);

/* The most items that every measure has room for. */
size_t most_items(const oclet_device_info *device);

/* Enough to show the device's speed, and few enough for a quick run. */
size_t default_items(oclet_queue *queue, bench_group group);

/* The sizes that a group is measured at, in rising order, and how many there are: `items`, and for the sweep the powers
 * of two below it too. */
enum { MAX_SIZES = 32 };
size_t list_sizes(bench_group group, size_t items, size_t sizes[MAX_SIZES]);

typedef struct figure {
    size_t items;
    double seconds;          /* the median, for a run or for one of its launches */
    double bytes_per_second; /* either may be 0, if it says nothing */
    double items_per_second;
} figure;

oclet_status measure_take(const measure *self, oclet_queue *queue, size_t items, double budget_seconds, figure *result);
