/* A kernel does the copy. But a kernel may not write read-only memory, or read write-only memory, so the driver copies
 * between those and a mirror: scratch memory whose elements lie in the same order, with no gaps. */
#include "transfer/piece.h"

#include "algo/evaluate.h"
#include "memory/contiguous.h"
#include "memory/strided_copy.h"

oclet_buffer *piece_scratch(oclet_queue *queue, const oclet_buffer *model, size_t count) {
    const oclet_layout *layout = &model->info.layout;
    const oclet_buffer_desc desc = {model->base.label,
                                    layout->type,
                                    layout->element_bytes,
                                    count,
                                    .scratch = true,
                                    .queue = queue,
                                    .host_byte_order = model->host_byte_order};
    return object_keep(oclet_buffer_create(context_of(queue), &desc));
}

// A reference to a view with the sizes of `model`; NULL on failure.
static oclet_buffer *make_mirror(oclet_queue *queue, const oclet_buffer *model) {
    placed_shape place = buffer_placement(model);
    const shape old = place.shape;
    for (unsigned axis = 0; axis < old.rank; axis++) {
        size_t length = stride_length(old.strides[axis]);
        ptrdiff_t stride = (old.strides[axis] > 0) - (old.strides[axis] < 0);
        for (unsigned other = 0; other < old.rank; other++) {
            size_t theirs = stride_length(old.strides[other]);
            if (theirs > 0 && (theirs < length || (theirs == length && other > axis)))
                stride *= (ptrdiff_t)old.sizes[other];
        }
        place.shape.strides[axis] = stride;
    }
    const shape_span span = shape_get_span(&place.shape);
    place.first_byte = span.before * place.element_bytes;
    oclet_buffer *scratch = piece_scratch(queue, model, span.count),
                 *mirror = scratch ? view_at(scratch, &place) : NULL;
    object_unref(scratch);
    return mirror;
}

// NOLINTNEXTLINE(misc-no-recursion): each level puts a mirror in the place of one side
static oclet_status copy_views(oclet_queue *queue, oclet_buffer *to, oclet_buffer *from, const oclet_sync *sync,
                               const char *call) {
    if (to->info.is_contiguous && from->info.is_contiguous)
        return contiguous_copy(queue, to, 0, from, 0, to->info.layout.count, sync);
    bool can_read = from->info.whole->info.access != OCLET_WRITE_ONLY;
    if (can_read && to->info.whole->info.access != OCLET_READ_ONLY)
        return evaluate_copy(queue, to, from, sync, call);

    oclet_buffer *mirror = make_mirror(queue, can_read ? to : from);
    if (!mirror)
        return error_last_status();
    oclet_status status = can_read ? copy_views(queue, mirror, from, WAIT_ONLY(sync), call)
                                   : strided_copy(queue, mirror, from, WAIT_ONLY(sync));
    if (status == OCLET_OK)
        status = can_read ? strided_copy(queue, to, mirror, sync) : copy_views(queue, to, mirror, sync, call);
    object_unref(mirror);
    return status;
}

oclet_status piece_copy(oclet_queue *queue, const piece *to, const piece *from, const oclet_sync *sync,
                        const char *call) {
    oclet_buffer *target = view_at(to->buffer, &to->place),
                 *source = target ? view_at(from->buffer, &from->place) : NULL;
    oclet_status status = source ? copy_views(queue, target, source, sync, call) : error_last_status();
    object_unref(target);
    object_unref(source);
    return status;
}
