/* Transfers of malloc memory, beside the driver's blocking calls and beside pinned memory, which is the limit. */
#include "contest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A blocking write, too, may return before the data is on the device.
static oclet_status write_bare(trial *self) {
    const raw_objects *raw = self->user;
    MUST(clEnqueueWriteBuffer(raw->queue, raw->out, CL_TRUE, 0, self->count * 4, self->host, 0, NULL, NULL));
    MUST(clFinish(raw->queue));
    return OCLET_OK;
}

static oclet_status read_bare(trial *self) {
    const raw_objects *raw = self->user;
    MUST(clEnqueueReadBuffer(raw->queue, raw->in, CL_TRUE, 0, self->count * 4, self->host, 0, NULL, NULL));
    return OCLET_OK;
}

static const char *title_of(const char *verb, size_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
    size_t unit = 0;
    for (; bytes % 1024 == 0; unit++)
        bytes /= 1024;
    return bench_title("%s %zu %s", verb, bytes, units[unit]);
}

static void time_way(const char *verb, size_t bytes, workload plain, trial_step bare, workload pinned) {
    entrant entrants[] = {{"oclet", {plain, .count = bytes / 4}},
                          {"bare", {plain, .count = bytes / 4}, bare},
                          {"host block", {pinned, .count = bytes / 4}, .for_scale = true}};
    size_t count = bytes <= 256 << 20 ? 3 : 2; // pinning more takes seconds
    contest(title_of(verb, bytes), entrants, count, 0.15);
}

static void time_size(size_t bytes) {
    time_way("write", bytes, write_plain, write_bare, write_pinned);
    time_way("read", bytes, read_plain, read_bare, read_pinned);
}

BENCH(transfer) {
    static const size_t sizes[] = {4,      1000,    16 << 10, 20000,    64 << 10, 256 << 10,
                                   300004, 1 << 20, 4 << 20,  16 << 20, 50000004, 256 << 20};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        time_size(sizes[i]);
}

BENCH(huge_transfer) {
    for (uint64_t bytes = 1 << 30; bytes <= UINT64_C(4) << 30; bytes *= 4) {
        if (bytes <= bench_device()->max_allocation_bytes && 2 * bytes <= bench_device()->memory_bytes)
            time_size((size_t)bytes);
        else
            printf("  skipped %zu bytes: over the device's limit\n", (size_t)bytes);
    }
}

// The first transfer of a context pays for the ring and the threads.
BENCH(first_transfer) {
    enum { ROUNDS = 5 };
    for (size_t bytes = 1 << 20; bytes <= 256 << 20; bytes *= 16) {
        double seconds[2][ROUNDS];
        void *host = malloc(bytes);
        REQUIRE(host);
        oclet_buffer_desc desc = {.type = OCLET_UCHAR, .count = bytes, .data = memset(host, 1, bytes)};
        for (size_t round = 0; round < ROUNDS; round++) {
            oclet_context *context = oclet_context_create(NULL);
            oclet_queue *queue = oclet_queue_create(context, NULL);
            cl_uchar last = 0;
            MUST(oclet_read(queue, oclet_buffer_create(context, &(oclet_buffer_desc){.type = OCLET_UCHAR, .count = 1}),
                            0, 1, &last, NULL));
            double start = bench_now();
            MUST(oclet_read(queue, oclet_buffer_create(context, &desc), bytes - 1, 1, &last, NULL));
            seconds[0][round] = bench_now() - start;
            REQUIRE(last == 1);

            cl_command_queue bare = oclet_queue_handle(queue);
            start = bench_now();
            cl_mem buffer = clCreateBuffer(oclet_context_handle(context), CL_MEM_READ_WRITE, bytes, NULL, NULL);
            MUST(clEnqueueWriteBuffer(bare, buffer, CL_TRUE, 0, bytes, host, 0, NULL, NULL));
            MUST(clEnqueueReadBuffer(bare, buffer, CL_TRUE, bytes - 1, 1, &last, 0, NULL, NULL));
            seconds[1][round] = bench_now() - start;
            MUST(clReleaseMemObject(buffer));
            MUST(oclet_context_close(context));
        }
        bench_contender contenders[] = {{"oclet", .seconds = bench_median(seconds[0], ROUNDS)},
                                        {"bare", .seconds = bench_median(seconds[1], ROUNDS)}};
        bench_report(title_of("create with", bytes), contenders, COUNT_OF(contenders), 1, (double)bytes);
        free(host);
    }
}
