/* Reduce and scan.
 *
 *     oclet_reduce(queue, &(oclet_reduce_desc){.in = a, .out = largest, .op = OCLET_MAX}, NULL);           // returns
 *     oclet_reduce(queue, &(oclet_reduce_desc){.in = a, .dot = b, .result = OCLET_RESULT(product)}, NULL); // waits
 *     oclet_scan(queue, &(oclet_scan_desc){.in = counts, .out = starts}, NULL);
 *
 * Items may be of any scalar or vector type; vectors are combined channel by channel. Floats are combined in an order
 * that depends only on the device, the types and the buffers' layout, so a call gives the same bits every time.
 */
#ifndef OCLET_REDUCE_H
#define OCLET_REDUCE_H

#include <oclet/expression.h>
#include <oclet/result.h>

OCLET_BEGIN_DECLS

/* Integer sums and products wrap in the type that they are combined in. If an item is NaN, so are the least and the
 * greatest, and their index is that of the first NaN. */
typedef enum oclet_op {
    OCLET_SUM,
    OCLET_PRODUCT,
    OCLET_MIN,    /* of no items: the type's greatest value, which for floats is infinity */
    OCLET_MAX,    /* of no items: its least */
    OCLET_ARGMIN, /* the index of the first least item, for which `out` must hold int, uint, long or ulong */
    OCLET_ARGMAX, /* and of the first greatest. Of no items, both give OCLET_NO_INDEX converted to the output's type. */
} oclet_op;

#define OCLET_NO_INDEX UINT64_MAX

typedef struct oclet_reduce_desc {
    oclet_buffer *in;

    /* Where the result goes: to either or both. */
    oclet_buffer *out;
    size_t out_offset;
    oclet_result result; /* OCLET_RESULT(variable): the call waits, and stores the answer there */

    oclet_op op;
    /* In place of `op`: an expression of `a` and `b`, where `a` stands for earlier items. It must be associative, but
     * need not be commutative. `identity` is an expression for the value that changes no other. */
    const char *combine;
    const char *identity;

    /* The type that items are cast to and combined in. Halves are combined as floats.
     *
     * By default it is wide enough for the items, for `out` and for `result`; for arg-min and arg-max it is the
     * items' own type. There are two exceptions. With `combine`, it is the type of `out`, or else that of `result`.
     * For a sum or product into an `out` of integers with no `result`, it is the type of `out`.
     *
     * Without this field, float items for an integer output are refused. The command fails if a result does not fit
     * `out`, or if an item does not fit the default type of `combine`. */
    oclet_type type;

    /* By default the items are the elements of `in`. With `dot`, each is multiplied by the matching element of
     * `dot`, so that their sum is the dot product. With `expression` (expression.h), each item is the value of that
     * expression, in which the element of `in` is `x`. */
    oclet_buffer *dot;
    const char *expression;
    const oclet_input *inputs;
    size_t input_count;
    const char *preamble;

    bool skip_nan;     /* leaves out the items, or the channels, that are NaN */
    const char *label; /* names the call in profiles and traces; by default its operator and expression do */

    /* The axes of `in` along which items are combined; by default all. `out` then has the shape of `in`, with those
     * axes either left out or of size 1, or is flat. Arg-min and arg-max count only along those axes. */
    oclet_axes axes;

    /* In place of `axes`, either of these cuts the items into segments, and `out` gets an element for each. Arg-min and
     * arg-max still count among all the items.
     *
     * Segment r has the items from starts[r] up to starts[r + 1], so `starts` is one longer than `out`. It holds int,
     * uint, long or ulong. If one is less than the one before, or lies outside the items, the command fails. */
    oclet_buffer *starts;

    /* Or each run of equal keys is a segment. There is a key for each item, which an expression sees as `key`. Without
     * `in`, the keys are the items. The number of runs goes to `count` and `result`, and the first key of each to
     * `out_keys`. As in oclet_select, outputs are filled from their start, and it is a failure for one to be too short
     * unless the number is asked for. Either output may be left out. */
    oclet_buffer *keys, *out_keys;
    oclet_buffer *count;
    size_t count_offset;
} oclet_reduce_desc;

/* Combines all the items. With none, the result is the identity. */
OCLET_API OCLET_NODISCARD oclet_status oclet_reduce(oclet_queue *queue, const oclet_reduce_desc *desc,
                                                    const oclet_sync *sync);

typedef struct oclet_scan_desc {
    oclet_buffer *in;
    oclet_buffer *out; /* flat or of the shape of `in`, which it may be or overlap */
    bool inclusive;    /* each output includes its own item */

    /* As for oclet_reduce. */
    oclet_op op;
    const char *combine;
    const char *identity;
    oclet_type type;
    const char *expression;
    const oclet_input *inputs;
    size_t input_count;
    const char *preamble;
    bool skip_nan;
    const char *label;

    oclet_axes axes; /* one axis, along which each line is scanned on its own; by default all items are one line */

    /* Or segments, as for oclet_reduce. Any items before the first start, or from the last on, are segments too. */
    oclet_buffer *starts, *keys;
} oclet_scan_desc;

/* Sets each element of `out` to the combination of the items before it or, if `inclusive`, of those and its own. */
OCLET_API OCLET_NODISCARD oclet_status oclet_scan(oclet_queue *queue, const oclet_scan_desc *desc,
                                                  const oclet_sync *sync);

OCLET_END_DECLS
#endif
