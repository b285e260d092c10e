/* The timeline that OCLET_TRACE asks for, in Chrome's trace format. One file serves the whole process. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

bool trace_is_on(void);

/* A new row of the timeline. */
unsigned trace_add_track(const char *name);

/* Times are those of os_now. */
typedef struct trace_slice {
    unsigned track; /* 0 for the calling thread's own */
    const char *category, *name;
    int64_t start, end;
    size_t bytes;              /* moved, if any */
    const char *range, *group; /* of a launch, or NULL */
    const char *failure;       /* or NULL */
} trace_slice;

/* Does nothing unless the trace is on. */
void trace_add(const trace_slice *slice);

/* Leaves the file complete as of now. */
void trace_flush(void);
