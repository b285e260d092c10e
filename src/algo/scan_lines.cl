/* Scans lines (lines.cl) that lie side by side or, on a CPU, any lines. A chunk is scanned in one go. If a line has
 * several, the first two kernels find the combination of those before each. */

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

/* A line's items are summed apart from what came `before` their chunk, so that a float total does not lose them. */
INLINE OUT line_output(const tile_source *source, accumulator before, accumulator sum, ulong index, ulong position) {
    return operator_output(operator_combine(before, sum), source->faults, item_number(source, index),
                           INCLUSIVE || position > 0);
}

/* Adds the item at `index`, which is at `position` on its line, to the sum, and gives its output. */
INLINE OUT scan_step(const tile_source *source, accumulator before, accumulator *sum, accumulator value, ulong index,
                     ulong position) {
    accumulator old = *sum;
    *sum = operator_combine(old, partial_in_line(value, index - position, 1));
    return line_output(source, before, INCLUSIVE ? *sum : old, index, position);
}

#define BEFORE_CHUNK(column)                                                                                           \
    (all.chunks > 1 ? ((global const accumulator *)totals)[own.partial + (column)] : operator_identity())

#if PATH_CPU && ALONG

#if STRIDED
#define PUT_RESULT(at, value) results[at] = value
#else
#define PUT_RESULT(at, value) out_put(source, array, first + (at), value)
#endif

/* A loop along a line shorter than TINY_LINE would cost more than its items, so one loop serves several such lines. */
#define TINY_LINE 8
#define TINY_LINES 8

typedef struct line_state {
    ulong position;
    accumulator far, near; /* what came before this block of items, and before this item within it */
} line_state;

/* Scans `count` items, at most BLOCK, of lines that lie end to end. Taking four at a time shortens the chain of steps
 * that wait for each other. Tiny lines must be whole. */
INLINE void scan_neighbours(const tile_source *source, ulong first, uint count, ulong length, line_state *line,
                            global out_stored *array) {
    STAGE_NEIGHBOURS(count);
    IF_STRIDED(OUT results[BLOCK + TILE];)
    ulong at = 0;
    PLAIN_LOOP for (; length < TINY_LINE && at + TINY_LINES * length <= count; at += TINY_LINES * length) {
        accumulator sums[TINY_LINES];
        EACH(k, TINY_LINES, 1) {
            sums[k] = operator_identity();
        }
        PLAIN_LOOP for (ulong position = 0; position < length; position++) EACH(k, TINY_LINES, 1) {
            ulong own = at + position + k * length;
            PUT_RESULT(own, scan_step(source, operator_identity(), sums + k, NEIGHBOUR(own), first + own, position));
        }
    }
    while (at < count) {
        ulong end = min(at + length - line->position, (ulong)count), origin = at - line->position;
        PLAIN_LOOP for (; at + 4 <= end; at += 4) {
            accumulator before = operator_combine(line->far, line->near), sums[5];
            sums[0] = operator_identity();
            EACH(k, 4, 1) {
                accumulator value = partial_in_line(NEIGHBOUR(at + k), first + origin, 1);
                sums[k + 1] = k > 0 ? operator_combine(sums[k], value) : value;
            }
            EACH(k, 4, 1) {
                PUT_RESULT(at + k, line_output(source, before, sums[k + INCLUSIVE], first + at + k, at + k - origin));
            }
            line->near = operator_combine(line->near, sums[4]);
        }
        PLAIN_LOOP for (; at < end; at++) {
            PUT_RESULT(at, scan_step(source, line->far, &line->near, NEIGHBOUR(at), first + at, at - origin));
        }
        line->position = at - origin;
        if (line->position == length)
            *line = (line_state){0, operator_identity(), operator_identity()};
    }
    line->far = operator_combine(line->far, line->near);
    line->near = operator_identity();
#if STRIDED
    for (uint done = 0; done < count; done += TILE)
        out_store(source, array, first + done, min(count - done, (uint)TILE), results + done);
#endif
}

/* A group's pieces lie end to end. */
KERNEL oclet_scan_lines(TRAVERSAL_PARAMETERS, LINES_PARAMETERS, global const void *totals,
                        OUTPUT(out) EXTRA_PARAMETERS) {
    tile_source source = TILE_SOURCE;
    const lines all = OPEN_LINES;
    const strand own = strand_of(all, 0, 1), last = strand_of(all, all.layers - 1, 1);
    line_state line = {own.begin, BEFORE_CHUNK(0), operator_identity()};
    ulong end = last.exists ? last.origin + last.end : count;
    ulong block = all.length < TINY_LINE ? BLOCK / all.length * all.length : BLOCK;
    for (ulong first = own.origin + own.begin; first < end; first += block)
        scan_neighbours(&source, first, (uint)min(end - first, block), all.length, &line, OUT_ARRAY);
}

#elif PATH_CPU

INLINE void scan_item(const tile_source *source, ulong index, ulong position, accumulator before, accumulator *sum,
                      global out_stored *array) {
    accumulator value = operator_lift(tile_item(source, index), index);
    out_put(source, array, index, scan_step(source, before, sum, value, index, position));
}

INLINE void scan_row(const tile_source *source, ulong first, uint count, ulong position, const accumulator *befores,
                     accumulator *sums, global out_stored *array) {
    uint done = 0;
    OVER_TILES for (; count - done >= TILE; done += TILE) {
        accumulator values[TILE];
        OUT results[TILE];
        load_accumulators(source, first + done, TILE, values);
        EACH_SLOT(k) {
            results[k] = scan_step(source, (befores + done)[k], sums + done + k, values[k], first + done + k, position);
        }
        out_store(source, array, first + done, TILE, results);
    }
    for (ulong index = first + done; done < count; done++, index++)
        scan_item(source, index, position, befores[done], sums + done, array);
}

/* A few columns are scanned one by one down a band of rows, which keeps each sum in a register. */
#define FEW_COLUMNS 7
#define BAND_ROWS 16

INLINE void scan_band(const tile_source *source, ulong first, ulong width, ulong position, const accumulator *befores,
                      accumulator *sums, global out_stored *array) {
    PLAIN_LOOP for (ulong column = 0; column < width; column++) {
        accumulator before = befores[column], sum = sums[column];
        EACH(row, BAND_ROWS, 1) {
            scan_item(source, first + column + row * width, position + row, before, &sum, array);
        }
        sums[column] = sum;
    }
}

KERNEL oclet_scan_lines(TRAVERSAL_PARAMETERS, LINES_PARAMETERS, global const void *totals,
                        OUTPUT(out) EXTRA_PARAMETERS) {
    tile_source source = TILE_SOURCE;
    const lines all = OPEN_LINES;
    for (uint layer = 0; layer < all.layers; layer++) {
        const strand own = strand_of(all, layer * all.lanes.z, 1);
        accumulator befores[BLOCK], sums[BLOCK];
        uint columns = own.exists ? block_columns(all, own) : 0;
        for (uint k = 0; k < columns; k++) {
            befores[k] = BEFORE_CHUNK(k);
            sums[k] = operator_identity();
        }
        ulong position = own.begin;
        for (; !STRIDED && all.width <= FEW_COLUMNS && position + BAND_ROWS <= own.end; position += BAND_ROWS)
            scan_band(&source, own.origin + position * all.width, all.width, position, befores, sums, OUT_ARRAY);
        for (; position < own.end; position++)
            scan_row(&source, own.origin + position * all.width, columns, position, befores, sums, OUT_ARRAY);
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
    accumulator befores[PACK], sums[PACK];
    EACH(k, PACK, 1) {
        befores[k] = BEFORE_CHUNK(k);
        sums[k] = operator_identity();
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
                results[k] =
                    scan_step(&source, befores[k], sums + k, values[row * PACK + k], index + k, position + row);
            }
            out_store_pack(&source, OUT_ARRAY, index, results);
        }
    }
}

#if SHUFFLES_ROWS

/* For rows so narrow that a warp holds several, and so reads and writes one stretch of memory. Each warp has a layer,
 * and scans across its places. Lanes that are left over repeat the last one, but write nothing. A warp with a short
 * chunk, or none, takes as many turns as the others, since the whole group must reach each exchange. */
KERNEL oclet_scan_narrow_lines(TRAVERSAL_PARAMETERS, LINES_PARAMETERS, global const void *totals,
                               OUTPUT(out) EXTRA_PARAMETERS) {
    DECLARE_EXCHANGE;
    tile_source source = TILE_SOURCE;
    const lines all = OPEN_LINES;
    const uint across = all.lanes.z, down = all.places.z, used = across * down;
    const strand own = strand_of(all, warp_id() * used + min(lane_id(), used - 1), PACK);
    accumulator befores[PACK], sums[PACK];
    EACH(k, PACK, 1) {
        befores[k] = own.exists ? BEFORE_CHUNK(k) : operator_identity();
        sums[k] = operator_identity();
    }
    for (uint done = 0; done < min(all.chunk_length, all.length); done += ROWS * down) {
        const ulong top = min(own.begin + done, own.end);
        const uint left = (uint)min(own.end - top, (ulong)(ROWS * down));
        const uint rows = divide(left + down - 1 - own.place, all.places);
        const ulong position = top + min(own.place, left - 1), first = own.origin + position * all.width;
        accumulator values[SLOTS], running[SLOTS];
        EACH(slot, SLOTS, 1) {
            values[slot] = operator_identity();
        }
        if (left > 0)
            load_packs(&source, first, down * all.width, ROWS, rows, values);
        EACH(slot, SLOTS, 1) {
            const ulong down_by = slot / PACK * down, index = first + down_by * all.width + slot % PACK;
            running[slot] = partial_in_line(values[slot], index - (position + down_by), 1);
        }
        for (uint distance = across; distance < used; distance *= 2) {
            EACH(slot, SLOTS, 1) {
                accumulator earlier = accumulator_from_lane(exchange, running[slot], lane_id() - distance);
                running[slot] = lane_id() >= distance ? operator_combine(earlier, running[slot]) : running[slot];
            }
        }
        EACH(row, ROWS, 1) {
            const bool writes = row < rows && lane_id() < used;
            const ulong index = first + row * down * all.width;
            OUT results[PACK];
            EACH(k, PACK, 1) {
                accumulator earlier = accumulator_from_lane(exchange, running[row * PACK + k], lane_id() - across);
                accumulator sum = own.place > 0 ? operator_combine(sums[k], earlier) : sums[k];
                if (writes)
                    results[k] =
                        scan_step(&source, befores[k], &sum, values[row * PACK + k], index + k, position + row * down);
                const uint last = used - across + own.column / PACK;
                sums[k] = operator_combine(sums[k], accumulator_from_lane(exchange, running[row * PACK + k], last));
            }
            if (writes)
                out_store_pack(&source, OUT_ARRAY, index, results);
        }
    }
}

#endif
#endif
