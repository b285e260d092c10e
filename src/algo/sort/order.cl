/* How a merge compares keys in their own order (keys.cl). less.cl gives the same for the user's.
 *
 * A key is held in its staged form, which is cheaper to compare. */

#define IS_CONSISTENT 1

typedef struct comparison {
    KEY flip, compared;
} comparison;

#define COMPARISON ((comparison){flip, low_bits(COMPARED_BITS)})

INLINE KEY to_staged(KEY key, comparison how) {
    return to_ordered(key) ^ how.flip;
}

INLINE KEY from_staged(KEY key, comparison how) {
    return to_ordered(key ^ how.flip);
}

/* A float that was flipped for a descending sort is its own negative. */
INLINE KEY staged_order(KEY key, comparison how) {
    const KEY sign = ~(KEY_MAX >> 1);
    return FLOAT_KEYS ? order_of(key ^ sign, sign) : key & how.compared;
}

INLINE bool precedes(KEY a, KEY b, comparison how) {
    return staged_order(a, how) < staged_order(b, how);
}

/* A key's rank is the number of keys that go before it. Those past `count` must be KEY_MAX. */
INLINE void rank_keys(const KEY *keys, uint count, comparison how, uint *ranks) {
    uint places[ITEMS]; // in place of `i`, which a CPU's compiler would widen to 64 bits in its vectors
    FOR_ITEMS(i) {
        ranks[i] = 0;
        places[i] = i;
    }
    FOR_ITEMS(other) {
        if (GROUP == 1 && other == count)
            break;
        KEY rival = staged_order(keys[other], how);
        FOR_ITEMS(i) {
            KEY key = staged_order(keys[i], how);
            ranks[i] += (rival < key) | ((rival == key) & (places[other] < places[i]));
        }
    }
}
