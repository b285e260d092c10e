/* Sending items to the elements that their indices name.
 *
 *     oclet_scatter(queue, &(oclet_scatter_desc){.in = values, .indices = places, .out = table}, NULL);
 *     oclet_scatter(queue, &(oclet_scatter_desc){.in = sales, .indices = shops, .out = best,
 *                                                .combines = true, .op = OCLET_MAX}, NULL);
 */
#ifndef OCLET_SCATTER_H
#define OCLET_SCATTER_H

#include <oclet/reduce.h>

OCLET_BEGIN_DECLS

typedef struct oclet_scatter_desc {
    oclet_buffer *in;

    /* An integer for each item, which counts the elements of `out` in their order (shape.h). An index that is negative
     * or past the end touches nothing, and the command fails. */
    oclet_buffer *indices;

    oclet_buffer *out; /* elements that no index names are left alone; it may overlap any input */

    /* By default an item replaces its element, and of those with one index the last wins. With `combines`, the element
     * and all its items are combined by `op`: OCLET_SUM, OCLET_PRODUCT, OCLET_MIN or OCLET_MAX. `out` must then hold
     * scalars, and be OCLET_READ_WRITE. Except on a CPU, floats are added or multiplied in no fixed order, so they may
     * be rounded differently on each run. */
    bool combines;
    oclet_op op;

    /* In both (expression.h), the element of `in` is `x`, and that of `indices` is `index`. Floats for an `out` of
     * integers are refused, and if an integer does not fit there, the command fails. */
    const char *expression; /* the item; `x` by default */
    const char *predicate;  /* optional: an item that does not pass is left out, and its index is not checked */
    const oclet_input *inputs;
    size_t input_count;
    const char *preamble;
    const char *label; /* names the call in profiles and traces; by default its expression and predicate do */
} oclet_scatter_desc;

/* Stores each item in the element of `out` at its index, or combines it with that element. */
OCLET_API OCLET_NODISCARD oclet_status oclet_scatter(oclet_queue *queue, const oclet_scatter_desc *desc,
                                                     const oclet_sync *sync);

OCLET_END_DECLS
#endif
