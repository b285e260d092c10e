/* The clGet*Info family, whose members differ only in what names the subject. */
#pragma once

#include "driver/driver.h"

typedef struct query_subject {
    enum { QUERY_PLATFORM, QUERY_DEVICE, QUERY_PROGRAM, QUERY_BUILD, QUERY_KERNEL, QUERY_PARAMETER, QUERY_GROUP } kind;
    void *handle;
    cl_device_id device; /* for QUERY_BUILD and QUERY_GROUP */
    cl_uint index;       /* for QUERY_PARAMETER */
} query_subject;

cl_int query_value(query_subject subject, cl_uint property, size_t bytes, void *value);

/* A string of any length, for the caller to free. It is terminated and initialised whatever the driver does. */
cl_int query_string(query_subject subject, cl_uint property, char **string);

/* As query_string: the names of a built program's kernels, between semicolons. */
cl_int query_kernel_names(cl_program program, char **names);

#define QUERY(subject, property, variable) query_value(subject, property, sizeof(__typeof__(variable)), &(variable))
