/* A launch that is waited for and timed. */
#pragma once

#include "tool.h"

typedef struct timed_launch {
    oclet_kernel *kernel;
    oclet_launch_desc range;
    const oclet_arg *args;
    size_t arg_count;
    const char *crash_advice;
} timed_launch;

/* On a CPU device the kernel runs in this process. If it crashes, the process says so, with the advice, and exits. */
oclet_status launch_and_wait(const timed_launch *launch, oclet_queue *queue, double *milliseconds);
