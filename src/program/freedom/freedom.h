/* Finds out, for each kernel, whether it could tell how its range is divided into launches and groups. Any doubt means
 * that it could. */
#pragma once

#include "program/program.h"

/* Gives the program's kernels their freedom and their arithmetic, and the program the freedom of its least free
 * function. `inputs` are the objects and libraries that it was linked from, or else the program itself. */
oclet_status freedom_judge(oclet_program *program, oclet_program *const *inputs, size_t input_count);

/* Replaces a freedom with a copy of another. */
oclet_status freedom_assign(oclet_kernel_freedom *target, oclet_kernel_freedom value);
