/* NVIDIA's assembler rejects a kernel with no parameters once it is asked to keep their names. Such a kernel is given
 * one that nothing uses, by a macro, and the library hides it again. */
#pragma once

#include "program/kernel.h"
#include "program/source/stage.h"

/* After a build that failed with `code`: if that was the reason, adds the macros to the stage's options and builds
 * again. Returns the code of the last build. */
cl_int padding_rebuild(oclet_program *program, stage *staged, cl_int code);

/* Takes the parameter out of a signature that the driver gave. */
void padding_hide(oclet_signature *signature);

/* Sets it, once and for all, if the kernel has one. */
cl_int padding_set(const oclet_kernel *kernel);
