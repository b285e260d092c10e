/* Checking the shapes that users give, and finding where a view of a view lies. */
#pragma once

#include "base/overlap.h"

/* Checks a descriptor's `rank`, `shape` and `count`, and gives the contiguous shape that they describe. With a rank of
 * 0, that is `count` elements in a row. */
oclet_status placement_check_sizes(unsigned rank, const size_t sizes[OCLET_MAX_RANK], size_t count,
                                   size_t element_bytes, shape *result, const char *call);

/* Gives a checked shape the descriptor's strides, if it has any. Its span is then known not to overflow. */
oclet_status placement_check_strides(const oclet_view_desc *desc, size_t element_bytes, shape *self, const char *call);

/* `view` is not empty, and lies within `parent` as if that were contiguous and started at byte 0. This moves it to
 * where those bytes really are. If no strides could reach them, it returns false and changes nothing. */
bool placement_compose(placed_shape *view, const placed_shape *parent);

/* The same elements in the same order, with as few axes as can be. It is not empty. */
shape placement_merge_axes(const shape *self);
