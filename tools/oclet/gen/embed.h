#pragma once

#include "header.h"

/* Writes the function PREFIX_kernels_desc, which holds the bundle and, after it, the header's checks of the device. */
oclet_status embed_write(const header *self, text *out);
