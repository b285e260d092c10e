#pragma once

#include "internal.h"

typedef struct kernel_definition {
    const char *name, *parameters;
    void (*body)(const fake_launch *launch);
} kernel_definition;

struct _cl_program {
    handle base;
    cl_context context;
    char *source;
    bool built;
};

/* NULL unless the built program has it. */
const kernel_definition *program_find_kernel(cl_program program, const char *name);
