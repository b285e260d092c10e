/* What a launch costs, and what an awkward range does. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

static const char source[] = "kernel void saxpy(global float *y, global const float *x, float a, uint row) {\n"
                             "    size_t i = get_global_id(1) * row + get_global_id(0);\n"
                             "    y[i] += a * x[i];\n"
                             "}\n";

typedef struct saxpy {
    oclet_kernel *kernel;
    oclet_buffer *y, *x;
    cl_kernel bare_kernel;
    cl_mem bare_y, bare_x;
    size_t size[2];
    unsigned rank, launches;
    bool reads_back;
    size_t total_launches;
} saxpy;

static float x_at(size_t index) {
    return (float)(index % 7 + 1);
}

// Each contender has buffers of its own, with one spare element that must stay zero.
static saxpy make_saxpy(oclet_program *program, size_t width, size_t height, unsigned launches) {
    saxpy self = {.size = {width, height}, .rank = height > 1 ? 2 : 1, .launches = launches};
    oclet_buffer_desc desc = {.type = OCLET_FLOAT, .count = width * height + 1};
    REQUIRE(self.y = oclet_buffer_create(bench_context(), &desc));
    float *x = malloc(desc.count * sizeof *x);
    REQUIRE(desc.data = x);
    for (size_t i = 0; i < desc.count; i++)
        x[i] = x_at(i);
    REQUIRE(self.x = oclet_buffer_create(bench_context(), &desc));
    free(x);
    REQUIRE(self.kernel = oclet_program_kernel(program, "saxpy"));
    return self;
}

static saxpy make_bare_saxpy(oclet_program *program, size_t width, size_t height, unsigned launches) {
    saxpy self = make_saxpy(program, width, height, launches);
    REQUIRE(self.bare_kernel = clCreateKernel(oclet_program_handle(program), "saxpy", NULL));
    self.bare_y = oclet_buffer_handle(self.y);
    self.bare_x = oclet_buffer_handle(self.x);
    return self;
}

static void check_and_free(saxpy *self) {
    size_t count = self->size[0] * self->size[1];
    float *y = malloc((count + 1) * sizeof *y);
    REQUIRE(y && self->total_launches * 7 < 1 << 24); // so the sums are exact
    MUST(oclet_read(bench_queue(), self->y, 0, count + 1, y, NULL));
    for (size_t i = 0; i <= count; i++)
        REQUIRE(y[i] == (i < count ? (float)self->total_launches * x_at(i) : 0));
    free(y);
    oclet_release(self->y);
    oclet_release(self->x);
    if (self->bare_kernel)
        MUST(clReleaseKernel(self->bare_kernel));
}

static void run_oclet(void *data) {
    saxpy *self = data;
    oclet_queue *queue = bench_queue();
    const oclet_launch_desc range = {.rank = self->rank, .global = {self->size[0], self->size[1]}};
    for (unsigned i = 0; i < self->launches; i++)
        MUST(oclet_run(queue, self->kernel, &range, self->y, self->x, 1.0f, (cl_uint)self->size[0]));
    MUST(self->reads_back ? oclet_read(queue, self->y, 0, 1, &(float){0}, NULL) : oclet_queue_finish(queue));
    self->total_launches += self->launches;
}

static void run_bare(void *data) {
    saxpy *self = data;
    cl_command_queue queue = bench_bare_queue();
    for (unsigned i = 0; i < self->launches; i++) {
        MUST(clSetKernelArg(self->bare_kernel, 0, sizeof(cl_mem), &self->bare_y));
        MUST(clSetKernelArg(self->bare_kernel, 1, sizeof(cl_mem), &self->bare_x));
        MUST(clSetKernelArg(self->bare_kernel, 2, sizeof(cl_float), &(cl_float){1}));
        MUST(clSetKernelArg(self->bare_kernel, 3, sizeof(cl_uint), &(cl_uint){(cl_uint)self->size[0]}));
        MUST(clEnqueueNDRangeKernel(queue, self->bare_kernel, self->rank, NULL, self->size, NULL, 0, NULL, NULL));
    }
    MUST(self->reads_back ? clEnqueueReadBuffer(queue, self->bare_y, CL_TRUE, 0, 4, &(float){0}, 0, NULL, NULL)
                          : clFinish(queue));
    self->total_launches += self->launches;
}

static oclet_program *build(void) {
    oclet_program *program = oclet_program_build(bench_context(), &(oclet_program_desc){.source = source});
    REQUIRE(program);
    return program;
}

static void time_launches(oclet_program *program, const char *title, size_t width, unsigned launches, bool reads_back) {
    saxpy ours = make_saxpy(program, width, 1, launches), bare = make_bare_saxpy(program, width, 1, launches);
    ours.reads_back = bare.reads_back = reads_back;
    bench_contender contenders[] = {{"oclet", run_oclet, .data = &ours}, {"bare", run_bare, .data = &bare}};
    bench_time(contenders, COUNT_OF(contenders), 0.5);
    bench_report(title, contenders, COUNT_OF(contenders), launches, 0);
    check_and_free(&ours);
    check_and_free(&bare);
}

BENCH(launch) {
    oclet_program *program = build();
    time_launches(program, "queued, 4 arguments", 256, 2000, false);
    time_launches(program, "queued, 10,000 items", 10000, 2000, false);
    time_launches(program, "launch and finish", 256, 1, false);
    time_launches(program, "launch and read 4 bytes", 256, 1, true);
}

static void time_range(oclet_program *program, size_t width, size_t height) {
    size_t round_width = (width + 255) / 256 * 256;
    saxpy runs[] = {make_saxpy(program, width, height, 1), make_bare_saxpy(program, width, height, 1),
                    make_bare_saxpy(program, round_width, height, 1)};
    bench_contender contenders[] = {{"oclet", run_oclet, .data = &runs[0]},
                                    {"bare", run_bare, .data = &runs[1]},
                                    {"bare, round size", run_bare, .data = &runs[2]}};
    bench_time(contenders, COUNT_OF(contenders), 0.25);
    char title[64];
    snprintf(title, sizeof title, "saxpy, %zu x %zu items", width, height);
    bench_report(title, contenders, COUNT_OF(contenders), 1, 0);
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        check_and_free(&runs[i]);
}

BENCH(range) {
    static const size_t sizes[][2] = {
        {16777213, 1}, {1 << 24, 1}, {16000250, 1}, {1000003, 1}, {251 * 4001, 1},
        {65537, 1},    {10007, 1},   {4099, 1},     {991, 1},     {4093, 4093},
        {1021, 768},   {251, 40009}, {37, 400009},  {3, 1000003}, {10007, 1001},
    };
    oclet_program *program = build();
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        time_range(program, sizes[i][0], sizes[i][1]);
}
