/* The kernels of parts.cl for a GPU, where a group merges in local memory (stage.cl). */
#if GROUP > 1

#define STAGE_ITEMS (GROUP * ITEMS)

/* What the items of a group tell each other, to learn whether their merges have kept every key once. If not, the group
 * reads the keys again, and writes them as they are. */
typedef struct agreement {
    uint lefts[IS_CONSISTENT ? 1 : GROUP];
    uint is_broken;
} agreement;

/* Merges two runs where they lie in the stage. The item's share of that starts at `begin`. */
INLINE void merge_in_stage(local stage *staged, local agreement *told, uint first, uint middle, uint end, uint begin,
                           comparison how) {
    share own = {end, begin};
    if (begin < end)
        merge_share(staged, &own, first, middle, end, how);
    if (!IS_CONSISTENT)
        told->lefts[item_id()] = own.left;
    group_barrier();
    if (!IS_CONSISTENT && begin + ITEMS < end && own.left_end != told->lefts[item_id() + 1])
        atomic_or(&told->is_broken, true);
    stage_share(staged, &own);
    group_barrier();
}

/* The stage holds `left_count` keys from `left`, and then others from `right`. */
typedef struct origin {
    pairs from;
    uint left, left_count, right, count;
} origin;

/* Where the key at `base` + `step` of the stage came from. Past the end, the last is repeated, so that a comparison
 * sees only real ones. The two are kept apart, as a constant step then needs no register. */
INLINE uint place_of(origin of, int base, int step) {
    step = min(step, (int)of.count - 1 - base);
    return step + (step < (int)of.left_count - base ? of.left + base : of.right + base - of.left_count);
}

INLINE void read_row(local stage *staged, origin of, uint row, comparison how) {
    uint at = row * GROUP + item_id();
    stage_key(staged, at, to_staged(*key_at(of.from, place_of(of, item_id(), row * GROUP)), how), at);
}

INLINE void read_stage(local stage *staged, origin of, comparison how) {
    FOR_ITEMS(i) {
        read_row(staged, of, i, how);
    }
    PLAIN_LOOP for (uint at = item_id(); !IS_CONSISTENT && at < ITEMS; at += GROUP) {
        staged->keys[STAGE_ITEMS + at] = staged->keys[item_id()];
    }
}

/* Unrolled, this would keep the addresses of read_stage in registers through every merge. */
INLINE void undo_if_broken(local stage *staged, local const agreement *told, origin of, comparison how) {
    const uint count = !IS_CONSISTENT && told->is_broken ? of.count : 0;
    PLAIN_LOOP for (uint row = 0; row * GROUP + item_id() < count; row++) {
        read_row(staged, of, row, how);
    }
}

/* A tile may be sorted in place, so the whole group reads its values before any item writes one. */
INLINE void read_values(local const stage *staged, origin of, WORD *values) {
    FOR_ITEMS(i) {
        if (WORDS)
            values[i] = *word_at(of.from, place_of(of, 0, staged->origins[i * GROUP + item_id()]), 0);
    }
    if (WORDS)
        group_barrier();
}

/* Writes the stage from `begin` up to `end`. Its first key belongs at the start of `to`. */
INLINE void write_stage(local const stage *staged, const WORD *values, uint begin, uint end, pairs to, comparison how) {
    to = pairs_from(to, item_id());
    FOR_ITEMS(i) {
        bool is_within = (int)(i * GROUP) >= (int)(begin - item_id()) && (int)(i * GROUP) < (int)(end - item_id());
        if (is_within)
            *key_at(to, i * GROUP) = from_staged(staged->keys[i * GROUP + item_id()], how);
        if (WORDS && is_within)
            *word_at(to, i * GROUP, 0) = values[i];
    }
}

/* A bit for each of ITEMS keys from `place` that starts a segment, or lies past `end`. */
INLINE uint find_heads(const merging *all, uint place, uint end) {
    uint heads = 0;
    if (SEGMENTED && place < end)
        heads = (uint)(upsample(all->heads[place / 32 + 1], all->heads[place / 32]) >> place % 32);
    if (!SEGMENTED)
        for (uint at = (all->row_length - place % all->row_length) % all->row_length; at < ITEMS; at += all->row_length)
            heads |= 1u << at;
    return (heads | UINT_MAX << min(sub_sat(end, place), (uint)ITEMS)) & ((1u << ITEMS) - 1);
}

/* Swaps neighbours that are out of order, which is stable and never crosses into another segment. That takes a round
 * for each key of the longest, and a turn of the loop is two rounds. */
INLINE void sort_share(local stage *staged, uint heads, comparison how) {
    share own = {STAGE_ITEMS, item_id() * ITEMS};
    FOR_ITEMS(i) {
        own.keys[i] = staged->keys[own.begin + i];
        own.origins[i] = own.begin + i;
    }
    uint joined = ~heads & ((1u << ITEMS) - 2), unsorted = joined;
    PLAIN_LOOP for (; unsorted; unsorted = joined & joined >> 1, joined = unsorted & unsorted >> 1) {
        UNROLL for (uint turn = 0; turn < ITEMS - 1; turn++) {
            uint i = turn < ITEMS / 2 ? 2 * turn : 2 * (turn - ITEMS / 2) + 1;
            KEY first = own.keys[i], second = own.keys[i + 1];
            uint first_origin = own.origins[i], second_origin = own.origins[i + 1];
            bool swaps = !(heads >> (i + 1) & 1) & precedes(second, first, how);
            own.keys[i] = swaps ? second : first;
            own.keys[i + 1] = swaps ? first : second;
            own.origins[i] = swaps ? second_origin : first_origin;
            own.origins[i + 1] = swaps ? first_origin : second_origin;
        }
    }
    stage_share(staged, &own);
}

typedef struct span {
    ushort begin, end;
} span;

/* Where the segments of a tile lie. */
typedef struct outline {
    uint heads[GROUP];    /* of each item's keys */
    uint lanes[WARPS];    /* a bit for each item that has any */
    span crossing[GROUP]; /* the segment that reaches across the start of each item's keys; empty if none does */
    uint longest;         /* of those */
} outline;

/* Fills in the last two fields from the others. */
INLINE void find_crossing(local outline *tile, uint heads) {
    const uint base = item_id() * ITEMS;
    uint back = warp_id(), earlier = tile->lanes[back] & earlier_lanes();
    uint ahead = warp_id(), later = tile->lanes[ahead] & ~earlier_lanes();
    while (!earlier && back > 0)
        earlier = tile->lanes[--back];
    while (!later && ahead + 1 < WARPS)
        later = tile->lanes[++ahead];
    back = back * LANES + 31 - clz(earlier | 1);
    ahead = ahead * LANES + lowest_bit(later) % LANES;
    uint begin = earlier ? back * ITEMS + 31 - clz(tile->heads[back]) : 0;
    uint end = later ? ahead * ITEMS + lowest_bit(tile->heads[ahead]) : STAGE_ITEMS;
    if (base == 0 || heads & 1)
        begin = end = base;
    tile->crossing[item_id()] = (span){begin, end};
    if (begin < base && base <= begin + ITEMS)
        atomic_max(&tile->longest, end - begin);
}

/* Runs of the keys of `width` items are merged in pairs, though only in the segment that reaches across their border.
 * Once no segment is longer than a run, a last round merges across all the borders at once. */
KERNEL oclet_sort_tiles(TILE_PARAMETERS EXTRA_PARAMETERS) {
    DECLARE_EXCHANGE;
    local stage staged;
    local agreement told;
    local outline shape;
    DECLARE_MERGING;
    IF_SEGMENTED(MARK_STARTS((global uint *)segments);)
    if (STARTS_ARE_BAD)
        return;
    const stretch tile = begin_tile(&all);
    const origin of = {all.home, tile.begin, STAGE_ITEMS, 0, tile.end - tile.begin};
    if (of.count == 0)
        return;
    const uint heads = find_heads(&all, tile.begin + item_id() * ITEMS, tile.end);
    if (item_id() == 0)
        told.is_broken = shape.longest = 0;
    read_stage(&staged, of, all.how);
    const uint lanes = lanes_ballot(exchange, heads);
    shape.heads[item_id()] = heads;
    if (lane_id() == 0)
        shape.lanes[warp_id()] = lanes;
    group_barrier();
    find_crossing(&shape, heads);
    sort_share(&staged, heads, all.how);
    group_barrier();

    const uint longest = shape.longest;
    for (uint width = 1; width * ITEMS < min(of.count, max(2 * longest, 2u * ITEMS)) && longest > 0; width *= 2) {
        const bool is_last = longest <= width * ITEMS;
        const uint leader = item_id() & -(is_last ? width : 2 * width), second = leader + (is_last ? 0 : width);
        const uint middle = second * ITEMS,
                   first = max((uint)shape.crossing[second].begin, sub_sat(middle, width * ITEMS));
        const uint end = min((uint)shape.crossing[second].end, middle + width * ITEMS);
        merge_in_stage(&staged, &told, first, middle, end, first + (item_id() - leader) * ITEMS, all.how);
    }
    undo_if_broken(&staged, &told, of, all.how);

    WORD moving[ITEMS];
    read_values(&staged, of, moving);
    const uint home_from = clamp(tile.away_until, tile.begin, tile.end) - tile.begin;
    const uint home_until = clamp(tile.away_from, tile.begin + home_from, tile.end) - tile.begin;
    PLAIN_LOOP for (uint begin = 0, end; begin < of.count; begin = end) {
        const bool is_home = begin >= home_from && begin < home_until;
        end = is_home ? home_until : begin < home_from ? home_from : of.count;
        write_stage(&staged, moving, begin, end, pairs_from(pairs_either(is_home, all.home, all.spare), tile.begin),
                    all.how);
    }
}

/* A search in global memory is slow, so each item of a group makes one, and the group then merges those parts. */
KERNEL oclet_merge_parts(MERGING_PARAMETERS, uint tiles, uint pass EXTRA_PARAMETERS) {
    local stage staged;
    local agreement told;
    local border borders[GROUP];
    DECLARE_MERGING;
    if (PASS_IS_IDLE || STARTS_ARE_BAD)
        return;
    uint number = get_group_id(0) + item_id() / 2 * get_num_groups(0);
    borders[item_id()] = find_border(&all, pass, tiles, number, item_id() % 2);
    if (item_id() == 0)
        told.is_broken = false;
    group_barrier();

    const uint used = (2 * tiles - get_group_id(0) + get_num_groups(0) - 1) / get_num_groups(0) * 2;
    for (uint next = 0;; next += 2) {
        while (next < used && !borders_enclose(&all, pass, borders[next], borders[next + 1]))
            next += 2;
        if (next >= used)
            break;
        const border begin = borders[next], end = borders[next + 1];
        const origin of = {pairs_either(begin.reads_spare, all.spare, all.home), begin.left, end.left - begin.left,
                           begin.right, end.place - begin.place};
        read_stage(&staged, of, all.how);
        group_barrier();
        merge_in_stage(&staged, &told, 0, of.left_count, of.count, item_id() * ITEMS, all.how);
        undo_if_broken(&staged, &told, of, all.how);
        WORD moving[ITEMS];
        read_values(&staged, of, moving);
        write_stage(&staged, moving, 0, of.count,
                    pairs_from(pairs_either(begin.reads_spare, all.home, all.spare), begin.place), all.how);
    }
}

#endif
