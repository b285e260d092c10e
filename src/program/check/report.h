/* Puts a checked kernel's fault into words. */
#pragma once

#include "memory/fault_log.h"
#include "program/kernel.h"

/* What a launch gave for one parameter. The object itself may be gone by the time of the report. */
typedef struct given_argument {
    object_name name;

    /* Of memory. Each bound is as the kernel gets it (rewriting.h). */
    cl_ulong bound;
    size_t element_bytes;
    bool is_null;

    cl_uint4 image_bound;
    cl_image_format format;
} given_argument;

typedef struct checked_range {
    unsigned rank;
    size_t offset[3], size[3];
} checked_range;

void report_fault(const oclet_kernel *kernel, const checked_range *range, const given_argument *arguments,
                  const struct bad_index *fault, text *out);
