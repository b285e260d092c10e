/* Shares out the lines of an array of outer x length x width items, and combines along them. lines.h is the host's
 * side.
 *
 * A line is cut into chunks, and a chunk of every line with one outer index is a piece. A group has some pieces, which
 * are its layers, and of each a block of columns. It has `lanes` lanes side by side across that block, and `places`
 * such rows of lanes along the chunk. What one lane takes is a strand. With ALONG set, the width is 1 and a pack lies
 * along its line. Otherwise a pack has an item of each of PACK lines.
 *
 * A CPU has one place, and takes the layers in turn, and the whole block at once. */

#define LINES_PARAMETERS ulong8 sizes, uint4 lanes, uint4 places
#define OPEN_LINES ((lines){sizes.s0, sizes.s1, sizes.s2, sizes.s3, sizes.s4, sizes.s5, sizes.s6, lanes, places})

typedef struct lines {
    ulong pieces, length, width, chunk_length;
    uint chunks, layers, blocks;
    uint4 lanes, places; /* divisors (walk.cl) */
} lines;

typedef struct strand {
    bool exists;
    uint place;
    ulong line;       /* the number of its first line, which is also that of a result */
    ulong partial;    /* the same among the chunks' totals, which are an array of outer x chunks x width */
    ulong origin;     /* the index of that line's first item */
    ulong column;     /* how many lines of its layer come before it */
    ulong begin, end; /* the chunk's positions along the line */
} strand;

/* That of the lane `id`, if each lane has `columns` columns. */
INLINE strand strand_of(lines all, uint id, uint columns) {
    uint row = ALONG ? id : divide(id, all.lanes), layer = divide(row, all.places);
    ulong band = get_group_id(0), block = 0;
    if (!ALONG && all.blocks > 1) {
        band = get_group_id(0) / all.blocks;
        block = get_group_id(0) - band * all.blocks;
    }
    ulong piece = band * all.layers + layer, outer = all.chunks > 1 ? piece / all.chunks : piece;
    ulong width = ALONG ? 1 : all.width;
    strand own;
    own.column = ALONG ? 0 : (block * all.lanes.z + id - row * all.lanes.z) * columns;
    own.exists = layer < all.layers && piece < all.pieces && own.column < width;
    own.place = row - layer * all.places.z;
    own.line = outer * width + own.column;
    own.partial = piece * width + own.column;
    own.origin = outer * all.length * width + own.column;
    own.begin = (piece - outer * all.chunks) * all.chunk_length;
    own.end = own.exists ? min(own.begin + all.chunk_length, all.length) : own.begin;
    return own;
}

#define NEXT_LINE(own) own.line++, own.partial++, own.origin += ALONG ? all.length : 1

/* Narrows the chunk to the strand's own run of it, in whole units. */
INLINE strand strand_run(lines all, strand own, uint unit) {
    uint each = divide((uint)(own.end - own.begin) / unit + all.places.z - 1, all.places) * unit;
    own.begin = min(own.begin + own.place * each, own.end);
    own.end = min(own.begin + each, own.end);
    return own;
}

/* A lane takes one strand, and a CPU's only lane takes every one. All must reach the end of the statement's body. */
#define EACH_STRAND(id, all) for (uint id = item_id(); id < (PATH_CPU ? all.layers * all.lanes.z : GROUP); id += GROUP)

/* Gives each strand at place 0 the combination of all the places of its `count` lines, in their order. */
INLINE void combine_places(local accumulator *shared, lines all, strand own, accumulator *sums, uint count) {
#if GROUP > 1
    uint row = ALONG ? 1 : all.lanes.z;
    for (uint distance = 1; distance < all.places.z; distance *= 2) {
        uint role = own.place & (2 * distance - 1);
        if (role == distance)
            EACH(k, count, 1) {
                shared[k * GROUP + item_id()] = sums[k];
            }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own.exists && role == 0 && own.place + distance < all.places.z)
            EACH(k, count, 1) {
                sums[k] = operator_combine(sums[k], shared[k * GROUP + item_id() + distance * row]);
            }
    }
#endif
}

#if PATH_CPU

/* Combines `count` neighbouring items, each with its own sum; and so for `rows` rows that are `stride` items apart. */
INLINE void accumulate_rows(const tile_source *source, ulong first, uint count, uint rows, ulong stride,
                            accumulator *sums) {
    uint done = 0;
    OVER_TILES for (; count - done >= TILE; done += TILE) {
        accumulator totals[TILE], values[TILE];
        EACH_SLOT(k) {
            totals[k] = (sums + done)[k];
        }
        EACH(row, rows, 1) {
            load_accumulators(source, first + row * stride + done, TILE, values);
            EACH_SLOT(k) {
                totals[k] = operator_combine(totals[k], values[k]);
            }
        }
        EACH_SLOT(k) {
            (sums + done)[k] = totals[k];
        }
    }
    for (; done < count; done++)
        for (ulong row = 0, index = first + done; row < rows; row++, index += stride)
            sums[done] = operator_combine(sums[done], operator_lift(tile_item(source, index), index));
}

INLINE uint block_columns(lines all, strand own) {
    return (uint)min((ulong)all.lanes.z, all.width - own.column);
}

/* The totals of a block's columns. Narrow rows are taken several at a time, as one, so as to fill vectors. */
INLINE void block_totals(const tile_source *source, lines all, strand own, accumulator *sums) {
    uint columns = block_columns(all, own), rows = (uint)(own.end - own.begin);
    uint fold = KEEPS_ORDER || all.blocks > 1 ? 1 : clamp(rows / 8, 1u, BLOCK / columns);
    fold = fold > TILE ? fold / TILE * TILE : fold;
    for (uint k = 0; k < fold * columns; k++)
        sums[k] = operator_identity();
    ulong first = own.origin + own.begin * all.width;
    uint row = 0;
    for (; !STRIDED && all.blocks > 1 && rows - row >= FEW_ROWS; row += FEW_ROWS)
        accumulate_rows(source, first + row * all.width, columns, FEW_ROWS, all.width, sums);
    for (; row < rows; row += fold)
        accumulate_rows(source, first + row * all.width, min(fold, rows - row) * columns, 1, 0, sums);
    for (row = 1; row < fold; row++)
        for (uint k = 0; k < columns; k++)
            sums[k] = operator_combine(sums[k], sums[row * columns + k]);
}

/* For NEIGHBOUR. Strided items are first brought to memory, in tiles. */
#if STRIDED
#define STAGE_NEIGHBOURS(count)                                                                                        \
    accumulator staged[BLOCK + TILE];                                                                                  \
    for (uint done = 0; done < (count); done += TILE)                                                                  \
    load_accumulators(source, first + done, min((count)-done, (uint)TILE), staged + done)
#else
#define STAGE_NEIGHBOURS(count) const accumulator *staged = 0
#endif

/* Each length from 2 to this has its own loop over lines, of which a compiler can make vectors. */
#define LONGEST_KNOWN 7

/* The totals of `count` whole lines that lie end to end, and have at most BLOCK items in all. */
INLINE void short_totals(const tile_source *source, ulong first, uint length, uint count, accumulator *sums) {
    STAGE_NEIGHBOURS(count * length);
    ulong line = 0;
    EACH(known, LONGEST_KNOWN + 1, 1) {
        for (; known >= 2 && length == known && line < count; line++) {
            accumulator total = operator_identity();
            EACH(k, LONGEST_KNOWN, 1) {
                total = k < known ? operator_combine(total, NEIGHBOUR(line * known + k)) : total;
            }
            sums[line] = total;
        }
    }
    for (; line < count; line++)
        sums[line] = combine_neighbours(source, staged, first, line * length, (line + 1) * length);
}

#define DECLARE_LINES_MEMORY DECLARE_REDUCTION_MEMORY

/* Runs `deliver` with each `total` of the group's chunks, and with `own` as its strand. If `is_linear` is set,
 * the total is that of a whole line, whose result is element `own.line`. */
#define EACH_CHUNK_TOTAL(all, deliver)                                                                                 \
    for (uint layer = 0, count; layer < all.layers; layer += ALONG ? count : 1) {                                      \
        strand own = strand_of(all, layer * all.lanes.z, 1);                                                           \
        accumulator sums[BLOCK];                                                                                       \
        if (!own.exists)                                                                                               \
            break;                                                                                                     \
        if (!ALONG) {                                                                                                  \
            count = block_columns(all, own);                                                                           \
            block_totals(&source, all, own, sums);                                                                     \
        } else if (all.length < SHORT_LINE) {                                                                          \
            count = min(all.layers - layer, BLOCK / max((uint)all.length, 1u));                                        \
            count = (uint)min((ulong)count, all.pieces - own.line);                                                    \
            short_totals(&source, own.origin, (uint)all.length, count, sums);                                          \
        } else {                                                                                                       \
            count = 1;                                                                                                 \
            sums[0] = reduce_batch(shared, &source, own.origin + own.begin, own.origin + own.end);                     \
        }                                                                                                              \
        if (all.chunks == 1 && RESULTS_ARE_LINEAR) {                                                                   \
            const bool is_linear = true;                                                                               \
            DELIVER_TOTALS(all, deliver)                                                                               \
        } else {                                                                                                       \
            const bool is_linear = false;                                                                              \
            PLAIN_LOOP DELIVER_TOTALS(all, deliver)                                                                    \
        }                                                                                                              \
    }

/* Short lines have many totals, so there is a copy of this loop that stores them in vectors. */
#define DELIVER_TOTALS(all, deliver)                                                                                   \
    for (ulong k = 0; k < count; k++, NEXT_LINE(own)) {                                                                \
        accumulator total = partial_in_line(sums[k], own.origin, ALONG ? 1 : all.width);                               \
        deliver;                                                                                                       \
    }

#else

#define COLUMNS (ALONG ? 1 : PACK) /* of a strand */
#define STRAND_STEP (ALONG ? PACK : 1)

/* Loads `count` packs that are `stride` apart. Those from `wanted` on are the identity. They repeat the first load, so
 * that there is no branch, and all overlap. */
INLINE void load_packs(const tile_source *source, ulong index, ulong stride, uint count, uint wanted,
                       accumulator *values) {
    EACH(turn, count, 1) {
        ITEM items[PACK];
        uint counts[PACK];
        ulong first = index + (turn < wanted ? turn * stride : 0);
        pack_load(source, first, 0, items, counts);
        EACH(k, PACK, 1) {
            values[turn * PACK + k] = turn < wanted ? operator_lift(items[k], first + k) : operator_identity();
        }
    }
}

/* What is loaded together is combined first, which keeps a float total from losing small steps in its rounding. */
INLINE void accumulate_packs(const tile_source *source, ulong index, ulong stride, uint count, uint wanted,
                             accumulator *sums) {
    accumulator values[SLOTS];
    load_packs(source, index, stride, count, wanted, values);
    EACH(slot, count * PACK - COLUMNS, 1) {
        values[slot % COLUMNS] = operator_combine(values[slot % COLUMNS], values[slot + COLUMNS]);
    }
    EACH(k, COLUMNS, 1) {
        sums[k] = operator_combine(sums[k], values[k]);
    }
}

/* Unless the order matters, the places take turns, so that neighbouring lanes read neighbouring memory. */
INLINE void strand_totals(const tile_source *source, lines all, strand own, accumulator *sums) {
    own = KEEPS_ORDER ? strand_run(all, own, STRAND_STEP) : own;
    uint packs = (uint)(own.end - own.begin) / STRAND_STEP;
    ulong stride = ALONG ? PACK : all.width, index = own.origin + own.begin * (ALONG ? 1 : all.width);
    if (!KEEPS_ORDER) {
        packs = divide(packs + all.places.z - 1 - own.place, all.places);
        index += own.place * stride;
        stride *= all.places.z;
    }
    EACH(k, COLUMNS, 1) {
        sums[k] = operator_identity();
    }
    for (; packs >= ROWS; packs -= ROWS, index += ROWS * stride)
        accumulate_packs(source, index, stride, ROWS, ROWS, sums);
    for (; packs > 0; packs -= min(packs, (uint)FEW_ROWS), index += FEW_ROWS * stride)
        accumulate_packs(source, index, stride, FEW_ROWS, packs, sums);
}

/* Lines that are too short for strands to keep memory busy, and that packs do not divide, go another way. A group has
 * `count` whole lines from `first`, and a lane has every GROUP-th of them, up to SHORT_LINES. If they lie end to end,
 * the group first brings all their items to local memory. */
INLINE void short_totals(const tile_source *source, local accumulator *stage, ulong first, uint count, uint length,
                         uint4 width, accumulator *sums) {
    uint origins[SHORT_LINES];
    EACH(k, SHORT_LINES, 1) {
        uint line = (ALONG ? 0 : (uint)first) + min(k * GROUP + item_id(), count - 1);
        origins[k] = ALONG ? line * length : line + divide(line, width) * (length - 1) * width.z;
        sums[k] = operator_identity();
    }
#if ALONG
    accumulator values[STAGE_ROWS];
    EACH(row, STAGE_ROWS, 1) {
        ulong index = first * length + min(row * GROUP + item_id(), count * length - 1);
        values[row] = operator_lift(tile_item(source, index), index);
    }
    EACH(row, STAGE_ROWS, 1) {
        stage[row * GROUP + item_id()] = values[row];
    }
    group_barrier();
    EACH(k, SHORT_LINES, 1) {
        for (uint position = 0; position < length && k * GROUP + item_id() < count; position++)
            sums[k] = operator_combine(sums[k], stage[origins[k] + position]);
    }
#else
    for (uint position = 0; position < length; position += FEW_ROWS) {
        EACH(k, SHORT_LINES, 1) {
            accumulate_packs(source, origins[k] + position * width.z, width.z, FEW_ROWS, length - position, sums + k);
        }
    }
#endif
    EACH(k, SHORT_LINES, 1) {
        sums[k] = partial_in_line(sums[k], (ALONG ? first * length : 0) + origins[k], ALONG ? 1 : width.z);
    }
}

#define DECLARE_LINES_MEMORY local accumulator strand_sums[GROUP * COLUMNS]

#define EACH_CHUNK_TOTAL(all, deliver)                                                                                 \
    strand own = strand_of(all, item_id(), COLUMNS);                                                                   \
    const bool is_linear = false;                                                                                      \
    accumulator sums[COLUMNS];                                                                                         \
    strand_totals(&source, all, own, sums);                                                                            \
    combine_places(strand_sums, all, own, sums, COLUMNS);                                                              \
    if (own.exists && own.place == 0)                                                                                  \
        EACH(k, COLUMNS, 1) {                                                                                          \
            accumulator total = partial_in_line(sums[k], own.origin, ALONG ? 1 : all.width);                           \
            deliver;                                                                                                   \
            NEXT_LINE(own);                                                                                            \
        }

#endif

/* The rest is for lines of chunks' totals, which are never cut again. Several are loaded at once. */
#define TOTALS_AT_ONCE (PATH_CPU ? 1 : 8)

INLINE void load_totals(global const accumulator *totals, lines all, strand run, ulong position, accumulator *values) {
    EACH(k, TOTALS_AT_ONCE, 1) {
        values[k] = totals[run.origin + min(position + k, run.end - 1) * all.width];
    }
}

INLINE accumulator combine_run(global const accumulator *totals, lines all, strand run) {
    accumulator total = operator_identity(), values[TOTALS_AT_ONCE];
    for (ulong position = run.begin; position < run.end; position += TOTALS_AT_ONCE) {
        load_totals(totals, all, run, position, values);
        EACH(k, TOTALS_AT_ONCE, 1) {
            total = position + k < run.end ? operator_combine(total, values[k]) : total;
        }
    }
    return total;
}
