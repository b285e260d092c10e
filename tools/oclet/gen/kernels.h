/* A function for each kernel, and the struct that holds the kernels of a built program. */
#pragma once

#include "header.h"

typedef struct wrapped_kernel {
    CXCursor declaration;
    const char *name;
    const char *function, *member; /* the host's names */
} wrapped_kernel;

typedef ARRAY(wrapped_kernel) kernel_list;

/* Gives them their names too. Fails if there are none. */
oclet_status kernels_find(header *self, kernel_list *kernels);

oclet_status kernels_write(header *self, kernel_list kernels);
