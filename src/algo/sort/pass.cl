/* A pass of the radix sort moves a row from one copy to the other, in the order of one 8-bit digit.
 *
 * A POSITION counts keys within a row. What moves the keys is in tile.cl, or for groups of one item in serial.cl. */

/* Each item keeps the books for this many consecutive digits; items past the first RADIX keep none. */
#define OWN_DIGITS ((RADIX + GROUP - 1) / GROUP)
#define FOR_OWN_DIGITS(i, digit)                                                                                       \
    for (uint i = 0, digit = item_id() * OWN_DIGITS; i < OWN_DIGITS && digit < RADIX; i++, digit++)

/* The two copies of a row, and the order that is wanted. */
typedef struct route {
    pairs home, spare;
    KEY flip, compared;
    bool starts_away;
} route;

typedef struct pass {
    pairs from, to;
    bool sorts, copies; /* or neither */
    bool has_aliases;   /* some key may be -0 or NaN */
    KEY flip, compared;
    uint shift;
    uint phase; /* 1 and 0 by turns, among the passes that sort */
} pass;

/* Goes with the bits for the places where the keys differ. Without it a pass can leave out order_of, which would cost a
 * GPU a fifth of its speed. */
#define HAS_ALIASES (FLOAT_KEYS ? 1u << 31 : 0)

/* The pass for the digit at `place`, given a bit for each place where the keys differ. The others need no pass, but one
 * of them may have to copy, so that the keys end at home. The host issues an even number of passes to allow for it. */
INLINE pass plan_pass(route way, uint place, uint noted) {
    uint varying = noted & ~HAS_ALIASES;
    uint copying = (way.starts_away + popcount(varying)) % 2 ? ~varying & (varying + 1) : 0;
    uint earlier = (1u << place) - 1;
    bool away = (way.starts_away + popcount((varying | copying) & earlier)) % 2;
    pass made;
    made.from = pairs_either(away, way.spare, way.home);
    made.to = pairs_either(away, way.home, way.spare);
    made.sorts = varying >> place & 1;
    made.copies = copying >> place & 1;
    made.has_aliases = noted & HAS_ALIASES;
    made.flip = way.flip;
    made.compared = way.compared;
    made.shift = 8 * place;
    made.phase = ~popcount(varying & earlier) & 1;
    return made;
}

/* For when nothing has moved, and it is not yet known where the keys differ. */
INLINE pass first_pass(route way, uint place) {
    pass made = plan_pass(way, 0, 1 | HAS_ALIASES);
    made.shift = 8 * place;
    return made;
}

INLINE uint digit_at(KEY bits, uint shift) {
    return (uint)(bits >> shift) & (RADIX - 1);
}

/* The second form is spelled so that only its first term depends on the key. */
INLINE uint digit_of(const pass *now, KEY ordered) {
    if (now->has_aliases)
        return digit_at(order_of(ordered, now->flip), now->shift);
    return ((uint)(ordered >> now->shift) ^ (uint)(now->flip >> now->shift)) & digit_at(now->compared, now->shift);
}

/* `target = source` for each `at` below `count`. On a GPU an item keeps several loads in flight. */
#define MOVES (GROUP > 1 ? 6 : 1)
#define MOVE_EACH(type, at, count, target, source)                                                                     \
    for (ulong batch = item_id(), end = (count); batch < end; batch += MOVES * GROUP) {                                \
        type held[MOVES];                                                                                              \
        UNROLL for (uint i = 0; i < MOVES; i++) {                                                                      \
            ulong at = min(batch + i * GROUP, end - 1);                                                                \
            held[i] = source;                                                                                          \
        }                                                                                                              \
        UNROLL for (uint i = 0; i < MOVES; i++) {                                                                      \
            ulong at = batch + i * GROUP;                                                                              \
            if (at < end)                                                                                              \
                target = held[i];                                                                                      \
        }                                                                                                              \
    }

INLINE void copy_chunk(const pass *now, POSITION begin, uint count) {
    pairs from = pairs_from(now->from, begin), to = pairs_from(now->to, begin);
#if STRIDED
    MOVE_EACH(KEY, at, count, *key_at(to, at), *key_at(from, at))
#if WORDS
    MOVE_EACH(WORD, at, count * (ulong)WORDS, *word_at(to, at / WORDS, at % WORDS),
              *word_at(from, at / WORDS, at % WORDS))
#endif
#else
    if (((size_t)from.keys | (size_t)to.keys | count * sizeof(KEY)) % sizeof(uint4) == 0) {
        MOVE_EACH(uint4, at, count / (sizeof(uint4) / sizeof(KEY)), ((global uint4 *)to.keys)[at],
                  ((global uint4 *)from.keys)[at])
    } else {
        MOVE_EACH(KEY, at, count, to.keys[at], from.keys[at])
    }
    MOVE_EACH(WORD, at, count * (ulong)WORDS, to.values[at], from.values[at])
#endif
}
