/* What every sorting kernel starts with: how keys are ordered. A KEY is an unsigned integer with the key's bits. */

#define KEY_MAX ((KEY) ~(KEY)0)
#define KEY_WIDTH (8 * (uint)sizeof(KEY))

/* Keys go in the order of the low `key_bits` bits of order_of(to_ordered(key), flip). */
#define SORT_PARAMETERS                                                                                                \
    OUTPUT(keys), OUTPUT(values), ulong rows, ulong row_length, ulong flip, uint key_bits LAYOUT_PARAMETERS

/* Turns a float's sign and magnitude into two's complement, with -0 as -1. It is its own inverse. */
INLINE KEY to_ordered(KEY key) {
    return FLOAT_KEYS ? key ^ ((KEY)(0 - (key >> (KEY_WIDTH - 1))) >> 1) : key;
}

/* This is ordered ^ flip, except for the floats that must equal others with different bits: -0 takes the place of +0,
 * and every NaN the last place. */
INLINE KEY order_of(KEY ordered, KEY flip) {
#if FLOAT_KEYS
    const KEY infinity = (KEY)(KEY_WIDTH == 16 ? 0x7c00 : KEY_WIDTH == 32 ? 0x7f800000 : 0x7ff0000000000000);
    bool is_nan = (KEY)(ordered + infinity + 1) > (KEY)(2 * infinity + 1);
    return is_nan ? KEY_MAX : ordered == KEY_MAX ? flip : ordered ^ flip;
#else
    return ordered ^ flip;
#endif
}

INLINE KEY low_bits(uint count) {
    return KEY_MAX >> (KEY_WIDTH - count);
}
