/* Scans and reductions of accumulators (accumulator.cl), across a warp, a group and a span of tiles. */

#define VALUE_WORDS (HAS_VALUES ? (sizeof(partial) + 3) / 4 : 0)

typedef union partial_words {
    uint words[(sizeof(partial) + 3) / 4 + COUNTS_SEGMENTS];
    partial value;
} partial_words;

/* Another lane's value, as lanes_read gives a word. */
INLINE partial partial_from_lane(local uint *exchange, partial value, uint lane) {
    if (LANES == 1)
        return value;
    partial_words split = {{0}};
    split.value = value;
    EACH(word, VALUE_WORDS, 1) {
        split.words[word] = lanes_read(exchange, split.words[word], lane);
    }
    return split.value;
}

INLINE accumulator accumulator_from_lane(local uint *exchange, accumulator value, uint lane) {
    PARTIAL(value) = partial_from_lane(exchange, PARTIAL(value), lane);
    IF_SEGMENTED(value.restarts = lanes_read(exchange, value.restarts, lane);)
    return value;
}

/* The combination of the lanes up to and including this one. */
INLINE accumulator scan_lanes(local uint *exchange, accumulator value) {
    uint reach = lane_id();
#if SEGMENTED
    uint marks = lanes_ballot(exchange, value.restarts) << (31 - lane_id());
    reach = marks ? clz(marks) : reach;
    value.restarts = COUNTS_SEGMENTS ? lanes_running_sum(exchange, value.restarts) : marks != 0;
#endif
    for (uint distance = 1; HAS_VALUES && distance < LANES; distance *= 2) {
        partial earlier = partial_from_lane(exchange, PARTIAL(value), lane_id() - distance);
        if (reach >= distance)
            PARTIAL(value) = partial_combine(earlier, PARTIAL(value));
    }
    return value;
}

/* Local memory for the functions below, which a kernel declares with DECLARE_REDUCTION_MEMORY and passes as `shared`.
 */
typedef struct reduction_memory {
    local uint *exchange;
    local accumulator *values; /* one a warp, and a spare */
} reduction_memory;

#define DECLARE_REDUCTION_MEMORY                                                                                       \
    DECLARE_EXCHANGE;                                                                                                  \
    local accumulator warp_values[WARPS + 1];                                                                          \
    reduction_memory shared = {exchange, warp_values}

/* Takes each warp's value from its last lane. Returns the combination of all, and stores that of the earlier warps.
 * There must be a barrier between two calls. */
INLINE accumulator scan_warps(reduction_memory shared, accumulator value, accumulator *earlier) {
    *earlier = operator_identity();
    if (GROUP == 1)
        return value;
    if (lane_id() == LANES - 1)
        shared.values[warp_id()] = value;
    group_barrier();
    accumulator total = shared.values[0];
    for (uint warp = 1; warp < WARPS; warp++) {
        if (warp == warp_id())
            *earlier = total;
        total = operator_combine(total, shared.values[warp]);
    }
    return total;
}

/* As scan_warps, for when only the combination of all is wanted. */
INLINE accumulator reduce_group(reduction_memory shared, accumulator value) {
    accumulator earlier, total = scan_warps(shared, value, &earlier);
    group_barrier();
    return total;
}

/* Returns the combination of the group's earlier lanes, and stores that of all. */
INLINE accumulator scan_group(reduction_memory shared, accumulator value, accumulator *total) {
    accumulator earlier, running = scan_lanes(shared.exchange, value);
    *total = scan_warps(shared, running, &earlier);
    group_barrier();
    running = accumulator_from_lane(shared.exchange, running, lane_id() - 1);
    return lane_id() > 0 ? operator_combine(earlier, running) : earlier;
}

/* The combination of the first `count` of `totals`, which may be null if that is 0. The loop's own test will not do for
 * that, as llvmpipe loads what a loop's first turn would, even if it has none. */
INLINE accumulator reduce_partials(reduction_memory shared, global const accumulator *totals, uint count) {
    uint each = (count + GROUP - 1) / GROUP;
    accumulator own = operator_identity();
    if (totals)
        for (uint i = item_id() * each; i < (item_id() + 1) * each && i < count; i++)
            own = operator_combine(own, totals[i]);
    return reduce_group(shared, scan_lanes(shared.exchange, own));
}

INLINE void load_accumulators(const tile_source *source, ulong first, uint size, accumulator *values) {
    ITEM items[SLOTS];
    uint counts[SLOTS];
    tile_load(source, first, size, items, counts);
    EACH_SLOT(slot) {
        values[slot] =
            counts[slot] ? operator_lift(items[slot], first + lane_start() + slot_offset(slot)) : operator_identity();
    }
}

#if PATH_CPU

/* The item so many after `first`: from `staged`, unless that is null. */
#define NEIGHBOUR(at) (staged ? PARTIAL(staged[at]) : partial_lift(tile_item(source, first + (at)), first + (at)))

/* The combination of those from `at` up to `end`, for runs that are too short or too uneven for tiles. */
INLINE partial combine_neighbours(const tile_source *source, const accumulator *staged, ulong first, ulong at,
                                  ulong end) {
    enum { WAYS = 8 };
    partial ways[WAYS];
    ways[0] = partial_identity();
    if (COMMUTES && end - at >= WAYS) {
        EACH(k, WAYS, 1) {
            ways[k] = NEIGHBOUR(at + k);
        }
        PLAIN_LOOP for (at += WAYS; at + WAYS <= end; at += WAYS) EACH(k, WAYS, 1) {
            ways[k] = partial_combine(ways[k], NEIGHBOUR(at + k));
        }
        EACH(k, WAYS - 1, 1) {
            uint last = WAYS - 1 - k, partner = last - (last >= 4 ? 4 : last >= 2 ? 2 : 1);
            ways[partner] = partial_combine(ways[partner], ways[last]);
        }
    }
    PLAIN_LOOP for (; at < end; at++) {
        ways[0] = partial_combine(ways[0], NEIGHBOUR(at));
    }
    return ways[0];
}

#endif

/* A float total that grew by one small step at a time would lose them in its rounding, so tiles join it in batches. */
#define BATCH ((ulong)(GROUP == 1 ? 1024 : 256) * TILE)

#if KEEPS_ORDER

INLINE accumulator reduce_batch(reduction_memory shared, const tile_source *source, ulong first, ulong end) {
    accumulator total = operator_identity();
    OVER_TILES for (; first < end; first += TILE) {
        accumulator values[SLOTS], rows = operator_identity();
        load_accumulators(source, first, tile_size(end, first), values);
        MARK_TILE(source, first, tile_size(end, first), values);
        EACH(start, SLOTS, RUN) {
            accumulator run = values[start];
            EACH(k, RUN - 1, 1) {
                run = operator_combine(run, values[start + k + 1]);
            }
            rows = operator_combine(rows, scan_lanes(shared.exchange, run)); /* right in the last lane */
        }
        total = operator_combine(total, reduce_group(shared, rows));
    }
    return total;
}

#else

#if (defined OPERATOR_ARGMIN || defined OPERATOR_ARGMAX) && PATH_CPU && CHANNELS == 1

/* Few tiles hold a new best, and a CPU can test for one in vectors. */
#define SUMS 1

INLINE void accumulate_tile(accumulator *best, const tile_source *source, ulong first, uint size) {
    ITEM items[SLOTS];
    uint counts[SLOTS], has_better = best->index == ULONG_MAX;
    tile_load(source, first, size, items, counts);
    EACH(slot, SLOTS, 1) {
        has_better |= SKIP_NAN && IS_NAN(items[slot]) ? 0 : BEATS(items[slot], best->item);
    }
    for (ulong index = first; has_better && index < first + size; index++)
        *best = operator_combine(*best, operator_lift(tile_item(source, index), index));
}

#else

/* Separate totals do not wait for each other. */
#define SUMS RUN

INLINE void accumulate_tile(accumulator *sums, const tile_source *source, ulong first, uint size) {
    accumulator values[SLOTS];
    load_accumulators(source, first, size, values);
    EACH(slot, SLOTS, 1) {
        sums[slot % SUMS] = operator_combine(sums[slot % SUMS], values[slot]);
    }
}

#endif

INLINE accumulator reduce_batch(reduction_memory shared, const tile_source *source, ulong first, ulong end) {
    accumulator sums[SUMS], own = operator_identity();
    EACH(k, SUMS, 1) {
        sums[k] = operator_identity();
    }
    OVER_TILES for (; end - first >= TILE; first += TILE) accumulate_tile(sums, source, first, TILE);
    if (first < end)
        accumulate_tile(sums, source, first, (uint)(end - first) % TILE);
    EACH(k, SUMS, 1) {
        own = operator_combine(own, sums[k]);
    }
    return reduce_group(shared, scan_lanes(shared.exchange, own));
}

#endif

/* The combination of this group's `span` items, or of as many as there are. */
INLINE accumulator reduce_span(reduction_memory shared, const tile_source *source, ulong span) {
    ulong first = get_group_id(0) * span, end = min(first + span, source->count);
#if SEGMENTED == BY_LENGTH
    /* Only the last segment counts, from the item before it, which may bear its mark. */
    if (first < end)
        first = max(first, sub_sat(end - 1 - segment_position(source, end - 1), 1ul) / TILE * TILE);
#endif
    accumulator total = operator_identity();
    for (; first < end; first += BATCH)
        total = operator_combine(total, reduce_batch(shared, source, first, min(first + BATCH, end)));
    return total;
}
