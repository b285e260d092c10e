/* The driver's compiler. */
#pragma once

#include "device/context.h"

/* Builds the strings, joined, for all the context's devices. Unless even that failed, `*handle` is set whatever the
 * result, so that the logs can be read. Records no error. */
cl_int compile_source(const oclet_context *context, const char **strings, cl_uint count, const char *options,
                      cl_program *handle);
