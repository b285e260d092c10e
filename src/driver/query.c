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
