/* How a warp's sums reach c. A lane's own are scattered over several rows, so they pass through local memory, a band of
 * BLOCK rows at a time, and neighbouring lanes then store neighbouring results. */

#define BAND_COLUMNS (BLOCKS_ACROSS * BLOCK)
#define BAND_STRIDE (BAND_COLUMNS + 8) // the gap spreads the lanes' rows over the banks
#define STORES_AT_ONCE 4

INLINE void fill_band(local number *band, total sums[BLOCKS_ACROSS][LANE_SUMS]) {
    EACH(x, BLOCKS_ACROSS) {
        EACH(pair, LANE_SUMS / 2) {
            *(local COMPLEX *)(band + sum_row(2 * pair) * BAND_STRIDE + x * BLOCK + sum_column(2 * pair)) =
                (COMPLEX)((REAL)sums[x][2 * pair], (REAL)sums[x][2 * pair + 1]);
        }
    }
}

/* These move a pair of neighbours, or with a `width` of 1 only its first. */
INLINE COMPLEX load_results(result c, uint row, uint column, uint width) {
    long at = result_index(c, row, column);
    if (width == 1)
        return (COMPLEX)load_result(c, row, column);
#if HALVES
    if (c.holds_halves)
        return vloada_half2(0, result_half(c, at));
#endif
    return *(global COMPLEX *)(c.numbers + at);
}

INLINE void store_results(result c, uint row, uint column, uint width, COMPLEX values) {
    long at = result_index(c, row, column);
    if (width == 1)
        store_result(c, row, column, values.x);
    else if (c.holds_halves)
        vstorea_half2_rte(values, 0, result_half(c, at));
    else
        *(global COMPLEX *)(c.numbers + at) = values;
}

/* It reads several old results before it stores any, or each read would wait for the store before it. */
INLINE void store_rows(result c, local const number *band, uint rows, uint columns, uint width) {
    uint across = BAND_COLUMNS / width;
    KEEP_LOOP for (uint first = 0; first < rows * across; first += STORES_AT_ONCE * LANES) {
        COMPLEX values[STORES_AT_ONCE];
        EACH(i, 2 * STORES_AT_ONCE) {
            uint own = i % STORES_AT_ONCE, place = first + own * LANES + lane_id();
            uint row = place / across, column = place % across * width;
            bool is_inside = row < rows && column < columns;
            local const number *sums = band + row * BAND_STRIDE + column;
            if (i < STORES_AT_ONCE) {
                values[own] = c.alpha * (width == 1 ? (COMPLEX)*sums : *(local const COMPLEX *)sums);
                if (c.beta != 0 && is_inside)
                    values[own] += c.beta * load_results(c, row, column, width);
            } else if (is_inside) {
                store_results(c, row, column, width, values[own]);
            }
        }
    }
}

/* Each branch has its own copy of the loop, with fewer tests inside it. */
INLINE void store_band(result c, local const number *band, uint rows, uint columns) {
    c.holds_halves &= HALVES;
    size_t first = (size_t)c.numbers / (c.holds_halves ? sizeof(ushort) : sizeof(number)) + c.first;
    if (c.across != 1 || (first | c.down | columns) % 2 != 0) {
        store_rows(c, band, rows, columns, 1);
        return;
    }
    c.across = 1;
    if (c.beta != 0)
        store_rows(c, band, rows, columns, 2);
    else if (c.holds_halves)
        store_rows((result){c.numbers, c.first, c.down, 1, c.alpha, 0, true}, band, rows, columns, 2);
    else
        store_rows((result){c.numbers, c.first, c.down, 1, c.alpha, 0, false}, band, rows, columns, 2);
}
