#include "entry_points.h"

#include <CL/cl_icd.h>
#include <stddef.h>

// The core functions, by the version that brought them in. An older platform than 1.2 is never listed.
// clang-format off
#define ENTRY(name, major, minor) {#name, offsetof(cl_icd_dispatch, name), {major, minor}}
#define V12(name) ENTRY(name, 1, 2)
#define V20(name) ENTRY(name, 2, 0)
#define V21(name) ENTRY(name, 2, 1)
#define V22(name) ENTRY(name, 2, 2)
#define V30(name) ENTRY(name, 3, 0)

static const struct entry_point {
    const char *name;
    size_t offset;
    oclet_version since;
} entry_points[] = {
    V12(clBuildProgram), V12(clCompileProgram), V12(clCreateBuffer), V12(clCreateCommandQueue), V12(clCreateContext),
    V12(clCreateContextFromType), V12(clCreateImage), V12(clCreateImage2D), V12(clCreateImage3D), V12(clCreateKernel),
    V12(clCreateKernelsInProgram), V12(clCreateProgramWithBinary), V12(clCreateProgramWithBuiltInKernels),
    V12(clCreateProgramWithSource), V12(clCreateSampler), V12(clCreateSubBuffer), V12(clCreateSubDevices),
    V12(clCreateUserEvent), V12(clEnqueueBarrier), V12(clEnqueueBarrierWithWaitList), V12(clEnqueueCopyBuffer),
    V12(clEnqueueCopyBufferRect), V12(clEnqueueCopyBufferToImage), V12(clEnqueueCopyImage),
    V12(clEnqueueCopyImageToBuffer), V12(clEnqueueFillBuffer), V12(clEnqueueFillImage), V12(clEnqueueMapBuffer),
    V12(clEnqueueMapImage), V12(clEnqueueMarker), V12(clEnqueueMarkerWithWaitList), V12(clEnqueueMigrateMemObjects),
    V12(clEnqueueNDRangeKernel), V12(clEnqueueNativeKernel), V12(clEnqueueReadBuffer), V12(clEnqueueReadBufferRect),
    V12(clEnqueueReadImage), V12(clEnqueueTask), V12(clEnqueueUnmapMemObject), V12(clEnqueueWaitForEvents),
    V12(clEnqueueWriteBuffer), V12(clEnqueueWriteBufferRect), V12(clEnqueueWriteImage), V12(clFinish), V12(clFlush),
    V12(clGetCommandQueueInfo), V12(clGetContextInfo), V12(clGetDeviceIDs), V12(clGetDeviceInfo), V12(clGetEventInfo),
    V12(clGetEventProfilingInfo), V12(clGetExtensionFunctionAddress), V12(clGetExtensionFunctionAddressForPlatform),
    V12(clGetImageInfo), V12(clGetKernelArgInfo), V12(clGetKernelInfo), V12(clGetKernelWorkGroupInfo),
    V12(clGetMemObjectInfo), V12(clGetPlatformIDs), V12(clGetPlatformInfo), V12(clGetProgramBuildInfo),
    V12(clGetProgramInfo), V12(clGetSamplerInfo), V12(clGetSupportedImageFormats), V12(clLinkProgram),
    V12(clReleaseCommandQueue), V12(clReleaseContext), V12(clReleaseDevice), V12(clReleaseEvent), V12(clReleaseKernel),
    V12(clReleaseMemObject), V12(clReleaseProgram), V12(clReleaseSampler), V12(clRetainCommandQueue),
    V12(clRetainContext), V12(clRetainDevice), V12(clRetainEvent), V12(clRetainKernel), V12(clRetainMemObject),
    V12(clRetainProgram), V12(clRetainSampler), V12(clSetEventCallback), V12(clSetKernelArg),
    V12(clSetMemObjectDestructorCallback), V12(clSetUserEventStatus), V12(clUnloadCompiler),
    V12(clUnloadPlatformCompiler), V12(clWaitForEvents),
    V20(clCreateCommandQueueWithProperties), V20(clCreatePipe), V20(clCreateSamplerWithProperties),
    V20(clEnqueueSVMFree), V20(clEnqueueSVMMap), V20(clEnqueueSVMMemFill), V20(clEnqueueSVMMemcpy),
    V20(clEnqueueSVMUnmap), V20(clGetPipeInfo), V20(clSVMAlloc), V20(clSVMFree), V20(clSetKernelArgSVMPointer),
    V20(clSetKernelExecInfo),
    V21(clCloneKernel), V21(clCreateProgramWithIL), V21(clEnqueueSVMMigrateMem), V21(clGetDeviceAndHostTimer),
    V21(clGetHostTimer), V21(clGetKernelSubGroupInfo), V21(clSetDefaultDeviceCommandQueue),
    V22(clSetProgramReleaseCallback), V22(clSetProgramSpecializationConstant),
    V30(clCreateBufferWithProperties), V30(clCreateImageWithProperties), V30(clSetContextDestructorCallback),
};
// clang-format on

// Under cl_khr_icd, every object starts with the address of its driver's table. A driver for the second version of that
// extension may leave the table empty, but for two tags.
static const char *find_table(const oclet_platform *platform) {
    if (!oclet_platform_has_extension(platform, "cl_khr_icd"))
        return NULL;
    const cl_icd_dispatch *table = *(const cl_icd_dispatch *const *)oclet_platform_handle(platform);
    return table->clGetPlatformInfo ? (const char *)table : NULL;
}

// The table of an older driver ends sooner, so the version is looked at first.
static bool is_missing(const struct entry_point *wanted, oclet_version version, const char *table) {
    if (!oclet_version_at_least(version, wanted->since.major, wanted->since.minor))
        return true;
    return table && !*(const oclet_function *)(const void *)(table + wanted->offset);
}

json_t *entry_points_missing(const oclet_platform *platform) {
    const char *table = find_table(platform);
    json_t *names = json_array();
    for (size_t i = 0; i < COUNT_OF(entry_points); i++)
        if (is_missing(&entry_points[i], oclet_platform_get_info(platform)->version, table))
            json_array_append_new(names, json_string(entry_points[i].name));
    return names;
}
