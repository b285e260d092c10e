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

KERNEL select_tiles(PASS_PARAMETERS, WALK_PARAMETERS, OUTPUT(out), ulong capacity, OUTPUT(passed), uint passed_bytes) {
    DECLARE_FOLD;
    local out_stored staged[TILE];
    local out_stored *gathered = staged + warp_id() * LANES * SLOTS;
    tile_source source = TILE_SOURCE;
    walk_state walk = walk_begin(shared, &source, totals, stride);
    ulong end = 0;
    for (; walk.first < walk.end; walk_advance(&walk)) {
        ITEM items[SLOTS];
        uint counts[SLOTS];
        tile_load(&source, walk.first, tile_size(count, walk.first), items, counts);
        uint total = select_gather(exchange, items, counts, gathered);
        ulong start = walk_prefix(shared, &walk, total);
        end = start + total;
        uint fitting = (uint)(min(end, capacity) - min(start, capacity));
        global out_stored *to = OUTPUT_AS(out_stored, out) + start;
        for (uint i = lane_id(); i < fitting; i += LANES)
            to[i] = gathered[i];
        lanes_barrier();
    }
    if (walk.end != count || item_id() != GROUP - 1)
        return;
    if (passed_bytes == sizeof(ulong))
        *OUTPUT_AS(ulong, passed) = end;
    else
        *OUTPUT_AS(uint, passed) = (uint)end;
}
