/* What all forms of the kernel for products share; tiling.c has their settings. Except in direct.cl, a group works out
 * one tile of one matrix of c, over one part of the inner dimension. It takes TILE_TERMS terms at a time, which it
 * first copies from a and b to local memory. Only that copy knows their layouts, or that they hold halves. */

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

/* The parameters that MATRIX_ARGS and RESULT_ARGS fill. Each costs the host time, so they share vectors. The steps are
 * to the next matrix, row and column, and the fourth says whether it holds halves. */
#define RESULT long4 c_steps, OUTPUT(c), REAL alpha, REAL beta
#define PRODUCT RESULT, long4 a_steps, INPUT(a), long4 b_steps, INPUT(b), ulong8 sizes
#define UNPACK_SIZES                                                                                                   \
    ulong m = sizes.s0, n = sizes.s1, k = sizes.s2, tile_rows = sizes.s3, part_terms = sizes.s4, parts = sizes.s5

typedef struct source {
    global const element *first;
    long down, across;
} source;

#define SOURCE_OF(name, matrix)                                                                                        \
    ((source){INPUT_AS(element, name) + (long)(matrix)*name##_steps.x, name##_steps.y, name##_steps.z})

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
    ((result){OUTPUT_AS(number, c), (long)(matrix)*c_steps.x + (long)(row)*c_steps.y + (long)(column)*c_steps.z,       \
              c_steps.y, c_steps.z, alpha, beta, c_steps.w})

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

INLINE void store_result(result self, uint row, uint column, number value) {
    long at = result_index(self, row, column);
#if HALVES
    if (self.holds_halves) {
        vstore_half_rte(value, 0, result_half(self, at));
        return;
    }
#endif
    self.numbers[at] = value;
}

INLINE void store(result self, uint row, uint column, number sum) {
    number value = self.alpha * sum;
    if (self.beta != 0)
        value += self.beta * load_result(self, row, column);
    store_result(self, row, column, value);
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
    UNPACK_SIZES;                                                                                                      \
    ulong tiles_across = (n + TILE_COLUMNS - 1) / TILE_COLUMNS, tiles_down = (m + tile_rows - 1) / tile_rows;          \
    ulong sheet = get_group_id(0) / (tiles_across * tiles_down), matrix = sheet / parts;                               \
    ulong2 found = find_tile(get_group_id(0) - sheet * tiles_across * tiles_down, tiles_across, tiles_down);           \
    ulong left = found.x * TILE_COLUMNS, top = found.y * tile_rows, start = (sheet - matrix * parts) * part_terms;     \
    const tile name = {RESULT_FROM(sheet, top, left),                                                                  \
                       source_from(SOURCE_OF(a, matrix), top, start),                                                  \
                       source_from(SOURCE_OF(b, matrix), start, left),                                                 \
                       (uint)min(m - top, tile_rows),                                                                  \
                       (uint)min(n - left, (ulong)TILE_COLUMNS),                                                       \
                       min(k - start, part_terms)}

#if !HAS_VECTORS
INLINE number multiply_add(number x, number y, number sum) {
#if IS_COMPLEX
    return sum + x.x * y + x.y * (number)(-y.y, y.x);
#else
    return sum + x * y;
#endif
}

/* Several items, which are that far `apart` in the group, may each sum a slice of one result's terms. The first gets
 * the whole sum. Its `count` is how many they are, and that of the others is 0. */
INLINE number add_slices(local number *held, number sum, uint count, uint apart) {
    held[item_id()] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint slice = 1; slice < count; slice++)
        sum += held[item_id() + slice * apart];
    return sum;
}
#endif

INLINE number sum_parts(global const number *first, ulong apart, uint count) {
    number sum = 0;
    for (uint part = 0; part < count; part++)
        sum += first[part * apart];
    return sum;
}

/* Finishes a product that was split. A group takes up to `span` elements of one row. */
KERNEL add_parts(RESULT, INPUT(sums), ulong4 sizes) {
    ulong m = sizes.x, n = sizes.y;
    uint parts = (uint)sizes.z, span = (uint)sizes.w;
    ulong spans = (n + span - 1) / span, line = get_group_id(0) / spans, matrix = line / m;
    ulong left = (get_group_id(0) - line * spans) * span, row = line - matrix * m;
    global const number *first = INPUT_AS(number, sums) + (matrix * parts * m + row) * n + left;
    const result c = RESULT_FROM(matrix, row, left);
    uint columns = (uint)min(n - left, (ulong)span);
#if HAS_VECTORS
    for (uint column = 0; column < columns; column++)
        store(c, 0, column, sum_parts(first + column, m * n, parts));
#else
    local number held[GROUP];
    uint slices = GROUP / span, slice = item_id() / span, column = item_id() % span;
    uint count = column < columns ? (parts + slices - 1 - slice) / slices : 0;
    number sum = sum_parts(first + slice * m * n + column, slices * m * n, count);
    sum = add_slices(held, sum, slice == 0 ? slices : 0, span);
    if (slice == 0 && column < columns)
        store(c, 0, column, sum);
#endif
}
