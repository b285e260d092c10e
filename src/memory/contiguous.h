/* The transfers of the public API, for contiguous buffers only. They run no kernel, so any layer may call them. Their
 * checks and their messages are those of the public functions. */
#pragma once

#include <oclet/copy.h>
#include <oclet/host_block.h>

/* oclet_write_typed if `upload`, and otherwise oclet_read_typed. */
oclet_status contiguous_transfer(oclet_host_array array, oclet_queue *queue, oclet_buffer *buffer, bool upload,
                                 size_t offset, size_t count, void *host, const oclet_sync *sync);

/* oclet_write_async if `upload`, and otherwise oclet_read_async. */
oclet_status contiguous_transfer_block(oclet_queue *queue, oclet_buffer *buffer, bool upload, size_t offset,
                                       size_t count, oclet_host_block *block, size_t block_offset,
                                       const oclet_sync *sync);

oclet_status contiguous_fill_typed(oclet_host_array host, oclet_queue *queue, oclet_buffer *buffer, size_t offset,
                                   size_t count, const void *pattern, size_t pattern_count, const oclet_sync *sync);

oclet_status contiguous_copy(oclet_queue *queue, oclet_buffer *to, size_t to_offset, oclet_buffer *from,
                             size_t from_offset, size_t count, const oclet_sync *sync);

static inline oclet_status contiguous_read(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count,
                                           void *destination, const oclet_sync *sync) {
    return contiguous_transfer((oclet_host_array){0}, queue, buffer, false, offset, count, destination, sync);
}

static inline oclet_status contiguous_read_async(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count,
                                                 oclet_host_block *block, size_t block_offset, const oclet_sync *sync) {
    return contiguous_transfer_block(queue, buffer, false, offset, count, block, block_offset, sync);
}

static inline oclet_status contiguous_fill(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count,
                                           const void *pattern, size_t pattern_count, const oclet_sync *sync) {
    return contiguous_fill_typed((oclet_host_array){0}, queue, buffer, offset, count, pattern, pattern_count, sync);
}
