#include "operation/operand.h"

#include "base/overlap.h"
#include "base/util.h"

#include <oclet/object.h>

operand operand_of(oclet_buffer *buffer) {
    const oclet_buffer_info *info = oclet_buffer_get_info(buffer);
    const oclet_layout *layout = &info->layout;
    return (operand){buffer,
                     info->whole,
                     info->offset_bytes,
                     layout->type,
                     layout->element_bytes,
                     layout->count,
                     info->has_shape ? info : NULL};
}

shape operand_shape(const operand *self) {
    return self->shaped ? shape_of(self->shaped) : shape_flat(self->count);
}

void operand_narrow(operand *self, size_t index) {
    const shape all = operand_shape(self);
    self->offset_bytes += (cl_ulong)(shape_offset(&all, index) * (ptrdiff_t)self->element_bytes);
    self->count = 1;
    self->shaped = NULL;
}

operand operand_span(const operand *self) {
    operand flat = *self;
    flat.shaped = NULL;
    if (operand_is_contiguous(self))
        return flat;
    const shape all = operand_shape(self);
    const shape_span span = shape_get_span(&all);
    flat.offset_bytes -= span.before * self->element_bytes;
    flat.count = span.count;
    return flat;
}

// An operand that has been copied elsewhere keeps its buffer's shape, but not its place.
static bool is_all_of_a_strided_view(const operand *self) {
    return !operand_is_contiguous(self) && oclet_buffer_get_info(self->buffer)->whole == self->whole;
}

oclet_arg operand_memory(const operand *self) {
    if (!self->whole)
        return OCLET_NULL;
    const operand span = operand_span(self);
    size_t first = (size_t)span.offset_bytes;
    const oclet_footprint part = {first, first + span.count * span.element_bytes, self->is_overwritten,
                                  is_all_of_a_strided_view(self) ? self->buffer : NULL};
    return oclet_footprint_arg(self->whole, part);
}

// A driver aligns its own memory, but may use the host's memory where it lies.
size_t operand_address(const operand *self) {
    return (uintptr_t)oclet_buffer_borrow_host(self->whole) + (size_t)self->offset_bytes;
}

// An adopted handle, or a buffer over a host block, has a `whole` of its own, so the driver's handles are compared.
bool operands_overlap(const operand *a, const operand *b) {
    if (!a->whole || oclet_buffer_borrow(a->whole) != oclet_buffer_borrow(b->whole))
        return false;
    return shapes_overlap(&(placed_shape){operand_shape(a), (size_t)a->offset_bytes, a->element_bytes},
                          &(placed_shape){operand_shape(b), (size_t)b->offset_bytes, b->element_bytes});
}

// The span need not be whole elements of `whole`, so this goes through a view of all its bytes.
oclet_buffer *operand_view(const operand *self) {
    const operand span = operand_span(self);
    const oclet_view_desc all = {oclet_label(self->buffer), .count = oclet_buffer_get_info(self->whole)->layout.count,
                                 .type = OCLET_UCHAR};
    oclet_buffer *bytes = oclet_buffer_view(self->whole, &all);
    const oclet_view_desc part = {.offset = (size_t)span.offset_bytes, .count = span.count * span.element_bytes};
    oclet_buffer *view = bytes ? oclet_buffer_view(bytes, &part) : NULL;
    oclet_release(bytes);
    return view;
}
