/* Checking a launch's arguments against the kernel's signature. */
#pragma once

#include "program/kernel.h"
#include "queue/hazard.h"

#include <oclet/launch.h>

/* What clSetKernelArg is given, and what the argument needs of the launch. */
typedef struct bound_argument {
    size_t bytes;
    const void *value; /* may point at `handle` or `converted` */
    bool is_svm;       /* `value` is then the address itself */
    size_t local_bytes;
    object *adopted; /* a reference for the launch to drop */
    cl_mem handle;
    const oclet_image *image;
    memory_use use; /* with no resource if it touches none */
    unsigned char converted[sizeof(cl_double16)];
} bound_argument;

oclet_status argument_bind(const oclet_kernel *kernel, size_t index, const oclet_arg *arg, bound_argument *bound);

/* What a launch that has items to run asks of its images together. */
oclet_status argument_check_images(const oclet_kernel *kernel, bound_argument *arguments);
