#include "program/tuning/steady.h"

#include "program/group.h"

#include <string.h>

enum {
    STEADY_AT_ONCE = 2,
    GROUPS_A_COMPILE = 1 << 23, // that PoCL runs in the time that it compiles a small kernel
    GROUPS_TO_BE_STEADY = GROUPS_A_COMPILE / 8,
};

known_range *history_find(range_history *self, const size_t global[3]) {
    for (size_t i = 0; i < MIN(self->count, KNOWN_RANGES); i++)
        if (memcmp(self->ranges[i].global, global, sizeof self->ranges[i].global) == 0)
            return &self->ranges[i];
    known_range *added = &self->ranges[self->count++ % KNOWN_RANGES];
    *added = (known_range){{global[0], global[1], global[2]}, .is_steady = self->count <= STEADY_AT_ONCE};
    return added;
}

// A range that has come again is likely to stay, so it need not have wasted a whole compile.
bool history_promote(known_range *range, const range_plan *plan) {
    uint64_t enough = range->groups > 0 ? GROUPS_TO_BE_STEADY : GROUPS_A_COMPILE;
    range->groups += (uint64_t)(plan->part_count - 1) * GROUPS_A_LAUNCH;
    for (const range_part *part = plan->parts; part < plan->parts + plan->part_count; part++) {
        if (!part->local[0])
            return range->is_steady = true;
        range->groups +=
            part->global[0] / part->local[0] * (part->global[1] / part->local[1]) * (part->global[2] / part->local[2]);
    }
    return range->is_steady = range->groups >= enough;
}
