/* The OpenCL library: opened on first use, and called through one table. */
#pragma once

#include "base/log.h"

#include <oclet/error.h>

/* The headers declare it only on request, and then as deprecated. */
#ifndef CL_USE_DEPRECATED_OPENCL_1_0_APIS
cl_int CL_API_CALL clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties,
                                             cl_bool enable, cl_command_queue_properties *old);
#endif

typedef struct driver_table {
#define CALL(name, version, ...) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#include "driver/calls.def"
#undef CALL
} driver_table;

extern driver_table driver_calls;
extern const driver_table logged_calls; /* each calls its twin in the first table, and logs that (call_log.c) */

/* DRIVER(clFlush)(queue). Valid once driver_open has succeeded, as it has wherever there is a device. */
#define DRIVER(name) (log_is_heard(OCLET_LOG_DEBUG) ? logged_calls.name : driver_calls.name)
#define DRIVER_HAS(name) (driver_calls.name != NULL)

/* Asks one of the clGet...Info functions that take a single handle for a property of the variable's size. */
#define DRIVER_INFO(function, handle, property, variable)                                                              \
    DRIVER(function)(handle, property, sizeof(__typeof__(variable)), &(variable), NULL)

/* For calls that cannot be done without. One that fails this often in a row means that the device is lost. */
enum { DRIVER_ATTEMPTS = 3 };

/* A failure is not remembered, so the user may set another path and try again. */
oclet_status driver_open(void);

/* Any function of the library, once it is open; NULL if it has none. */
void *driver_symbol(const char *name);
