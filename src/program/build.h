/* The second half of a build, which may be slow: from the saved file or the cache if it can, else by the compiler. */
#pragma once

#include "program/request.h"
#include "program/source/stage.h"

oclet_status build_run(oclet_program *program, const build_request *request);

/* For a program that the driver has built from `staged`: finds its kernels, their types, and whether they split. */
oclet_status build_describe(oclet_program *program, const stage *staged);
