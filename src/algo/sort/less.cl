/* As order.cl, for the user's `less`, whose first two inputs stand for the keys.
 *
 * Nothing says that it is a strict weak order. So wherever several items share a merge, they check that their shares
 * meet, and leave the keys as they are if not. */

#define IS_CONSISTENT 0

typedef const tile_source *comparison;

#define COMPARISON (&source)

INLINE KEY to_staged(KEY key, comparison how) {
    return key;
}

INLINE KEY from_staged(KEY key, comparison how) {
    return key;
}

#define FROM_KEY(name, type) name##_decode(name),

INLINE bool precedes(KEY a, KEY b, comparison source) {
    const KEY oclet_in0 = DESCENDING ? b : a, oclet_in1 = DESCENDING ? a : b;
#if HAS_TABLES
    const ulong number = A_COMPARISON;
#else
    const ulong number = 0;
#endif
    return oclet_less(EACH_INPUT(FROM_KEY, FROM_SOURCE, FROM_SOURCE, FROM_TABLE, IGNORE) 0);
}
