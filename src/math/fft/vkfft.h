#pragma once

#include "math/fft/plan.h"

/* Adds the launches of VkFFT's transform of `shape`, which has no axis of length 1 before a longer one. If it has none
 * for such real data, it sets `*declined` and adds nothing. */
oclet_status vkfft_add_steps(fft_plan *plan, oclet_context *context, const fft_shape *geometry, fft_role from,
                             fft_role to, bool *declined);
