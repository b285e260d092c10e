/* What VkFFT calls in place of OpenCL, while a plan is made.
 *
 * VkFFT writes the kernels, fills their tables and says how to launch them, and the recorder turns all that into the
 * library's own objects and a plan's steps. So its programs are in the program cache, whose entries are checked, and
 * not in VkFFT's saved form, which cuts a binary short at its first zero byte. Its tables count as the context's
 * memory, and its launches are ordered, checked and traced like any others.
 *
 * These functions always tell VkFFT that they succeeded, as it prints, and leaks, when one fails. The recorder keeps
 * the first failure and then does no more.
 */
#pragma once

#include "math/fft/plan.h"

typedef struct recorder {
    fft_plan *plan;
    oclet_context *context;
    oclet_status status;
    struct stand_in *newest;
} recorder;

/* Frees all that VkFFT was given, and returns the first failure. */
oclet_status recorder_end(recorder *self);

/* Handles for VkFFT. The recorder's own address is its context and its device. Launches on this queue become steps. */
cl_command_queue recorder_queue(recorder *self);
cl_mem recorder_buffer(recorder *self, fft_role role);

__typeof__(clGetDeviceInfo) recorder_get_device_info;
__typeof__(clCreateBuffer) recorder_create_buffer;
__typeof__(clCreateProgramWithSource) recorder_create_program;
__typeof__(clCreateKernel) recorder_create_kernel;
__typeof__(clSetKernelArg) recorder_set_argument;
__typeof__(clEnqueueWriteBuffer) recorder_write;
__typeof__(clEnqueueNDRangeKernel) recorder_launch;
__typeof__(clFinish) recorder_finish;
cl_command_queue recorder_create_queue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                       cl_int *code);
