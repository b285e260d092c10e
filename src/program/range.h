/* From the range that the user asked for to the launches that run it. */
#pragma once

#include "program/kernel.h"

#include <oclet/launch.h>

typedef struct range_part {
    size_t offset[3], global[3];
    size_t local[3]; /* zeros leave it to the driver */
} range_part;

typedef struct range_plan {
    unsigned rank;
    unsigned part_count; /* 0 for an empty range; 2 for a body and a tail */
    range_part parts[2];
} range_plan;

oclet_status range_make_plan(const oclet_kernel *kernel, size_t device_index, const oclet_launch_desc *desc,
                             range_plan *plan);
