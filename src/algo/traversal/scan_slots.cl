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
