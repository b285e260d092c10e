/* Transfers between a buffer and a host block, which do not wait. */
#include "memory/contiguous.h"
#include "memory/host_block.h"
#include "memory/transfer.h"

oclet_status transfer_check_block(const oclet_buffer *buffer, const oclet_host_block *block, size_t block_offset,
                                  size_t count, const char *call) {
    TRY(object_check(block, &host_block_class, buffer->base.owner, call));
    TRY(layout_check_same_elements(&buffer->info.layout, buffer, &block->layout, block, call));
    TRY(layout_check_range(&block->layout, block, block_offset, count, call));
    return buffer_check_unswapped(buffer, call);
}

oclet_status contiguous_transfer_block(oclet_queue *queue, oclet_buffer *buffer, bool upload, size_t offset,
                                       size_t count, oclet_host_block *block, size_t block_offset,
                                       const oclet_sync *sync) {
    const char *call = upload ? "oclet_write_async" : "oclet_read_async";
    TRY(buffer_check_range(queue, buffer, offset, count, call));
    TRY(transfer_check_block(buffer, block, block_offset, count, call));
    if (block->allocation) { // the driver owns the block's memory, so it must be reached through its buffer
        oclet_buffer *twin = oclet_buffer_over(block, NULL);
        oclet_status status = upload ? contiguous_copy(queue, buffer, offset, twin, block_offset, count, sync)
                                     : contiguous_copy(queue, twin, block_offset, buffer, offset, count, sync);
        oclet_release(twin);
        return status == OCLET_OK ? oclet_queue_flush(queue) : status;
    }
    host_transfer transfer =
        transfer_describe(buffer, upload, offset, count, block->data + block_offset * block->layout.element_bytes);
    return host_transfer_start(queue, &transfer, host_block_use(block, upload, &transfer.box),
                               block->pinned.data != NULL, sync);
}
