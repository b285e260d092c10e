/* oclet.Event, and the lists that commands wait for and signal. */
#pragma once

#include "handle.h"

/* Starts as {0}. */
typedef struct event_lists {
    oclet_event_list wait, signal;
    oclet_sync sync;
} event_lists;

/* The sync of a command on that queue. `wait_for` is NULL, or a sequence of Events or of PyOpenCL's. */
const oclet_sync *event_lists_fill(event_lists *self, oclet_queue *queue, PyObject *wait_for, bool signals);

/* Frees the lists, and returns the command's Event, or None if it has none, or NULL if there is an exception. */
PyObject *event_lists_end(event_lists *self);

bool event_init(PyObject *module);
