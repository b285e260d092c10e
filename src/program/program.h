#pragma once

#include "device/context.h"

#include <oclet/program.h>

struct oclet_program {
    object base;
    cl_program handle;
    char **logs;           /* one a device */
    oclet_kernel *kernels; /* sorted by name */
    size_t kernel_count;
    bool splittable; /* no kernel can tell how a range is divided into launches and groups */
    os_mutex mutex;  /* for opening kernels */
};

extern const object_class program_class;
