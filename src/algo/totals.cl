/* How the totals of bins.cl are combined. IDENTITY is the total of no values. */

#if WIDE_TOTALS
#define TOTAL_WORD ulong
#define ATOMIC(name) atom_##name
#else
#define TOTAL_WORD uint
#define ATOMIC(name) atomic_##name
#endif
#define TOTAL_BITS(total) JOIN(as_, TOTAL_WORD)(total)
#define TOTAL_OF_BITS(bits) JOIN(as_, TOTAL)(bits)

INLINE bool total_is_empty(TOTAL total) {
    return TOTAL_BITS(total) == TOTAL_BITS(IDENTITY);
}

/* The least or the greatest has the same bits in any order, as there is one NaN, and -0 is less than +0. */
INLINE TOTAL total_combine(TOTAL a, TOTAL b) {
#if defined TOTALS_SUM
    return FLOAT_TOTALS ? a + b : TOTAL_OF_BITS(TOTAL_BITS(a) + TOTAL_BITS(b));
#elif defined TOTALS_PRODUCT
    return FLOAT_TOTALS ? a * b : TOTAL_OF_BITS(TOTAL_BITS(a) * TOTAL_BITS(b));
#else
    bool is_less = a < b;
#if FLOAT_TOTALS
    if (a != a || b != b)
        return NAN;
    is_less |= a == b && TOTAL_BITS(a) > TOTAL_BITS(b);
#endif
#if defined TOTALS_MIN
    return is_less ? a : b;
#else
    return is_less ? b : a;
#endif
#endif
}

#if !PATH_CPU

#if WIDE_TOTALS
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

#if FLOAT_TOTALS && defined TOTALS_SUM
#if WIDE_TOTALS && !PATH_NVIDIA /* older cards have no instruction for doubles */
#define OCLET_NO_PTX
#endif
#include <oclet/atomic.cl>
#endif

/* Combines `value` into the total at that address, atomically. */
#if FLOAT_TOTALS && defined TOTALS_SUM && (!WIDE_TOTALS || defined OCLET_HAS_DOUBLE_ATOMICS)
#define ADD_IN_global JOIN(oclet_atomic_add_, TOTAL)
#define ADD_IN_local JOIN(oclet_atomic_add_local_, TOTAL)
#define SEND(space, address, value) ADD_IN_##space(address, value)
#elif !FLOAT_TOTALS && defined TOTALS_SUM
#define SEND(space, address, value) ATOMIC(add)(address, value)
#elif !FLOAT_TOTALS && !WIDE_TOTALS && defined TOTALS_MIN
#define SEND(space, address, value) atomic_min(address, value)
#elif !FLOAT_TOTALS && !WIDE_TOTALS && defined TOTALS_MAX
#define SEND(space, address, value) atomic_max(address, value)
#else
#define SEND(space, address, value)                                                                                    \
    for (TOTAL_WORD seen = TOTAL_BITS(IDENTITY), expected = ~seen; seen != expected;) {                                \
        TOTAL combined = total_combine(TOTAL_OF_BITS(seen), value);                                                    \
        expected = seen;                                                                                               \
        seen = ATOMIC(cmpxchg)((volatile space TOTAL_WORD *)(address), expected, TOTAL_BITS(combined));                \
    }
#endif

INLINE void total_send_local(local TOTAL *address, TOTAL value) {
    SEND(local, address, value);
}

INLINE void total_send_global(global TOTAL *address, TOTAL value) {
    SEND(global, address, value);
}

#endif
