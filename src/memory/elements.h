/* What a buffer says of its elements beyond their layout: their shape, and the name of their type. */
#pragma once

#include "base/overlap.h"
#include "memory/buffer.h"

/* `elements` has the buffer's count. Unless it `is_given` or has gaps, the buffer stays flat. */
void buffer_set_shape(oclet_buffer *buffer, const shape *elements, bool is_given);

/* Checks and copies the name, which may be NULL. */
oclet_status buffer_set_struct_name(oclet_buffer *buffer, const char *name, const char *call);

/* Refuses to write a view whose elements overlap each other. */
oclet_status buffer_check_distinct(const oclet_buffer *buffer, const char *call);

/* A reference to a view with the label, type and byte order of `model`, of any elements of its allocation; NULL on
 * failure. Nothing is checked, and it allows all access. */
oclet_buffer *view_at(const oclet_buffer *model, const placed_shape *place);

static inline placed_shape buffer_placement(const oclet_buffer *buffer) {
    return (placed_shape){shape_of(&buffer->info), buffer->info.offset_bytes, buffer->info.layout.element_bytes};
}
