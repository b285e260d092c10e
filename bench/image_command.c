/* Commands on images, and the copies and fills of buffers that a driver has no one call for. */
#include "pair.h"

#include <stdlib.h>
#include <string.h>

// Each side has its own, and after each command the two must hold the same.
enum { OURS, BARE, SIDES };

struct workbench {
    oclet_queue *queue;
    cl_command_queue bare;
    size_t size[3], pixels;
    oclet_image *to[SIDES], *from[SIDES];
    oclet_buffer *buffer[SIDES];
    cl_mem bare_to, bare_from, bare_buffer, bare_spare;
    oclet_host_block *blocks[SIDES];
    cl_uint *pinned, *host[SIDES];
};

static const size_t zero[3];
static const cl_uint triple[] = {7, 8, 9};

static int map_bare(const workbench *w) {
    void *data = clEnqueueMapImage(w->bare, w->bare_from, CL_TRUE, CL_MAP_READ, zero, w->size, &(size_t){0}, NULL, 0,
                                   NULL, NULL, NULL);
    return clEnqueueUnmapMemObject(w->bare, w->bare_from, data, 0, NULL, NULL);
}

static int shift_bare(const workbench *w) {
    size_t bytes = 4 * (w->pixels - 1);
    return clEnqueueCopyBuffer(w->bare, w->bare_buffer, w->bare_spare, 4, 0, bytes, 0, NULL, NULL) ||
           clEnqueueCopyBuffer(w->bare, w->bare_spare, w->bare_buffer, 0, 0, bytes, 0, NULL, NULL);
}

static int fill_triples_bare(const workbench *w) {
    size_t bytes = w->pixels / 3 * sizeof triple;
    MUST(clEnqueueWriteBuffer(w->bare, w->bare_buffer, CL_FALSE, 0, sizeof triple, triple, 0, NULL, NULL));
    for (size_t done = sizeof triple; done < bytes; done *= 2)
        MUST(clEnqueueCopyBuffer(w->bare, w->bare_buffer, w->bare_buffer, 0, done, MIN(done, bytes - done), 0, NULL,
                                 NULL));
    return 0;
}

// clang-format off
PAIR(image_fill, oclet_image_fill(w->queue, w->to[OURS], NULL, (oclet_color){1, 0, 1, 0}, NULL),
     clEnqueueFillImage(w->bare, w->bare_to, &(cl_float4){{1, 0, 1, 0}}, zero, w->size, 0, NULL, NULL))
PAIR(image_copy, oclet_image_copy(w->queue, w->to[OURS], NULL, w->from[OURS], NULL, NULL),
     clEnqueueCopyImage(w->bare, w->bare_from, w->bare_to, zero, zero, w->size, 0, NULL, NULL))
PAIR(image_to_buffer, oclet_image_copy_to_buffer(w->queue, w->buffer[OURS], 0, w->from[OURS], NULL, NULL),
     clEnqueueCopyImageToBuffer(w->bare, w->bare_from, w->bare_buffer, zero, w->size, 0, 0, NULL, NULL))
PAIR(image_from_buffer, oclet_image_copy_from_buffer(w->queue, w->to[OURS], NULL, w->buffer[OURS], 0, NULL),
     clEnqueueCopyBufferToImage(w->bare, w->bare_buffer, w->bare_to, 0, zero, w->size, 0, NULL, NULL))
PAIR(image_map, made_and_released(oclet_image_map(w->queue, w->from[OURS], NULL, OCLET_MAP_READ, NULL)), map_bare(w))
PAIR(image_read_async, oclet_image_read_async(w->queue, w->from[OURS], NULL, w->blocks[OURS], 0, NULL),
     clEnqueueReadImage(w->bare, w->bare_from, CL_FALSE, zero, w->size, 0, 0, w->pinned, 0, NULL, NULL))
PAIR(image_write_async, oclet_image_write_async(w->queue, w->to[OURS], NULL, w->blocks[OURS], 0, NULL),
     clEnqueueWriteImage(w->bare, w->bare_to, CL_FALSE, zero, w->size, 0, 0, w->pinned, 0, NULL, NULL))
PAIR(read_async, oclet_read_async(w->queue, w->buffer[OURS], 0, w->pixels, w->blocks[OURS], 0, NULL),
     clEnqueueReadBuffer(w->bare, w->bare_buffer, CL_FALSE, 0, 4 * w->pixels, w->pinned, 0, NULL, NULL))
PAIR(write_async, oclet_write_async(w->queue, w->buffer[OURS], 0, w->pixels, w->blocks[OURS], 0, NULL),
     clEnqueueWriteBuffer(w->bare, w->bare_buffer, CL_FALSE, 0, 4 * w->pixels, w->pinned, 0, NULL, NULL))
PAIR(fill_with_triples, oclet_fill(w->queue, w->buffer[OURS], 0, w->pixels / 3 * 3, triple, 3, NULL),
     fill_triples_bare(w))
PAIR(overlapping_copy, oclet_copy(w->queue, w->buffer[OURS], 0, w->buffer[OURS], 1, w->pixels - 1, NULL), shift_bare(w))
// clang-format on

static workbench set_up(size_t width, size_t height) {
    workbench w = {bench_queue(), bench_bare_queue(), {width, height, 1}, width * height};
    oclet_context *context = bench_context();
    oclet_buffer_desc buffer = {.type = OCLET_UINT, .count = w.pixels};
    for (size_t side = 0; side < SIDES; side++) {
        REQUIRE(buffer.data = w.host[side] = malloc(4 * w.pixels));
        for (size_t i = 0; i < w.pixels; i++)
            w.host[side][i] = (cl_uint)i;
        const oclet_image_desc image = {OCLET_SIZE(width, height), .data = w.host[side]};
        w.to[side] = oclet_image_create(context, &image);
        w.from[side] = oclet_image_create(context, &image);
        w.buffer[side] = oclet_buffer_create(context, &buffer);
        w.blocks[side] =
            oclet_host_block_create(context, &(oclet_host_block_desc){.type = OCLET_UINT, .count = w.pixels});
    }
    REQUIRE(w.bare_spare = oclet_buffer_handle(oclet_buffer_create(context, &buffer)));
    REQUIRE((w.bare_to = oclet_image_handle(w.to[BARE])) && (w.bare_from = oclet_image_handle(w.from[BARE])));
    REQUIRE((w.bare_buffer = oclet_buffer_handle(w.buffer[BARE])) &&
            (w.pinned = oclet_host_block_acquire(w.blocks[BARE])));
    return w;
}

static void require_same_results(const workbench *w) {
    for (size_t side = 0; side < SIDES; side++)
        MUST(oclet_image_read(w->queue, w->to[side], NULL, w->host[side], NULL));
    MUST(memcmp(w->host[OURS], w->host[BARE], 4 * w->pixels));
    for (size_t side = 0; side < SIDES; side++)
        MUST(oclet_read(w->queue, w->buffer[side], 0, w->pixels, w->host[side], NULL));
    MUST(memcmp(w->host[OURS], w->host[BARE], 4 * w->pixels));
}

static void time_size(size_t width, size_t height, const char *detail) {
    static const pair *const pairs[] = {&image_fill,        &image_copy,       &fill_with_triples, &image_from_buffer,
                                        &image_to_buffer,   &overlapping_copy, &image_map,         &image_read_async,
                                        &image_write_async, &write_async,      &read_async};
    workbench w = set_up(width, height);
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        pair_time(pairs[i], &w, w.pixels < 1000000 ? 16 : 1, detail);
        require_same_results(&w);
    }
    free(w.host[OURS]);
    free(w.host[BARE]);
}

BENCH(image_command) {
    if (!bench_device()->images)
        return;
    time_size(13, 7, "13 x 7");
    time_size(641, 479, "641 x 479");
    time_size(4001, 2999, "4001 x 2999");
}
