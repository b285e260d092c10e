/* An `accumulator` is a partial (operator.cl) that, if the items are in segments, also knows whether one starts among
 * its items. It then stands only for those from the last such start. That is associative too, but not commutative. */

#if SEGMENTED || defined OPERATOR_CUSTOM
#define KEEPS_ORDER 1
#else
#define KEEPS_ORDER 0
#endif

#if SEGMENTED
typedef struct accumulator {
    partial value;
    uint restarts;
} accumulator;
#define PARTIAL(whole) ((whole).value)
#define FROM_PARTIAL(part) ((accumulator){part, 0})
#else
typedef partial accumulator;
#define PARTIAL(whole) (whole)
#define FROM_PARTIAL(part) (part)
#endif

INLINE accumulator operator_identity(void) {
    return FROM_PARTIAL(partial_identity());
}

INLINE accumulator operator_lift(ITEM item, ulong index) {
    return FROM_PARTIAL(partial_lift(item, index));
}

INLINE accumulator operator_combine(accumulator a, accumulator b) {
#if SEGMENTED
    partial joined = partial_combine(a.value, b.value);
    return (accumulator){b.restarts ? b.value : joined, a.restarts | b.restarts};
#else
    return partial_combine(a, b);
#endif
}

#if SEGMENTED

/* How many items of its segment come before this one. */
INLINE WALK_INDEX segment_position(const tile_source *source, ulong index) {
    walk_turns turns = walk_locate(source->segments, index);
    return turns.of[0] - turns.of[1] * WALK_WIDTH(source->segments);
}

INLINE bool may_have_marks(const tile_source *source, ulong first) {
    WALK_INDEX position = segment_position(source, first);
    return position == 0 || WALK_WIDTH(source->segments) - position <= TILE;
}

/* An exclusive scan has no use for a segment's last item, so there the next segment starts with it, as the identity. */
INLINE void mark_segments(const tile_source *source, ulong first, accumulator *values) {
    WALK_INDEX length = WALK_WIDTH(source->segments);
    EACH(start, SLOTS, RUN) {
        WALK_INDEX position = segment_position(source, first + lane_start() + slot_offset(start));
        WALK_INDEX left = INCLUSIVE ? (position ? length - position : 0) : length - 1 - position;
        EACH(k, RUN, 1) {
            values[start + k].restarts = left == 0;
            values[start + k].value = left == 0 && !INCLUSIVE ? partial_identity() : values[start + k].value;
            left = (left == 0 ? length : left) - 1;
        }
    }
}

#endif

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
