/* Reads, writes, copies and fills, as the user calls them. */
#include "memory/contiguous.h"

oclet_status oclet_read_typed(oclet_host_array host, oclet_queue *queue, oclet_buffer *buffer, size_t offset,
                              size_t count, void *destination, const oclet_sync *sync) {
    return contiguous_transfer(host, queue, buffer, false, offset, count, destination, sync);
}

oclet_status(oclet_read)(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count, void *destination,
                         const oclet_sync *sync) {
    return oclet_read_typed((oclet_host_array){0}, queue, buffer, offset, count, destination, sync);
}

oclet_status oclet_write_typed(oclet_host_array host, oclet_queue *queue, oclet_buffer *buffer, size_t offset,
                               size_t count, const void *source, const oclet_sync *sync) {
    return contiguous_transfer(host, queue, buffer, true, offset, count, source, sync);
}

oclet_status(oclet_write)(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count, const void *source,
                          const oclet_sync *sync) {
    return oclet_write_typed((oclet_host_array){0}, queue, buffer, offset, count, source, sync);
}

oclet_status oclet_read_async(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count,
                              oclet_host_block *block, size_t block_offset, const oclet_sync *sync) {
    return contiguous_transfer_block(queue, buffer, false, offset, count, block, block_offset, sync);
}

oclet_status oclet_write_async(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count,
                               oclet_host_block *block, size_t block_offset, const oclet_sync *sync) {
    return contiguous_transfer_block(queue, buffer, true, offset, count, block, block_offset, sync);
}

oclet_status oclet_copy(oclet_queue *queue, oclet_buffer *to, size_t to_offset, oclet_buffer *from, size_t from_offset,
                        size_t count, const oclet_sync *sync) {
    return contiguous_copy(queue, to, to_offset, from, from_offset, count, sync);
}

oclet_status oclet_fill_typed(oclet_host_array host, oclet_queue *queue, oclet_buffer *buffer, size_t offset,
                              size_t count, const void *pattern, size_t pattern_count, const oclet_sync *sync) {
    return contiguous_fill_typed(host, queue, buffer, offset, count, pattern, pattern_count, sync);
}

oclet_status(oclet_fill)(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count, const void *pattern,
                         size_t pattern_count, const oclet_sync *sync) {
    return oclet_fill_typed((oclet_host_array){0}, queue, buffer, offset, count, pattern, pattern_count, sync);
}
