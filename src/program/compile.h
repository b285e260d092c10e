/* The driver's compiler, run for the devices that a program is built for. */
#pragma once

#include "program/program.h"
#include "program/source/stage.h"

/* Builds the staged source, or with `to_object` only compiles it. `appendix` is NULL, or OpenCL C to add at the end
 * for a temporary build, which has warnings turned off. `*handle` is set even if the build fails, provided that the
 * driver's program could be created, so that the logs can be read. Sets no error. */
cl_int compile_staged(const oclet_program *program, const stage *staged, const char *appendix, bool to_object,
                      cl_program *handle);

/* Builds the program's source once more, just as it was built before. Sets no error. */
cl_int compile_again(const oclet_program *program, cl_program *handle);

/* The same for linking, with the program's options. */
cl_int compile_link(const oclet_program *program, const cl_program *objects, size_t count, cl_program *handle);

/* Sets `program->handle` in the same way, from one binary for each device. Sets no error. */
cl_int compile_binaries(oclet_program *program, const oclet_bytes *binaries);

/* Gives each device its status and log after a build that returned `code`, and explains a failure. `staged` may be
 * NULL. */
oclet_status compile_report(oclet_program *program, const stage *staged, cl_int code);

/* Fails unless every device takes SPIR-V. */
oclet_status compile_check_spirv(const oclet_program *program);
