/* If the user wants both `out` and a result, the host reads the second from `answer`, which is not narrowed. */
INLINE void reduce_store(accumulator total, bool has_items, OUTPUT(out), global uint *faults, global void *answer) {
    *OUT_ARRAY = out_encode(operator_output(total, faults, 0, has_items));
    if (HAS_ANSWER)
        *(global RESULT *)answer = partial_result(total);
}

/* A total for each group's span. A group that is alone has the result. */
KERNEL oclet_reduce_spans(TRAVERSAL_PARAMETERS, ulong span, global void *totals, OUTPUT(out) EXTRA_PARAMETERS) {
    DECLARE_REDUCTION_MEMORY;
    tile_source source = TILE_SOURCE;
    accumulator total = reduce_span(shared, &source, span);
    if (item_id() > 0)
        return;
    if (get_num_groups(0) > 1)
        ((global accumulator *)totals)[get_group_id(0)] = total;
    else
        reduce_store(total, count > 0, out_whole, out_offset, FAULTS, ANSWER);
}

/* Runs as one group. */
KERNEL oclet_reduce_totals(global const void *totals, uint count, OUTPUT(out) EXTRA_PARAMETERS) {
    DECLARE_REDUCTION_MEMORY;
    accumulator total = reduce_partials(shared, (global const accumulator *)totals, count);
    if (item_id() == 0)
        reduce_store(total, true, out_whole, out_offset, FAULTS, ANSWER);
}
