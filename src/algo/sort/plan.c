#include "algo/sort/plan.h"

#include "base/util.h"

enum {
    WARP = 32,
    LARGEST_GROUP = 512,
    WIDEST_WORD = 16,
    WIDEST_STAGED_WORD = 8,

    MERGE_GROUP = 128,
    MERGE_ITEMS = 17, // odd, and just enough that rows of a power of two need no further merge
    LONGEST_SERIAL_MERGE = 64,

    // The longer a tile, the longer the runs that it writes. This is what fits in NVIDIA's local memory.
    NVIDIA_ITEMS = 22,
    PORTABLE_ITEMS = 12,
    KEYS_REGISTERS = 64,   // two groups share a unit
    PAIRS_REGISTERS = 128, // one group has it, which is faster than two that spill

    SHORTEST_RUN = 30, // of serial.cl
    LONGEST_RUN = 256,
    SERIAL_CHUNK = 1 << 17, // the least that is worth another core
    MOST_CHUNKS = 1 << 14,
    NARROW_POSITIONS = 1 << 29, // leaves room for padding and for the two flags of a status word
};

static bool plan_merge(const sort_problem *problem, const strategy *device, sort_plan *plan) {
    // A single row is sorted soonest by a large group, in which each item has few keys.
    size_t length = problem->row_length, thin = problem->rows == 1 ? MIN(device->max_group, LARGEST_GROUP) : 1;
    size_t items = length <= 5 ? 5 : length <= 9 * thin ? 9 : MERGE_ITEMS;
    size_t group = MIN(device->max_group, MERGE_GROUP);
    while (group * items < length && group < MIN(device->max_group, LARGEST_GROUP))
        group *= 2;

    size_t item_bytes = problem->key_bytes + (problem->value_bytes ? sizeof(cl_ushort) : 0);
    size_t room = device->local_bytes / item_bytes;
    while (items > 1 && group * items + WARP > room)
        items -= 4;
    if (group == 1)
        items = CLAMP(power_of_two_floor(2 * length - 1), 4, LONGEST_SERIAL_MERGE);
    if (group * items < length || group * items + WARP > room)
        return false;

    plan->variant.method = SORT_MERGE;
    plan->variant.group = group;
    plan->variant.items = items;
    plan->group_rows = group / divide_up(length, items);
    plan->abreast = problem->lie_side_by_side ? plan->group_rows : 1;
    if (problem->layout == ROWS_LINES && group > 1) // it numbers the keys of several rows together
        plan->variant.layout = ROWS_WALKED;
    return true;
}

// Takes the largest tile whose workspace (rank.cl) fits in local memory, or else groups of one item (serial.cl).
static void shape_tile(const sort_problem *problem, const strategy *device, sort_variant *variant) {
    bool nvidia = device->path == PATH_NVIDIA;
    variant->stage_values = variant->words == 1 && variant->word_bytes <= WIDEST_STAGED_WORD;
    size_t item_bytes = MAX(variant->key_bytes, variant->stage_values ? variant->word_bytes : 0);
    item_bytes = MAX(item_bytes, sizeof(cl_uint));
    size_t beside_tile = (RADIX + WARP) * variant->position_bytes;
    size_t room = device->local_bytes - MIN(device->local_bytes, beside_tile);
    for (size_t group = MIN(device->max_group, LARGEST_GROUP); group >= WARP; group /= 2) {
        size_t ranking_bytes = ((nvidia ? 1 : 2) * (group / WARP) + 1) * RADIX * sizeof(cl_uint);
        if (ranking_bytes <= room) {
            variant->group = group;
            variant->items = MIN(room / (group * item_bytes), nvidia ? NVIDIA_ITEMS : PORTABLE_ITEMS);
            return;
        }
    }
    variant->group = variant->items = 1;
    size_t pair_bytes = problem->key_bytes + problem->value_bytes;
    if (pair_bytes <= room / RADIX / SHORTEST_RUN)
        variant->run_bytes = MIN(room / RADIX, LONGEST_RUN * pair_bytes);
}

// Cuts each row into about `wanted` chunks of whole tiles. Returns whether the tables add at most a tenth to the data.
static bool cut_rows(const sort_problem *problem, size_t wanted, sort_plan *plan) {
    const sort_variant *variant = &plan->variant;
    bool looks_back = variant->method == SORT_LOOK_BACK;
    size_t tile = variant->group * variant->items, tiles = divide_up(problem->row_length, tile);
    plan->chunk_length = MIN(divide_up(tiles, wanted), LONGEST_CHUNK / tile) * tile;
    plan->chunks = divide_up(problem->row_length, plan->chunk_length);
    plan->parts = looks_back ? tiles : plan->chunks;
    plan->part_length = looks_back ? tile : plan->chunk_length;
    plan->slices = CLAMP(power_of_two_floor(plan->chunks / 4), 1, MAX(variant->group / 8, 1));

    plan->columns = variant->counted_places * RADIX;
    size_t status_count = looks_back ? (LOOK_BACK_WINDOW + problem->rows * tiles) * RADIX : 0;
    plan->table_bytes = (problem->rows * plan->chunks * plan->columns + status_count) * variant->position_bytes;
    plan->note_count = CHUNK_NOTES + problem->rows * plan->chunks;
    size_t bytes = plan->table_bytes + plan->note_count * sizeof(cl_uint);
    return bytes <= problem->rows * problem->row_length / 10 * (problem->key_bytes + problem->value_bytes);
}

// Takes as many chunks a row as the tables allow, up to `most`.
static bool plan_chunks(const sort_problem *problem, sort_method method, size_t most, sort_plan *plan) {
    sort_plan tried = *plan;
    tried.variant.method = method;
    tried.variant.counted_places = method == SORT_LOOK_BACK ? problem->key_bytes : 1;
    tried.spare_rows = problem->rows;
    for (size_t wanted = most; wanted >= (method == SORT_LOOK_BACK ? 1 : 2); wanted /= 2) {
        if (cut_rows(problem, wanted, &tried)) {
            *plan = tried;
            return true;
        }
    }
    return false;
}

// Lets several groups share each row, if that pays.
static bool plan_shared_rows(const sort_problem *problem, const strategy *device, size_t units, sort_plan *plan) {
    size_t rows = problem->rows, length = problem->row_length;
    if (plan->variant.group == 1) {
        size_t chunks = rows >= 4 * units || rows % units == 0 ? 1 : MIN(units, length / SERIAL_CHUNK);
        chunks = MAX(chunks, divide_up(length, LONGEST_CHUNK));
        return plan_chunks(problem, rows == 1 ? SORT_SPLIT : SORT_COUNT_AHEAD, chunks, plan);
    }
    if (length <= plan->variant.group * plan->variant.items)
        return false;
    if (device->path == PATH_NVIDIA && plan_chunks(problem, SORT_LOOK_BACK, divide_up(16 * units, rows), plan)) {
        plan->variant.max_registers =
            problem->value_bytes || problem->layout != ROWS_PACKED ? PAIRS_REGISTERS : KEYS_REGISTERS;
        plan->variant.tiles_ahead = divide_up(units, 2);
        return true;
    }
    return plan_chunks(problem, SORT_COUNT_AHEAD, MAX(MOST_CHUNKS / rows, 2), plan);
}

static void plan_group_per_row(const sort_problem *problem, size_t units, sort_plan *plan) {
    plan->variant.method = SORT_GROUP_PER_ROW;
    plan->variant.counted_places = 1;
    plan->groups = plan->spare_rows = MIN(problem->rows, 4 * units);
}

sort_plan sort_choose(const sort_problem *problem, const strategy *device, size_t units) {
    sort_plan plan = {.variant = {.key_bytes = problem->key_bytes, .float_keys = problem->float_keys}};
    sort_variant *variant = &plan.variant;
    variant->layout = problem->layout;
    variant->wide_walk = problem->is_wide;
    variant->word_bytes = problem->value_bytes ? MIN(problem->value_alignment, WIDEST_WORD) : 1;
    variant->words = problem->value_bytes / variant->word_bytes;
    if (plan_merge(problem, device, &plan))
        return plan;

    variant->position_bytes = problem->row_length > NARROW_POSITIONS ? sizeof(cl_ulong) : sizeof(cl_uint);
    shape_tile(problem, device, variant);
    if (!plan_shared_rows(problem, device, units, &plan))
        plan_group_per_row(problem, units, &plan);
    return plan;
}
