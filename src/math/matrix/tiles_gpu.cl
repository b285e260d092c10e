/* A tile in the registers of a group of ITEMS_DOWN x ITEMS_ACROSS items. An item's results lie that far apart, so
 * neighbouring items read different banks of local memory, and write neighbouring elements of c. */

#define ITEMS_ACROSS (GROUP / ITEMS_DOWN)
#define ITEM_ROWS (TILE_ROWS / ITEMS_DOWN)
#define ITEM_COLUMNS (TILE_COLUMNS / ITEMS_ACROSS)

/* An index into a staged tile. A gap after each row spreads a column over the banks. */
#define STAGED(width, row, column) ((row) * ((width) + 1) + (column))

/* Copies `terms` rows of `count` columns into TILE_TERMS rows of `width`. Past an edge it repeats the last element,
 * which reaches no result. Neighbouring items read along whichever axis is closer in memory. */
INLINE void stage(local number *to, uint width, source from, uint terms, uint count) {
    bool along_rows = abs(from.across) <= abs(from.down);
    UNROLL for (uint first = 0; first < TILE_TERMS * width; first += GROUP) {
        uint i = first + item_id();
        uint row = along_rows ? i / width : i % TILE_TERMS, column = along_rows ? i % width : i / TILE_TERMS;
        // With no branch round them, all of an item's loads are in flight at once.
        number value = load(from, min(row, terms - 1), min(column, count - 1));
        if (i < TILE_TERMS * width)
            to[STAGED(width, row, column)] = value;
    }
}

KERNEL multiply(PRODUCT) {
    local number of_a[STAGED(TILE_ROWS, TILE_TERMS, 0)], of_b[STAGED(TILE_COLUMNS, TILE_TERMS, 0)];
    DECLARE_TILE(own);
    const source turned_a = source_transposed(own.a);
    uint row = item_id() / ITEMS_ACROSS, column = item_id() % ITEMS_ACROSS;
    number sums[ITEM_ROWS][ITEM_COLUMNS] = {{(number)0}};
    for (ulong done = 0; done < own.terms; done += TILE_TERMS) {
        uint terms = (uint)min(own.terms - done, (ulong)TILE_TERMS);
        stage(of_a, TILE_ROWS, source_from(turned_a, done, 0), terms, own.rows);
        stage(of_b, TILE_COLUMNS, source_from(own.b, done, 0), terms, own.columns);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (uint term = 0; term < terms; term++) {
            local const number *down = of_a + STAGED(TILE_ROWS, term, row);
            local const number *across = of_b + STAGED(TILE_COLUMNS, term, column);
            EACH(y, ITEM_ROWS) {
                EACH(x, ITEM_COLUMNS) {
                    sums[y][x] = multiply_add(down[y * ITEMS_DOWN], across[x * ITEMS_ACROSS], sums[y][x]);
                }
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    EACH(y, ITEM_ROWS) {
        EACH(x, ITEM_COLUMNS) {
            if (row + y * ITEMS_DOWN < own.rows && column + x * ITEMS_ACROSS < own.columns)
                store(own.c, row + y * ITEMS_DOWN, column + x * ITEMS_ACROSS, sums[y][x]);
        }
    }
}
