/* How a sort is carried out: which kernels run, in what shape, and how the rows are cut up. */
#pragma once

#include "algo/sort/rows.h"
#include "operation/strategy.h"

enum {
    RADIX = 256,
    LOOK_BACK_WINDOW = 4,    /* the tiles that are read at once; so many blank ones come before the first */
    LONGEST_CHUNK = 1 << 30, /* a group counts keys in 32 bits */
    CHUNK_NOTES = 9,         /* where the chunks' own notes start (radix.cl) */
};

typedef enum sort_method {
    SORT_MERGE,         /* rows that fit in local memory: one launch and no scratch */
    SORT_GROUP_PER_ROW, /* radix sort, each row by one group: one launch */
    SORT_COUNT_AHEAD,   /* radix sort that counts, sums and scatters for each digit; no group waits for another */
    SORT_SPLIT,         /* SORT_COUNT_AHEAD for one row on a CPU, which first tries the short cut of split.cl */
    SORT_LOOK_BACK,     /* radix sort that counts once and then scatters for each digit; only for PATH_NVIDIA */
} sort_method;

typedef struct sort_problem {
    size_t rows, row_length;
    size_t key_bytes;
    bool float_keys;
    size_t value_bytes;     /* 0 without values */
    size_t value_alignment; /* a power of two that divides the address of each */
    row_layout layout;      /* this and the rest are as in sort_rows */
    bool is_wide, lie_side_by_side;
} sort_problem;

/* All that a program's source depends on. It is a cache key, so its fields have one type and leave no padding. */
typedef struct sort_variant {
    size_t method;
    size_t group, items; /* a tile is `items` keys for each item of a group */
    size_t key_bytes, float_keys;
    size_t word_bytes, words; /* of a value */
    size_t stage_values;
    size_t position_bytes;
    size_t counted_places;
    size_t tiles_ahead; /* how far ahead SORT_LOOK_BACK fetches keys */
    size_t run_bytes;   /* the buffer that a group of one item has for each digit, or 0 */
    size_t max_registers;
    size_t layout, wide_walk;
} sort_variant;

typedef struct sort_plan {
    sort_variant variant;
    size_t groups;     /* of SORT_GROUP_PER_ROW */
    size_t group_rows; /* of SORT_MERGE */
    size_t abreast;    /* of those, how many are read and written together, as they lie side by side */
    size_t spare_rows;

    /* Each row is counted in chunks and scattered in parts. `slices` items sum each column of the table. */
    size_t chunks, chunk_length;
    size_t parts, part_length;
    size_t slices;
    size_t columns; /* of a row's counts */
    size_t table_bytes, note_count;
} sort_plan;

sort_plan sort_choose(const sort_problem *problem, const strategy *device, size_t units);
