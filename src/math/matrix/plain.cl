/* As in plain.c: the side of the square of a product that one item works out. */
#define BLOCK 4

// A matrix is its whole allocation, the index of its first element, and the steps to the next row and the next column.
#define MATRIX(qualifier, name) global qualifier void *name, ulong name##_start, ulong name##_down, ulong name##_across
#define AT(name, row, column) ((global REAL *)name)[name##_start + (row)*name##_down + (column)*name##_across]

kernel void multiply(MATRIX(, c), MATRIX(const, a), MATRIX(const, b), ulong rows, ulong columns, ulong terms,
                     REAL alpha, REAL beta) {
    ulong left = get_global_id(0) * BLOCK, top = get_global_id(1) * BLOCK;
    if (left >= columns || top >= rows)
        return;
    REAL sums[BLOCK][BLOCK] = {{0}};
    for (ulong k = 0; k < terms; k++) {
        REAL of_b[BLOCK];
        for (int x = 0; x < BLOCK; x++)
            of_b[x] = AT(b, k, min(left + x, columns - 1));
        for (int y = 0; y < BLOCK; y++) {
            REAL of_a = AT(a, min(top + y, rows - 1), k);
            for (int x = 0; x < BLOCK; x++)
                sums[y][x] += of_a * of_b[x];
        }
    }
    for (int y = 0; y < BLOCK && top + y < rows; y++)
        for (int x = 0; x < BLOCK && left + x < columns; x++)
            AT(c, top + y, left + x) = alpha * sums[y][x] + (beta == 0 ? 0 : beta * AT(c, top + y, left + x));
}
