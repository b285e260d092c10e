/* The few largest or smallest items, in order, and where they are.
 *
 *     oclet_top(queue, &(oclet_top_desc){.in = scores, .out = best, .indices = which}, NULL);
 *
 * The result is the start of a stable sort (sort.h): earlier items come first among equals, -0 equals +0, and NaNs
 * come last in either direction. So every device gives one result.
 */
#ifndef OCLET_TOP_H
#define OCLET_TOP_H

#include <oclet/expression.h>

OCLET_BEGIN_DECLS

typedef struct oclet_top_desc {
    oclet_buffer *in;

    /* Give either or both. Their size says how many items to take from each line, from none to all. With `axes`, each
     * has the shape of `in` but for its size along that axis, or is flat and is filled as if it had that shape. Without
     * `axes`, each has one axis. They may overlap any input, but not each other. */
    oclet_buffer *out;     /* the items; one that does not fit its type fails the command */
    oclet_buffer *indices; /* of int, uint, long or ulong: the place of each in its line */

    /* One axis, such as OCLET_AXIS(-1). By default all the items are one line, in their order as shape.h gives it.
     * A line may have up to 2^31 - 1 items. */
    oclet_axes axes;

    bool smallest; /* takes the smallest first, and not the largest */

    /* The item (expression.h), which must be a scalar: by default `x`, the element of `in`. Items are compared in their
     * own type, before they are converted for `out`. */
    const char *expression;
    const oclet_input *inputs;
    size_t input_count;
    const char *preamble;
    const char *label; /* names the call in profiles and traces; by default its expression does */
} oclet_top_desc;

/* Stores the first items of each line, the best first. */
OCLET_API OCLET_NODISCARD oclet_status oclet_top(oclet_queue *queue, const oclet_top_desc *desc,
                                                 const oclet_sync *sync);

OCLET_END_DECLS
#endif
