/* Complex transforms by kernels that run in groups of any size, for where VkFFT's cannot run. */
#pragma once

#include "math/fft/plan.h"

/* `from` and `to` may be the same. */
oclet_status passes_add_steps(fft_plan *plan, const operation *op, const fft_shape *geometry, fft_role from,
                              fft_role to);
