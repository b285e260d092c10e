/* Turns each value into the combination of the warp's items before it, or up to it. Returns that of them all. */
INLINE accumulator scan_slots(local uint *exchange, accumulator *values) {
    accumulator total = operator_identity();
    EACH(start, SLOTS, RUN) {
        accumulator run = values[start];
        values[start] = INCLUSIVE ? run : operator_identity();
        EACH(k, RUN - 1, 1) {
            accumulator next = operator_combine(run, values[start + k + 1]);
            values[start + k + 1] = INCLUSIVE ? next : run;
            run = next;
        }
        accumulator running = operator_combine(total, scan_lanes(exchange, run));
        accumulator before = accumulator_from_lane(exchange, running, lane_id() - 1);
        if (lane_id() == 0)
            before = total;
        EACH(k, RUN, 1) {
            values[start + k] = operator_combine(before, values[start + k]);
        }
        total = accumulator_from_lane(exchange, running, LANES - 1);
    }
    return total;
}

#if SEGMENTED

/* As scan_slots. A lane's slots restart from some point on, so the count of those before it can stand for all their
 * marks, in one register. Most tiles of long segments have no mark, and are worth their own copy of the code. */
INLINE accumulator scan_segments(local uint *exchange, const tile_source *source, ulong first, uint size,
                                 accumulator *values, uint *unmarked) {
    *unmarked = SLOTS;
#if SEGMENTED == BY_LENGTH && PATH_NVIDIA
    WALK_INDEX position = segment_position(source, first);
    if (position > 0 && WALK_WIDTH(source->segments) - position > TILE)
        return scan_slots(exchange, values);
#endif
    MARK_TILE(source, first, size, values);
    accumulator total = scan_slots(exchange, values);
    EACH(slot, SLOTS, 1) {
        *unmarked -= values[slot].restarts;
    }
    return total;
}

#endif

/* Runs that are stored an item at a time would write each sector of memory in parts, at half the speed. */
#define RESHUFFLES (PATH_NVIDIA && PACK < RUN && !STRIDED)

/* Stores a full tile, passing each row through local memory so that neighbouring lanes store neighbouring items. */
INLINE void scan_store_reshuffled(global out_stored *tile, const OUT *results, local out_stored *rows) {
    local out_stored *row = rows + warp_id() * LANES * RUN;
    global out_stored *to = tile + warp_id() * LANES * SLOTS + lane_id();
    EACH(start, SLOTS, RUN) {
        EACH(k, RUN, 1) {
            row[lane_id() * RUN + k] = out_encode(results[start + k]);
        }
        lanes_barrier();
        EACH(k, RUN, 1) {
            to[(start + k) * LANES] = row[k * LANES + lane_id()];
        }
        lanes_barrier();
    }
}

INLINE OUT scan_output(const tile_source *source, accumulator value, ulong index) {
#if SEGMENTED == BY_LENGTH
    value.value = partial_in_line(value.value, index - segment_position(source, index), 1);
#endif
#if SEGMENTED && CHECKS_RESULTS
    bool is_first = run_boundaries(source, index, false) & 1;
#else
    bool is_first = index == 0;
#endif
    bool has_items = index < source->count && (INCLUSIVE || !is_first);
    return operator_output(value, source->faults, item_number(source, index), has_items);
}

INLINE void scan_tile(reduction_memory shared, const tile_source *source, tile_loop *loop, uint size,
                      global out_stored *array, local out_stored *rows) {
    accumulator values[SLOTS];
    load_accumulators(source, loop->first, size, values);
#if SEGMENTED
    uint unmarked;
    accumulator total = scan_segments(shared.exchange, source, loop->first, size, values, &unmarked);
#else
    accumulator total = scan_slots(shared.exchange, values);
#endif
    accumulator prefix = tile_loop_prefix(shared, loop, total);
    OUT results[SLOTS];
    EACH(slot, SLOTS, 1) {
        ulong index = loop->first + lane_start() + slot_offset(slot);
        IF_SEGMENTED(values[slot].restarts = slot >= unmarked;)
        results[slot] = scan_output(source, operator_combine(prefix, values[slot]), index);
    }
    if (RESHUFFLES && size == TILE)
        scan_store_reshuffled(array + loop->first, results, rows);
    else
        out_store(source, array, loop->first, size, results);
}

/* A CPU has its own copy of the code for whole tiles, which then keeps their items in registers. */
KERNEL oclet_scan_tiles(TRAVERSAL_PARAMETERS, TILE_LOOP_PARAMETERS, OUTPUT(out) EXTRA_PARAMETERS) {
    DECLARE_REDUCTION_MEMORY;
    local out_stored rows[RESHUFFLES ? GROUP * RUN : 1];
    tile_source source = TILE_SOURCE;
    for (tile_loop loop = tile_loop_begin(shared, &source, totals, stride); loop.first < loop.end;
         tile_loop_advance(&loop)) {
        uint size = tile_size(count, loop.first);
        if (PATH_CPU && size == TILE)
            scan_tile(shared, &source, &loop, TILE, OUT_ARRAY, rows);
        else
            scan_tile(shared, &source, &loop, size, OUT_ARRAY, rows);
    }
}
