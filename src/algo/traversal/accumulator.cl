/* An `accumulator` is a partial (operator.cl) that, if the items are in segments, also knows whether one starts among
 * its items. It then stands only for those from the last such start. That is associative too, but not commutative. */

#ifdef OPERATOR_CUSTOM
#define COMMUTES 0
#else
#define COMMUTES 1
#endif
#define KEEPS_ORDER (SEGMENTED || !COMMUTES)

#if SEGMENTED

typedef struct accumulator {
    partial value;
    uint restarts;
} accumulator;
#define PARTIAL(whole) ((whole).value)
#define FROM_PARTIAL(part) ((accumulator){part, 0})

INLINE accumulator segment_combine(accumulator a, accumulator b) {
    partial joined = partial_combine(a.value, b.value);
    return (accumulator){b.restarts ? b.value : joined,
                         COUNTS_SEGMENTS ? a.restarts + b.restarts : a.restarts | b.restarts};
}
#define operator_combine segment_combine

#else

typedef partial accumulator;
#define PARTIAL(whole) (whole)
#define FROM_PARTIAL(part) (part)
#define operator_combine partial_combine

#endif

/* These are macros, as one more function around a struct leaves it in memory on NVIDIA's compiler. */
#define operator_identity() FROM_PARTIAL(partial_identity())
#define operator_lift(item, index) FROM_PARTIAL(partial_lift(item, index))

#ifndef OPERATOR_COUNT

/* The value for `out` at `index`. With no items it is the identity, which is clamped to OUT rather than a fault. */
INLINE OUT operator_output(accumulator value, global uint *faults, ulong index, bool has_items) {
    RESULT result = partial_result(PARTIAL(value));
#if CHECKS_RESULTS
    if (has_items && !FITS(RESULT, WHOLE_PART(result), OUT))
        fault_note(faults, FAULT_RESULT, index);
    return SATURATE(OUT, result);
#else
    return CONVERT(OUT, result);
#endif
}

#endif
