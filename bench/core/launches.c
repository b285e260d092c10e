#include "trial.h"

#include <string.h>

static const char source[] = "kernel void saxpy(global float *y, global const float *x, float a, uint row) {\n"
                             "    size_t i = get_global_id(1) * row + get_global_id(0);\n"
                             "    y[i] += a * x[i];\n"
                             "}\n";

static cl_uint bits_of(float value) {
    cl_uint bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Powers of two, so that the sums of up to 2^24 launches are exact.
static float x_at(size_t index) {
    return (float)(1 << index % 7);
}

static cl_uint x_bits_at(size_t index) {
    return bits_of(x_at(index));
}

// One spare element must stay zero.
static oclet_status set_up(trial *self) {
    TRY(trial_build(self, source, NULL, "saxpy"));
    TRY(trial_make_buffer(self, OCLET_FLOAT, self->count + 1, &self->out));
    TRY(trial_make_buffer(self, OCLET_FLOAT, self->count + 1, &self->in));
    return trial_upload(self, self->in, x_bits_at);
}

static oclet_status issue(const trial *self) {
    size_t width = self->count / self->rows;
    const oclet_launch_desc range = {.rank = self->rows > 1 ? 2 : 1, .global = {width, self->rows}};
    for (unsigned i = 0; i < self->launches; i++)
        TRY(oclet_run(self->queue, self->kernel, &range, self->out, self->in, 1.0f, (cl_uint)width));
    return OCLET_OK;
}

static oclet_status run_and_finish(trial *self) {
    return trial_finish(self, issue(self));
}

static oclet_status run_and_read(trial *self) {
    TRY(issue(self));
    return oclet_read(self->queue, self->out, 0, 1, &(float){0}, NULL);
}

static bool are_sums(const cl_uint *items, size_t first, size_t count, void *state) {
    const trial *self = state;
    float launches = (float)(self->runs * self->launches);
    cl_uint wrong = 0;
    for (size_t i = 0; i < count; i++)
        wrong |= items[i] ^ bits_of(first + i < self->count ? launches * x_at(first + i) : 0);
    return !wrong;
}

static oclet_status check(trial *self) {
    return trial_inspect(self, self->out, self->count + 1, are_sums, self);
}

const workload launch_and_finish = {"launch and wait", set_up, run_and_finish, check};
const workload launch_and_read = {"launch and read 4 bytes", set_up, run_and_read, check};
