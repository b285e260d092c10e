/* Finding where items belong among sorted keys.
 *
 *     oclet_search(queue, &(oclet_search_desc){.sorted = edges, .in = x, .out = places}, NULL);
 *
 * The order is that of an ascending sort (sort.h): -0 equals +0, and NaNs equal each other and come last.
 */
#ifndef OCLET_SEARCH_H
#define OCLET_SEARCH_H

#include <oclet/expression.h>

OCLET_BEGIN_DECLS

typedef struct oclet_search_desc {
    /* Scalars in ascending order: a contiguous buffer, or a view with one stride. The order is not checked. If it is
     * wrong, each place is still between 0 and the number of keys. */
    oclet_buffer *sorted;
    oclet_buffer *in;
    oclet_buffer *out; /* of int, uint, long or ulong, with an element for each item; it may overlap any input */

    /* An item's place is that of the first key that is not less than it, or with `right`, of the first that is greater.
     * If there is no such key, it is the number of keys. */
    bool right;

    /* What is searched for (expression.h): by default `x`, the element of `in`. Items and keys are compared exactly, in
     * a type that holds every value of both. If the devices have no such type, the call is refused. */
    const char *expression;
    const oclet_input *inputs;
    size_t input_count;
    const char *preamble;
    const char *label; /* names the call in profiles and traces; by default its expression does */
} oclet_search_desc;

/* Stores the place of each item in `out`. */
OCLET_API OCLET_NODISCARD oclet_status oclet_search(oclet_queue *queue, const oclet_search_desc *desc,
                                                    const oclet_sync *sync);

OCLET_END_DECLS
#endif
