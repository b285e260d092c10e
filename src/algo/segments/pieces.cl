/* Segments that reach across groups. A group stores the result of each segment that ends among its items, but for the
 * first, which may have begun earlier. It leaves a piece, and a last kernel joins those. */

typedef struct piece {
    accumulator tail; /* of the items after the last end; it restarts if there was one */
    partial head;     /* of those before the first end */
    uint segment;     /* the one that ends there */
    uint has_items;
} piece;

#define STORE_SEGMENT(segment, total, has_items)                                                                       \
    OUT_ARRAY[(segment)*out_stride] = out_encode(operator_output(FROM_PARTIAL(total), FAULTS, segment, has_items))

/* Runs as one group. */
KERNEL oclet_join_pieces(global const void *memory, uint count, OUTPUT_LIST(out), ulong capacity EXTRA_PARAMETERS) {
    DECLARE_REDUCTION_MEMORY;
    global const piece *pieces = (global const piece *)memory;
    uint each = (count + GROUP - 1) / GROUP, first = min(item_id() * each, count), end = min(first + each, count);
    accumulator own = operator_identity();
    for (uint i = first; GROUP > 1 && i < end; i++)
        own = operator_combine(own, pieces[i].tail);
    accumulator total, before = scan_group(shared, own, &total);
    for (uint i = first; i < end; i++) {
        const piece next = pieces[i];
        if (next.tail.restarts && next.segment < capacity)
            STORE_SEGMENT(next.segment, partial_combine(before.value, next.head), next.has_items);
        before = operator_combine(before, next.tail);
    }
}

#if PATH_CPU

/* In blocks, so that a float total does not lose small steps in its rounding. */
INLINE partial combine_range(const tile_source *source, ulong first, ulong end) {
    enum { BLOCK_ITEMS = 1 << 13 };
    partial total = partial_identity();
    PLAIN_LOOP for (; first < end; first += BLOCK_ITEMS) {
        total = partial_combine(total, combine_neighbours(source, 0, 0, first, min(first + BLOCK_ITEMS, end)));
    }
    return total;
}

#endif
