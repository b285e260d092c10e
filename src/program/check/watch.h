/* One launch of a checked kernel: the arguments that its twin takes after the user's, and the log of faults, which the
 * command reads as its last step and inspects as it retires. */
#pragma once

#include "program/argument.h"
#include "program/range.h"
#include "queue/command_desc.h"

typedef struct fault_watcher fault_watcher;

typedef struct watched_launch {
    oclet_queue *queue;
    oclet_kernel *kernel;
    const range_plan *plan; /* still of one part */
    const oclet_arg *args;
    const bound_argument *arguments;
    bool has_reaches;
} watched_launch;

/* Leaves NULL if the launch has to run unchecked, and then tells the user so. */
oclet_status watcher_create(const watched_launch *launch, fault_watcher **made);

/* Submits the launch with one more step, and takes over the watcher. The launch's own payload is only copied. */
oclet_status watcher_submit(fault_watcher *self, oclet_queue *queue, const command_desc *launch, const oclet_sync *sync,
                            bool *has_started);

/* For the launch's first step. */
cl_int watcher_set_arguments(const fault_watcher *self, cl_kernel handle);
