/* Finds the items of strided arrays. walk.h fills the parameters: one WALK, and STEPS for each array.
 *
 * An index divided by the sizes of the faster axes counts the turns that they have made. An element's offset is the sum
 * of those counts, each times a step: the axis's stride, less what a whole turn of the axis before it has added. So no
 * remainder is needed, and the divisions serve every array. Unless WIDE_WALK is set there are at most four axes, and
 * all of this is in 32 bits. */

#if WIDE_WALK
#define WALK ulong8
#define STEPS ulong8
#define WALK_INDEX ulong
#define WALK_OFFSET long
#else
#define WALK uint8
#define STEPS uint4
#define WALK_INDEX uint
#define WALK_OFFSET int
#endif

/* `value` is below 2^31. A multiplier of 0 gives 0. */
INLINE uint divide_by_multiplying(uint value, uint multiplier, uint shift) {
    return (uint)((ulong)(value * 2) * multiplier >> 32) >> shift;
}

/* For a divisor from divisor_of (walk.h). */
INLINE uint divide(uint value, uint4 divisor) {
    return divide_by_multiplying(value, divisor.x, divisor.y);
}

/* The size of the fastest axis. */
#define WALK_WIDTH(walk) ((walk).s0)

/* Whether there are at most two axes. */
#define WALK_IS_PLANE(walk) ((WIDE_WALK ? (walk).s1 : (walk).s2) == 0)

/* A struct rather than a vector, so that a CPU's compiler can make vectors of a loop over items. */
typedef struct walk_turns {
    WALK_INDEX of[WIDE_WALK ? 8 : 4];
} walk_turns;

#if WIDE_WALK

#define TURNS(divisor) (walk.divisor ? index / walk.divisor : 0)

INLINE walk_turns walk_locate(WALK walk, ulong index) {
    walk_turns turns = {{index, TURNS(s0), TURNS(s1), TURNS(s2), TURNS(s3), TURNS(s4), TURNS(s5), TURNS(s6)}};
    return turns;
}

INLINE long walk_offset(walk_turns turns, STEPS steps) {
    return (long)(turns.of[0] * steps.s0 + turns.of[1] * steps.s1 + turns.of[2] * steps.s2 + turns.of[3] * steps.s3 +
                  turns.of[4] * steps.s4 + turns.of[5] * steps.s5 + turns.of[6] * steps.s6 + turns.of[7] * steps.s7);
}

INLINE bool walk_is_linear(STEPS steps) {
    return steps.s0 == 1 && (steps.s1 | steps.s2 | steps.s3 | steps.s4 | steps.s5 | steps.s6 | steps.s7) == 0;
}

#else

#define TURNS(multiplier, shift) divide_by_multiplying((uint)index, walk.multiplier, walk.shift)

INLINE walk_turns walk_locate(WALK walk, ulong index) {
    walk_turns turns = {{(uint)index, TURNS(s1, s5), TURNS(s2, s6), TURNS(s3, s7)}};
    return turns;
}

INLINE int walk_offset(walk_turns turns, STEPS steps) {
    return (int)(turns.of[0] * steps.s0 + turns.of[1] * steps.s1 + turns.of[2] * steps.s2 + turns.of[3] * steps.s3);
}

INLINE bool walk_is_linear(STEPS steps) {
    return steps.s0 == 1 && (steps.s1 | steps.s2 | steps.s3) == 0;
}

#endif

/* From the array's first element to that of the item. */
INLINE WALK_OFFSET walk_find(WALK walk, STEPS steps, ulong index) {
    return walk_offset(walk_locate(walk, index), steps);
}
