/* What a launch costs, and what an awkward range does. */
#include "contest.h"

static void issue_bare(const trial *self) {
    const raw_objects *raw = self->user;
    const size_t size[] = {self->count / self->rows, self->rows};
    for (unsigned i = 0; i < self->launches; i++) {
        MUST(clSetKernelArg(raw->kernel, 0, sizeof(cl_mem), &raw->out));
        MUST(clSetKernelArg(raw->kernel, 1, sizeof(cl_mem), &raw->in));
        MUST(clSetKernelArg(raw->kernel, 2, sizeof(cl_float), &(cl_float){1}));
        MUST(clSetKernelArg(raw->kernel, 3, sizeof(cl_uint), &(cl_uint){(cl_uint)size[0]}));
        MUST(clEnqueueNDRangeKernel(raw->queue, raw->kernel, self->rows > 1 ? 2 : 1, NULL, size, NULL, 0, NULL, NULL));
    }
}

static oclet_status finish_bare(trial *self) {
    const raw_objects *raw = self->user;
    issue_bare(self);
    MUST(clFinish(raw->queue));
    return OCLET_OK;
}

static oclet_status read_bare(trial *self) {
    const raw_objects *raw = self->user;
    issue_bare(self);
    MUST(clEnqueueReadBuffer(raw->queue, raw->out, CL_TRUE, 0, 4, &(float){0}, 0, NULL, NULL));
    return OCLET_OK;
}

static void time_launches(const char *title, trial asked, trial_step bare) {
    entrant entrants[] = {{"oclet", asked}, {"bare", asked, bare}};
    contest(title, entrants, COUNT_OF(entrants), 0.5);
}

BENCH(launch) {
    time_launches("queued, 4 arguments", (trial){launch_and_finish, .count = 256, .launches = 2000}, finish_bare);
    time_launches("queued, 10,000 items", (trial){launch_and_finish, .count = 10000, .launches = 2000}, finish_bare);
    time_launches(launch_and_finish.title, (trial){launch_and_finish, .count = 256}, finish_bare);
    time_launches(launch_and_read.title, (trial){launch_and_read, .count = 256}, read_bare);
}

static void time_range(size_t width, size_t height) {
    trial exact = {launch_and_finish, .count = width * height, .rows = height}, round = exact;
    round.rows = width < 250 ? 1 : height; // narrow rows are joined, not widened
    round.count = divide_up(exact.count / round.rows, 256) * 256 * round.rows;
    entrant entrants[] = {
        {"oclet", exact}, {"bare", exact, finish_bare}, {"bare, round size", round, finish_bare, .for_scale = true}};
    contest(bench_title("saxpy, %zu x %zu items", width, height), entrants, COUNT_OF(entrants), 0.25);
}

BENCH(range) {
    static const size_t sizes[][2] = {
        {16777213, 1}, {1 << 24, 1}, {16000250, 1}, {1000003, 1}, {251 * 4001, 1}, {65537, 1},   {10007, 1},
        {4099, 1},     {991, 1},     {4093, 4093},  {1021, 768},  {251, 40009},    {37, 400009}, {3, 1000003},
        {10007, 1001}, {64, 100003}, {4, 1 << 20},  {16, 20011},  {100, 50000},
    };
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        time_range(sizes[i][0], sizes[i][1]);
}
