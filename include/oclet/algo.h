/* Parallel algorithms over buffers. This header gathers them. */
#ifndef OCLET_ALGO_H
#define OCLET_ALGO_H

#include <oclet/buffer.h>

#endif
