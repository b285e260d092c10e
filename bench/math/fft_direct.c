#include "fft_direct.h"

#define VKFFT_BACKEND 3
#include <vkFFT.h>

struct direct_fft {
    VkFFTApplication application;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_mem in, out;
};

direct_fft *direct_fft_create(const oclet_fft_desc *desc, bool keeps_rows_apart) {
    direct_fft *self = calloc(1, sizeof *self);
    REQUIRE(self);
    self->device = oclet_device_handle(oclet_queue_get_info(bench_queue())->device);
    self->context = oclet_context_handle(bench_context());
    self->queue = bench_bare_queue();
    self->in = oclet_buffer_handle(desc->in);
    self->out = oclet_buffer_handle(desc->out);
    oclet_type type = oclet_buffer_get_info(desc->in)->layout.type;
    const VkFFTConfiguration config = {
        .FFTdim = desc->rank,
        .size = {desc->size[0], desc->size[1], desc->size[2]},
        .numberBatches = desc->batch,
        .doublePrecision = oclet_type_scalar(type) == OCLET_DOUBLE,
        .performR2C = oclet_type_lanes(type) == 1,
        .disableMergeSequencesR2C = keeps_rows_apart,
        .makeForwardPlanOnly = true,
        .isInputFormatted = true,
        .inputBufferStride = {desc->size[0]},
        .device = &self->device,
        .context = &self->context,
    };
    MUST(initializeVkFFT(&self->application, config));
    return self;
}

void direct_fft_free(direct_fft *self) {
    if (self)
        deleteVkFFT(&self->application);
    free(self);
}

void direct_fft_enqueue(direct_fft *self) {
    VkFFTLaunchParams launch = {.commandQueue = &self->queue, .buffer = &self->out, .inputBuffer = &self->in};
    MUST(VkFFTAppend(&self->application, -1, &launch));
}
