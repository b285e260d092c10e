/* Reduce and scan.
 *
 *     oclet_reduce(queue, &(oclet_reduce_desc){.in = a, .out = largest, .op = OCLET_MAX}, NULL); // does not wait
 *     oclet_reduce(queue, &(oclet_reduce_desc){.in = a, .dot = b, .result = &product}, NULL);    // waits
 *     oclet_scan(queue, &(oclet_scan_desc){.in = counts, .out = starts}, NULL);
 *
 * Items may be of any scalar or vector type; vectors are combined channel by channel. Floats are combined in an order
 * that depends only on the device, the types and the count, so a call gives the same bits every time.
 */
#ifndef OCLET_REDUCE_H
#define OCLET_REDUCE_H

#include <oclet/expression.h>

OCLET_BEGIN_DECLS

/* Integer sums and products wrap. The four that compare skip NaN. */
typedef enum oclet_op {
    OCLET_SUM,
    OCLET_PRODUCT,
    OCLET_MIN,    /* of no items: the type's greatest value, which for floats is infinity */
    OCLET_MAX,    /* of no items: its least */
    OCLET_ARGMIN, /* the index of the first least item, as a ulong, or as the int, uint or long that `out` holds */
    OCLET_ARGMAX, /* and of the first greatest. Of no items, both give OCLET_NO_INDEX converted to that type. */
} oclet_op;

#define OCLET_NO_INDEX UINT64_MAX

typedef struct oclet_reduce_desc {
    oclet_buffer *in;

    /* Where the result goes: to either or both. */
    oclet_buffer *out;
    size_t out_offset;
    void *result; /* the call waits, and stores one value: of the type of `out` if there is one, else of `type` */

    oclet_op op;
    /* In place of `op`: an expression of `a` and `b`, where `a` stands for earlier items. It must be associative, but
     * need not be commutative. `identity` is an expression for the value that changes no other. */
    const char *combine;
    const char *identity;

    /* What items are converted to and combined in. By default the type of `out`, or of `in` if there is no `out` or it
     * receives indices; give it if an expression makes scalars of vectors. Halves are combined as floats. */
    oclet_type type;

    /* An item is an element of `in`; or that times the element of `dot`, whose sum is the dot product; or the value of
     * `expression` (expression.h), in which the element of `in` is `x`. */
    oclet_buffer *dot;
    const char *expression;
    const oclet_input *inputs;
    size_t input_count;
    const char *preamble;
} oclet_reduce_desc;

/* Combines all the items. With none, the result is the identity. */
OCLET_API OCLET_NODISCARD oclet_status oclet_reduce(oclet_queue *queue, const oclet_reduce_desc *desc,
                                                    const oclet_sync *sync);

typedef struct oclet_scan_desc {
    oclet_buffer *in;
    oclet_buffer *out; /* as long as `in`, which it may be or overlap */
    bool inclusive;

    /* As for oclet_reduce. */
    oclet_op op;
    const char *combine;
    const char *identity;
    oclet_type type;
    const char *expression;
    const oclet_input *inputs;
    size_t input_count;
    const char *preamble;
} oclet_scan_desc;

/* Sets each element of `out` to the combination of the items before it or, if `inclusive`, of those and its own. */
OCLET_API OCLET_NODISCARD oclet_status oclet_scan(oclet_queue *queue, const oclet_scan_desc *desc,
                                                  const oclet_sync *sync);

OCLET_END_DECLS
#endif
