/* The operator that operator_write_settings chose.
 *
 * A `partial` stands for any number of neighbouring items. partial_identity is that of none, partial_lift that of one,
 * and partial_combine joins two. partial_result turns one into a RESULT. Kernels use them through accumulator.cl. */

#define IS_NAN(item) ((item) != (item))

/* Every range has one dimension, but the compiler does not know that. */
#if HIDES_CONSTANTS
#define CONSTANT(value) ((ITEM)((ITEM)(value) * (ITEM)get_work_dim()))
#else
#define CONSTANT(value) (value)
#endif

#if defined OPERATOR_MIN || defined OPERATOR_ARGMIN
#define WORST CONSTANT(GREATEST)
#define BETTER <
#define AT_LEAST_AS_GOOD <=
#elif defined OPERATOR_MAX || defined OPERATOR_ARGMAX
#define WORST CONSTANT(LEAST)
#define BETTER >
#define AT_LEAST_AS_GOOD >=
#endif

/* Whether `b` is strictly better than `a`. NaN is better than any number, and as good as another NaN. The
 * first form would hold for integers too, but crashes Intel's compiler for CPUs. */
#if FLOAT_ITEMS
#define BEATS(b, a) (!((a)AT_LEAST_AS_GOOD(b)) & !IS_NAN(a))
#else
#define BEATS(b, a) ((b)BETTER(a))
#endif

#if defined OPERATOR_ARGMIN || defined OPERATOR_ARGMAX

#define INDEX JOIN(ulong, LANE_SUFFIX)
#define INDEX_MASK(condition) CONVERT(JOIN(long, LANE_SUFFIX), condition)

typedef struct partial {
    ITEM item;
    INDEX index;
} partial;

INLINE partial partial_identity(void) {
    partial none = {(ITEM)WORST, (INDEX)ULONG_MAX};
    return none;
}

INLINE partial partial_lift(ITEM item, ulong index) {
    partial lifted = {item, (INDEX)index};
#if SKIP_NAN
    lifted.item = IS_NAN(item) ? (ITEM)WORST : item;
    lifted.index = INDEX_MASK(IS_NAN(item)) ? (INDEX)ULONG_MAX : lifted.index;
#endif
    return lifted;
}

INLINE partial partial_combine(partial a, partial b) {
    a.index = INDEX_MASK(BEATS(b.item, a.item)) | (INDEX_MASK(!BEATS(a.item, b.item)) & (b.index < a.index)) ? b.index
                                                                                                             : a.index;
    a.item = BEATS(b.item, a.item) ? b.item : a.item;
    return a;
}

INLINE RESULT partial_result(partial value) {
    return value.index;
}

/* Turns an index among all the items into one along the line that starts at `origin`. */
INLINE partial partial_in_line(partial value, ulong origin, ulong width) {
    value.index = value.index == (INDEX)ULONG_MAX ? value.index : (value.index - origin) / width;
    return value;
}

#elif defined OPERATOR_COUNT

typedef ulong partial;

INLINE partial partial_identity(void) {
    return 0;
}

INLINE partial partial_lift(ITEM item, ulong index) {
    return 1;
}

INLINE partial partial_combine(partial a, partial b) {
    return a + b;
}

#else

typedef ITEM partial;

INLINE partial partial_identity(void) {
#if defined OPERATOR_SUM
    return 0;
#elif defined OPERATOR_PRODUCT
    return CONSTANT(1);
#elif defined OPERATOR_CUSTOM
    return CONSTANT(oclet_identity());
#else
    return WORST;
#endif
}

INLINE partial partial_lift(ITEM item, ulong index) {
#if SKIP_NAN
    return IS_NAN(item) ? partial_identity() : item;
#else
    return item;
#endif
}

INLINE partial partial_combine(partial a, partial b) {
#if defined OPERATOR_SUM
    return CONVERT(ITEM, CONVERT(WRAPPING, a) + CONVERT(WRAPPING, b));
#elif defined OPERATOR_PRODUCT
    return CONVERT(ITEM, CONVERT(WRAPPING, a) * CONVERT(WRAPPING, b));
#elif defined OPERATOR_CUSTOM
    return oclet_combine(a, b);
#else
    return BEATS(b, a) ? b : a;
#endif
}

INLINE RESULT partial_result(partial value) {
    return value;
}

INLINE partial partial_in_line(partial value, ulong origin, ulong width) {
    return value;
}

#endif
