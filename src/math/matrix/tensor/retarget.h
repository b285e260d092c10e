/* wgmma needs the target sm_90a, which no option of NVIDIA's OpenCL gives. But a program's binary is PTX, which is
 * text. So the instructions are compiled as comments, and the binary is changed and built again. The method is that of
 * libxstream. */
#pragma once

#include "base/text.h"

#include <oclet/program.h>

/* Starts a line that is to become an instruction. */
#define PTX_HIDDEN "//oclet-hidden "

/* Appends the PTX with that target and without those marks. Fails if it is not PTX for sm_90. */
oclet_status ptx_retarget(oclet_bytes ptx, text *changed);
