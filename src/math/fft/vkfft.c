/* The one file that compiles VkFFT, which is a header. */
#define _POSIX_C_SOURCE 200809L
#include "math/fft/vkfft.h"

#include "driver/quirks.h"
#include "math/fft/recorder.h"

#include <locale.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

// VkFFT leaks when an allocation fails. So its memory is kept on a list, and a failure jumps straight out of it.
typedef struct arena {
    linked_list blocks;
    jmp_buf exhausted;
} arena;

typedef struct block {
    list_link link;
    max_align_t contents[];
} block;

static _Thread_local arena *current_arena;

static void *arena_allocate(size_t bytes) {
    block *made = malloc(sizeof *made + bytes);
    if (!made)
        longjmp(current_arena->exhausted, 1);
    list_append(&current_arena->blocks, &made->link);
    return made->contents;
}

static void *arena_allocate_zeroed(size_t count, size_t bytes) {
    return memset(arena_allocate(count * bytes), 0, count * bytes);
}

static void arena_free(void *contents) {
    if (!contents)
        return;
    block *self = CONTAINER_OF(contents, block, contents);
    list_remove(&current_arena->blocks, &self->link);
    free(self);
}

#define malloc arena_allocate
#define calloc arena_allocate_zeroed
#define free arena_free

#define clGetDeviceInfo recorder_get_device_info
#define clCreateCommandQueue recorder_create_queue
#define clCreateBuffer recorder_create_buffer
#define clCreateProgramWithSource recorder_create_program
#define clCreateKernel recorder_create_kernel
#define clSetKernelArg recorder_set_argument
#define clEnqueueWriteBuffer recorder_write
#define clEnqueueNDRangeKernel recorder_launch
#define clFinish recorder_finish

// The recorder builds programs and frees objects itself, so these calls need do nothing.
#define clBuildProgram(...) CL_SUCCESS
#define clReleaseCommandQueue(queue) CL_SUCCESS
#define clReleaseMemObject(buffer) CL_SUCCESS
#define clReleaseProgram(program) CL_SUCCESS
#define clReleaseKernel(kernel) CL_SUCCESS

// VkFFT calls these only to save its kernels, and to print a failed build.
#define clCreateProgramWithBinary(...) NULL
#define clGetProgramInfo(...) CL_INVALID_OPERATION
#define clGetProgramBuildInfo(...) CL_INVALID_OPERATION

#if VKFFT_VERSION >= 10300
#define clEnqueueReadBuffer(...) CL_INVALID_OPERATION // only for Rader's algorithm, which is turned off
#else
// Just before it writes a kernel, VkFFT would change the whole process's locale, and later restore it from freed
// memory. That call is replaced, and is also the one moment at which the kernel's settings, `sc`, can be mended.
static char *before_each_kernel(void *settings);
#define setlocale(category, name) before_each_kernel(sc)
#endif

#define VKFFT_BACKEND 3
#include <vkFFT.h>
#undef malloc
#undef calloc
#undef free

#if VKFFT_VERSION < 10300
// A long third axis with a large prime factor is padded, in working memory. The stride between the transforms of a
// batch there leaves out the height, so that they overwrite each other.
static void mend_strides(VkFFTSpecializationConstantsLayout *kernel) {
    uint64_t *sides[] = {kernel->inputStride, kernel->outputStride}, padded_depth = kernel->size[2];
    if (kernel->axis_id != 2 || !kernel->useBluesteinFFT || kernel->numAxisUploads == 1)
        return;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        uint64_t *stride = sides[i]; // 1 is from slice to slice, 2 from row to row, and the rest are the batch's
        if (stride[3] == stride[2] * padded_depth)
            stride[3] = stride[4] = stride[1] * padded_depth;
    }
}

// Two real rows that are transformed as one need spare local memory at their end. If that does not fit, it leaves the
// spare memory out and merges them all the same. This allows for the most padding that it ever adds.
static void mend_merging(VkFFTSpecializationConstantsLayout *kernel) {
    uint64_t rows = kernel->axisSwapped ? kernel->localSize[0] + 1 : kernel->localSize[1];
    uint64_t padded_width = kernel->fftDim + kernel->fftDim / 16 + 16;
    if (rows * padded_width * kernel->complexSize > kernel->sharedMemSize)
        kernel->mergeSequencesR2C = 0;
}

static char *before_each_kernel(void *settings) {
    mend_strides(settings);
    mend_merging(settings);
    return NULL; // no locale to restore
}
#endif

static VkFFTConfiguration configure(const fft_shape *geometry) {
    VkFFTConfiguration config = {
        .FFTdim = 1u + (geometry->size[1] > 1) + (geometry->size[2] > 1),
        .size = {geometry->size[0], geometry->size[1], geometry->size[2]},
        .numberBatches = geometry->batch,
        .doublePrecision = geometry->scalar == OCLET_DOUBLE,
        .performR2C = geometry->real,
        .makeForwardPlanOnly = !geometry->inverse,
        .makeInversePlanOnly = geometry->inverse,
        .normalize = geometry->inverse,
        .isInputFormatted = !geometry->in_place,
        .inputBufferStride = {geometry->size[0]},
        .inverseReturnToInputBuffer = geometry->real,
        // Without tables VkFFT uses native_sin, whose precision OpenCL leaves open.
        .useLUT = !quirks_of_device(geometry->device).native_sines_are_accurate,
        // VkFFT's own test for this leaves out the batch, and the padding of awkward lengths, which is up to fourfold.
        .useUint64 = point_count(geometry) * geometry->batch >= (size_t)1 << 30,
    };
    // Two real rows transformed as one complex row share their rounding errors and their NaNs, which will not do for
    // two transforms of a batch.
    config.disableMergeSequencesR2C = config.FFTdim == 1;
#if VKFFT_VERSION >= 10300
    // Empty ranges for Rader's algorithm leave every large prime to Bluestein's, whose tables the recorder can hold.
    config.fixMinRaderPrimeMult = config.fixMaxRaderPrimeMult = 17;
    config.fixMinRaderPrimeFFT = config.fixMaxRaderPrimeFFT = 17;
#endif
    return config;
}

static VkFFTResult record(recorder *recording, const fft_shape *geometry, fft_role from, fft_role to) {
    // VkFFT's "input" is the real side, whichever way the transform goes.
    bool swapped = geometry->real && geometry->inverse;
    cl_mem input = recorder_buffer(recording, swapped ? to : from);
    cl_mem buffer = recorder_buffer(recording, swapped ? from : to);
    cl_command_queue queue = recorder_queue(recording);
    VkFFTApplication application = {0};
    VkFFTConfiguration config = configure(geometry);
    config.context = &(cl_context){(cl_context)recording};
    config.device = &(cl_device_id){(cl_device_id)recording};
    VkFFTResult result = initializeVkFFT(&application, config);
    VkFFTLaunchParams launch = {.commandQueue = &queue, .buffer = &buffer, .inputBuffer = &input};
    return result == VKFFT_SUCCESS ? VkFFTAppend(&application, geometry->inverse ? 1 : -1, &launch) : result;
}

static VkFFTResult record_in_arena(recorder *recording, const fft_shape *geometry, fft_role from, fft_role to) {
    if (setjmp(current_arena->exhausted) != 0)
        return VKFFT_ERROR_MALLOC_FAILED;
    return record(recording, geometry, from, to);
}

oclet_status vkfft_add_steps(fft_plan *plan, oclet_context *context, const fft_shape *geometry, fft_role from,
                             fft_role to, bool *declined) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return error_out_of_memory();
    locale_t users = uselocale(plain);
    recorder recording = {plan, context};
    arena memory = {0}, *outer = current_arena; // a callback may make a plan while another is being made
    current_arena = &memory;
    VkFFTResult result = record_in_arena(&recording, geometry, from, to);
    for (list_link *link = memory.blocks.first, *next; link; link = next) {
        next = link->next;
        free(CONTAINER_OF(link, block, link));
    }
    current_arena = outer;
    uselocale(users);
    freelocale(plain);
    TRY(recorder_end(&recording));

    *declined = result == VKFFT_ERROR_UNSUPPORTED_FFT_LENGTH_R2C;
    if (result == VKFFT_SUCCESS || *declined)
        return OCLET_OK;
    if (result == VKFFT_ERROR_MALLOC_FAILED)
        return error_out_of_memory();
    if (result == VKFFT_ERROR_UNSUPPORTED_FFT_LENGTH)
        return FAIL(OCLET_ERROR_UNSUPPORTED, "an axis is too long for VkFFT's three passes on this device");
    return FAIL(OCLET_ERROR_UNSUPPORTED, "VkFFT failed with its status %d", result);
}
