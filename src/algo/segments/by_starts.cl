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

/* An only share is not cut. Bad starts may give cuts that are out of order, and the share is then empty. */
INLINE share share_at(global const uint *cuts, uint share_count, uint index, uint length, uint base, uint covered,
                      uint segment_count) {
    uint all_units = covered + segment_count, before = min(index * length, all_units);
    uint units = min(before + length, all_units) - before, segment = 0, ends = segment_count;
    if (share_count > 1)
        segment = cuts[index], ends = cuts[index + 1] - segment;
    share own = {segment, ends <= units ? ends : 0, base + before - segment, sub_sat(units, ends)};
    return own;
}

#if !PATH_CPU
#define ITEM_OF_ROW(row) (part.first + min((row)*GROUP + item_id(), part.items - 1))
#define LOAD_ROWS(name, type)                                                                                          \
    name##_stored name[ROWS];                                                                                          \
    EACH(row, ROWS, 1) {                                                                                               \
        name[row] = STORED_AT(name, ITEM_OF_ROW(row));                                                                 \
    }
#define FROM_ROW(name, type) name##_decode(name[row]),

/* All the streams are read before any table, so that those reads overlap. */
INLINE void load_values(const tile_source *source, share part, partial *values) {
    EACH_STREAM(LOAD_ROWS)
    EACH(row, ROWS, 1) {
        IF_STRIDED(const spot at = spot_of(source, ITEM_OF_ROW(row));)
        ulong number = item_number(source, ITEM_OF_ROW(row));
        values[row] = partial_lift(MAKE_ITEM(FROM_ROW, true), ITEM_OF_ROW(row));
    }
}

/* The places past the last item get the identity. */
INLINE void stage_items(const tile_source *source, share part, local partial *staged) {
    uint has_missed = false;
    tile_source hurried = *source;
    hurried.has_missed = &has_missed;
    partial values[ROWS];
    if (part.items > 0)
        load_values(&hurried, part, values);
    EACH(row, ROWS, 1) {
        staged[row * GROUP + item_id()] = row * GROUP + item_id() < part.items ? values[row] : partial_identity();
    }
    for (uint item = item_id(); HAS_TABLES && has_missed && item < part.items; item += GROUP)
        tile_item(source, part.first + item);
}

/* Goes through the segments that end in a share, and gives the places of those of their items that it has. */
#define EACH_END(part, number, begin, end)                                                                             \
    for (uint number = item_id(), begin, end;                                                                          \
         number < part.ends &&                                                                                         \
         (end = PLACE_OF_START(part, number + 1), begin = number > 0 ? PLACE_OF_START(part, number) : 0, true);        \
         number += GROUP)
#define PLACE_OF_START(part, number) min((uint)START_AT(part.segment + (number)) - part.first, part.items)

/* A byte for each of a lane's ROWS neighbouring items, which is set if it is the last of its segment. */
typedef union lane_marks {
    uint4 all;
    uchar is_last[sizeof(uint4)];
} lane_marks;

/* It goes by words, as a compiler would make a union in registers one number of 128 bits, which Oclgrind lacks. */
INLINE bool is_marked(uint4 marks, uint row) {
    uint word = row < 4 ? marks.x : row < 8 ? marks.y : row < 12 ? marks.z : marks.w;
    return word & as_uint((uchar4)(row % 4 == 0, row % 4 == 1, row % 4 == 2, row % 4 == 3));
}

/* Leaves each segment's total in place of its last item, and returns the accumulator of all the items. */
INLINE accumulator total_segments(reduction_memory shared, local partial *staged, local lane_marks *marks,
                                  accumulator earlier) {
    const uint4 own = marks[item_id()].all;
    marks[item_id()].all = 0;
    local partial *items = staged + item_id() * ROWS;
    partial sum = partial_identity();
    uint first_last = ROWS;
    EACH(row, ROWS, 1) {
        sum = partial_combine(sum, items[row]);
        if (is_marked(own, row))
            items[row] = sum;
        sum = is_marked(own, row) ? partial_identity() : sum;
        first_last = is_marked(own, ROWS - 1 - row) ? ROWS - 1 - row : first_last;
    }
    accumulator total, lane = {sum, first_last < ROWS};
    accumulator before = operator_combine(earlier, scan_group(shared, lane, &total));
    if (lane.restarts)
        items[first_last] = partial_combine(before.value, items[first_last]);
    group_barrier();
    return operator_combine(earlier, total);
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
    for (uint segment = item_id(); share_count == 1 && segment <= segment_count; segment += GROUP) {
        IF_START_IS_GOOD(segment, (long)count, continue);
    }
#if PATH_CPU
    const share part = share_at(cuts, share_count, get_group_id(0), length, base, covered, segment_count);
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
    local lane_marks marks[GROUP];
    marks[item_id()].all = 0;
    accumulator tail = operator_identity();
    uint index = get_group_id(0) * shares;
    share next = share_at(cuts, share_count, index, TILE, base, covered, segment_count);
    for (uint stop = min(index + shares, share_count); index < stop; index++) {
        const share part = next;
        next = share_at(cuts, share_count, min(index + 1, stop - 1), TILE, base, covered, segment_count);
        bool starts_with_end = part.ends > 0 && PLACE_OF_START(part, 1) == 0;
        group_barrier();
        stage_items(&source, part, staged);
        EACH_END(part, number, begin, end) {
            if (begin < end)
                marks[(end - 1) / ROWS].is_last[(end - 1) % ROWS] = true;
        }
        group_barrier();
        const accumulator earlier = tail, ended = {partial_identity(), true};
        tail = total_segments(shared, staged, marks, starts_with_end ? ended : earlier);
        EACH_END(part, number, begin, end) {
            partial total = begin < end ? staged[end - 1] : number > 0 ? partial_identity() : earlier.value;
            if (number > 0 || earlier.restarts)
                STORE_SEGMENT(part.segment + number, total, HAS_ITEMS(part.segment + number));
            else
                END_FIRST_SEGMENT(part.segment, total)
        }
    }
#endif
    if (get_num_groups(0) > 1 && item_id() == 0)
        own->tail = tail;
}
