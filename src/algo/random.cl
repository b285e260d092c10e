/* Fills a buffer from bundled/random.cl. DRAW gives a block of BLOCK numbers of type NUMBER, stored as STORED. */

#define BLOCK_OF(type) JOIN(type, BLOCK)

#if IS_FLOAT
#define SHAPE_PARAMETERS NUMBER scale, NUMBER shift, NUMBER least, NUMBER most
#define SHAPE scale, shift, least, most
#else
#define SHAPE_PARAMETERS NUMBER bound
#define SHAPE bound
#endif

/* PLACE_OF is where the buffer's number with that index lies. An element has 2^channel_bits of them. */
#if STRIDED
#define OUT_PARAMETERS OUTPUT(out), WALK walk, STEPS steps, uint channel_bits
#define PLACE_OF(index)                                                                                                \
    (walk_find(walk, steps, (index) >> channel_bits) * (1L << channel_bits) +                                          \
     (long)((index) & ((1 << channel_bits) - 1)))
#else
#define OUT_PARAMETERS OUTPUT(out)
#define PLACE_OF(index) (index)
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
KERNEL random_fill(OUT_PARAMETERS, ulong count, ulong seed, uint stream, ulong first_block, uint skipped,
                   SHAPE_PARAMETERS) {
    global STORED *out = OUTPUT_AS(STORED, out);
    ulong start = (ulong)get_group_id(0) * (GROUP * BLOCKS);
    /* Unsigned, so that the numbers before the buffer's start fail the test against its end. */
    ulong first = start * BLOCK - skipped;
    if (first < count && count - first >= GROUP * BLOCKS * BLOCK) {
        bool aligned = !PATH_CPU && (size_t)(out + first) % sizeof(BLOCK_OF(STORED)) == 0;
        for (size_t own = item_id(), turn = 0; turn < LOOP_END(BLOCKS); turn++, own += GROUP) {
            union {
                BLOCK_OF(STORED) whole;
                STORED items[BLOCK];
            } results;
            random_block(seed, stream, first_block + start + own, SHAPE, results.items);
#if STRIDED
            UNROLL for (uint k = 0; k < LOOP_END(BLOCK); k++) out[PLACE_OF(first + own * BLOCK + k)] = results.items[k];
#else
            global STORED *to = out + first + own * BLOCK;
            if (aligned)
                *(global BLOCK_OF(STORED) *)to = results.whole;
            else
                UNROLL for (uint k = 0; k < LOOP_END(BLOCK); k++) to[k] = results.items[k];
#endif
        }
        return;
    }
    for (uint own = item_id(); own < GROUP * BLOCKS && (start + own) * BLOCK < skipped + count; own += GROUP) {
        STORED results[BLOCK];
        random_block(seed, stream, first_block + start + own, SHAPE, results);
        UNROLL for (uint k = 0; k < LOOP_END(BLOCK); k++) {
            if (first + own * BLOCK + k < count)
                out[PLACE_OF(first + own * BLOCK + k)] = results[k];
        }
    }
}
