/* The operator, as fold_write_settings chose it. It has a fold_value, with fold_identity and fold_combine. fold_lift
 * makes a value of an item, and fold_result turns one into what is stored. */

/* False only for NaN. */
#define IS_NUMBER(item) ((item) >= (ITEM)LEAST)

#if defined FOLD_MIN || defined FOLD_ARGMIN
#define WORST GREATEST
#define BEATS <
#elif defined FOLD_MAX || defined FOLD_ARGMAX
#define WORST LEAST
#define BEATS >
#endif

#if defined FOLD_ARGMIN || defined FOLD_ARGMAX

#define INDEX JOIN(ulong, LANE_SUFFIX)
#define INDEX_MASK(condition) CONVERT(JOIN(long, LANE_SUFFIX), condition)

typedef struct fold_value {
    ITEM item;
    INDEX index;
} fold_value;

INLINE fold_value fold_identity(void) {
    fold_value none = {(ITEM)WORST, (INDEX)ULONG_MAX};
    return none;
}

INLINE fold_value fold_lift(ITEM item, ulong index) {
    fold_value lifted = {IS_NUMBER(item) ? item : (ITEM)WORST,
                         INDEX_MASK(IS_NUMBER(item)) ? (INDEX)index : (INDEX)ULONG_MAX};
    return lifted;
}

INLINE fold_value fold_combine(fold_value a, fold_value b) {
    a.index =
        INDEX_MASK(b.item BEATS a.item) | (INDEX_MASK(b.item == a.item) & (b.index < a.index)) ? b.index : a.index;
    a.item = b.item BEATS a.item ? b.item : a.item;
    return a;
}

INLINE OUT fold_result(fold_value value) {
    return CONVERT(OUT, value.index);
}

#elif defined FOLD_COUNT

typedef ulong fold_value;

INLINE fold_value fold_identity(void) {
    return 0;
}

INLINE fold_value fold_lift(ITEM item, ulong index) {
    return 1;
}

INLINE fold_value fold_combine(fold_value a, fold_value b) {
    return a + b;
}

#else

typedef ITEM fold_value;

INLINE fold_value fold_identity(void) {
#if defined FOLD_SUM
    return 0;
#elif defined FOLD_PRODUCT
    return 1;
#elif defined FOLD_CUSTOM
    return oclet_identity();
#else
    return WORST;
#endif
}

INLINE fold_value fold_lift(ITEM item, ulong index) {
#if defined FOLD_MIN || defined FOLD_MAX
    return IS_NUMBER(item) ? item : (ITEM)WORST;
#else
    return item;
#endif
}

INLINE fold_value fold_combine(fold_value a, fold_value b) {
#if defined FOLD_SUM
    return CONVERT(ITEM, CONVERT(WRAPPING, a) + CONVERT(WRAPPING, b));
#elif defined FOLD_PRODUCT
    return CONVERT(ITEM, CONVERT(WRAPPING, a) * CONVERT(WRAPPING, b));
#elif defined FOLD_CUSTOM
    return oclet_combine(a, b);
#else
    return b BEATS a ? b : a;
#endif
}

INLINE OUT fold_result(fold_value value) {
    return CONVERT(OUT, value);
}

#endif
