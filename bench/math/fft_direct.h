/* VkFFT with its own defaults, on the bare queue. */
#pragma once

#include "support.h"

typedef struct direct_fft direct_fft;

/* For a forward transform, out of place. By default VkFFT does two real rows as one complex row, even if they belong to
 * two transforms, which then share their NaNs and rounding errors. */
direct_fft *direct_fft_create(const oclet_fft_desc *desc, bool keeps_rows_apart);
void direct_fft_free(direct_fft *self);
void direct_fft_enqueue(direct_fft *self);
