/* Counting the items in each bin.
 *
 *     oclet_histogram(queue, &(oclet_histogram_desc){.in = bytes, .out = counts, .expression = "x / 8"}, NULL);
 *     oclet_histogram(queue, &(oclet_histogram_desc){.in = floats, .out = counts, .low = -1, .high = 1}, NULL);
 */
#ifndef OCLET_HISTOGRAM_H
#define OCLET_HISTOGRAM_H

#include <oclet/expression.h>

OCLET_BEGIN_DECLS

typedef struct oclet_histogram_desc {
    oclet_buffer *in;

    /* A scalar for each bin. All are overwritten, and they may overlap any input. Without weights, integers must be
     * int, uint, long or ulong, and able to count all the items. */
    oclet_buffer *out;

    /* If both are 0, each item is an integer, which is its bin. An item that is not an index into `out` is left out.
     *
     * Otherwise the bins divide this range evenly, as in NumPy. Each includes its lower edge, and the last includes
     * `high` too. Items outside the range, and NaNs, are left out. Items and edges are compared as doubles, or as
     * floats if a device of the context lacks doubles. */
    double low, high;

    /* Optional: a scalar for each item, which is added to its bin in place of 1. They are summed in the type of `out`,
     * where integers wrap and halves are summed as floats. Floats for an `out` of integers are refused. Except on a
     * CPU, floats are added in no fixed order, so their sums may be rounded differently on each run. */
    oclet_buffer *weights;

    /* In both (expression.h), the element of `in` is `x`, and that of `weights` is `weight`. */
    const char *expression; /* the item; `x` by default */
    const char *predicate;  /* optional: only the items that pass are counted */
    const oclet_input *inputs;
    size_t input_count;
    const char *preamble;
    const char *label; /* names the call in profiles and traces; by default its expression and predicate do */
} oclet_histogram_desc;

/* Stores in each element of `out` the number of items in that bin, or the sum of their weights. */
OCLET_API OCLET_NODISCARD oclet_status oclet_histogram(oclet_queue *queue, const oclet_histogram_desc *desc,
                                                       const oclet_sync *sync);

OCLET_END_DECLS
#endif
