/* Transfers of malloc memory, beside the driver's blocking calls and beside pinned memory, which is the limit. */
#include "bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct transfer {
    oclet_buffer *buffer;
    cl_mem handle;
    oclet_host_block *block;
    cl_uint *host;
    size_t count;
} transfer;

static void write_oclet(void *data) {
    const transfer *self = data;
    MUST(oclet_write(bench_queue(), self->buffer, 0, self->count, self->host, NULL));
    MUST(oclet_queue_finish(bench_queue()));
}

// A blocking write, too, may return before the data is on the device.
static void write_bare(void *data) {
    const transfer *self = data;
    MUST(
        clEnqueueWriteBuffer(bench_bare_queue(), self->handle, CL_TRUE, 0, self->count * 4, self->host, 0, NULL, NULL));
    MUST(clFinish(bench_bare_queue()));
}

static void write_block(void *data) {
    const transfer *self = data;
    MUST(oclet_write_async(bench_queue(), self->buffer, 0, self->count, self->block, 0, NULL));
    MUST(oclet_queue_finish(bench_queue()));
}

static void read_oclet(void *data) {
    const transfer *self = data;
    MUST(oclet_read(bench_queue(), self->buffer, 0, self->count, self->host, NULL));
}

static void read_bare(void *data) {
    const transfer *self = data;
    MUST(clEnqueueReadBuffer(bench_bare_queue(), self->handle, CL_TRUE, 0, self->count * 4, self->host, 0, NULL, NULL));
}

static void read_block(void *data) {
    const transfer *self = data;
    MUST(oclet_read_async(bench_queue(), self->buffer, 0, self->count, self->block, 0, NULL));
    REQUIRE(oclet_host_block_acquire(self->block));
}

static void check_round_trip(transfer *self, void (*write)(void *), void (*read)(void *), cl_uint salt) {
    for (size_t i = 0; i < self->count; i++)
        self->host[i] = (cl_uint)i * 2654435761u + salt;
    write(self);
    memset(self->host, 0, self->count * 4);
    read(self);
    cl_uint wrong = 0;
    for (size_t i = 0; i < self->count; i++)
        wrong |= self->host[i] ^ ((cl_uint)i * 2654435761u + salt);
    REQUIRE(wrong == 0);
}

static void report(const char *verb, size_t bytes, const bench_contender *contenders, size_t count) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB"};
    size_t unit = 0, amount = bytes;
    for (; amount % 1024 == 0; unit++)
        amount /= 1024;
    char title[64];
    snprintf(title, sizeof title, "%s %zu %s", verb, amount, units[unit]);
    bench_report(title, contenders, count, 1, (double)bytes);
}

static void time_size(size_t bytes) {
    transfer self = {.count = bytes / 4, .host = malloc(bytes)};
    size_t contenders = bytes <= 256 << 20 ? 3 : 2; // pinning more takes seconds
    REQUIRE(self.host);
    REQUIRE(self.buffer =
                oclet_buffer_create(bench_context(), &(oclet_buffer_desc){.type = OCLET_UINT, .count = self.count}));
    if (contenders == 3)
        REQUIRE(self.block = oclet_host_block_create(
                    bench_context(), &(oclet_host_block_desc){.type = OCLET_UINT, .count = self.count}));
    self.handle = oclet_buffer_handle(self.buffer);
    check_round_trip(&self, write_oclet, read_bare, 1);

    bench_contender writes[] = {{"oclet", write_oclet, .data = &self},
                                {"bare", write_bare, .data = &self},
                                {"host block", write_block, .data = &self}};
    bench_contender reads[] = {{"oclet", read_oclet, .data = &self},
                               {"bare", read_bare, .data = &self},
                               {"host block", read_block, .data = &self}};
    bench_time(writes, contenders, 0.15);
    report("write", bytes, writes, contenders);
    bench_time(reads, contenders, 0.15);
    report("read", bytes, reads, contenders);

    check_round_trip(&self, write_bare, read_oclet, 2);
    oclet_release(self.buffer);
    oclet_release(self.block);
    free(self.host);
}

BENCH(transfer) {
    static const size_t sizes[] = {4,      1000,    16 << 10, 20000,    64 << 10, 256 << 10,
                                   300004, 1 << 20, 4 << 20,  16 << 20, 50000004, 256 << 20};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        time_size(sizes[i]);
}

BENCH(huge_transfer) {
    for (uint64_t bytes = 1 << 30; bytes <= UINT64_C(4) << 30; bytes *= 4) {
        if (bytes <= bench_device()->max_allocation_bytes)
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
        report("create with", bytes, contenders, COUNT_OF(contenders));
        free(host);
    }
}
