/* The order of preference among devices. */
#pragma once

#include <oclet/select.h>

/* Whether both are discrete GPUs, both integrated ones, both CPUs, and so on: so of broadly like speed. */
bool rank_same_kind(const oclet_device *a, const oclet_device *b);

/* Whether `a` is strictly better than `b`, by the zero-terminated preferences and then by the default order. */
bool rank_prefers(const oclet_device *a, const oclet_device *b, const oclet_preference prefer[OCLET_MAX_PREFERENCES]);
