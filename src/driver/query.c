#include "driver/query.h"

#include <stdlib.h>

static cl_int ask(query_subject subject, cl_uint property, size_t bytes, void *value, size_t *size) {
    switch (subject.kind) {
    case QUERY_PLATFORM:
        return DRIVER(clGetPlatformInfo)(subject.handle, property, bytes, value, size);
    case QUERY_DEVICE:
        return DRIVER(clGetDeviceInfo)(subject.handle, property, bytes, value, size);
    case QUERY_PROGRAM:
        return DRIVER(clGetProgramInfo)(subject.handle, property, bytes, value, size);
    case QUERY_BUILD:
        return DRIVER(clGetProgramBuildInfo)(subject.handle, subject.device, property, bytes, value, size);
    case QUERY_KERNEL:
        return DRIVER(clGetKernelInfo)(subject.handle, property, bytes, value, size);
    case QUERY_PARAMETER:
        return DRIVER(clGetKernelArgInfo)(subject.handle, subject.index, property, bytes, value, size);
    case QUERY_GROUP:
        return DRIVER(clGetKernelWorkGroupInfo)(subject.handle, subject.device, property, bytes, value, size);
    }
    return CL_INVALID_VALUE;
}

cl_int query_value(query_subject subject, cl_uint property, size_t bytes, void *value) {
    return ask(subject, property, bytes, value, NULL);
}

cl_int query_string(query_subject subject, cl_uint property, char **string) {
    *string = NULL;
    size_t size = 0;
    cl_int code = ask(subject, property, 0, NULL, &size);
    if (code != CL_SUCCESS)
        return code;
    char *value = calloc(size + 1, 1);
    if (!value)
        return CL_OUT_OF_HOST_MEMORY;
    if (size > 0 && (code = ask(subject, property, size, value, NULL)) != CL_SUCCESS) {
        free(value);
        return code;
    }
    *string = value;
    return CL_SUCCESS;
}

// If there are none, NVIDIA's driver crashes when asked for their names, and Intel's says that there is no executable.
cl_int query_kernel_names(cl_program program, char **names) {
    const query_subject subject = {QUERY_PROGRAM, program};
    size_t count = 0;
    *names = NULL;
    cl_int code = QUERY(subject, CL_PROGRAM_NUM_KERNELS, count);
    if (code != CL_SUCCESS && code != CL_INVALID_PROGRAM_EXECUTABLE)
        return code;
    if (count > 0)
        return query_string(subject, CL_PROGRAM_KERNEL_NAMES, names);
    return (*names = calloc(1, 1)) ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}
