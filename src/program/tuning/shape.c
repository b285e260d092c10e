#include "program/tuning/shape.h"

#include <string.h>

enum {
    SHAPE_HAS_SIZES = 1 << 12,
    LOG_BITS = 4,
    MOST_LOG = 12,
    GROUPS_A_CORE = 4,
    FEW_GROUPS = 1 << 16,
    CPU_TAIL_SHARE = 32, // of a dimension, at most, as a CPU runs a tail in groups of 1
};

typedef struct sizes {
    int log[3];
} sizes;

static int log_of(size_t count) {
    return 63 - __builtin_clzll(MAX(count, 1));
}

static group_shape pack(sizes of) {
    return (group_shape)(SHAPE_HAS_SIZES | of.log[0] | of.log[1] << LOG_BITS | of.log[2] << 2 * LOG_BITS);
}

static sizes unpack(group_shape packed) {
    int mask = (1 << LOG_BITS) - 1;
    return (sizes){{packed & mask, packed >> LOG_BITS & mask, packed >> 2 * LOG_BITS & mask}};
}

static int total(sizes of) {
    return of.log[0] + of.log[1] + of.log[2];
}

shape_space shape_space_of(const range_setting *setting, const range_plan *whole) {
    const oclet_device_info *device = setting->device;
    shape_space space = {.on_cpu = device->type == OCLET_DEVICE_CPU};
    size_t most = setting->limits->max_group_size;
    if (space.on_cpu)
        most = MIN(most, whole->items / GROUPS_A_CORE / MAX(device->compute_units, 1));
    for (unsigned d = 0; d < 3; d++)
        space.most[d] = MIN(log_of(MIN(whole->parts[0].global[d], device->max_group_shape[d])), MOST_LOG);
    space.most_items = MIN(log_of(most), space.most[0] + space.most[1] + space.most[2]);
    space.least_items = MIN(space.on_cpu ? 4 : 5, space.most_items);

    range_plan ruled = *whole, divided = *whole;
    group_follow_rule(setting, false, &ruled);
    group_choose_dividing(setting, &divided);
    const size_t *local = divided.parts[0].local;
    space.doubts_its_rule = ruled.part_count > 1 && whole->items / (local[0] * local[1] * local[2]) <= FEW_GROUPS;
    return space;
}

// Keeps the number of items as far as it can. What one dimension cannot take goes to the first that can.
static group_shape fit(const shape_space *space, sizes wanted) {
    int items = MIN(total(wanted), space->most_items);
    for (unsigned d = 0; d < 3; d++)
        wanted.log[d] = MIN(wanted.log[d], space->most[d]);
    while (total(wanted) > items) {
        int *largest = &wanted.log[wanted.log[1] > wanted.log[0]];
        --*(wanted.log[2] > *largest ? &wanted.log[2] : largest);
    }
    for (unsigned d = 0; d < 3; d++)
        wanted.log[d] = MIN(wanted.log[d] + items - total(wanted), space->most[d]);
    return pack(wanted);
}

// Whether a kernel walks memory along rows or down columns decides most of its speed, and between the two lie
// plateaus that small steps would not cross. A square costs either kind little, so it shows which way to leap.
typedef struct seed {
    unsigned rank; // the dimensions that a range must have, as bits
    sizes is;
    double risk;
    bool leaps; // from the seed before it
} seed;

static const seed gpu_seeds[] = {
    {3, {{5, 3, 0}}, 0.5},     {3, {{4, 4, 0}}, 1}, {3, {{2, 6, 0}}, 3, true}, {5, {{4, 0, 4}}, 1},
    {5, {{2, 0, 6}}, 3, true}, {0, {{7, 0, 0}}, 1}, {0, {{8, 0, 0}}, 1},
};
static const seed cpu_seeds[] = {
    {3, {{4, 4, 0}}, 1}, {3, {{2, 8, 0}}, 4, true}, {0, {{10, 0, 0}}, 1},
    {5, {{4, 0, 4}}, 2}, {5, {{2, 0, 8}}, 4, true}, {0, {{6, 0, 0}}, 1},
};

static size_t propose_seeds(const shape_space *space, group_shape best, shape_proposal *proposals) {
    const seed *seeds = space->on_cpu ? cpu_seeds : gpu_seeds;
    unsigned dimensions = 1 | (unsigned)(space->most[1] > 0) << 1 | (unsigned)(space->most[2] > 0) << 2;
    sizes leader = unpack(best);
    bool prefers_columns = leader.log[0] < MAX(leader.log[1], leader.log[2]);
    size_t count = 0;
    for (size_t i = 0; i < (space->on_cpu ? COUNT_OF(cpu_seeds) : COUNT_OF(gpu_seeds)); i++) {
        if ((seeds[i].rank & dimensions) != seeds[i].rank || (seeds[i].rank == 0 && prefers_columns))
            continue;
        group_shape from = seeds[i].leaps ? proposals[count - 1].is : SHAPE_BY_RULE;
        proposals[count++] = (shape_proposal){fit(space, seeds[i].is), seeds[i].risk, from};
    }
    return count;
}

// A step halves one dimension, doubles one, or does both. On a CPU each shape is compiled, so steps are twice as long.
static size_t propose_neighbours(const shape_space *space, group_shape best, shape_proposal *proposals) {
    enum { NEITHER = 3 };
    int step = space->on_cpu ? 2 : 1;
    size_t count = 0;
    for (unsigned shrunk = 0; shrunk <= NEITHER; shrunk++) {
        for (unsigned grown = 0; grown <= NEITHER; grown++) {
            sizes next = unpack(best);
            if (shrunk == grown || (shrunk < NEITHER && (next.log[shrunk] -= step) < 0) ||
                (grown < NEITHER && (next.log[grown] += step) > space->most[grown]))
                continue;
            if (total(next) >= space->least_items && total(next) <= space->most_items)
                proposals[count++] = (shape_proposal){pack(next), (1 << step) - 1};
        }
    }
    return count;
}

size_t group_shape_propose(const shape_space *space, group_shape best, shape_proposal proposals[MAX_PROPOSALS]) {
    size_t count = 0;
    if (space->doubts_its_rule)
        proposals[count++] = (shape_proposal){SHAPE_BY_DRIVER, 10};
    count += propose_seeds(space, best, proposals + count);
    return count + (best & SHAPE_HAS_SIZES ? propose_neighbours(space, best, proposals + count) : 0);
}

// A size a little under the one that was wanted does as well, and saves a launch if it divides the count.
static size_t fit_dimension(const range_setting *setting, size_t wanted, size_t count, bool is_passing) {
    bool may_split = setting->freedom == OCLET_FREE;
    for (size_t size = wanted; size > (may_split ? wanted * 3 / 4 : 0); size = is_passing ? size / 2 : size - 1)
        if (count % size == 0)
            return size;
    while (setting->device->type == OCLET_DEVICE_CPU && wanted > 1 && count % wanted > count / CPU_TAIL_SHARE)
        wanted /= 2;
    return wanted;
}

bool group_shape_apply(group_shape wanted, const range_setting *setting, bool is_passing, range_plan *plan) {
    range_part *whole = &plan->parts[0];
    if (!(wanted & SHAPE_HAS_SIZES))
        return wanted == SHAPE_BY_DRIVER && !is_passing && !setting->is_stack_bound;
    sizes logs = unpack(wanted);
    size_t local[3], room = setting->limits->max_group_size, asked = 1;
    for (unsigned d = 0; d < 3; d++) {
        size_t most = power_of_two_floor(MIN(MIN(room, whole->global[d]), setting->device->max_group_shape[d]));
        size_t size = MAX(MIN((size_t)1 << logs.log[d], most), 1);
        local[d] = size == 1 ? 1 : fit_dimension(setting, size, whole->global[d], is_passing);
        asked *= size;
        room >>= log_of(size);
    }
    if (local[0] * local[1] * local[2] * 4 <= asked)
        return false;
    memcpy(whole->local, local, sizeof local);
    group_cut_tails(setting, plan);
    return true;
}
