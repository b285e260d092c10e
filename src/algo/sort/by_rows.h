/* The two steps of sort_by_rows, for a caller that has commands of its own to put between them. */
#pragma once

#include "algo/sort/plan.h"
#include "algo/sort/sort.h"

typedef struct sorting {
    operation *op;
    const sort_job *job;
    cl_ulong rows; /* that the launches are for */
    sort_plan plan;
    operand spare_keys, spare_values, table, notes;
} sorting;

/* Loads the program and takes the scratch memory. There must be rows, of more than one key. */
oclet_status sorting_prepare(sorting *self, operation *op, const sort_job *job);

/* Sorts so many of the job's rows, from the first. It may be called again. */
oclet_status sorting_issue(sorting *self, size_t rows, const oclet_sync *last);
