/* Which elements make up the rows of a sort, and where they lie. */
#pragma once

#include "operation/operation.h"
#include "operation/walk.h"

#include <oclet/sort.h>

typedef enum row_layout {
    ROWS_PACKED, /* the keys and the values are both contiguous, row after row */
    ROWS_LINES,  /* along every row, the keys have one stride and the values have one */
    ROWS_WALKED, /* each element must be looked for */
} row_layout;

typedef struct sort_rows {
    size_t count, length;
    unsigned axis; /* that the rows lie along, if `axes` was given */

    /* The rest is set only if there are keys. */
    shape keys, values; /* with the same sizes; if there are no values, the keys stand for them */
    walk order;         /* row after row */
    row_layout layout;
    bool is_wide;          /* of the walk */
    bool have_gaps;        /* somewhere in a row, the next key or value is not a neighbour in memory */
    bool lie_side_by_side; /* a key is nearer to the next row than to the next key of its own, as in columns */
} sort_rows;

/* Checks the descriptor's `axes` and `row_length`, and that the values fit the keys. They may be absent, or be its
 * `indices`. */
oclet_status sort_find_rows(const char *call, const oclet_sort_desc *desc, const operand *keys, const operand *values,
                            sort_rows *rows);
