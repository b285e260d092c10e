/* A result for each segment, by the merge path (Merrill and Garland). Each item is a unit of work, and so is the end of
 * each segment, which follows its items. Equal shares of units cost the same however long the segments are. */

/* Whatever the starts hold, these lie within the items. */
#define FIND_RANGE                                                                                                     \
    uint base = (uint)clamp(START_AT(0), 0l, (long)count);                                                             \
    uint covered = (uint)clamp(START_AT(segment_count), (long)base, (long)count) - base

/* Checks the starts. It also finds how many segments end before each share of `share` units. */
KERNEL oclet_cut_segments(INPUT_LIST(starts), uint segment_count, uint count, uint share, uint share_count,
                          global uint *cuts EXTRA_PARAMETERS) {
    FIND_RANGE;
    EACH_START(cut, share_count + 1) {
        uint units = min(cut * share, covered + segment_count), low = sub_sat(units, covered);
        for (uint high = min(units, segment_count); low < high;) {
            uint middle = (low + high) / 2;
            bool is_before = START_AT(middle + 1) < (long)(base + units - middle);
            low = is_before ? middle + 1 : low;
            high = is_before ? high : middle;
        }
        cuts[cut] = low;
    }
    EACH_START(segment, segment_count + 1) {
        IF_START_IS_GOOD(segment, count, continue);
    }
}

typedef struct share {
    uint segment, ends; /* the first segment that ends in it, and how many do */
    uint first, items;
} share;

/* Bad starts may give cuts that are out of order. The share is then empty. */
INLINE share share_at(global const uint *cuts, uint index, uint length, uint base, uint all_units) {
    uint before = min(index * length, all_units), units = min(before + length, all_units) - before;
    uint segment = cuts[index], ends = cuts[index + 1] - segment;
    share own = {segment, ends <= units ? ends : 0, base + before - segment, sub_sat(units, ends)};
    return own;
}

#if !PATH_CPU
INLINE void stage_items(const tile_source *source, share part, local partial *staged) {
    if (part.items == 0)
        return;
    uint has_missed = false;
    tile_source hurried = *source;
    hurried.has_missed = &has_missed;
    partial values[ROWS];
    EACH(row, ROWS, 1) {
        uint item = part.first + min(row * GROUP + item_id(), part.items - 1);
        values[row] = partial_lift(tile_item(&hurried, item), item);
    }
    EACH(row, ROWS, 1) {
        staged[row * GROUP + item_id()] = values[row];
    }
    for (uint item = item_id(); HAS_TABLES && has_missed && item < part.items; item += GROUP)
        tile_item(source, part.first + item);
}
#endif

#define HAS_ITEMS(segment) (CHECKS_RESULTS && START_AT((segment) + 1) > START_AT(segment))

/* A group that is alone leaves no piece. */
#define END_FIRST_SEGMENT(number, total)                                                                               \
    if (get_num_groups(0) == 1) {                                                                                      \
        STORE_SEGMENT(number, total, HAS_ITEMS(number));                                                               \
    } else {                                                                                                           \
        own->head = total;                                                                                             \
        own->segment = number;                                                                                         \
        own->has_items = HAS_ITEMS(number);                                                                            \
    }

/* A group has `shares` shares. */
KERNEL oclet_reduce_segments(TRAVERSAL_PARAMETERS, INPUT_LIST(starts), uint segment_count, uint length,
                             uint share_count, uint shares, global const uint *cuts, global void *pieces,
                             OUTPUT_LIST(out) EXTRA_PARAMETERS) {
    tile_source source = TILE_SOURCE;
    global piece *own = (global piece *)pieces + get_group_id(0);
    FIND_RANGE;
#if PATH_CPU
    const share part = share_at(cuts, get_group_id(0), length, base, covered + segment_count);
    long at = part.first, last = at + part.items;
    for (uint segment = part.segment; segment < part.segment + part.ends; segment++) {
        long end = clamp(START_AT(segment + 1), at, last);
        partial total = combine_range(&source, at, end);
        if (segment > part.segment)
            STORE_SEGMENT(segment, total, end > at);
        else
            END_FIRST_SEGMENT(segment, total)
        at = end;
    }
    accumulator tail = {combine_range(&source, at, last), part.ends > 0};
#else
    DECLARE_REDUCTION_MEMORY;
    local partial staged[TILE];
    local ushort ends[TILE + 1];
    accumulator tail = operator_identity();
    uint index = get_group_id(0) * shares;
    share next = share_at(cuts, index, TILE, base, covered + segment_count);
    for (uint stop = min(index + shares, share_count); index < stop; index++) {
        const share part = next;
        next = share_at(cuts, min(index + 1, stop - 1), TILE, base, covered + segment_count);
        START loaded[ROWS];
        EACH(row, ROWS, 1) {
            if (row * GROUP + item_id() < part.ends)
                loaded[row] = (START)START_AT(part.segment + row * GROUP + item_id() + 1);
        }
        stage_items(&source, part, staged);
        EACH(row, ROWS, 1) {
            if (row * GROUP + item_id() < part.ends)
                ends[row * GROUP + item_id()] = min((uint)loaded[row] - part.first, part.items);
        }
        if (item_id() == 0)
            ends[part.ends] = USHRT_MAX;
        group_barrier();

        /* The lane finds its own ROWS units in the same way. */
        uint units = min(item_id() * ROWS, part.items + part.ends), first_end = sub_sat(units, part.items);
        for (uint high = min(units, part.ends); first_end < high;) {
            uint middle = (first_end + high) / 2;
            bool is_before = ends[middle] + middle < units;
            first_end = is_before ? middle + 1 : first_end;
            high = is_before ? high : middle;
        }
        uint next_end = first_end, item = units - first_end, limit = ends[next_end];
        local partial *totals = staged + part.items; /* the units of the ends have no items */
        partial sum = partial_identity();
        EACH(row, ROWS, 1) {
            if (item < limit) {
                sum = item < part.items ? partial_combine(sum, staged[item]) : sum;
                item++;
            } else {
                totals[next_end] = sum;
                sum = partial_identity();
                limit = ends[++next_end];
            }
        }

        accumulator total, lane = {sum, next_end > first_end};
        accumulator before = operator_combine(tail, scan_group(shared, lane, &total));
        if (lane.restarts)
            totals[first_end] = partial_combine(before.value, totals[first_end]);
        group_barrier();
        for (uint end = item_id(); end < part.ends; end += GROUP) {
            if (end > 0 || tail.restarts)
                STORE_SEGMENT(part.segment + end, totals[end], HAS_ITEMS(part.segment + end));
            else
                END_FIRST_SEGMENT(part.segment, totals[0])
        }
        tail = operator_combine(tail, total);
        group_barrier();
    }
#endif
    if (get_num_groups(0) > 1 && item_id() == 0)
        own->tail = tail;
}
