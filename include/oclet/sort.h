/* Sorting keys, and values along with them.
 *
 *     oclet_sort(queue, &(oclet_sort_desc){.keys = depths, .values = triangles, .descending = true}, NULL);
 *     oclet_sort(queue, &(oclet_sort_desc){.keys = matrix, .axes = OCLET_AXIS(0)}, NULL); // each column
 *     oclet_sort(queue, &(oclet_sort_desc){.keys = floats, .expression = "fabs(x)"}, NULL);
 *     oclet_sort(queue, &(oclet_sort_desc){.keys = scores, .indices = which}, NULL); // the scores stay as they are
 *
 * The sort is in place and stable: in either direction, equal keys keep their order. So every device gives one result.
 *
 * Among floats, -0 equals +0, and NaNs equal each other and come last in either direction. No bit of a key changes.
 */
#ifndef OCLET_SORT_H
#define OCLET_SORT_H

#include <oclet/expression.h>

OCLET_BEGIN_DECLS

typedef struct oclet_sort_desc {
    /* Of any scalar type; halves and doubles need no support from the device. With `expression` or `less`, they may
     * also be vectors or structs. */
    oclet_buffer *keys;

    /* Optional: one for each key, of any type or size, sharing no byte with the keys. They have the keys' shape or are
     * flat. Without `axes`, flat keys take values of any shape. */
    oclet_buffer *values;

    bool descending;

    /* Integer keys only. Fewer bits than a key has means that only so many low bits are compared, as an unsigned
     * number. The others move with the key. */
    unsigned key_bits;

    /* Sorts each run of this many keys on its own. It must divide the count. By default they are all one row, in
     * their order as shape.h gives it. */
    size_t row_length;

    const char *label; /* names the call in profiles and traces */

    /* One axis, such as OCLET_AXIS(-1), in place of `row_length`. Each line along it is sorted on its own. */
    oclet_axes axes;

    /* In place of `row_length` or `axes`, either of these cuts the keys into segments, and each is sorted on its own.
     * `starts` is as for oclet_scan. `runs` has an element for each key, and each run of equal ones is a segment.
     * Bad starts fail the command, and once that has been reported the keys and values are as they were. */
    oclet_buffer *starts, *runs;

    /* With this, nothing moves, and there can be no `values`. Each element becomes the place of the key that belongs
     * there: its place in its row or line, or with segments, among all the keys. It holds int, uint, long or ulong, has
     * the keys' shape or is flat, and may overlap anything. */
    oclet_buffer *indices;

    /* Either of these gives the keys another order (expression.h).
     *
     * `expression` is a scalar to sort by, in which the key is `x`. It is the faster one.
     *
     * `less` says whether the key `a` goes before the key `b`. Its inputs are numbers, buffers of one element and
     * tables. If it is not a strict weak order, as "a < b" is not among NaNs, the keys end in no particular order, but
     * none is lost or parted from its value. */
    const char *expression, *less;
    const oclet_input *inputs;
    size_t input_count;
    const char *preamble;
} oclet_sort_desc;

/* Issues the sort and returns. Buffers that it moves must be OCLET_READ_WRITE. Each may have any strides, and its gaps
 * are not touched. Until it ends, the sort holds scratch memory of at most 1.1 times the size of the keys and values.
 * With any field from `starts` on, it may hold three times as much, or 24 bytes more for each key; and there may be
 * 2^31 - 2^20 keys and starts, or half as many keys with `runs`. */
OCLET_API OCLET_NODISCARD oclet_status oclet_sort(oclet_queue *queue, const oclet_sort_desc *desc,
                                                  const oclet_sync *sync);

OCLET_END_DECLS
#endif
