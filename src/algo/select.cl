/* A warp gathers the items that pass in local memory, so that it can write them out side by side. */

/* Returns how many it gathered. */
INLINE uint select_gather(local uint *exchange, const ITEM *items, const uint *counts, local out_stored *gathered) {
    uint total = 0;
    EACH(start, SLOTS, RUN) {
        uint own = 0;
        EACH(k, RUN, 1) {
            own += counts[start + k];
        }
        uint end = total + lanes_running_sum(exchange, own), place = end - own;
        EACH(k, RUN, 1) {
            if (LANES == 1 || counts[start + k]) /* a lone lane may overwrite, and spares a CPU the branch */
                gathered[place] = out_encode(items[start + k]);
            place += counts[start + k];
        }
        total = lanes_read(exchange, end, LANES - 1);
    }
    return total;
}

KERNEL oclet_select_tiles(TRAVERSAL_PARAMETERS, TILE_LOOP_PARAMETERS, OUTPUT(out),
                          COUNTER_PARAMETERS EXTRA_PARAMETERS) {
    DECLARE_REDUCTION_MEMORY;
    local out_stored staged[TILE];
    local out_stored *gathered = staged + warp_id() * LANES * SLOTS;
    tile_source source = TILE_SOURCE;
    tile_loop loop = tile_loop_begin(shared, &source, totals, stride);
    if (count == 0 && item_id() == 0)
        REPORT(0);
    for (; loop.first < loop.end; tile_loop_advance(&loop)) {
        ITEM items[SLOTS];
        uint counts[SLOTS];
        tile_load(&source, loop.first, tile_size(count, loop.first), items, counts);
        uint total = select_gather(exchange, items, counts, gathered);
        ulong start = tile_loop_prefix(shared, &loop, total);
        ulong end = start + total;
        if (loop.first + TILE >= count && item_id() == GROUP - 1)
            REPORT(end);
        uint fitting = (uint)(min(end, capacity) - min(start, capacity));
        global out_stored *to = OUT_ARRAY + (HAS_RESULTS_WALK ? 0 : start);
        for (uint i = lane_id(); i < fitting; i += LANES)
            to[RESULT_OFFSET((HAS_RESULTS_WALK ? start : 0) + i)] = gathered[i];
        lanes_barrier();
    }
}
