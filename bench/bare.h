/* Programs in plain OpenCL calls, on the benchmark's context. */
#pragma once

#include "bench.h"

/* These are not built yet. */
cl_program bare_program_of_source(const char *source);
cl_program bare_program_of_binary(oclet_bytes binary);
cl_program bare_program_load(const char *path);

void bare_program_save(cl_program program, const char *path);

/* Builds a file of OpenCL C. */
cl_kernel bare_kernel_from_file(const char *path, const char *name);
