/* Scans lines that lie side by side (lines.cl). A strand is a whole chunk. If a line has several, the first two kernels
 * find the combination of those before each. */

KERNEL oclet_scan_chunk_totals(TRAVERSAL_PARAMETERS, LINES_PARAMETERS, global void *totals EXTRA_PARAMETERS) {
    DECLARE_LINES_MEMORY;
    tile_source source = TILE_SOURCE;
    const lines all = OPEN_LINES;
    EACH_CHUNK_TOTAL(all, ((global accumulator *)totals)[own.partial] = total)
}

/* Here the lines are those of the totals, which it scans in place. */
KERNEL oclet_scan_chunks(LINES_PARAMETERS, global void *totals EXTRA_PARAMETERS) {
    local accumulator run_totals[GROUP];
    global accumulator *values = (global accumulator *)totals;
    const lines all = OPEN_LINES;
    EACH_STRAND(id, all) {
        const strand run = strand_run(all, strand_of(all, id, 1), 1);
        accumulator before = operator_identity();
#if GROUP > 1
        run_totals[id] = combine_run(values, all, run);
        group_barrier();
        for (uint distance = run.place; distance > 0; distance--)
            before = operator_combine(before, run_totals[id - distance * all.lanes.z]);
#endif
        for (ulong position = run.begin; position < run.end; position += TOTALS_AT_ONCE) {
            accumulator loaded[TOTALS_AT_ONCE];
            load_totals(values, all, run, position, loaded);
            EACH(k, TOTALS_AT_ONCE, 1) {
                if (position + k < run.end)
                    values[run.origin + (position + k) * all.width] = before;
                before = operator_combine(before, loaded[k]);
            }
        }
    }
}

/* Adds the item at `index`, which is at `position` on its line, to the line's sum, and gives its output. */
INLINE OUT scan_step(const tile_source *source, lines all, accumulator *sum, accumulator value, ulong index,
                     ulong position) {
    accumulator before = *sum;
    *sum = operator_combine(before, partial_in_line(value, index - position, 1));
    return operator_output(INCLUSIVE ? *sum : before, source->faults, item_number(source, index),
                           INCLUSIVE || position > 0);
}

#define START_OF(column)                                                                                               \
    (all.chunks > 1 ? ((global const accumulator *)totals)[own.partial + (column)] : operator_identity())

#if PATH_CPU

INLINE void scan_row(const tile_source *source, lines all, ulong first, uint count, ulong position, accumulator *sums,
                     global out_stored *array) {
    uint done = 0;
    for (; count - done >= TILE; done += TILE) {
        accumulator values[TILE];
        OUT results[TILE];
        load_accumulators(source, first + done, TILE, values);
        EACH(k, TILE, 1) {
            results[k] = scan_step(source, all, sums + done + k, values[k], first + done + k, position);
        }
        out_store(source, array, first + done, TILE, results);
    }
    for (ulong index = first + done; done < count; done++, index++) {
        accumulator value = operator_lift(tile_item(source, index), index);
        out_put(source, array, index, scan_step(source, all, sums + done, value, index, position));
    }
}

KERNEL oclet_scan_lines(TRAVERSAL_PARAMETERS, LINES_PARAMETERS, global const void *totals,
                        OUTPUT(out) EXTRA_PARAMETERS) {
    tile_source source = TILE_SOURCE;
    const lines all = OPEN_LINES;
    for (uint layer = 0; layer < all.layers; layer++) {
        const strand own = strand_of(all, layer * all.lanes.z, 1);
        accumulator sums[BLOCK];
        uint columns = own.exists ? block_columns(all, own) : 0;
        for (uint k = 0; k < columns; k++)
            sums[k] = START_OF(k);
        for (ulong position = own.begin; position < own.end; position++)
            scan_row(&source, all, own.origin + position * all.width, columns, position, sums, OUT_ARRAY);
    }
}

#else

KERNEL oclet_scan_lines(TRAVERSAL_PARAMETERS, LINES_PARAMETERS, global const void *totals,
                        OUTPUT(out) EXTRA_PARAMETERS) {
    tile_source source = TILE_SOURCE;
    const lines all = OPEN_LINES;
    const strand own = strand_of(all, item_id(), PACK);
    if (!own.exists)
        return;
    accumulator sums[PACK];
    EACH(k, PACK, 1) {
        sums[k] = START_OF(k);
    }
    for (ulong position = own.begin; position < own.end; position += ROWS) {
        uint rows = (uint)min(own.end - position, (ulong)ROWS);
        ulong first = own.origin + position * all.width;
        accumulator values[SLOTS];
        load_packs(&source, first, all.width, ROWS, rows, values);
        EACH(row, ROWS, 1) {
            if (row >= rows)
                continue;
            ulong index = first + row * all.width;
            OUT results[PACK];
            EACH(k, PACK, 1) {
                results[k] = scan_step(&source, all, sums + k, values[row * PACK + k], index + k, position + row);
            }
            out_store_pack(&source, OUT_ARRAY, index, results);
        }
    }
}

#endif
