/* The driver calls that add commands to a queue or may run them. On a driver with the quirk one_thread_at_a_time they
 * take turns (turn.h). */
#pragma once

#include "driver/quirks.h"

/* Where a command's driver call goes. */
typedef struct enqueue_point {
    cl_command_queue queue;
    unsigned step; /* counts the calls of a command that takes several */
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *done;
} enqueue_point;

/* The last three arguments of every clEnqueue call. */
#define ENQUEUE_EVENTS(at) (at)->wait_count, (at)->waits, (at)->done

/* Makes one step's calls, and must not block. */
typedef cl_int (*enqueue_function)(const void *data, const enqueue_point *at);

/* A marker follows its wait list or, with none, the whole queue. */
cl_int enqueue_marker(const void *data, const enqueue_point *at);

cl_int driver_enqueue(const quirks *driver, enqueue_function enqueue, const void *data, const enqueue_point *at);
/* For a driver whose profiling_switches. False if that did not work. */
bool driver_switch_profiling(cl_command_queue queue, bool on);

cl_int driver_flush(const quirks *driver, cl_command_queue queue);
cl_int driver_finish(const quirks *driver, cl_command_queue queue);
cl_int driver_wait(const quirks *driver, cl_event event);

/* The event's status or, if the driver cannot say, the reason. */
cl_int driver_event_status(cl_event event);

/* The same, for a caller that will use the command's results if it is complete. */
cl_int driver_poll(const quirks *driver, cl_event event);

/* Enqueues, waits, and returns how the command ended, which clFinish would not say. */
cl_int driver_run(const quirks *driver, cl_command_queue queue, enqueue_function enqueue, const void *data);
