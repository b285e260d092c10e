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

/* Fetches the binaries, and fails unless there is one for each device that the program is built for. Free the set
 * whatever the result. Sets no error. */
cl_int binary_set_take(const oclet_program *program, binary_set *set);

/* The same, from another driver program for the same devices. */
cl_int binary_set_take_from(const oclet_program *program, cl_program handle, binary_set *set);

oclet_bytes binary_set_find(const binary_set *set, cl_device_id device);
void binary_set_free(binary_set *set);

/* PoCL leaves a program's variables without their initial values if its binary is taken before its first launch. So
 * the binaries of a program that has any come from a second build of its source. One that was made from binaries keeps
 * those, and a linked one is made again from its own. */

/* As compile_binaries, and keeps them if need be. */
cl_int binary_load(oclet_program *program, const oclet_bytes *binaries);

/* After linking. */
oclet_status binary_protect_variables(oclet_program *program);

/* Refuses, for the public function `call`, a program whose binaries cannot be had in either way. */
oclet_status binary_check_available(const oclet_program *program, const char *call);
