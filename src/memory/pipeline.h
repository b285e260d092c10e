/* Moves plain host memory through the staging ring, with the host's copies and the device's overlapped. */
#pragma once

#include "memory/staging.h"

typedef struct pipeline_job {
    bool upload;
    char *host;
    size_t bytes;
    cl_command_queue queue; /* in order, and behind no gate */
    /* Starts the device's copy of `bytes` at `offset` in the job, from or to `memory`. It does not block. */
    cl_int (*enqueue)(const struct pipeline_job *job, size_t offset, size_t bytes, void *memory, cl_event *done);
    const void *data;
} pipeline_job;

/* Returns when the device has finished, even after a failure. With no ring, the driver gets the host memory itself. */
cl_int pipeline_run(oclet_context *context, const pipeline_job *job);
