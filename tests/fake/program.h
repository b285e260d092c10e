#pragma once

#include "internal.h"

typedef struct kernel_definition {
    const char *name, *parameters;
    void (*body)(const fake_launch *launch);
} kernel_definition;

struct _cl_program {
    handle base;
    cl_context context;
    char *source, *options;
    bool built, from_binary;
    cl_device_id devices[MAX_DEVICES];
    cl_build_status statuses[MAX_DEVICES];
    cl_uint device_count;
};

cl_build_status program_status_on(cl_program program, cl_device_id device);

/* NULL unless the built program has it. */
const kernel_definition *program_find_kernel(cl_program program, const char *name);
