/* A range is cut into pieces that strides can describe: the rest of a row, whole rows, and so on. That makes fewer than
 * two pieces for each axis. */
#include "transfer/range.h"

#include "memory/placement.h"
#include "transfer/piece.h"

// The longest that starts the range.
static piece first_piece(element_range self) {
    piece result = {self.buffer, buffer_placement(self.buffer)};
    shape *part = &result.place.shape;
    if (self.count == self.buffer->info.layout.count)
        return result;
    if (self.count == 0) {
        *part = shape_flat(0);
        return result;
    }
    *part = placement_merge_axes(part);
    result.place.first_byte += (size_t)shape_offset(part, self.offset) * result.place.element_bytes;
    for (unsigned axis = part->rank; axis-- > 0;) {
        size_t size = part->sizes[axis], taken = MIN(self.count, size - self.offset % size);
        part->sizes[axis] = taken;
        self.count = taken == size ? self.count / size : 1;
        self.offset /= size;
    }
    return result;
}

static size_t count_of(const piece *self) {
    return shape_count(&self->place.shape);
}

bool range_is_contiguous(element_range self) {
    const piece first = first_piece(self);
    return count_of(&first) == self.count && shape_is_contiguous(&first.place.shape);
}

oclet_buffer *range_packed(oclet_queue *queue, element_range self) {
    if (!range_is_contiguous(self))
        return piece_scratch(queue, self.buffer, self.count);
    const piece all = first_piece(self);
    return view_at(self.buffer, &all.place);
}

// With one stride for all its elements, any part of it can take any shape.
static bool is_line(element_range self) {
    const piece first = first_piece(self);
    return count_of(&first) == self.count && placement_merge_axes(&first.place.shape).rank == 1;
}

static bool take_sizes(piece *self, const piece *model) {
    const shape *sizes = &model->place.shape;
    placed_shape reshaped = {shape_contiguous(sizes->rank, sizes->sizes), 0, self->place.element_bytes};
    bool fits = placement_compose(&reshaped, &self->place);
    if (fits)
        self->place = reshaped;
    return fits;
}

// One of the two is a line, and they share no memory.
static oclet_status copy_in_pieces(oclet_queue *queue, element_range to, element_range from, const oclet_sync *sync,
                                   const char *call) {
    bool to_is_line = is_line(to);
    element_range *cut = to_is_line ? &from : &to, *line = to_is_line ? &to : &from;
    while (cut->count > 0) {
        const piece next = first_piece(*cut);
        size_t count = count_of(&next);
        piece other = first_piece((element_range){line->buffer, line->offset, count});
        take_sizes(&other, &next);
        cut->offset += count;
        line->offset += count;
        cut->count -= count;
        TRY(piece_copy(queue, to_is_line ? &other : &next, to_is_line ? &next : &other,
                       cut->count == 0 ? sync : WAIT_ONLY(sync), call));
    }
    return OCLET_OK;
}

oclet_status range_copy(oclet_queue *queue, element_range to, element_range from, const oclet_sync *sync,
                        const char *call) {
    piece target = first_piece(to), source = first_piece(from);
    if (to.count == 0 || (count_of(&target) == to.count && count_of(&source) == from.count &&
                          (take_sizes(&target, &source) || take_sizes(&source, &target))))
        return piece_copy(queue, &target, &source, sync, call);
    if (to.buffer->allocation != from.buffer->allocation && (is_line(to) || is_line(from)))
        return copy_in_pieces(queue, to, from, sync, call);

    const element_range between = {piece_scratch(queue, to.buffer, to.count), 0, to.count};
    if (!between.buffer)
        return error_last_status();
    oclet_status status = copy_in_pieces(queue, between, from, WAIT_ONLY(sync), call);
    if (status == OCLET_OK)
        status = copy_in_pieces(queue, to, between, sync, call);
    object_unref(between.buffer);
    return status;
}
