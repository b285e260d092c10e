/* VkFFT with its own defaults, on the bare queue. */
#pragma once

#include "support.h"

typedef struct direct_fft direct_fft;

/* For a forward transform, out of place. */
direct_fft *direct_fft_create(const oclet_fft_desc *desc);
void direct_fft_free(direct_fft *self);
void direct_fft_enqueue(direct_fft *self);
