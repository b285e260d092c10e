/* Fills a buffer from bundled/random.cl. DRAW gives a block of BLOCK numbers of type NUMBER, stored as STORED. */

#define BLOCK_OF(type) JOIN(type, BLOCK)

#if IS_FLOAT
#define SHAPE_PARAMETERS NUMBER scale, NUMBER shift, NUMBER least, NUMBER most
#define SHAPE scale, shift, least, most
#else
#define SHAPE_PARAMETERS NUMBER bound
#define SHAPE bound
#endif

INLINE STORED random_finish(NUMBER number, SHAPE_PARAMETERS) {
#if IS_FLOAT
    number = fma(number, scale, shift);
    number = number < least ? least : number > most ? most : number;
#endif
#if IS_HALF
    ushort bits;
    vstore_half(number, 0, (half *)&bits);
    return bits;
#else
    return (STORED)number;
#endif
}

INLINE void random_block(ulong seed, uint stream, ulong block, SHAPE_PARAMETERS, STORED *results) {
    BLOCK_OF(NUMBER) numbers = DRAW;
    results[0] = random_finish(numbers.s0, SHAPE);
    results[1] = random_finish(numbers.s1, SHAPE);
#if BLOCK == 4
    results[2] = random_finish(numbers.s2, SHAPE);
    results[3] = random_finish(numbers.s3, SHAPE);
#endif
}

/* Each item draws BLOCKS blocks. The buffer starts `skipped` numbers into the block `first_block`. */
KERNEL random_fill(OUTPUT(out), ulong count, ulong seed, uint stream, ulong first_block, uint skipped,
                   SHAPE_PARAMETERS) {
    global STORED *out = OUTPUT_AS(STORED, out);
    ulong start = (ulong)get_group_id(0) * (GROUP * BLOCKS);
    /* Unsigned, so that the numbers before the buffer's start fail the test against its end. */
    ulong first = start * BLOCK - skipped;
    if (first < count && count - first >= GROUP * BLOCKS * BLOCK) {
        bool aligned = !PATH_CPU && (size_t)(out + first) % sizeof(BLOCK_OF(STORED)) == 0;
        for (size_t own = item_id(), turn = 0; turn < BLOCKS; turn++, own += GROUP) {
            union {
                BLOCK_OF(STORED) whole;
                STORED items[BLOCK];
            } results;
            random_block(seed, stream, first_block + start + own, SHAPE, results.items);
            global STORED *to = out + first + own * BLOCK;
            if (aligned)
                *(global BLOCK_OF(STORED) *)to = results.whole;
            else
                UNROLL for (uint k = 0; k < BLOCK; k++) to[k] = results.items[k];
        }
        return;
    }
    for (uint own = item_id(); own < GROUP * BLOCKS && (start + own) * BLOCK < skipped + count; own += GROUP) {
        STORED results[BLOCK];
        random_block(seed, stream, first_block + start + own, SHAPE, results);
        UNROLL for (uint k = 0; k < BLOCK; k++) {
            if (first + own * BLOCK + k < count)
                out[first + own * BLOCK + k] = results[k];
        }
    }
}
