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
            return at + popcount((changes - 1) & ~changes);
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

/* An inclusive scan gives the last item of each run its total, and how many runs have started. */
KERNEL oclet_reduce_runs(TRAVERSAL_PARAMETERS, TILE_LOOP_PARAMETERS, KEYED_PARAMETERS) {
    DECLARE_REDUCTION_MEMORY;
    tile_source source = TILE_SOURCE;
    tile_loop loop = tile_loop_begin(shared, &source, totals, stride);
    if (count == 0 && item_id() == 0)
        REPORT(0);
    for (; loop.first < loop.end; tile_loop_advance(&loop)) {
        uint size = tile_size(count, loop.first);
        accumulator values[SLOTS];
        load_accumulators(&source, loop.first, size, values);
        MARK_TILE(&source, loop.first, size, values);
        accumulator prefix = tile_loop_prefix(shared, &loop, scan_slots(exchange, values));
        EACH(slot, SLOTS, 1) {
            ulong index = loop.first + lane_start() + slot_offset(slot);
            bool is_first = STARTS_SEGMENT(boundaries, slot), is_last = ENDS_SEGMENT(boundaries, slot);
            if (!(is_first || is_last) || index >= count)
                continue;
            accumulator total = operator_combine(prefix, values[slot]);
            uint run = total.restarts - 1;
            if (is_first && run < capacity)
                STORE_KEY(run, index);
            if (HAS_VALUES && is_last && run < capacity)
                STORE_SEGMENT(run, total.value, true);
            if (index + 1 == count)
                REPORT(total.restarts);
        }
    }
}

#endif
