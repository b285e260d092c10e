/* Asking the driver for a program's binaries. */
#pragma once

#include "program/program.h"

/* In the driver's order, which need not be the context's. */
typedef struct binary_set {
    cl_uint count;
    cl_device_id *devices;
    size_t *sizes;
    unsigned char **contents;
} binary_set;

/* Fails unless each device that it is built for has one. Free the set whatever the result. Records no error. */
cl_int binary_set_take(const oclet_program *program, binary_set *set);
oclet_bytes binary_set_find(const binary_set *set, cl_device_id device);
void binary_set_free(binary_set *set);
