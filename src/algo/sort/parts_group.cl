/* The kernels of parts.cl for a GPU, where a group merges in local memory (stage.cl). */
#if GROUP > 1

#define STAGE_ITEMS (GROUP * ITEMS)

/* What the items of a group tell each other, so that they write a merge only if it has every key once. */
typedef struct agreement {
    uint lefts[IS_CONSISTENT ? 1 : GROUP];
    uint is_broken;
} agreement;

/* A barrier, after which the stage may be written. `end` is that of the merge. */
INLINE void await_shares(local agreement *told, share *own, uint end) {
#if !IS_CONSISTENT
    told->lefts[item_id()] = own->left;
    group_barrier();
    if (own->begin < own->end && own->end < end &&
        own->left + popcount(own->lefts << (32 - (own->end - own->begin))) != told->lefts[item_id() + 1])
        atomic_or(&told->is_broken, true);
#endif
    group_barrier();
    if (!IS_CONSISTENT && told->is_broken)
        own->end = 0;
}

/* The stage holds `left_count` keys from `left`, and then others from `right`. */
typedef struct origin {
    pairs from;
    uint left, left_count, right, count;
} origin;

/* Past the end, the last key is repeated, so that a comparison sees only real ones. */
INLINE uint place_of(origin of, uint at) {
    at = min(at, of.count - 1);
    return at < of.left_count ? of.left + at : of.right + (at - of.left_count);
}

INLINE void read_stage(local stage *staged, origin of, comparison how) {
    FOR_ITEMS(i) {
        uint at = i * GROUP + item_id();
        stage_key(staged, at, to_staged(*key_at(of.from, place_of(of, at)), how), at);
    }
    if (!IS_CONSISTENT && item_id() == 0)
        staged->keys[STAGE_ITEMS] = staged->keys[0];
    group_barrier();
}

/* This may be in place, so the whole group reads its values before any item writes one. */
INLINE void write_stage(local const stage *staged, origin of, const merging *all, stretch written) {
    WORD values[ITEMS];
    FOR_ITEMS(i) {
        if (WORDS)
            values[i] = *word_at(of.from, place_of(of, staged->origins[i * GROUP + item_id()]), 0);
    }
    if (WORDS)
        group_barrier();
    FOR_ITEMS(i) {
        uint at = i * GROUP + item_id(), place = written.begin + at;
        pairs to = pairs_either(goes_away(written, place), all->spare, all->home);
        if (at < of.count)
            *key_at(to, place) = from_staged(staged->keys[at], all->how);
        if (WORDS && at < of.count)
            *word_at(to, place, 0) = values[i];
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

/* Swaps neighbours that are out of order, which is stable and never crosses into another segment. */
INLINE void sort_share(local stage *staged, uint heads, comparison how) {
    share own = {STAGE_ITEMS, item_id() * ITEMS};
    FOR_ITEMS(i) {
        own.keys[i] = staged->keys[own.begin + i];
        own.origins[i] = own.begin + i;
    }
    PLAIN_LOOP for (uint round = 0; round < ITEMS; round += 2) {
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

/* Of two neighbouring runs, only the segment that reaches across their border needs to be merged. So the first item of
 * each run keeps where that run's first and last segments start. */
KERNEL oclet_sort_tiles(MERGING_PARAMETERS EXTRA_PARAMETERS) {
    local stage staged;
    local agreement told;
    local ushort first_heads[GROUP], last_heads[GROUP];
    DECLARE_MERGING;
    if (STARTS_ARE_BAD)
        return;
    const stretch tile = begin_tile(&all);
    const origin of = {all.home, tile.begin, STAGE_ITEMS, 0, tile.end - tile.begin};
    if (of.count == 0)
        return;
    const uint base = item_id() * ITEMS, heads = find_heads(&all, tile.begin + base, tile.end);
    first_heads[item_id()] = heads ? base + 31 - clz(heads & -heads) : STAGE_ITEMS;
    last_heads[item_id()] = heads ? base + 31 - clz(heads) : 0;
    if (item_id() == 0)
        told.is_broken = false;
    read_stage(&staged, of, all.how);
    sort_share(&staged, heads, all.how);
    group_barrier();

    for (uint width = 1; width * ITEMS < of.count; width *= 2) {
        uint leader = item_id() & -(2 * width), other = leader + width, middle = other * ITEMS;
        uint first = max((uint)last_heads[leader], leader * ITEMS);
        uint end = min((uint)first_heads[other], middle + width * ITEMS);
        share own = {end > middle ? min(base + ITEMS, end) : 0, max(base, first)};
        if (own.begin < own.end)
            merge_share(&staged, &own, first, middle, end, all.how);
        await_shares(&told, &own, end);
        stage_share(&staged, &own);
        if (item_id() == leader) {
            first_heads[leader] = min(first_heads[leader], first_heads[other]);
            last_heads[leader] = max(last_heads[leader], last_heads[other]);
        }
        group_barrier();
    }
    write_stage(&staged, of, &all, tile);
}

/* A search in global memory is slow, so each item of a group makes one, and the group then merges those parts. */
KERNEL oclet_merge_parts(MERGING_PARAMETERS, uint tiles, uint pass EXTRA_PARAMETERS) {
    local stage staged;
    local agreement told;
    local border borders[GROUP];
    DECLARE_MERGING;
    if (STARTS_ARE_BAD)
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
        share own = {min((item_id() + 1) * ITEMS, of.count), item_id() * ITEMS};
        if (own.begin < own.end)
            merge_share(&staged, &own, 0, of.left_count, of.count, all.how);
        await_shares(&told, &own, of.count);
        stage_share(&staged, &own);
        group_barrier();
        write_stage(&staged, of, &all, (stretch){begin.place, end.place, 0, begin.reads_spare ? UINT_MAX : 0});
        group_barrier();
    }
}

#endif
