/* Which of a kernel's ranges are worth groups of their own on a CPU, whose driver compiles it again for each group
 * size. The others are passing, and share a few sizes (group.h). */
#pragma once

#include "program/range.h"

enum { KNOWN_RANGES = 32 };

typedef struct known_range {
    size_t global[3];
    uint64_t groups; /* that it has run while it was passing */
    bool is_steady;
} known_range;

/* Starts as {0}. */
typedef struct range_history {
    known_range ranges[KNOWN_RANGES];
    size_t count; /* ever; the oldest make room */
} range_history;

/* Enters the range if it is new. */
known_range *history_find(range_history *self, const size_t global[3]);

/* Counts the plan of a passing range. Says whether its own groups would by now be the cheaper, and it is steady. */
bool history_promote(known_range *range, const range_plan *plan);
