/* The job is cut into pieces, and piece i uses slot i % slot_count of the ring. Any thread may copy a piece between the
 * host and the ring. The caller alone talks to the driver, and sends it runs of pieces, as each call costs it as much
 * as moving 200 KB. */
#include "memory/pipeline.h"

#include "driver/driver.h"
#include "queue/event.h"

#include <string.h>

enum { MAX_SLOTS = 256, MAX_RUNS = 3, PIECES_WANTED = 64, MAX_DOWNLOAD_HELPERS = 8 };
#define MIN_PIECE_BYTES (32 * KIB)
#define MAX_PIECE_BYTES (512 * KIB)
#define UNCACHEABLE_BYTES (128 * MIB) // the caller will not find a download of this size in any cache

typedef struct run {
    cl_event done;
    size_t end;
} run;

typedef struct pipeline {
    const pipeline_job *job;
    char *ring;
    size_t piece_bytes, piece_count, slot_count;

    // Each counts pieces from the start of the job.
    atomic_size_t claimed, copy_limit;
    atomic_size_t copied_in_slot[MAX_SLOTS];
    size_t copied, sent, landed;

    run runs[MAX_RUNS]; // on the device, oldest first
    size_t run_count;
    _Atomic cl_int code;
} pipeline;

static char *slot_of(const pipeline *self, size_t piece) {
    return self->ring + piece % self->slot_count * self->piece_bytes;
}

static size_t bytes_between(const pipeline *self, size_t first, size_t end) {
    return MIN(end * self->piece_bytes, self->job->bytes) - first * self->piece_bytes;
}

static bool copy_one_piece(pipeline *self) {
    size_t piece = self->claimed;
    do {
        if (piece >= self->copy_limit)
            return false;
    } while (!atomic_compare_exchange_weak(&self->claimed, &piece, piece + 1));

    char *host = self->job->host + piece * self->piece_bytes;
    size_t bytes = bytes_between(self, piece, piece + 1);
    if (self->job->upload)
        os_copy_uncached(slot_of(self, piece), host, bytes);
    else if (self->job->bytes >= UNCACHEABLE_BYTES)
        os_copy_uncached(host, slot_of(self, piece), bytes);
    else
        memcpy(host, slot_of(self, piece), bytes);
    self->copied_in_slot[piece % self->slot_count] = piece + 1;
    return true;
}

static void help(void *data) {
    pipeline *self = data;
    while (self->claimed < self->piece_count && self->code == CL_SUCCESS)
        if (!copy_one_piece(self))
            os_yield();
}

// Where the next run would end: it starts at `sent`, and does not wrap round the ring.
static size_t next_run_end(const pipeline *self) {
    size_t ring_end = self->sent - self->sent % self->slot_count + self->slot_count;
    size_t end = MIN(MIN(ring_end, self->piece_count), self->sent + self->slot_count / 4);
    if (self->job->upload)
        return MIN(end, self->copied);
    // Short runs first and last, so that the host starts copying early and has little left at the end.
    size_t from_edge = MIN(self->sent, (self->piece_count - self->sent) / 2);
    end = MIN(end, self->sent + MAX(from_edge, divide_up(256 * KIB, self->piece_bytes)));
    return end <= self->copied + self->slot_count ? end : self->sent;
}

static bool send_run(pipeline *self) {
    size_t end = next_run_end(self);
    if (end == self->sent || self->run_count == MAX_RUNS)
        return false;
    const pipeline_job *job = self->job;
    run *next = &self->runs[self->run_count];
    self->code = job->enqueue(job, self->sent * self->piece_bytes, bytes_between(self, self->sent, end),
                              slot_of(self, self->sent), &next->done);
    if (self->code != CL_SUCCESS)
        return false;
    next->end = self->sent = end;
    self->run_count++;
    self->code = DRIVER(clFlush)(job->queue);
    return true;
}

static bool land_run(pipeline *self) {
    cl_int status = self->run_count > 0 ? event_query(self->runs[0].done) : CL_QUEUED;
    if (status > CL_COMPLETE)
        return false;
    self->code = status;
    self->landed = self->runs[0].end;
    DRIVER(clReleaseEvent)(self->runs[0].done);
    memmove(self->runs, self->runs + 1, --self->run_count * sizeof(run));
    if (status == CL_COMPLETE)
        self->copy_limit = MIN(self->landed + (self->job->upload ? self->slot_count : 0), self->piece_count);
    return true;
}

static void conduct(pipeline *self, bool copies_too) {
    while (self->code == CL_SUCCESS && MIN(self->copied, self->landed) < self->piece_count) {
        while (self->copied_in_slot[self->copied % self->slot_count] == self->copied + 1)
            self->copied++;
        if (!send_run(self) && self->code == CL_SUCCESS && !land_run(self) && !(copies_too && copy_one_piece(self)))
            os_yield();
    }
    if (self->run_count > 0)
        DRIVER(clFinish)(self->job->queue);
    for (size_t i = 0; i < self->run_count; i++)
        DRIVER(clReleaseEvent)(self->runs[i].done);
}

static cl_int run_staged(staging *stage, const pipeline_job *job) {
    size_t piece_bytes = power_of_two_floor(MIN(job->bytes / PIECES_WANTED, stage->ring.bytes / 32));
    pipeline self = {.job = job, .ring = stage->ring.data};
    self.piece_bytes = CLAMP(piece_bytes, MIN_PIECE_BYTES, MAX_PIECE_BYTES);
    self.piece_count = divide_up(job->bytes, self.piece_bytes);
    self.slot_count = MIN(stage->ring.bytes / self.piece_bytes, MAX_SLOTS);
    self.copy_limit = job->upload ? MIN(self.slot_count, self.piece_count) : 0;

    // A quarter of the cores are left to the application and the driver.
    unsigned helpers = (unsigned)MIN(stage->core_count * 3 / 4, MIN(self.piece_count, self.slot_count) / 4);
    // The device writes slowly to lines that a core still caches, and more readers keep more of the ring cached.
    if (!job->upload && job->bytes >= UNCACHEABLE_BYTES)
        helpers = MIN(helpers, MAX_DOWNLOAD_HELPERS);
    crew_begin(&stage->crew, helpers, help, &self);
    // While the caller copies a long piece the device could run dry, so with enough helpers it only conducts.
    conduct(&self, stage->crew.thread_count < 4 || helpers < 4 || self.piece_bytes <= 64 * KIB);
    crew_end(&stage->crew);
    return self.code;
}

static cl_int run_direct(const pipeline_job *job) {
    cl_event done;
    cl_int code = job->enqueue(job, 0, job->bytes, job->host, &done);
    if (code != CL_SUCCESS)
        return code;
    code = DRIVER(clFinish)(job->queue);
    if (code != CL_SUCCESS)
        DRIVER(clWaitForEvents)(1, &done);
    cl_int status = event_query(done);
    DRIVER(clReleaseEvent)(done);
    return status <= CL_COMPLETE ? status : code;
}

cl_int pipeline_run(oclet_context *context, const pipeline_job *job) {
    staging *stage = staging_take(context, job->bytes);
    // One thread cannot copy any faster than the driver's does.
    cl_int code = stage && stage->core_count > 1 ? run_staged(stage, job) : run_direct(job);
    if (stage)
        staging_give_back(stage);
    return code;
}
