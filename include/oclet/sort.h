/* Sorting keys, and values along with them.
 *
 *     oclet_sort(queue, &(oclet_sort_desc){.keys = depths, .values = triangles, .descending = true}, NULL);
 *     oclet_sort(queue, &(oclet_sort_desc){.keys = matrix, .axes = OCLET_AXIS(0)}, NULL); // each column
 *
 * The sort is in place and stable: in either direction, equal keys keep their order. So every device gives one result.
 *
 * Among floats, -0 equals +0, and NaNs equal each other and come last in either direction. No bit of a key changes.
 */
#ifndef OCLET_SORT_H
#define OCLET_SORT_H

#include <oclet/buffer.h>

OCLET_BEGIN_DECLS

typedef struct oclet_sort_desc {
    oclet_buffer *keys; /* of any scalar type; halves and doubles need no support from the device */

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
} oclet_sort_desc;

/* Issues the sort and returns. Both buffers must be OCLET_READ_WRITE. Each may have any strides, and its gaps are
 * not touched. Until it ends, the sort holds scratch memory of at most 1.1 times the size of the keys and values. */
OCLET_API OCLET_NODISCARD oclet_status oclet_sort(oclet_queue *queue, const oclet_sort_desc *desc,
                                                  const oclet_sync *sync);

OCLET_END_DECLS
#endif
