/* A tile on tensor cores. Local memory is a ring of STAGES pairs of panels: while the warps multiply one pair, later
 * ones are on their way from global memory. */

#define RUN (16 / ELEMENT_BYTES) // the most elements that one copy moves
#define A_BYTES (TILE_ROWS * TILE_TERMS * ELEMENT_BYTES)
#define STAGE_BYTES (A_BYTES + TILE_COLUMNS * TILE_TERMS * ELEMENT_BYTES)
#define COPIES_AT_ONCE 16
#define AHEAD (PENDING_COPIES + 1)

INLINE panel panel_of_a(local uchar *ring, uint stage) {
    return (panel){ring + stage % STAGES * STAGE_BYTES, TILE_ROWS, !A_ALONG_SIDE, false};
}

INLINE panel panel_of_b(local uchar *ring, uint stage) {
    return (panel){ring + stage % STAGES * STAGE_BYTES + A_BYTES, TILE_COLUMNS, !B_ALONG_SIDE, true};
}

/* Fills a panel from `lines` rows of `length` elements, and with zeros past them. Each copy moves `width` elements. */
INLINE void copy_lines(panel to, source from, uint lines, uint length, uint width, bool is_whole) {
    uint all_lines = to.along_terms ? to.side : TILE_TERMS, across = (to.along_terms ? TILE_TERMS : to.side) / width;
    uint down = GROUP / across, line = item_id() / across % down, at = item_id() % across * width;
    uint count = min(max(length, at) - at, width), copies = (all_lines + down - 1) / down;
    global const element *next = source_from(from, line, at).first;
    // Unrolled any further, the copies of single elements would take the registers that the sums need.
    KEEP_LOOP for (uint done = 0; done < copies; done += COPIES_AT_ONCE) {
        // No asynchronous copy is as small as a half. Loading them all before storing any overlaps their waits.
        element held[COPIES_AT_ONCE];
        bool is_held = HALVES && width == 1;
        EACH(i, COPIES_AT_ONCE) {
            if (is_held)
                held[i] = (done + i) * down + line < (count ? lines : 0) ? next[i * down * from.down] : 0;
        }
        EACH(i, COPIES_AT_ONCE) {
            uint target = (done + i) * down + line;
            bool is_inside = done + i < copies && (down <= all_lines || line < all_lines);
            if (is_inside && is_held)
                *line_element(to, target, at) = held[i];
            else if (is_inside)
                copy_run(line_element(to, target, at), next, width, is_whole ? width : target < lines ? count : 0);
            next += down * from.down;
        }
    }
}

/* `from` has a row for each of `count` indices, and a column for each of the terms. */
INLINE void fill_panel(panel to, source from, uint count, uint terms) {
    source by_lines = to.along_terms ? from : source_transposed(from);
    uint lines = to.along_terms ? count : terms, length = to.along_terms ? terms : count;
    if (lines == 1) // a copy of no elements must be aligned too
        by_lines.down = 0;
    if (by_lines.across != 1 || (size_t)from.first % 16 != 0 || by_lines.down % RUN != 0)
        copy_lines(to, by_lines, lines, length, 1, false);
    else if (count == to.side && terms == TILE_TERMS)
        copy_lines(to, by_lines, lines, length, RUN, true);
    else
        copy_lines(to, by_lines, lines, length, RUN, false);
}

/* Past the last term it makes an empty batch of copies, so that await_copies can count them. */
INLINE void fill_stage(local uchar *ring, uint stage, tile own, ulong done) {
    if (done < own.terms) {
        uint terms = (uint)min(own.terms - done, (ulong)TILE_TERMS);
        fill_panel(panel_of_a(ring, stage), source_from(own.a, 0, done), own.rows, terms);
        fill_panel(panel_of_b(ring, stage), source_transposed(source_from(own.b, done, 0)), own.columns, terms);
    }
    end_copies();
}

typedef total warp_sums[BLOCKS_DOWN][BLOCKS_ACROSS][LANE_SUMS];

INLINE uint warp_top(void) {
    return warp_id() / WARPS_ACROSS * BLOCKS_DOWN * BLOCK;
}

INLINE uint warp_left(void) {
    return warp_id() % WARPS_ACROSS * BLOCKS_ACROSS * BLOCK;
}

#if USES_WGMMA
INLINE void multiply_panels(warp_sums sums, panel a, panel b) {
    begin_bands();
    EACH(step, TILE_TERMS / STEP_TERMS) {
        multiply_band(sums[0], (slab){a, warp_id() / 4 * 4 * BLOCK, step * STEP_TERMS},
                      (slab){b, 0, step * STEP_TERMS});
    }
    end_bands();
}
#else
INLINE void multiply_panels(warp_sums sums, panel a, panel b) {
    EACH(step, TILE_TERMS / STEP_TERMS) {
        fragment across[BLOCKS_ACROSS];
        EACH(x, BLOCKS_ACROSS) {
            across[x] = load_fragment((slab){b, warp_left() + x * BLOCK, step * STEP_TERMS});
        }
        EACH(y, BLOCKS_DOWN) {
            const fragment down = load_fragment((slab){a, warp_top() + y * BLOCK, step * STEP_TERMS});
            EACH(x, BLOCKS_ACROSS) {
                multiply_block(sums[y][x], down, across[x]);
            }
        }
    }
}
#endif

/* Makes the sums the final results. It reads all of c before any is stored, or each read would wait for the store
 * before it. */
INLINE void add_old_results(tile own, bool has_halves, warp_sums sums) {
    own.c.holds_halves = has_halves;
    EACH(y, BLOCKS_DOWN) {
        EACH(x, BLOCKS_ACROSS) {
            EACH(i, LANE_SUMS) {
                uint row = warp_top() + y * BLOCK + sum_row(i), column = warp_left() + x * BLOCK + sum_column(i);
                number old = column < (row < own.rows ? own.columns : 0) ? load_result(own.c, row, column) : 0;
                sums[y][x][i] = own.c.alpha * (REAL)sums[y][x][i] + own.c.beta * old;
            }
        }
    }
}

typedef enum store_form { EACH_ALONE, PAIRS_OF_HALVES, PAIRS_OF_NUMBERS } store_form;

/* A lane's sums come in pairs of neighbours. */
INLINE void store_pair(tile own, store_form form, uint row, uint column, COMPLEX pair) {
    long at = own.c.first + row * own.c.down + column;
    if (form == PAIRS_OF_NUMBERS) {
        *(global COMPLEX *)(own.c.numbers + at) = own.c.alpha * pair;
    } else if (form == PAIRS_OF_HALVES) {
        vstorea_half2_rte(own.c.alpha * pair, 0, result_half(own.c, at));
    } else if (row < own.rows) {
        if (column < own.columns)
            store(own.c, row, column, pair.x);
        if (column + 1 < own.columns)
            store(own.c, row, column + 1, pair.y);
    }
}

INLINE void store_sums(tile own, store_form form, warp_sums sums) {
    EACH(y, BLOCKS_DOWN) {
        EACH(x, BLOCKS_ACROSS) {
            EACH(pair, LANE_SUMS / 2) {
                store_pair(own, form, warp_top() + y * BLOCK + sum_row(2 * pair),
                           warp_left() + x * BLOCK + sum_column(2 * pair),
                           (COMPLEX)((REAL)sums[y][x][2 * pair], (REAL)sums[y][x][2 * pair + 1]));
            }
        }
    }
}

INLINE bool takes_pairs(tile own, size_t bytes) {
    return own.rows == TILE_ROWS && own.columns == TILE_COLUMNS && own.c.across == 1 && own.c.down % 2 == 0 &&
           ((size_t)own.c.numbers / bytes + own.c.first) % 2 == 0;
}

/* Each branch has its own copy of the loops, with no test inside them. */
INLINE void store_tile(tile own, warp_sums sums) {
    bool has_halves = HALVES && own.c.holds_halves;
    if (own.c.beta != 0) {
        if (has_halves)
            add_old_results(own, true, sums);
        else
            add_old_results(own, false, sums);
        own.c.alpha = 1;
    }
    own.c.beta = 0;
    if (!takes_pairs(own, has_halves ? sizeof(ushort) : sizeof(number)))
        store_sums(own, EACH_ALONE, sums);
    else if (has_halves)
        store_sums(own, PAIRS_OF_HALVES, sums);
    else
        store_sums(own, PAIRS_OF_NUMBERS, sums);
}

KERNEL multiply(PRODUCT) {
    // Swizzling repeats at this distance, and wgmma takes it from the address.
    local uchar ring[STAGES * STAGE_BYTES] __attribute__((aligned(8 * BANK_BYTES)));
    DECLARE_TILE(own);
    warp_sums sums = {{{0}}};
    KEEP_LOOP for (uint stage = 0; stage < AHEAD; stage++) fill_stage(ring, stage, own, stage * TILE_TERMS);
    uint stage = 0;
    KEEP_LOOP for (ulong done = 0; done < own.terms; done += TILE_TERMS) {
        // Past the barrier this stage has arrived, and every warp has finished with the one that is filled next.
        await_copies();
        barrier(CLK_LOCAL_MEM_FENCE);
        fill_stage(ring, stage + AHEAD, own, done + AHEAD * TILE_TERMS);
        multiply_panels(sums, panel_of_a(ring, stage), panel_of_b(ring, stage));
        stage = (stage + 1) % STAGES;
    }
#if USES_WGMMA
    await_bands(sums[0]);
#endif
    store_tile(own, sums);
}
