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
    unsigned part_count; /* 0 for an empty range */
    size_t items;
    bool is_open;        /* its groups are the library's to choose */
    range_part parts[8]; /* the body, and then the tails that are left over from its groups in any dimension */
} range_plan;

/* Checks the range, and makes a plan of one part. */
oclet_status range_make_plan(const oclet_kernel *kernel, size_t device_index, const oclet_launch_desc *desc,
                             range_plan *plan);

/* What the choice of groups depends on, beside the range. */
typedef struct range_setting {
    const oclet_device_info *device;
    const oclet_kernel_limits *limits;
    oclet_freedom freedom;
    bool is_stack_bound;
} range_setting;

static inline range_setting range_setting_of(const oclet_kernel *kernel, size_t device_index) {
    return (range_setting){&context_of(kernel)->info.devices[device_index]->info, &kernel->limits[device_index],
                           kernel->freedom.level, kernel->is_stack_bound};
}
