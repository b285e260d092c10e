/* A call of oclet_sort, and the four ways to carry one out. */
#pragma once

#include "algo/sort/rows.h"

typedef struct sort_steps sort_steps; /* steps.h */

/* A descriptor whose fields have been checked. */
typedef struct sort_job {
    const oclet_sort_desc *desc;
    sort_steps *steps;
    operand keys, values, indices;
    sort_rows rows;
    cl_ulong flip; /* these two are as in keys.cl, and are set if keys are compared in their own order */
    cl_uint key_bits;
} sort_job;

/* Checks the descriptor and issues all but the reads of the logs. */
oclet_status sort_issue(operation *op, const oclet_sort_desc *desc, sort_steps *steps);

/* For rows or lines in the keys' own order, with any strides and values. (by_rows.c) */
oclet_status sort_by_rows(operation *op, const sort_job *job);

/* For many rows with gaps, in the keys' own order. The first says whether the second can be used, and is the faster.
 * (by_packing.c) */
bool sort_gains_by_packing(const operation *op, const sort_job *job);
oclet_status sort_by_packing(operation *op, const sort_job *job);

/* For segments or `less`, if the rows are packed and a value has at most WIDEST_CARRIED bytes. (by_merging.c) */
enum { WIDEST_CARRIED = 16 };
oclet_status sort_by_merging(operation *op, const sort_job *job);

/* For all else: sorts packed keys beside their origins, by rows or by merging, and then applies the result.
 * (by_origins.c) */
oclet_status sort_by_origins(operation *op, const sort_job *job);
