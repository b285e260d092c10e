/* A total for each group's span. A group that is alone has the result. */
KERNEL reduce_spans(PASS_PARAMETERS, ulong span, global void *totals, OUTPUT(out)) {
    DECLARE_FOLD;
    tile_source source = TILE_SOURCE;
    fold_value total = fold_span(shared, &source, span);
    if (item_id() > 0)
        return;
    if (get_num_groups(0) > 1)
        ((global fold_value *)totals)[get_group_id(0)] = total;
    else
        *OUTPUT_AS(out_stored, out) = out_encode(fold_result(total));
}

/* Runs as one group. */
KERNEL reduce_totals(global const void *totals, uint count, OUTPUT(out)) {
    DECLARE_FOLD;
    fold_value total = fold_totals(shared, (global const fold_value *)totals, count);
    if (item_id() == 0)
        *OUTPUT_AS(out_stored, out) = out_encode(fold_result(total));
}
