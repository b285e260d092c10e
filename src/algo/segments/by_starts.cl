/* A result for each segment, by the merge path (Merrill and Garland). Each item is a unit of work, and so is the end of
 * each segment, which follows its items. Equal shares of units cost the same however long the segments are. */

typedef struct segment_list {
    global const START *starts;
    long stride;
    uint count;
    uint base, covered; /* the items that are in a segment; whatever the starts hold, these exist */
} segment_list;

INLINE long start_of(segment_list all, uint segment) {
    return all.starts[segment * all.stride];
}

INLINE uint units_before(segment_list all, uint share, uint length) {
    return min(share * length, all.covered + all.count);
}

/* How many segments end among the first `units`. Bad starts still give a number that leaves the items in range. */
INLINE uint find_cut(local uint *exchange, segment_list all, uint units) {
    const long first = all.base, end = first + all.covered;
    COUNT_STARTS_BEFORE(reached, all.count + 1, segment,
                        clamp(start_of(all, segment), first, end) - first + segment <= units);
    return reached - 1;
}

typedef struct share {
    uint segment, ends; /* the first segment that ends in it, and how many do */
    uint first, items;
} share;

/* Bad starts may give it more ends than units. Each start is still some share's to check. */
INLINE share share_between(segment_list all, uint index, uint length, uint cut, uint next_cut) {
    uint before = units_before(all, index, length), ends = sub_sat(next_cut, cut);
    return (share){cut, ends, all.base + before - cut, sub_sat(units_before(all, index + 1, length) - before, ends)};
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

/* Checks the ends, and stores the place that each has among the share's items after places[0], which is 0. Returns the
 * most items that one of this lane's segments has there. */
INLINE uint stage_ends(const tile_source *source, segment_list all, share part, local ushort *places) {
    enum { AT_ONCE = ROWS / 4 + 1 };
    const uint count = min(part.ends, (uint)TILE);
    uint longest = 0, are_good = count == part.ends;
    PLAIN_LOOP for (uint first = item_id(); first < count; first += AT_ONCE * GROUP) {
        global const START *own = all.starts + (part.segment + first) * all.stride;
        START begins[AT_ONCE], ends[AT_ONCE];
        EACH(k, AT_ONCE, 1) {
            begins[k] = first + k * GROUP < count ? own[k * GROUP * all.stride] : part.first;
            ends[k] = first + k * GROUP < count ? own[(k * GROUP + 1) * all.stride] : part.first;
        }
        EACH(k, AT_ONCE, 1) {
            are_good &= START_IS_GOOD(begins[k], ends[k], (START)source->count);
            longest = max(longest, (uint)ends[k] - max((uint)begins[k], part.first));
            if (first + k * GROUP < count)
                places[first + k * GROUP + 1] = min((uint)ends[k] - part.first, part.items);
        }
    }
    PLAIN_LOOP for (uint end = part.segment + item_id(); !are_good && end < part.segment + part.ends; end += GROUP) {
        check_start(source->faults, end + 1, start_of(all, end), start_of(all, end + 1), source->count);
    }
    return longest;
}

/* If no segment of a share is longer, each is combined by one lane. Otherwise the group scans them all. */
#define SHORT_SEGMENT 15

/* PoCL, which can run every other path, gets barriers under a condition wrong. */
#define SKIPS_BARRIERS PATH_NVIDIA

/* The total of the items from `begin` up to `end`, which a scan has left in place of the last. */
INLINE partial staged_total(local const partial *staged, uint begin, uint end, bool is_scanned) {
    if (begin >= end)
        return partial_identity();
    partial total = partial_combine(partial_identity(), staged[is_scanned ? end - 1 : begin]); /* so -0 sums alike */
    PLAIN_LOOP for (uint at = begin + 1; !is_scanned && at < end; at++) {
        total = partial_combine(total, staged[at]);
    }
    return total;
}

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

/* Leaves each segment's total in place of its last item, and returns that of the items after the last end. */
INLINE partial total_segments(reduction_memory shared, local partial *staged, local const ushort *places, uint ends,
                              local lane_marks *marks) {
    for (uint number = item_id(); number < ends; number += GROUP) {
        uint end = places[number + 1];
        if (places[number] < end)
            marks[(end - 1) / ROWS].is_last[(end - 1) % ROWS] = true;
    }
    group_barrier();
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
    accumulator total, lane = {sum, first_last < ROWS}, before = scan_group(shared, lane, &total);
    if (lane.restarts)
        items[first_last] = partial_combine(before.value, items[first_last]);
    group_barrier();
    return total.value;
}
#endif

#define HAS_ITEMS(segment) (CHECKS_RESULTS && start_of(all, (segment) + 1) > start_of(all, segment))

/* The group's first segment goes in its piece, as it may have begun earlier. A group that is alone has no piece. */
#define END_SEGMENT(number, total, has_ended_one)                                                                      \
    if (has_ended_one || get_num_groups(0) == 1) {                                                                     \
        STORE_SEGMENT(number, total, HAS_ITEMS(number));                                                               \
    } else {                                                                                                           \
        own->head = total;                                                                                             \
        own->segment = number;                                                                                         \
        own->has_items = HAS_ITEMS(number);                                                                            \
    }

/* A group has `shares` shares of `length` units, or as many as are left. */
KERNEL oclet_reduce_segments(TRAVERSAL_PARAMETERS, INPUT_LIST(starts), uint segment_count, uint length, uint shares,
                             global void *pieces, OUTPUT_LIST(out) EXTRA_PARAMETERS) {
    DECLARE_REDUCTION_MEMORY;
    tile_source source = TILE_SOURCE;
    global piece *own = (global piece *)pieces + get_group_id(0);
    if (LISTS_ARE_PACKED)
        starts_stride = out_stride = 1;
    segment_list all = {INPUT_AS(START, starts), starts_stride, segment_count};
    all.base = (uint)clamp(start_of(all, 0), 0l, (long)count);
    all.covered = (uint)clamp(start_of(all, segment_count), (long)all.base, (long)count) - all.base;
    if (get_global_id(0) == 0)
        check_start(faults, 0, 0, start_of(all, 0), count);
    const uint first_share = get_group_id(0) * shares;
#if PATH_CPU
    const share part =
        share_between(all, first_share, length, find_cut(exchange, all, units_before(all, first_share, length)),
                      find_cut(exchange, all, units_before(all, first_share + 1, length)));
    long at = part.first, last = at + part.items, previous = start_of(all, part.segment);
    for (uint segment = part.segment; segment < part.segment + part.ends; segment++) {
        long start = start_of(all, segment + 1), end = clamp(start, at, last);
        check_start(faults, segment + 1, previous, start, count);
        partial total = combine_range(&source, at, end);
        END_SEGMENT(segment, total, segment > part.segment)
        at = end, previous = start;
    }
    accumulator tail = {combine_range(&source, at, last), part.ends > 0};
#else
    local partial staged[TILE];
    local ushort places[TILE + 1];
    local lane_marks marks[GROUP];
    local uint cuts[MOST_SHARES + 1], long_shares; /* a bit for each that has a long segment */
    marks[item_id()].all = 0;
    if (item_id() == 0)
        places[0] = long_shares = 0;
    for (uint first = 0; first <= shares; first += WARPS) {
        uint cut = first + warp_id(), units = units_before(all, first_share + cut, length);
        uint ends =
            SKIPS_BARRIERS && count + segment_count <= length ? cut * segment_count : find_cut(exchange, all, units);
        if (lane_id() == 0 && cut <= shares)
            cuts[cut] = ends;
    }
    accumulator tail = operator_identity(); /* only the group's first item keeps it */
    for (uint index = 0; index < shares; index++) {
        group_barrier();
        const share part = share_between(all, first_share + index, length, cuts[index], cuts[index + 1]);
        if (stage_ends(&source, all, part, places) > SHORT_SEGMENT)
            atomic_or(&long_shares, 1u << index);
        stage_items(&source, part, staged);
        group_barrier();

        const uint ends = min(part.ends, (uint)TILE);
        const bool scans = long_shares >> index || part.items - places[ends] > SHORT_SEGMENT;
        partial rest = partial_identity();
        if (scans || !SKIPS_BARRIERS)
            rest = total_segments(shared, staged, places, scans ? ends : 0, marks);
        PLAIN_LOOP for (uint number = item_id() > 0 ? item_id() : GROUP; number < ends; number += GROUP) {
            STORE_SEGMENT(part.segment + number, staged_total(staged, places[number], places[number + 1], scans),
                          HAS_ITEMS(part.segment + number));
        }
        if (item_id() == 0) {
            if (ends > 0) {
                partial total = partial_combine(tail.value, staged_total(staged, 0, places[1], scans));
                END_SEGMENT(part.segment, total, tail.restarts)
            }
            rest = scans ? rest : staged_total(staged, places[ends], part.items, false);
            tail = operator_combine(tail, (accumulator){rest, ends > 0});
        }
    }
#endif
    if (get_num_groups(0) > 1 && item_id() == 0)
        own->tail = tail;
}
