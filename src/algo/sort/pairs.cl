/* How a sort's keys and values are reached. They are numbered row after row, wherever they lie.
 *
 * A value is WORDS of WORD, and without values WORDS is 0. Unless STRIDED is set, the user's pairs are packed, as those
 * in scratch memory always are. With LINES, each row has a stride, and only its start is looked for. */

/* On a GPU, unrolling keeps arrays in registers. A CPU does better to make vectors of the loop. */
#if GROUP > 1
#define FOR_ITEMS(i) UNROLL for (uint i = 0; i < LOOP_END(ITEMS); i++)
#else
#define FOR_ITEMS(i) for (uint i = 0; i < LOOP_END(ITEMS); i++)
#endif

#if STRIDED

#define LAYOUT_PARAMETERS , WALK walk, STEPS key_steps, STEPS value_steps

typedef struct pairs {
    global KEY *keys;
    global WORD *values;
#if LINES
    WALK_OFFSET key_stride, value_stride;
#else
    WALK_INDEX first;
    bool is_packed;
    WALK walk;
    STEPS key_steps, value_steps;
#endif
} pairs;

#if LINES

#define PACKED_PAIRS(keys, values) ((pairs){(global KEY *)(keys), (global WORD *)(values), 1, 1})
#define USER_PAIRS(first)                                                                                              \
    ((pairs){OUTPUT_AS(KEY, keys) + walk_find(walk, key_steps, first),                                                 \
             OUTPUT_AS(WORD, values) + walk_find(walk, value_steps, first) * (long)WORDS, key_steps.s0,                \
             value_steps.s0})

INLINE global KEY *key_at(pairs all, ulong at) {
    return all.keys + (long)at * all.key_stride;
}

INLINE global WORD *word_at(pairs all, ulong at, ulong word) {
    return all.values + ((long)at * all.value_stride * (long)WORDS + (long)word);
}

#else

#define PACKED_PAIRS(keys, values)                                                                                     \
    ((pairs){(global KEY *)(keys), (global WORD *)(values), 0, true, walk, key_steps, value_steps})
#define USER_PAIRS(first)                                                                                              \
    ((pairs){OUTPUT_AS(KEY, keys), OUTPUT_AS(WORD, values), first, false, walk, key_steps, value_steps})

INLINE long offset_at(pairs all, STEPS steps, WALK_INDEX at) {
    return all.is_packed ? (WALK_OFFSET)(all.first + at) : walk_find(all.walk, steps, all.first + at);
}

INLINE global KEY *key_at(pairs all, ulong at) {
    return all.keys + offset_at(all, all.key_steps, at);
}

INLINE global WORD *word_at(pairs all, ulong at, ulong word) {
    return all.values + (offset_at(all, all.value_steps, at) * (long)WORDS + (long)word);
}

#endif

#else

#define LAYOUT_PARAMETERS

typedef struct pairs {
    global KEY *keys;
    global WORD *values;
} pairs;

#define PACKED_PAIRS(keys, values) ((pairs){(global KEY *)(keys), (global WORD *)(values)})
#define USER_PAIRS(first) pairs_from((pairs){OUTPUT_AS(KEY, keys), OUTPUT_AS(WORD, values)}, first)

INLINE global KEY *key_at(pairs all, ulong at) {
    return all.keys + at;
}

INLINE global WORD *word_at(pairs all, ulong at, ulong word) {
    return all.values + (at * WORDS + word);
}

#endif

INLINE pairs pairs_from(pairs all, ulong first) {
#if STRIDED && !LINES
    all.first += first;
#else
    all.keys = key_at(all, first);
    all.values = word_at(all, first, 0);
#endif
    return all;
}

/* Field by field, which keeps them in registers. */
INLINE pairs pairs_either(bool takes_first, pairs first, pairs second) {
    first.keys = takes_first ? first.keys : second.keys;
    first.values = takes_first ? first.values : second.values;
#if LINES
    first.key_stride = takes_first ? first.key_stride : second.key_stride;
    first.value_stride = takes_first ? first.value_stride : second.value_stride;
#elif STRIDED
    first.first = takes_first ? first.first : second.first;
    first.is_packed = takes_first ? first.is_packed : second.is_packed;
#endif
    return first;
}
