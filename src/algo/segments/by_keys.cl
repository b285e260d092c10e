/* A result, and the key, for each run of equal keys. */

#define KEYED_PARAMETERS OUTPUT_LIST(out), OUTPUT_LIST(found), COUNTER_PARAMETERS EXTRA_PARAMETERS
#define STORE_KEY(run, index)                                                                                          \
    if (found_whole)                                                                                                   \
    OUTPUT_AS(KEY_STORED, found)[(run)*found_stride] = key_at(&source, index)

#if PATH_CPU

/* Where the run that has the item `at` ends, or `end` if that is sooner. */
INLINE ulong end_of_run(const tile_source *source, ulong at, ulong end) {
    enum { AT_ONCE = 8 };
    KEY_STORED key = key_at(source, at++);
    if (at < end && keys_differ(key, key_at(source, at)))
        return at;
    PLAIN_LOOP for (; at + AT_ONCE <= end; at += AT_ONCE) {
        uint changes = 0;
        EACH(k, AT_ONCE, 1) {
            changes |= (uint)keys_differ(key, key_at(source, at + k)) << k;
        }
        if (changes)
            return at + lowest_bit(changes);
    }
    while (at < end && !keys_differ(key, key_at(source, at)))
        at++;
    return at;
}

/* How many runs end in each half of a span, for every span but the last. */
KERNEL oclet_count_runs(TRAVERSAL_PARAMETERS, ulong span, global uint *counts EXTRA_PARAMETERS) {
    tile_source source = TILE_SOURCE;
    uint ends = 0;
    for (ulong index = get_group_id(0) * (span / 2), end = index + span / 2; index < end; index++)
        ends += keys_differ(key_at(&source, index), key_at(&source, index + 1));
    counts[get_group_id(0)] = ends;
}

KERNEL oclet_reduce_runs(TRAVERSAL_PARAMETERS, ulong span, global const uint *counts, global void *pieces,
                         KEYED_PARAMETERS) {
    tile_source source = TILE_SOURCE;
    ulong at = get_group_id(0) * span, last = min(at + span, count);
    uint run = 0;
    for (uint half_span = 0; half_span < 2 * get_group_id(0); half_span++)
        run += counts[half_span];
    piece own = {operator_identity(), partial_identity(), run, true};
    for (ulong end; at < last; at = end, run++) {
        end = end_of_run(&source, at, min(last + 1, count));
        partial total = HAS_VALUES ? combine_range(&source, at, min(end, last)) : partial_identity();
        if (run < capacity &&
            (at == 0 || own.tail.restarts || keys_differ(key_at(&source, at - 1), key_at(&source, at))))
            STORE_KEY(run, at);
        if (end > last) {
            own.tail.value = total;
            break;
        }
        if (!own.tail.restarts && pieces)
            own.head = total;
        else if (HAS_VALUES && run < capacity)
            STORE_SEGMENT(run, total, true);
        own.tail.restarts = 1;
    }
    if (pieces)
        ((global piece *)pieces)[get_group_id(0)] = own;
    if (last == count)
        REPORT(run);
}

#else

/* A warp gathers, in local memory, the total of each run that ends among its items and the key of the run after it. A
 * spare place in every 32 keeps lanes that each have many in different banks. */
#define WARP_ITEMS (LANES * SLOTS)
#define SPREAD(place) ((place) + (place) / 32)

/* Returns the accumulator of the warp's items, which counts the ends, other than that of the last run of all. The first
 * total lacks the earlier warps' part. */
INLINE accumulator gather_runs(local uint *exchange, const tile_source *source, ulong first, uint size,
                               local partial *run_totals, local KEY_STORED *next_keys) {
    accumulator values[SLOTS], warp = operator_identity();
    KEY_STORED keys[ROWS][RUN + 2];
    if (size == TILE) {
        EACH(row, ROWS, 1) {
            run_keys(source, first + lane_start() + slot_offset(row * RUN), true, keys[row]);
        }
        load_accumulators(source, first, TILE, values);
    } else {
        EACH(row, ROWS, 1) {
            run_keys(source, first + lane_start() + slot_offset(row * RUN), false, keys[row]);
        }
        load_accumulators(source, first, size, values);
    }
    EACH(row, ROWS, 1) {
        accumulator own = operator_identity();
        bool ends[RUN];
        EACH(k, RUN, 1) {
            ends[k] = keys_differ(keys[row][k + 1], keys[row][k + 2]);
            if (HAS_VALUES)
                own.value = ends[k] ? partial_identity() : partial_combine(own.value, values[row * RUN + k].value);
            own.restarts += ends[k];
        }
        accumulator running = operator_combine(warp, scan_lanes(exchange, own));
        own = accumulator_from_lane(exchange, running, lane_id() - 1);
        own = lane_id() > 0 ? own : warp;
        warp = accumulator_from_lane(exchange, running, LANES - 1);
        EACH(k, RUN, 1) {
            if (HAS_VALUES)
                own.value = partial_combine(own.value, values[row * RUN + k].value);
            if (!ends[k])
                continue;
            if (HAS_VALUES)
                run_totals[SPREAD(own.restarts)] = own.value;
            next_keys[SPREAD(own.restarts)] = keys[row][k + 2];
            own = (accumulator){partial_identity(), own.restarts + 1};
        }
    }
    return warp;
}

KERNEL oclet_reduce_runs(TRAVERSAL_PARAMETERS, TILE_LOOP_PARAMETERS, KEYED_PARAMETERS) {
    DECLARE_REDUCTION_MEMORY;
    local partial all_totals[HAS_VALUES ? WARPS * SPREAD(WARP_ITEMS) : 1];
    local KEY_STORED all_keys[WARPS * SPREAD(WARP_ITEMS)];
    local partial *run_totals = all_totals + (HAS_VALUES ? warp_id() * SPREAD(WARP_ITEMS) : 0);
    local KEY_STORED *next_keys = all_keys + warp_id() * SPREAD(WARP_ITEMS);
    tile_source source = TILE_SOURCE;
    tile_loop loop = tile_loop_begin(shared, &source, totals, stride);
    if (count == 0 && item_id() == 0)
        REPORT(0);
    else if (loop.first == 0 && item_id() == 0 && capacity > 0)
        STORE_KEY(0, 0);
    for (; loop.first < loop.end; tile_loop_advance(&loop)) {
        accumulator warp =
            gather_runs(exchange, &source, loop.first, tile_size(count, loop.first), run_totals, next_keys);
        accumulator before = tile_loop_prefix(shared, &loop, warp);
        if (loop.first + TILE >= count && item_id() == GROUP - 1) {
            const accumulator last = operator_combine(before, warp);
            REPORT(last.restarts + 1);
            if (HAS_VALUES && last.restarts < capacity)
                STORE_SEGMENT(last.restarts, last.value, true);
        }
        for (uint place = lane_id(); place < warp.restarts; place += LANES) {
            uint run = before.restarts + place;
            if (HAS_VALUES && run < capacity) {
                partial total = run_totals[SPREAD(place)];
                STORE_SEGMENT(run, place > 0 ? total : partial_combine(before.value, total), true);
            }
            if (found_whole && run + 1 < capacity)
                OUTPUT_AS(KEY_STORED, found)[(run + 1) * found_stride] = next_keys[SPREAD(place)];
        }
        lanes_barrier();
    }
}

#endif
