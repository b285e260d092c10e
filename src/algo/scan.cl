/* Turns each value into the combination of the warp's items before it, or up to it. Returns that of them all. */
INLINE fold_value scan_warp(local uint *exchange, fold_value *values) {
    fold_value total = fold_identity();
    EACH(start, SLOTS, RUN) {
        fold_value run = values[start];
        values[start] = INCLUSIVE ? run : fold_identity();
        EACH(k, RUN - 1, 1) {
            fold_value next = fold_combine(run, values[start + k + 1]);
            values[start + k + 1] = INCLUSIVE ? next : run;
            run = next;
        }
        fold_value running = fold_combine(total, fold_lanes(exchange, run));
        fold_value before = fold_from_lane(exchange, running, lane_id() - 1);
        if (lane_id() == 0)
            before = total;
        EACH(k, RUN, 1) {
            values[start + k] = fold_combine(before, values[start + k]);
        }
        total = fold_from_lane(exchange, running, LANES - 1);
    }
    return total;
}

KERNEL scan_tiles(PASS_PARAMETERS, WALK_PARAMETERS, OUTPUT(out)) {
    DECLARE_FOLD;
    tile_source source = TILE_SOURCE;
    for (walk_state walk = walk_begin(shared, &source, totals, stride); walk.first < walk.end; walk_advance(&walk)) {
        uint size = tile_size(count, walk.first);
        fold_value values[SLOTS];
        fold_load(&source, walk.first, size, values);
        fold_value prefix = walk_prefix(shared, &walk, scan_warp(exchange, values));
        OUT results[SLOTS];
        EACH(slot, SLOTS, 1) {
            results[slot] = fold_result(fold_combine(prefix, values[slot]));
        }
        tile_store(OUTPUT_AS(out_stored, out) + walk.first, size, results);
    }
}
