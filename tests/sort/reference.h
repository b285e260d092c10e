/* Checks a sort of seeded data against the C library's qsort. */
#ifndef SORT_REFERENCE_H
#define SORT_REFERENCE_H

#include "algo/common.h"

#include <oclet/sort.h>

#include <CL/cl_half.h>
#include <math.h>

#define SORT(...) oclet_sort(test_queue(), &(oclet_sort_desc){__VA_ARGS__}, NULL)

typedef struct trial {
    oclet_type type;
    size_t length;
    size_t rows;        /* or else it is sorted as a whole */
    size_t value_bytes; /* 0 for keys alone */
    bool descending;
    unsigned key_bits;
    uint64_t fixed_bits; /* the same in every key, which makes ties and digits that need no pass */
    bool by_starts;      /* the rows are given as segments */
    size_t margin;       /* the sort gets views with this many elements on either side, which must not change */
} trial;

/* What qsort's comparison needs, as it takes no argument. */
static struct {
    const trial *asked;
    const char *keys;
} comparing;

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define COMPARE_AS(type) COMPARE(*(const type *)a, *(const type *)b)

static inline double real_key(oclet_type type, const void *key) {
    if (type != OCLET_HALF)
        return type == OCLET_FLOAT ? *(const float *)key : *(const double *)key;
    cl_half half = *(const cl_half *)key; // Khronos's function overflows an int with the sign
    return (half >> 15 ? -1.0 : 1.0) * cl_half_to_float(half & 0x7fff);
}

static inline int compare_keys(const trial *asked, const void *a, const void *b) {
    size_t bytes = oclet_type_size(asked->type);
    if (asked->key_bits && asked->key_bits < 8 * bytes) {
        uint64_t left = 0, right = 0, limit = UINT64_C(1) << asked->key_bits;
        memcpy(&left, a, bytes);
        memcpy(&right, b, bytes);
        return COMPARE(left % limit, right % limit);
    }
    // clang-format off
    switch (asked->type) {
    case OCLET_CHAR: return COMPARE_AS(int8_t);
    case OCLET_UCHAR: return COMPARE_AS(uint8_t);
    case OCLET_SHORT: return COMPARE_AS(int16_t);
    case OCLET_USHORT: return COMPARE_AS(uint16_t);
    case OCLET_INT: return COMPARE_AS(int32_t);
    case OCLET_UINT: return COMPARE_AS(uint32_t);
    case OCLET_LONG: return COMPARE_AS(int64_t);
    case OCLET_ULONG: return COMPARE_AS(uint64_t);
    default: return COMPARE(real_key(asked->type, a), real_key(asked->type, b));
    }
    // clang-format on
}

static inline int compare_places(const void *a, const void *b) {
    size_t bytes = oclet_type_size(comparing.asked->type);
    const void *left = comparing.keys + *(const size_t *)a * bytes,
               *right = comparing.keys + *(const size_t *)b * bytes;
    int order = compare_keys(comparing.asked, left, right) * (comparing.asked->descending ? -1 : 1);
    if (order == 0 && oclet_type_is_float(comparing.asked->type))
        order = !!isnan(real_key(comparing.asked->type, left)) - !!isnan(real_key(comparing.asked->type, right));
    return order == 0 ? COMPARE_AS(size_t) : order;
}

/* Of either sign: zero, the least above it, the greatest finite, infinity, and the NaNs of least and greatest payload.
 */
static inline uint64_t special_float(size_t bytes) {
    uint64_t sign = UINT64_C(1) << (8 * bytes - 1);
    uint64_t infinity = bytes == 2 ? 0x7c00 : bytes == 4 ? 0x7f800000 : UINT64_C(0x7ff) << 52;
    const uint64_t magnitudes[] = {0, 1, infinity - 1, infinity, infinity + 1, sign - 1};
    return magnitudes[test_random_below(COUNT_OF(magnitudes))] | (test_random() & sign);
}

/* Zeros. It is not test_memory, which would hold every trial's arrays at once. */
static inline void *allocate(size_t count, size_t bytes) {
    void *memory = calloc(count + 1, bytes);
    assert_non_null(memory);
    return memory;
}

/* The keys or the values of a trial. */
typedef struct column {
    oclet_buffer *whole, *view;
    char *before;
    size_t bytes, total;
} column;

static inline column make_column(oclet_type type, size_t bytes, size_t count, size_t margin, uint64_t fixed_bits) {
    column made = {.bytes = bytes, .total = count + 2 * margin};
    made.before = allocate(made.total * bytes + sizeof(uint64_t), 1);
    uint64_t pattern = test_random();
    for (size_t at = 0; at < made.total * bytes; at += bytes < sizeof pattern ? bytes : sizeof pattern) {
        uint64_t bits = (test_random() & ~fixed_bits) | (pattern & fixed_bits);
        if (oclet_type_is_float(type) && !fixed_bits && test_random_below(8) == 0)
            bits = special_float(bytes);
        memcpy(made.before + at, &bits, sizeof bits);
    }
    oclet_buffer_desc desc = {
        .type = type, .element_bytes = type ? 0 : bytes, .count = made.total, .data = made.before};
    made.whole = MADE(oclet_buffer_create(test_context(), &desc));
    made.view = MADE(oclet_buffer_view(made.whole, &(oclet_view_desc){.offset = margin, .count = count}));
    return made;
}

/* Frees the column, and returns the first place that does not hold what stood at its origin, or SIZE_MAX. */
static inline size_t settle_column(column *self, const size_t *origins) {
    char *after = allocate(self->total, self->bytes);
    assert_ok(oclet_read(test_queue(), self->whole, 0, self->total, after, NULL));
    size_t at = 0;
    while (at < self->total && !memcmp(after + at * self->bytes, self->before + origins[at] * self->bytes, self->bytes))
        at++;
    free(after);
    free(self->before);
    oclet_release(self->view);
    oclet_release(self->whole);
    return at < self->total ? at : SIZE_MAX;
}

static inline oclet_buffer *even_starts(size_t rows, size_t length) {
    int64_t *starts = test_memory((rows + 1) * sizeof *starts);
    for (size_t row = 0; row <= rows; row++)
        starts[row] = (int64_t)(row * length);
    return test_buffer(OCLET_LONG, rows + 1, starts);
}

static inline void check_trial(trial asked) {
    size_t rows = asked.rows ? asked.rows : 1, count = rows * asked.length;
    column keys = make_column(asked.type, oclet_type_size(asked.type), count, asked.margin, asked.fixed_bits);
    column values = {0};
    if (asked.value_bytes)
        values = make_column(OCLET_STRUCT, asked.value_bytes, count, asked.margin, 0);
    oclet_buffer *starts = asked.by_starts ? even_starts(rows, asked.length) : NULL;
    assert_ok(SORT(.keys = keys.view, .values = values.view, .descending = asked.descending, .key_bits = asked.key_bits,
                   .row_length = asked.rows && !starts ? asked.length : 0, .starts = starts));

    size_t *origins = allocate(keys.total, sizeof *origins);
    for (size_t at = 0; at < keys.total; at++)
        origins[at] = at;
    comparing.asked = &asked;
    comparing.keys = keys.before;
    for (size_t row = 0; row < rows; row++)
        qsort(origins + asked.margin + row * asked.length, asked.length, sizeof *origins, compare_places);
    comparing.asked = NULL;

    size_t wrong_key = settle_column(&keys, origins);
    size_t wrong_value = asked.value_bytes ? settle_column(&values, origins) : SIZE_MAX;
    free(origins);
    if (wrong_key != SIZE_MAX || wrong_value != SIZE_MAX)
        fail_msg("%s %zu is wrong: %zu rows of %zu %s, values of %zu bytes, descending %d, key_bits %u, fixed bits "
                 "%" PRIx64 ", margin %zu",
                 wrong_key != SIZE_MAX ? "key" : "value", wrong_key != SIZE_MAX ? wrong_key : wrong_value, rows,
                 asked.length, oclet_type_name(asked.type), asked.value_bytes, asked.descending, asked.key_bits,
                 asked.fixed_bits, asked.margin);
}

/* Takes a trial's fields, its type first. What is too large for a simulator is left out there. */
#define CHECK_SORT(...) check_if_affordable((trial){.type = __VA_ARGS__})

static inline void check_if_affordable(trial asked) {
    size_t share = (asked.rows ? asked.rows : 1) * asked.length / 2;
    if (affordable(share) == share)
        check_trial(asked);
}

#endif
