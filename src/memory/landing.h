/* Pinned host memory for fault logs to be read into. A discrete GPU's driver is slow to read into any other. */
#pragma once

#include <oclet/base.h>

enum { LANDING_BYTES = 1088 };

typedef struct landing {
    void *memory; /* NULL if there is none to be had */
    struct landings *home;
} landing;

/* Sets no error: the caller can do with plain memory. */
landing landing_take(oclet_context *context);

/* May be called under the schedule's mutex. */
void landing_give_back(landing taken);
