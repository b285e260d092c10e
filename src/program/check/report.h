/* Puts a checked kernel's fault into words. */
#pragma once

#include "memory/fault_log.h"
#include "program/kernel.h"

/* What a launch gave for one parameter. The object itself may be gone by the time of the report. */
typedef struct given_argument {
    object_name name;
    cl_ulong bound;       /* as the kernel gets it (rewriting.h) */
    bool is_null;
    size_t element_bytes; /* of memory */
    size_t size[4];       /* of an image: its columns, rows, slices and layers */
    cl_image_format format;
} given_argument;

typedef struct checked_range {
    unsigned rank;
    size_t offset[3], size[3];
} checked_range;

void report_fault(const oclet_kernel *kernel, const checked_range *range, const given_argument *arguments,
                  const struct bad_index *fault, text *out);
