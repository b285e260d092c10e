#include "program/group.h"

#include <string.h>

enum {
    SMALL_RANGE = 4096,    // items: too few for the group size to matter as much as a second launch
    LARGE_RANGE = 1 << 22, // so many that a second launch costs nothing beside a mediocre group size
    GOOD_GROUP = 64,
    GPU_GROUP = 256,
    STACK_GROUP = 256,
    MIN_BODY_WIDTH = 32,
    MIN_BODY_GROUPS = 64, // across dimension 0, so that the tail stays a small part of the work
    MANY_ROWS = 1 << 14,  // so many that a group for each costs more than a second launch
    STOCK_STEP = 8,       // between the sizes that passing ranges get
};

static bool is_cpu(const range_setting *setting) {
    return setting->device->type == OCLET_DEVICE_CPU;
}

static size_t full_group(const range_setting *setting) {
    size_t largest = setting->limits->max_group_size;
    return is_cpu(setting) ? largest : MIN(largest, GPU_GROUP);
}

// A power of two: `width` items across if they fit, and the rest of a full group down as far as `rows` allows.
static void choose_group(const range_setting *setting, size_t width, size_t rows, size_t local[3]) {
    size_t full = full_group(setting);
    local[0] = MAX(power_of_two_floor(MIN(MIN(width, full), setting->device->max_group_shape[0])), 1);
    rows = MIN(MIN(rows, setting->device->max_group_shape[1]), MIN(full, GPU_GROUP) / local[0]);
    local[1] = MAX(power_of_two_floor(rows), 1);
    local[2] = 1;
}

void group_round_up(const range_setting *setting, range_plan *plan) {
    range_part *range = &plan->parts[0];
    if (!range->local[0])
        choose_group(setting, range->global[1] > 1 ? MIN_BODY_WIDTH : GPU_GROUP, range->global[1], range->local);
    for (unsigned d = 0; d < 3; d++)
        range->global[d] = divide_up(range->global[d], range->local[d]) * range->local[d];
}

// A CPU driver compiles the kernel again for each group size, so there every tail runs in groups of 1.
void group_cut_tails(const range_setting *setting, range_plan *plan) {
    for (unsigned d = 0; d < plan->rank; d++) {
        size_t left_over = plan->parts[0].local[d] > 1 ? plan->parts[0].global[d] % plan->parts[0].local[d] : 0;
        for (unsigned i = 0, count = left_over == 0 ? 0 : is_cpu(setting) ? 1 : plan->part_count; i < count; i++) {
            range_part *body = &plan->parts[i], *tail = &plan->parts[plan->part_count++];
            *tail = *body;
            body->global[d] -= left_over;
            tail->offset[d] += body->global[d];
            tail->global[d] = tail->local[d] = left_over;
            if (is_cpu(setting))
                tail->local[0] = tail->local[1] = tail->local[2] = 1;
        }
    }
}

// With no group size, a driver must use one that divides the count, and falls as far as 1.
static bool is_awkward(const range_plan *plan) {
    size_t width = plan->parts[0].global[0];
    if (plan->items <= SMALL_RANGE || width % GOOD_GROUP == 0 || width < MIN_BODY_WIDTH)
        return false;
    for (uint32_t group = GPU_GROUP; plan->items < LARGE_RANGE && group >= GOOD_GROUP; group--)
        if ((uint32_t)width % group == 0)
            return false;
    return true;
}

// How many rows of a tall, narrow range make a group, whatever divides the height; 0 for any other range.
static size_t rows_in_a_group(const range_setting *setting, const range_plan *plan) {
    size_t width = plan->parts[0].global[0], height = plan->parts[0].global[1];
    const size_t *most = setting->device->max_group_shape;
    bool is_wide = width > most[0] || (is_cpu(setting) && width >= MIN_BODY_WIDTH);
    if (height == 1 || is_wide || plan->items / width < MANY_ROWS)
        return 0;
    size_t rows = MIN(MIN(full_group(setting) / width, most[1]), MIN(height, MANY_ROWS / MIN_BODY_GROUPS));
    rows = power_of_two_floor(rows);
    return rows > 1 ? rows : 0;
}

static void split_if_awkward(const range_setting *setting, range_plan *plan) {
    range_part *body = &plan->parts[0];
    size_t width = body->global[0], height = body->global[1], rows = rows_in_a_group(setting, plan);
    if (rows == 0 && !is_awkward(plan))
        return;
    if (width <= MIN(full_group(setting), setting->device->max_group_shape[0])) // whole rows leave nothing over
        memcpy(body->local, (size_t[]){width, MAX(rows, 1), 1}, sizeof body->local);
    else
        choose_group(setting, is_cpu(setting) ? MAX(width / MIN_BODY_GROUPS, MIN_BODY_WIDTH) : width, height & -height,
                     body->local);
    group_cut_tails(setting, plan);
}

// Of lines of 1, 8, 64 and so on, the one that takes the fewest groups and still occupies every core.
static void choose_stock_group(const range_setting *setting, range_plan *plan) {
    range_part *body = &plan->parts[0];
    unsigned longer = body->global[2] > body->global[1] ? 2 : 1;
    unsigned d = body->global[0] < STOCK_STEP && body->global[longer] > GOOD_GROUP ? longer : 0;
    size_t count = body->global[d], lines = plan->items / count, fewest = plan->items;
    size_t most = MIN(MIN(setting->limits->max_group_size, setting->device->max_group_shape[d]), count);
    most = MIN(most, plan->items / MAX(setting->device->compute_units, 1));
    body->local[0] = body->local[1] = body->local[2] = 1;
    for (size_t size = STOCK_STEP; size <= (lines > 1 ? MIN(most, GOOD_GROUP) : most); size *= STOCK_STEP) {
        size_t left_over = count % size,
               groups = (count / size + left_over) * lines + (left_over ? GROUPS_A_LAUNCH : 0);
        if (groups < fewest && (left_over == 0 || setting->freedom == OCLET_FREE)) {
            fewest = groups;
            body->local[d] = size;
        }
    }
    group_cut_tails(setting, plan);
}

// A driver has few group sizes for these.
static bool has_only_powers_of_two(const range_plan *plan) {
    return plan->items == power_of_two_floor(plan->items);
}

void group_choose_dividing(const range_setting *setting, range_plan *plan) {
    range_part *range = &plan->parts[0];
    size_t room = MIN(setting->limits->max_group_size, STACK_GROUP);
    for (unsigned d = 0; d < 3; d++) {
        size_t size = MAX(MIN(MIN(room, range->global[d]), setting->device->max_group_shape[d]), 1);
        while (range->global[d] % size != 0)
            size--;
        range->local[d] = size;
        room /= size;
    }
}

void group_follow_rule(const range_setting *setting, bool is_passing, range_plan *plan) {
    if (plan->parts[0].local[0]) // it was rounded up to these
        return;
    if (is_passing && !(has_only_powers_of_two(plan) && plan->items > SMALL_RANGE))
        choose_stock_group(setting, plan);
    else if (setting->freedom == OCLET_FREE && plan->items > SMALL_RANGE)
        split_if_awkward(setting, plan);
    if (setting->is_stack_bound && !plan->parts[0].local[0])
        group_choose_dividing(setting, plan);
}
