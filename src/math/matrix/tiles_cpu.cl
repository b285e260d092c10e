/* A tile in the cache of one core, as a group of one item. Its sums are worked out a block at a time, in registers. */

#define BLOCK_ROWS 4
#define STREAMS 4                               // the vectors that are read together, where b is not staged
#define WIDTH (VECTOR_REALS / (1 + IS_COMPLEX)) // the numbers in a vector

/* The vectors in a row of each tile. One more keeps a column from falling into a few sets of the cache. */
#define A_PITCH (TILE_TERMS / WIDTH)
#define PITCH (TILE_COLUMNS / WIDTH + 1)

typedef JOIN(REAL, VECTOR_REALS) lanes;
#define VECTOR_CALL(name) JOIN(name, VECTOR_REALS)

INLINE lanes load_lanes(source from, uint row, uint column) {
    global const element *at = source_from(from, row, column).first;
#if HALVES
    return VECTOR_CALL(vload_half)(0, (global const half *)at);
#else
    return VECTOR_CALL(vload)(0, (global const REAL *)at);
#endif
}

/* As store, for a vector of neighbours. */
INLINE void store_lanes(result self, uint row, uint column, lanes sums) {
    long at = self.first + row * self.down + column;
    lanes values = self.alpha * sums;
#if HALVES
    if (self.holds_halves) {
        global half *to = (global half *)((global ushort *)self.numbers + at);
        if (self.beta != 0)
            values += self.beta * VECTOR_CALL(vload_half)(0, to);
        JOIN(VECTOR_CALL(vstore_half), _rte)(values, 0, to);
        return;
    }
#endif
    global REAL *to = (global REAL *)(self.numbers + at);
    if (self.beta != 0)
        values += self.beta * VECTOR_CALL(vload)(0, to);
    VECTOR_CALL(vstore)(values, 0, to);
}

INLINE lanes multiply_add(number x, lanes y, lanes sums) {
#if IS_COMPLEX
    lanes times_i = y;
    times_i.even = -y.odd;
    times_i.odd = y.even;
    return sums + x.x * y + x.y * times_i;
#else
    return sums + x * y;
#endif
}

INLINE void put_lanes(local lanes *row, uint column, lanes values) {
    VECTOR_CALL(vstore)(values, 0, (local REAL *)((local number *)row + column));
}

/* Copies a square of WIDTH columns, each of whose elements are neighbours. Each round of shuffles moves one bit of an
 * element's index from its lane to its vector. */
INLINE void stage_square(local lanes *to, uint pitch, source from, uint row, uint column) {
    lanes square[WIDTH], next[WIDTH];
    EACH(i, WIDTH) {
        square[i] = load_lanes(source_from(from, row, column), 0, i);
    }
    UNROLL for (uint bit = 1; bit < WIDTH; bit *= 2) {
        EACH(i, WIDTH / 2) {
            next[i] = (lanes)(square[2 * i].even, square[2 * i + 1].even);
            next[i + WIDTH / 2] = (lanes)(square[2 * i].odd, square[2 * i + 1].odd);
        }
        EACH(i, WIDTH) {
            square[i] = next[i];
        }
    }
    EACH(i, WIDTH) {
        put_lanes(to + (row + i) * pitch, column, square[i]);
    }
}

/* Copies rows x columns, and fills up each row's last vector with zeros. At an edge, vectors overlap. */
INLINE void stage(local lanes *to, uint pitch, source from, uint rows, uint columns) {
    for (uint row = 0; row < rows && columns % WIDTH != 0; row++)
        to[row * pitch + columns / WIDTH] = 0;
    if (from.across == 1 && columns >= WIDTH) {
        for (uint row = 0; row < rows; row++) {
            for (uint x = 0; x < columns / WIDTH; x++)
                to[row * pitch + x] = load_lanes(from, row, x * WIDTH);
            if (columns % WIDTH != 0)
                put_lanes(to + row * pitch, columns - WIDTH, load_lanes(from, row, columns - WIDTH));
        }
    } else if (from.down == 1 && rows >= WIDTH && columns >= WIDTH && !IS_COMPLEX) {
        for (uint column = 0; column < columns; column += WIDTH)
            for (uint row = 0; row < rows; row += WIDTH)
                stage_square(to, pitch, from, min(row, rows - WIDTH), min(column, columns - WIDTH));
    } else {
        for (uint row = 0; row < rows; row++)
            for (uint column = 0; column < columns; column++)
                ((local number *)(to + row * pitch))[column] = load(from, row, column);
    }
}

/* `rows` and `vectors` are constants, but only once this is inlined. A loop that ended at one would by then have been
 * unrolled as for any count, and its sums kept in memory. */
INLINE void multiply_block(local lanes *sums, local const lanes *of_a, local const lanes *of_b, uint rows, uint vectors,
                           uint terms, bool is_first) {
    lanes block[BLOCK_ROWS][BLOCK_VECTORS] = {{(lanes)0}};
    for (size_t term = 0; term < terms; term++) {
        EACH(y, BLOCK_ROWS) {
            EACH(x, BLOCK_VECTORS) {
                if (y < rows && x < vectors)
                    block[y][x] = multiply_add(((local const number *)(of_a + y * A_PITCH))[term],
                                               of_b[term * PITCH + x], block[y][x]);
            }
        }
    }
    EACH(y, BLOCK_ROWS) {
        EACH(x, BLOCK_VECTORS) {
            if (y < rows && x < vectors)
                sums[y * PITCH + x] = is_first ? block[y][x] : sums[y * PITCH + x] + block[y][x];
        }
    }
}

/* Goes down a strip of the tile, whose part of b stays in the nearest cache. */
INLINE void multiply_strip(local lanes *sums, local const lanes *of_a, local const lanes *of_b, uint rows, uint vectors,
                           uint terms, bool is_first) {
    uint y = 0;
    for (; y + BLOCK_ROWS <= rows; y += BLOCK_ROWS)
        multiply_block(sums + y * PITCH, of_a + y * A_PITCH, of_b, BLOCK_ROWS, vectors, terms, is_first);
    for (; y < rows; y++)
        multiply_block(sums + y * PITCH, of_a + y * A_PITCH, of_b, 1, vectors, terms, is_first);
}

INLINE void multiply_staged(local lanes *sums, local lanes *of_a, local lanes *of_b, tile own) {
    uint vectors = (own.columns + WIDTH - 1) / WIDTH;
    for (ulong done = 0; done < own.terms; done += TILE_TERMS) {
        uint terms = (uint)min(own.terms - done, (ulong)TILE_TERMS), x = 0;
        stage(of_a, A_PITCH, source_from(own.a, 0, done), own.rows, terms);
        stage(of_b, PITCH, source_from(own.b, done, 0), terms, own.columns);
        for (; x + BLOCK_VECTORS <= vectors; x += BLOCK_VECTORS)
            multiply_strip(sums + x, of_a, of_b + x, own.rows, BLOCK_VECTORS, terms, done == 0);
        for (; x < vectors; x++)
            multiply_strip(sums + x, of_a, of_b + x, own.rows, 1, terms, done == 0);
    }
}

/* A single row uses each element of b once, so a copy would only cost. This takes b row by row, a few at a time... */
INLINE void add_rows(local lanes *sums, tile own) {
    uint vectors = own.columns / WIDTH;
    for (uint x = 0; x < vectors; x++)
        sums[x] = 0;
    ulong term = 0;
    for (; term + STREAMS <= own.terms; term += STREAMS) {
        const source a = source_from(own.a, 0, term), b = source_from(own.b, term, 0);
        number factors[STREAMS];
        EACH(i, STREAMS) {
            factors[i] = load(a, 0, i);
        }
        for (uint x = 0; x < vectors; x++) {
            lanes sum = 0;
            EACH(i, STREAMS) {
                sum = multiply_add(factors[i], load_lanes(b, i, x * WIDTH), sum);
            }
            sums[x] += sum;
        }
    }
    for (; term < own.terms; term++)
        for (uint x = 0; x < vectors; x++)
            sums[x] = multiply_add(load(source_from(own.a, 0, term), 0, 0),
                                   load_lanes(source_from(own.b, term, 0), 0, x * WIDTH), sums[x]);
}

/* ...and this column by column, for real numbers whose terms are neighbours in both a and b. */
INLINE void dot_columns(local number *sums, tile own) {
    for (uint column = 0; column < own.columns; column++) {
        source a = own.a, b = source_from(own.b, 0, column);
        a.across = b.across = 1;
        union {
            lanes all;
            number each[WIDTH];
        } total = {0};
        ulong left = own.terms;
        for (; left >= STREAMS * WIDTH; left -= STREAMS * WIDTH) {
            lanes sum = 0;
            EACH(i, STREAMS) {
                sum += load_lanes(a, 0, i * WIDTH) * load_lanes(b, 0, i * WIDTH);
            }
            total.all += sum;
            a.first += STREAMS * WIDTH;
            b.first += STREAMS * WIDTH;
        }
        uint term = 0;
        for (; term + WIDTH <= left; term += WIDTH)
            total.all += load_lanes(a, 0, term) * load_lanes(b, 0, term);
        number sum = 0;
        for (; term < left; term++)
            sum += load(a, 0, term) * load(b, 0, term);
        EACH(i, WIDTH) {
            sum += total.each[i];
        }
        sums[column] = sum;
    }
}

KERNEL multiply(PRODUCT) {
    local lanes sums[TILE_ROWS * PITCH], of_a[TILE_ROWS * A_PITCH], of_b[TILE_TERMS * PITCH];
    DECLARE_TILE(own);
    if (m == 1 && own.b.across == 1 && own.columns % WIDTH == 0)
        add_rows(sums, own);
    else if (m == 1 && own.a.across == 1 && own.b.down == 1 && own.terms >= TILE_TERMS && !IS_COMPLEX)
        dot_columns((local number *)sums, own);
    else
        multiply_staged(sums, of_a, of_b, own);
    for (uint row = 0; row < own.rows; row++) {
        uint column = 0;
        for (; own.c.across == 1 && column + WIDTH <= own.columns; column += WIDTH)
            store_lanes(own.c, row, column, sums[row * PITCH + column / WIDTH]);
        for (; column < own.columns; column++)
            store(own.c, row, column, ((local const number *)(sums + row * PITCH))[column]);
    }
}
