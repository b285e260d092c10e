/* The order of a program's kernels in its source, which OpenCL does not promise to keep. */
#pragma once

#include "../source.h"

/* Fills `kernels`, which has room for all those of the built program. */
oclet_status order_kernels(source *built, oclet_kernel **kernels);
