/* Reads, writes, copies and fills, as the user calls them. A view that is not contiguous meets the host through a
 * packed copy of the range. */
#include "memory/transfer.h"
#include "memory/contiguous.h"
#include "queue/wait.h"
#include "transfer/piece.h"
#include "transfer/range.h"

// What is not a buffer at all is left for the contiguous calls to refuse.
static bool is_strided(const oclet_buffer *buffer) {
    return buffer && buffer->base.class == &buffer_class && !buffer->info.is_contiguous;
}

static oclet_status check_range(const oclet_queue *queue, element_range given, bool is_written, const char *call) {
    TRY(buffer_check_elements(queue, given.buffer, given.offset, given.count, call));
    return is_written ? buffer_check_distinct(given.buffer, call) : OCLET_OK;
}

// A pointer, or else a place in a block.
typedef struct host_side {
    oclet_host_array array;
    void *pointer;
    oclet_host_block *block;
    size_t block_offset;
} host_side;

static oclet_status move(oclet_queue *queue, element_range packed, bool upload, const host_side *host,
                         const oclet_sync *sync) {
    if (host->block)
        return contiguous_transfer_block(queue, packed.buffer, upload, 0, packed.count, host->block, host->block_offset,
                                         sync);
    return contiguous_transfer(host->array, queue, packed.buffer, upload, 0, packed.count, host->pointer, sync);
}

static oclet_status move_through(oclet_queue *queue, element_range given, element_range packed, bool upload,
                                 const host_side *host, const oclet_sync *sync, const char *call) {
    if (range_is_contiguous(given))
        return move(queue, packed, upload, host, sync);
    if (upload) {
        // A pointer's data is taken now, so only a block's must follow the wait list.
        TRY(move(queue, packed, true, host, host->block ? WAIT_ONLY(sync) : NULL));
        TRY(range_copy(queue, given, packed, sync, call));
        return host->block ? oclet_queue_flush(queue) : OCLET_OK;
    }
    if (!host->block)
        TRY(wait_check_allowed(call));
    TRY(range_copy(queue, packed, given, WAIT_ONLY(sync), call));
    return move(queue, packed, false, host, sync);
}

static oclet_status move_strided(oclet_queue *queue, element_range given, bool upload, const host_side *host,
                                 const oclet_sync *sync, const char *call) {
    const element_range packed = {range_packed(queue, given), 0, given.count};
    oclet_status status =
        packed.buffer ? move_through(queue, given, packed, upload, host, sync, call) : error_add_context("%s", call);
    object_unref(packed.buffer);
    return status;
}

static oclet_status transfer(oclet_host_array array, oclet_queue *queue, element_range given, bool upload, void *host,
                             const oclet_sync *sync) {
    if (!is_strided(given.buffer))
        return contiguous_transfer(array, queue, given.buffer, upload, given.offset, given.count, host, sync);
    const char *call = upload ? "oclet_write" : "oclet_read";
    TRY(check_range(queue, given, upload, call));
    TRY(transfer_check_host(given.buffer, upload, host, array, given.count * given.buffer->info.layout.element_bytes,
                            call));
    return move_strided(queue, given, upload, &(host_side){array, host}, sync, call);
}

static oclet_status transfer_block(oclet_queue *queue, element_range given, bool upload, oclet_host_block *block,
                                   size_t block_offset, const oclet_sync *sync, const char *call) {
    if (!is_strided(given.buffer))
        return contiguous_transfer_block(queue, given.buffer, upload, given.offset, given.count, block, block_offset,
                                         sync);
    TRY(check_range(queue, given, upload, call));
    TRY(transfer_check_block(given.buffer, block, block_offset, given.count, call));
    return move_strided(queue, given, upload, &(host_side){.block = block, block_offset}, sync, call);
}

oclet_status oclet_read_typed(oclet_host_array host, oclet_queue *queue, oclet_buffer *buffer, size_t offset,
                              size_t count, void *destination, const oclet_sync *sync) {
    return transfer(host, queue, (element_range){buffer, offset, count}, false, destination, sync);
}

oclet_status(oclet_read)(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count, void *destination,
                         const oclet_sync *sync) {
    return oclet_read_typed((oclet_host_array){0}, queue, buffer, offset, count, destination, sync);
}

oclet_status oclet_write_typed(oclet_host_array host, oclet_queue *queue, oclet_buffer *buffer, size_t offset,
                               size_t count, const void *source, const oclet_sync *sync) {
    return transfer(host, queue, (element_range){buffer, offset, count}, true, (void *)source, sync);
}

oclet_status(oclet_write)(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count, const void *source,
                          const oclet_sync *sync) {
    return oclet_write_typed((oclet_host_array){0}, queue, buffer, offset, count, source, sync);
}

oclet_status oclet_read_async(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count,
                              oclet_host_block *block, size_t block_offset, const oclet_sync *sync) {
    return transfer_block(queue, (element_range){buffer, offset, count}, false, block, block_offset, sync, __func__);
}

oclet_status oclet_write_async(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count,
                               oclet_host_block *block, size_t block_offset, const oclet_sync *sync) {
    return transfer_block(queue, (element_range){buffer, offset, count}, true, block, block_offset, sync, __func__);
}

oclet_status oclet_copy(oclet_queue *queue, oclet_buffer *to, size_t to_offset, oclet_buffer *from, size_t from_offset,
                        size_t count, const oclet_sync *sync) {
    if (!is_strided(to) && !is_strided(from))
        return contiguous_copy(queue, to, to_offset, from, from_offset, count, sync);
    const element_range target = {to, to_offset, count}, source = {from, from_offset, count};
    TRY(check_range(queue, target, true, __func__));
    TRY(check_range(queue, source, false, __func__));
    TRY(layout_check_same_elements(&from->info.layout, from, &to->info.layout, to, __func__));
    return range_copy(queue, target, source, sync, __func__);
}

// A reference to a view that has one element `count` times; NULL on failure.
static oclet_buffer *repeat(const oclet_buffer *element, size_t count) {
    placed_shape place = buffer_placement(element);
    place.shape = (shape){1, {count}, {0}};
    return view_at(element, &place);
}

oclet_status oclet_fill_typed(oclet_host_array host, oclet_queue *queue, oclet_buffer *buffer, size_t offset,
                              size_t count, const void *pattern, size_t pattern_count, const oclet_sync *sync) {
    if (!is_strided(buffer))
        return contiguous_fill_typed(host, queue, buffer, offset, count, pattern, pattern_count, sync);
    const char *call = "oclet_fill";
    const element_range given = {buffer, offset, count};
    TRY(check_range(queue, given, true, call));
    bool in_place = range_is_contiguous(given), repeats = !in_place && pattern_count == 1;
    oclet_buffer *packed = repeats ? piece_scratch(queue, buffer, 1) : range_packed(queue, given);
    if (!packed)
        return error_add_context("%s", call);
    oclet_status status = contiguous_fill_typed(host, queue, packed, 0, packed->info.layout.count, pattern,
                                                pattern_count, in_place ? sync : NULL);
    if (status == OCLET_OK && !in_place) {
        const element_range source = {repeats ? repeat(packed, count) : object_ref(packed), 0, count};
        status = source.buffer ? range_copy(queue, given, source, sync, call) : error_last_status();
        object_unref(source.buffer);
    }
    object_unref(packed);
    return status;
}

oclet_status(oclet_fill)(oclet_queue *queue, oclet_buffer *buffer, size_t offset, size_t count, const void *pattern,
                         size_t pattern_count, const oclet_sync *sync) {
    return oclet_fill_typed((oclet_host_array){0}, queue, buffer, offset, count, pattern, pattern_count, sync);
}
