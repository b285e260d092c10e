/* The failures that a queue or a context has yet to report. Guarded by the schedule's mutex. */
#pragma once

#include <oclet/event.h>

/* Starts as {0}. It holds the events where they began, oldest first; some may have been reported since. */
typedef struct failure_list {
    oclet_event **causes;
    size_t count, capacity;
    oclet_event *unlisted; /* one for which there was no memory */
} failure_list;

void failures_add(failure_list *self, oclet_event *cause);

/* The oldest that has not been reported, or NULL. */
oclet_event *failures_first(failure_list *self);

/* Records the oldest as the thread's error and returns it, or OCLET_OK. That counts as a report of them all. */
oclet_status failures_report(failure_list *self);

void failures_free(failure_list *self);
