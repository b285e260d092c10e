/* A driver fills only with a pattern of a power of two up to 128 bytes, from a multiple of its size. Any other pattern
 * is written once and then doubled by copies. */
#include "base/memory.h"
#include "driver/driver.h"
#include "memory/buffer.h"
#include "memory/contiguous.h"
#include "memory/host_array.h"
#include "memory/host_box.h"

#include <string.h>

enum { MAX_DRIVER_PATTERN = 128, FAST_PATTERN = 4 };
#define SEED_BYTES (32 * KIB)

typedef struct fill {
    cl_mem memory;
    size_t offset, bytes;
    char *seed; // the pattern, repeated
    size_t seed_bytes;
} fill;

static cl_int enqueue_fill(const void *data, const enqueue_point *at) {
    const fill *self = data;
    return DRIVER(clEnqueueFillBuffer)(at->queue, self->memory, self->seed, self->seed_bytes, self->offset, self->bytes,
                                       ENQUEUE_EVENTS(at));
}

static cl_int enqueue_doubling(const void *data, const enqueue_point *at) {
    const fill *self = data;
    if (at->step == 0)
        return DRIVER(clEnqueueWriteBuffer)(at->queue, self->memory, CL_FALSE, self->offset, self->seed_bytes,
                                            self->seed, ENQUEUE_EVENTS(at));
    size_t done = self->seed_bytes << (at->step - 1);
    return DRIVER(clEnqueueCopyBuffer)(at->queue, self->memory, self->memory, self->offset, self->offset + done,
                                       MIN(done, self->bytes - done), ENQUEUE_EVENTS(at));
}

static void write_first_pattern(const fill *self, const void *pattern, size_t pattern_bytes, size_t swap_bytes) {
    for (size_t i = 0; i < self->seed_bytes; i += pattern_bytes)
        memcpy(self->seed + i, pattern, pattern_bytes);
    if (swap_bytes)
        swap_byte_order(self->seed, self->seed_bytes, swap_bytes);
}

// The shortest that repeats to the same bytes, so that zeros of any type are one byte. `unit` stays whole.
static size_t shortest_period(const char *pattern, size_t bytes, size_t unit) {
    for (size_t period = unit; period < MIN(bytes, MAX_DRIVER_PATTERN + 1); period *= 2)
        if (bytes % period == 0 && memcmp(pattern, pattern + period, bytes - period) == 0)
            return period;
    return bytes;
}

oclet_status contiguous_fill_typed(oclet_host_array host, oclet_queue *queue, oclet_buffer *buffer, size_t offset,
                                   size_t count, const void *pattern, size_t pattern_count, const oclet_sync *sync) {
    const char *call = "oclet_fill";
    TRY(buffer_check_range(queue, buffer, offset, count, call));
    TRY(host_array_check_type(host, &buffer->info.layout, buffer, "pattern", call));
    if (count == 0)
        return submit(queue, &(command_desc){OCLET_COMMAND_FILL, buffer_subject(buffer)}, sync, NULL);
    if (!pattern || pattern_count == 0)
        return FAIL_INVALID("%s: there is no pattern; for zeros, point to one zero", call);
    if (count % pattern_count != 0)
        return FAIL_INVALID("%s: %zu elements are not a whole number of patterns of %zu", call, count, pattern_count);

    size_t element_bytes = buffer->info.layout.element_bytes, swap_bytes = buffer_swap_bytes(buffer);
    TRY(host_array_check_room(host, pattern, pattern_count * element_bytes, "pattern", call));
    size_t period = shortest_period(pattern, pattern_count * element_bytes, MAX(swap_bytes, 1));
    fill self = {buffer->allocation->handle, buffer_byte_offset(buffer, offset), count * element_bytes};
    const memory_use use = buffer_writing(buffer, buffer_range(buffer, offset, count));
    command_desc work = {OCLET_COMMAND_FILL, buffer_subject(buffer), &use, 1, enqueue_fill, &self, .bytes = self.bytes};

    _Alignas(MAX_DRIVER_PATTERN) char short_seed[MAX_DRIVER_PATTERN];
    if (MAX_DRIVER_PATTERN % period == 0 && self.offset % period == 0) {
        self.seed = short_seed;
        self.seed_bytes = (self.offset | self.bytes) % FAST_PATTERN == 0 ? MAX(period, FAST_PATTERN) : period;
    } else {
        self.seed_bytes = MIN(divide_up(SEED_BYTES, period) * period, self.bytes);
        if (!(work.payload = self.seed = memory_allocate(self.seed_bytes, 1)))
            return OCLET_ERROR_OUT_OF_MEMORY;
        work.host_bytes = self.seed_bytes;
        work.enqueue = enqueue_doubling;
        while (self.seed_bytes << work.extra_steps < self.bytes)
            work.extra_steps++;
    }
    write_first_pattern(&self, pattern, period, swap_bytes);
    return submit(queue, &work, sync, NULL);
}
