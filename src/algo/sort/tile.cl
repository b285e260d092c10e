/* A group moves keys a tile at a time. It ranks them (rank.cl), lines them up by digit in local memory, and writes them
 * out in runs, so that neighbouring items write to neighbouring addresses. */

/* To save registers, once a key has been written its digit is kept above the rank of another. */
#define RANK_BITS 16
#define RANK_MASK ((1u << RANK_BITS) - 1)

INLINE uint with_digit(uint rank, uint digit) {
#if PATH_NVIDIA
    __asm__ volatile("prmt.b32 %0, %0, %1, 0x5410;" : "+r"(rank) : "r"(digit));
    return rank;
#else
    return rank | digit << RANK_BITS;
#endif
}

#if STAGE_VALUES

INLINE void load_values(pairs from, uint count, WORD *values) {
    from = pairs_from(from, read_place(0));
    FOR_ITEMS(i) {
        values[i] = IS_READ(i, count) ? *word_at(from, i * LANES, 0) : 0;
    }
}

INLINE void write_staged_values(local workspace *space, const WORD *values, pairs to, uint count, const uint *ranks) {
    group_barrier();
    FOR_ITEMS(i) {
        space->as.values[ranks[i] & RANK_MASK] = values[i];
    }
    group_barrier();
    FOR_ITEMS(i) {
        global WORD *target = word_at(to, space->offsets[ranks[i] >> RANK_BITS] + write_place(i), 0);
        WORD value = space->as.values[write_place(i)];
        if (IS_WRITTEN(i, count))
            *target = value;
    }
}

#elif WORDS

/* The value that a word of the tile belongs to, and its number there. Dividing in 32 bits is much faster. */
#define PLACE_OF(at) (WORDS < UINT_MAX / TILE ? (uint)(at) / WORDS : (uint)((at) / WORDS))
#define WORD_OF(at) ((at)-PLACE_OF(at) * (ulong)WORDS)

INLINE void gather_values(local workspace *space, pairs from, pairs to, uint count, const uint *ranks) {
    group_barrier();
    FOR_ITEMS(i) {
        space->as.gather.origins[ranks[i] & RANK_MASK] = read_place(i);
        space->as.gather.digits[write_place(i)] = ranks[i] >> RANK_BITS;
    }
    group_barrier();
    local const uchar *digits = space->as.gather.digits;
    local const ushort *origins = space->as.gather.origins;
    MOVE_EACH(WORD, at, count * (ulong)WORDS,
              *word_at(to, (POSITION)(space->offsets[digits[PLACE_OF(at)]] + PLACE_OF(at)), WORD_OF(at)),
              *word_at(from, origins[PLACE_OF(at)], WORD_OF(at)))
}

#endif

/* Moves `count` keys from `begin`. The first with each digit goes to `next`, which is moved on. With LOOK_BACK, that is
 * known only for a row's first tile, and the others learn it through `status`. `ahead` is a tile that another group
 * will soon read, or null.
 *
 * A short tile is padded with keys that sort last. They spoil `next`, but no tile of the row comes after them. */
INLINE void scatter_tile(local workspace *space, local uint *exchange, const pass *now, POSITION begin, uint count,
                         POSITION *next, global POSITION *status, global const KEY *ahead) {
    pairs from = pairs_from(now->from, begin);
    KEY keys[ITEMS];
    uint ranks[ITEMS], totals[OWN_DIGITS], starts[OWN_DIGITS];
    pairs own = pairs_from(from, read_place(0));
    FOR_ITEMS(i) {
        keys[i] = to_ordered(IS_READ(i, count) ? *key_at(own, i * LANES) : to_ordered(~now->flip));
    }
    if (!STRIDED && WORDS * sizeof(WORD) <= 16) // larger ones would crowd the cache
        fetch_ahead(from.values, count * WORDS * sizeof(WORD));
    if (ahead)
        fetch_ahead(ahead, TILE * sizeof(KEY));
    rank_in_warp(space, now, keys, ranks);
    group_barrier();

    FOR_OWN_DIGITS(i, digit) {
        totals[i] = 0;
        UNROLL for (uint warp = 0; warp < WARPS; warp++) {
            totals[i] += space->as.ranking.counts[warp][digit];
        }
#if LOOK_BACK
        status_write(status + digit, now->phase, begin ? totals[i] : STATUS_FINAL | (next[i] + totals[i]));
#endif
    }
    place_warps(space, exchange, totals, starts);
    group_barrier();

    // Working the digits out again is cheaper than the registers that the compiler would keep them in.
    pass again = *now;
    again.shift &= opaque_ones();
    FOR_ITEMS(i) {
        ranks[i] += space->as.ranking.counts[warp_id()][digit_of(&again, keys[i])];
    }
    group_barrier();
    FOR_ITEMS(i) {
        space->as.keys[ranks[i]] = keys[i];
    }

    FOR_OWN_DIGITS(i, digit) {
#if LOOK_BACK
        if (begin) {
            next[i] = look_back(status + digit, now->phase);
            status_write(status + digit, now->phase, STATUS_FINAL | (next[i] + totals[i]));
        }
#endif
        space->offsets[digit] = next[i] - starts[i];
        next[i] += totals[i];
    }
    group_barrier();

#if STAGE_VALUES
    WORD values[ITEMS];
    load_values(from, count, values);
#endif
    FOR_ITEMS(i) {
        KEY key = space->as.keys[write_place(i)];
        uint digit = digit_of(now, key);
        global KEY *target = key_at(now->to, space->offsets[digit] + write_place(i));
        if (IS_WRITTEN(i, count))
            *target = to_ordered(key);
        if (WORDS)
            ranks[i] = with_digit(ranks[i], digit);
    }
#if STAGE_VALUES
    write_staged_values(space, values, now->to, count, ranks);
#elif WORDS
    gather_values(space, from, now->to, count, ranks);
#endif
}

INLINE void scatter_chunk(local workspace *space, local uint *exchange, const pass *now, POSITION begin, uint count,
                          POSITION *next) {
    for (uint done = 0; done < count; done += TILE) {
        group_barrier();
        scatter_tile(space, exchange, now, begin + done, min(count - done, (uint)TILE), next, 0, 0);
    }
}
