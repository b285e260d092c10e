/* The order of preference among devices. */
#pragma once

#include <oclet/select.h>

/* Whether `a` is strictly better than `b`, by the zero-terminated preferences and then by the default order. */
bool rank_prefers(const oclet_device *a, const oclet_device *b, const oclet_preference prefer[OCLET_MAX_PREFERENCES]);
