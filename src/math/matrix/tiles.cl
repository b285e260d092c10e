/* What all forms of the kernel for products share; tiling.c has their settings. A group works out one tile of one
 * matrix of c, over one part of the inner dimension. It takes TILE_TERMS terms at a time, which it first copies from a
 * and b to local memory. Only that copy knows their layouts, or that they hold halves. */

#if IS_COMPLEX
typedef COMPLEX number;
#else
typedef REAL number;
#endif

/* Without cl_khr_fp16, a half may be pointed to but not held. */
#if HALVES
typedef ushort element;
#else
typedef number element;
#endif

/* An unrolled loop, so that the arrays which it indexes can stay in registers. */
#define EACH(index, count) UNROLL for (uint index = 0; index < (count); index++)

/* The parameters that MATRIX_ARGS and RESULT_ARGS fill. The steps are to the next matrix, row and column. */
#define STEPS(name) long name##_next, long name##_down, long name##_across
#define RESULT STEPS(c), OUTPUT(c), REAL alpha, REAL beta, uint holds_halves
#define PRODUCT                                                                                                        \
    RESULT, STEPS(a), INPUT(a), STEPS(b), INPUT(b), ulong m, ulong n, ulong k, ulong tile_rows, ulong part_terms,      \
        ulong parts

typedef struct source {
    global const element *first;
    long down, across;
} source;

INLINE source source_from(source self, ulong row, ulong column) {
    self.first += (long)row * self.down + (long)column * self.across;
    return self;
}

INLINE source source_transposed(source self) {
    return (source){self.first, self.across, self.down};
}

INLINE number load(source self, uint row, uint column) {
    global const element *at = source_from(self, row, column).first;
#if HALVES
    return vload_half(0, (global const half *)at);
#else
    return *at;
#endif
}

typedef struct result {
    global number *numbers;
    long first, down, across;
    REAL alpha, beta;
    bool holds_halves;
} result;

#define RESULT_FROM(matrix, row, column)                                                                               \
    ((result){OUTPUT_AS(number, c), (long)(matrix)*c_next + (long)(row)*c_down + (long)(column)*c_across, c_down,      \
              c_across, alpha, beta, holds_halves})

INLINE long result_index(result self, uint row, uint column) {
    return self.first + row * self.down + column * self.across;
}

INLINE global half *result_half(result self, long index) {
    return (global half *)((global ushort *)self.numbers + index);
}

INLINE number load_result(result self, uint row, uint column) {
    long at = result_index(self, row, column);
#if HALVES
    if (self.holds_halves)
        return vload_half(0, result_half(self, at));
#endif
    return self.numbers[at];
}

INLINE void store(result self, uint row, uint column, number sum) {
    long at = result_index(self, row, column);
    number value = self.alpha * sum;
    if (self.beta != 0)
        value += self.beta * load_result(self, row, column);
#if HALVES
    if (self.holds_halves) {
        vstore_half_rte(value, 0, result_half(self, at));
        return;
    }
#endif
    self.numbers[at] = value;
}

/* The column and the row of a matrix's tile with that number. They are numbered down strips of STRIP_TILES rows. */
INLINE ulong2 find_tile(ulong index, ulong across, ulong down) {
    ulong first_row = index / (across * STRIP_TILES) * STRIP_TILES, within = index - first_row * across;
    ulong height = clamp(down - first_row, (ulong)1, (ulong)STRIP_TILES);
    return (ulong2)(within / height, first_row + within % height);
}

/* A group's share of a product. Each of its matrices starts at the first element that the group needs. */
typedef struct tile {
    result c;
    source a, b;
    uint rows, columns;
    ulong terms;
} tile;

/* Declares it. Where a product is split, each part of each matrix is one matrix of c. */
#define DECLARE_TILE(name)                                                                                             \
    ulong tiles_across = (n + TILE_COLUMNS - 1) / TILE_COLUMNS, tiles_down = (m + tile_rows - 1) / tile_rows;          \
    ulong sheet = get_group_id(0) / (tiles_across * tiles_down), matrix = sheet / parts;                               \
    ulong2 found = find_tile(get_group_id(0) - sheet * tiles_across * tiles_down, tiles_across, tiles_down);           \
    ulong left = found.x * TILE_COLUMNS, top = found.y * tile_rows, start = (sheet - matrix * parts) * part_terms;     \
    const tile name = {                                                                                                \
        RESULT_FROM(sheet, top, left),                                                                                 \
        source_from((source){INPUT_AS(element, a) + (long)matrix * a_next, a_down, a_across}, top, start),             \
        source_from((source){INPUT_AS(element, b) + (long)matrix * b_next, b_down, b_across}, start, left),            \
        (uint)min(m - top, tile_rows),                                                                                 \
        (uint)min(n - left, (ulong)TILE_COLUMNS),                                                                      \
        min(k - start, part_terms)}

/* Finishes a product that was split. A group takes up to SUM_SPAN elements of one row. */
KERNEL add_parts(RESULT, INPUT(sums), ulong m, ulong n, ulong parts) {
    ulong spans = (n + SUM_SPAN - 1) / SUM_SPAN, line = get_group_id(0) / spans, matrix = line / m;
    ulong left = (get_group_id(0) - line * spans) * SUM_SPAN, row = line - matrix * m;
    global const number *first = INPUT_AS(number, sums) + (matrix * parts * m + row) * n + left;
    const result c = RESULT_FROM(matrix, row, left);
    uint columns = (uint)min(n - left, (ulong)SUM_SPAN);
    for (uint column = item_id(); column < columns; column += GROUP) {
        number sum = 0;
        for (ulong part = 0; part < parts; part++)
            sum += first[part * m * n + column];
        store(c, 0, column, sum);
    }
}
