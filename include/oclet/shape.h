/* Shapes, and views that slice, transpose, reshape and broadcast a buffer without moving an element.
 *
 *     oclet_buffer *x = oclet_buffer_create(context, &(oclet_buffer_desc){.type = OCLET_FLOAT, OCLET_SHAPE(480, 640)});
 *     oclet_buffer *upside_down = oclet_buffer_slice(x, 0, 479, 480, -1);
 *
 * Axes are in NumPy's order, so the last is the one along which a new buffer's elements are neighbours. Wherever a call
 * counts elements, as an offset does, it counts them in that order, whatever the strides.
 *
 * A buffer that was given no shape is flat, and counts as having one axis. A buffer is contiguous if its elements lie
 * side by side in memory, in their order. Transfers and algorithms take any view. Whatever hands out the memory itself,
 * such as a kernel's argument or a map, refuses a view that is not contiguous: oclet_copy it to a new buffer first.
 */
#ifndef OCLET_SHAPE_H
#define OCLET_SHAPE_H

#include <oclet/detail/each.h>

OCLET_BEGIN_DECLS

#define OCLET_MAX_RANK 8

/* Sets a descriptor's `rank` and `shape` from one to eight sizes. */
#define OCLET_SHAPE(...) .rank = OCLET_COUNT_(~, __VA_ARGS__), .shape = {OCLET_CAST_EACH_(size_t, __VA_ARGS__)}

/* Sets a view's `strides` and `has_strides`, so that they count even if all are 0. */
#define OCLET_STRIDES(...) .strides = {OCLET_CAST_EACH_(ptrdiff_t, __VA_ARGS__)}, .has_strides = true

/* A set of axes, as in OCLET_AXIS(0) | OCLET_AXIS(2). A negative axis counts from the end, so -1 is the last. A bare
 * number, such as 1 or -1, is no such set, and is refused. */
typedef uint32_t oclet_axes;
#define OCLET_AXIS(axis) ((oclet_axes)0x100 << ((size_t)(axis) + OCLET_MAX_RANK < 2 * OCLET_MAX_RANK ? (axis)&15 : 16))

/* &(oclet_shape){OCLET_SHAPE(rows, columns)} */
typedef struct oclet_shape {
    unsigned rank;
    size_t shape[OCLET_MAX_RANK];
} oclet_shape;

/* Each of these makes a view, as oclet_buffer_view does, of any buffer or view. */

/* Along `axis`, takes `count` elements: the one at `first`, and every `step` from there. The step may be negative, but
 * not 0. A negative axis counts from the end. */
OCLET_API oclet_buffer *oclet_buffer_slice(oclet_buffer *parent, int axis, size_t first, size_t count, ptrdiff_t step);

/* Axis k of the view is axis order[k] of the parent, and `rank` is the parent's. With NULL and 0, the axes are
 * reversed. */
OCLET_API oclet_buffer *oclet_buffer_transpose(oclet_buffer *parent, const int *order, size_t rank);

/* The same elements in the same order, under another shape. It is refused if no strides could do that, which never
 * happens to a contiguous buffer. */
OCLET_API oclet_buffer *oclet_buffer_reshape(oclet_buffer *parent, const oclet_shape *shape);

/* Repeats the parent along new leading axes and along its axes of size 1, as NumPy's broadcast_to does. A view whose
 * elements share memory can be read, but not written. */
OCLET_API oclet_buffer *oclet_buffer_broadcast(oclet_buffer *parent, const oclet_shape *shape);

OCLET_END_DECLS
#endif
