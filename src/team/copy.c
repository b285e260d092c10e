/* Copying between contexts, through the host. */
#include "base/memory.h"
#include "memory/elements.h"

#include <oclet/across.h>
#include <oclet/copy.h>

#include <stdlib.h>

#define PIECE_BYTES (16 * MIB)

// Both sides are seen in one byte order, whatever each buffer declares for its own transfers.
static oclet_buffer *view_in_order(oclet_buffer *buffer, oclet_byte_order order) {
    return oclet_buffer_view(buffer, &(oclet_view_desc){.count = buffer->info.layout.count, .host_byte_order = order});
}

static oclet_status relay(oclet_queue *to_queue, oclet_buffer *to, size_t to_offset, oclet_queue *from_queue,
                          oclet_buffer *from, size_t from_offset, size_t total, oclet_event_list *signal) {
    const oclet_layout *layout = &oclet_buffer_get_info(from)->layout;
    size_t piece = MIN(MAX(PIECE_BYTES / layout->element_bytes, 1), total), done = 0;
    void *between = memory_allocate(piece, layout->element_bytes);
    if (!between)
        return OCLET_ERROR_OUT_OF_MEMORY;
    oclet_status status;
    do {
        size_t count = MIN(piece, total - done);
        const oclet_sync sync = {.signal = done + count == total ? signal : NULL};
        if ((status = oclet_read(from_queue, from, from_offset + done, count, between, NULL)) == OCLET_OK)
            status = oclet_write(to_queue, to, to_offset + done, count, between, &sync);
        done += count;
    } while (status == OCLET_OK && done < total);
    free(between);
    return status;
}

oclet_status oclet_copy_across(oclet_queue *to_queue, oclet_buffer *to, size_t to_offset, oclet_queue *from_queue,
                               oclet_buffer *from, size_t from_offset, size_t count, const oclet_sync *sync) {
    TRY(buffer_check_elements(to_queue, to, to_offset, count, __func__));
    TRY(buffer_check_elements(from_queue, from, from_offset, count, __func__));
    TRY(buffer_check_distinct(to, __func__));
    TRY(layout_check_same_elements(&from->info.layout, from, &to->info.layout, to, __func__));
    if (oclet_context_of(to) == oclet_context_of(from))
        return oclet_copy(to_queue, to, to_offset, from, from_offset, count, sync);
    if (sync && sync->wait)
        TRY(oclet_event_list_wait(sync->wait));

    oclet_byte_order order = oclet_context_get_info(oclet_context_of(from))->byte_order;
    oclet_buffer *source = view_in_order(from, order);
    oclet_buffer *target = source ? view_in_order(to, order) : NULL;
    oclet_status status =
        target ? relay(to_queue, target, to_offset, from_queue, source, from_offset, count, sync ? sync->signal : NULL)
               : error_last_status();
    oclet_release(source);
    oclet_release(target);
    return status;
}
