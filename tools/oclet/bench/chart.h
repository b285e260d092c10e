/* The sweep's curves, as a drawing in a page. */
#pragma once

#include "measure.h"

enum { CURVE_COUNT = 4 }; /* the sweep's measures: writes and then reads, of plain and then pinned memory */

typedef struct chart {
    size_t size_count;
    uint64_t bytes[MAX_SIZES]; /* rising */
    const char *names[CURVE_COUNT];
    double rates[CURVE_COUNT][MAX_SIZES]; /* in GB/s, or 0 where the measure failed */
} chart;

/* As SVG, with the sizes on a logarithmic axis. */
void chart_print(const chart *self);
