/* A result for each line (lines.cl). */

#define RESULT_OF(line, total, length) out_encode(operator_output(total, FAULTS, line, length > 0))
#define STORE_RESULT(line, total, length) OUT_ARRAY[RESULT_OFFSET(line)] = RESULT_OF(line, total, length)

/* Lines of one chunk get their results. Otherwise each chunk leaves its total. */
KERNEL oclet_reduce_lines(TRAVERSAL_PARAMETERS, LINES_PARAMETERS, global void *totals, OUTPUT(out) EXTRA_PARAMETERS) {
    DECLARE_LINES_MEMORY;
    tile_source source = TILE_SOURCE;
    const lines all = OPEN_LINES;
    EACH_CHUNK_TOTAL(all, if (is_linear) OUT_ARRAY[own.line] = RESULT_OF(own.line, total, all.length);
                     else if (all.chunks > 1)((global accumulator *)totals)[own.partial] = total;
                     else STORE_RESULT(own.line, total, all.length))
}

#if !PATH_CPU && PACK == 1

/* A group for each `group_lines` of the `line_count` lines. */
KERNEL oclet_reduce_short_lines(TRAVERSAL_PARAMETERS, ulong line_count, uint group_lines, uint length, uint4 width,
                                OUTPUT(out) EXTRA_PARAMETERS) {
    local accumulator stage[ALONG ? STAGE_ROWS * GROUP : 1];
    tile_source source = TILE_SOURCE;
    ulong first = (ulong)get_group_id(0) * group_lines;
    uint own_lines = (uint)min(line_count - first, (ulong)group_lines);
    accumulator sums[SHORT_LINES];
    short_totals(&source, stage, first, own_lines, length, width, sums);
    EACH(k, SHORT_LINES, 1) {
        if (k * GROUP + item_id() < own_lines)
            STORE_RESULT(first + k * GROUP + item_id(), sums[k], length);
    }
}

#endif

/* Here the lines are those of the totals. */
KERNEL oclet_reduce_chunks(LINES_PARAMETERS, global const void *totals, OUTPUT(out) EXTRA_PARAMETERS) {
    local accumulator strand_sums[GROUP];
    const lines all = OPEN_LINES;
    EACH_STRAND(id, all) {
        const strand own = strand_of(all, id, 1);
        accumulator total = combine_run((global const accumulator *)totals, all, strand_run(all, own, 1));
        combine_places(strand_sums, all, own, &total, 1);
        if (own.exists && own.place == 0)
            STORE_RESULT(own.line, total, all.length);
    }
}
