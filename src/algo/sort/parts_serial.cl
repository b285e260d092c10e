/* The kernels of parts.cl for groups of one item. A tile is about as much as a core's caches hold. */
#if GROUP == 1

/* A merge goes by pointers to the keys alone, as a CPU has too few registers for more. */
INLINE void move_pair(pairs to, global KEY *target, pairs from, global const KEY *source) {
    *target = *source;
    if (WORDS)
        to.values[target - to.keys] = from.values[source - from.keys];
}

INLINE void move_run(pairs to, global KEY *target, pairs from, global const KEY *source, global const KEY *end) {
    PLAIN_LOOP for (; source < end; source++, target++) {
        move_pair(to, target, from, source);
    }
}

/* Each step of a merge waits for the one before, so this works from both ends at once. Neither can pass the end of a
 * run within as many steps as the shorter one has keys. A compiler would turn a `?:` here into a branch. */
INLINE void merge_runs(pairs to, pairs from, border begin, border end, comparison how) {
    global KEY *front = to.keys + begin.place, *back = to.keys + end.place;
    global const KEY *left = from.keys + begin.left, *left_end = from.keys + end.left;
    global const KEY *right = from.keys + begin.right, *right_end = from.keys + end.right;
    while (left < left_end && right < right_end) {
        global const KEY *stop = front + min(left_end - left, right_end - right);
        PLAIN_LOOP while (front != stop) {
            size_t takes_right = precedes(to_staged(*right, how), to_staged(*left, how), how);
            move_pair(to, front++, from, left + ((right - left) & -takes_right));
            right += takes_right;
            left += 1 - takes_right;
            size_t takes_left = precedes(to_staged(right_end[-1], how), to_staged(left_end[-1], how), how);
            move_pair(to, --back, from, right_end - 1 + ((left_end - right_end) & -takes_left));
            left_end -= takes_left;
            right_end -= 1 - takes_left;
        }
    }
    if (!IS_CONSISTENT && (left > left_end || right > right_end)) {
        move_run(to, to.keys + begin.place, from, from.keys + begin.left, from.keys + end.left);
        front = to.keys + begin.place + (end.left - begin.left);
        left = left_end, right = from.keys + begin.right, right_end = from.keys + end.right;
    }
    move_run(to, front, from, left, left_end);
    move_run(to, front, from, right, right_end);
}

/* Sorts up to ITEMS keys, which may stay where they are. */
INLINE void sort_run(pairs to, pairs from, uint count, comparison how) {
#if ITEMS > 1
    KEY keys[ITEMS];
    WORD values[ITEMS];
    uint ranks[ITEMS];
    FOR_ITEMS(i) {
        keys[i] = i < count ? to_staged(*key_at(from, i), how) : KEY_MAX;
        if (WORDS && i < count)
            values[i] = *word_at(from, i, 0);
    }
    rank_keys(keys, count, how, ranks);
    PLAIN_LOOP for (uint i = 0; i < count; i++) {
        *key_at(to, ranks[i]) = from_staged(keys[i], how);
        if (WORDS)
            *word_at(to, ranks[i], 0) = values[i];
    }
#else
    move_pair(to, to.keys, from, from.keys);
#endif
}

#if IS_CONSISTENT

/* From this many keys on, a pass for each digit costs less than the merges. */
#define LONG_SEGMENT (sizeof(KEY) > 4 ? 1024 : 256)
#define DIGIT_OF(key, place) (uchar)(staged_order(to_staged(key, how), how) >> 8 * (place))

/* A radix sort, lowest digit first, which skips the digits in which all keys agree. */
INLINE void sort_long_segment(pairs home, pairs spare, uint count, bool ends_away, comparison how) {
    uint counts[sizeof(KEY)][256] = {{0}};
    for (size_t at = 0; at < count; at++) {
        KEY key = home.keys[at];
        EACH(place, sizeof(KEY), 1) {
            counts[place][DIGIT_OF(key, place)]++;
        }
    }
    bool is_away = false;
    PLAIN_LOOP for (uint place = 0; place < sizeof(KEY); place++) {
        pairs from = pairs_either(is_away, spare, home), to = pairs_either(is_away, home, spare);
        uint *next = counts[place];
        if (next[DIGIT_OF(*from.keys, place)] == count)
            continue;
        for (uint digit = 0, before = 0; digit < 256; digit++) {
            uint own = next[digit];
            next[digit] = before;
            before += own;
        }
        _Pragma("unroll 4") for (size_t at = 0; at < count; at++) {
            move_pair(to, to.keys + next[DIGIT_OF(from.keys[at], place)]++, from, from.keys + at);
        }
        is_away = !is_away;
    }
    pairs from = pairs_either(is_away, spare, home), to = pairs_either(is_away, home, spare);
    if (is_away != ends_away)
        move_run(to, to.keys, from, from.keys, from.keys + count);
}

#endif

/* The runs are as even as they can be, and start out on whichever side makes the last merge end on the right one. */
INLINE void sort_segment(const merging *all, uint begin, uint end, bool ends_away) {
#if IS_CONSISTENT
    if (end - begin >= LONG_SEGMENT) {
        sort_long_segment(pairs_from(all->home, begin), pairs_from(all->spare, begin), end - begin, ends_away,
                          all->how);
        return;
    }
#endif
    uint levels = 32 - clz((end - begin - 1) / ITEMS), run = ((end - begin - 1) >> levels) + 1;
    bool is_away = ends_away != levels % 2;
    for (uint first = begin; first < end; first += run)
        sort_run(pairs_from(pairs_either(is_away, all->spare, all->home), first), pairs_from(all->home, first),
                 min(run, end - first), all->how);
    for (; levels > 0; levels--, run *= 2, is_away = !is_away) {
        pairs from = pairs_either(is_away, all->spare, all->home), to = pairs_either(is_away, all->home, all->spare);
        for (uint first = begin; first < end; first += 2 * run) {
            uint middle = min(first + run, end), last = min(middle + run, end);
            merge_runs(to, from, (border){first, first, middle}, (border){last, middle, last}, all->how);
        }
    }
}

/* Of the segment that has `place`; or `limit`, if that is less. */
INLINE uint find_segment_end(const merging *all, uint place, uint limit) {
    if (!SEGMENTED)
        return min(place - place % all->row_length + all->row_length, limit);
    uint word = place / 32, heads = all->heads[word] & ~1u << place % 32;
    while (!heads && ++word * 32 < limit)
        heads = all->heads[word];
    return heads ? min(word * 32 + lowest_bit(heads), limit) : limit;
}

KERNEL oclet_sort_tiles(TILE_PARAMETERS EXTRA_PARAMETERS) {
    DECLARE_MERGING;
    IF_SEGMENTED(MARK_STARTS((global uint *)segments);)
    if (STARTS_ARE_BAD)
        return;
    const stretch tile = begin_tile(&all);
    for (uint begin = tile.begin, end; begin < tile.end; begin = end) {
        end = find_segment_end(&all, begin, tile.end);
        bool goes_away = begin < tile.away_until || begin >= tile.away_from;
        if (end - begin > 1 || goes_away)
            sort_segment(&all, begin, end, goes_away);
    }
}

KERNEL oclet_merge_parts(MERGING_PARAMETERS, uint tiles, uint pass EXTRA_PARAMETERS) {
    DECLARE_MERGING;
    if (PASS_IS_IDLE || STARTS_ARE_BAD)
        return;
    for (uint number = get_group_id(0); number < 2 * tiles; number += get_num_groups(0)) {
        const border begin = find_border(&all, pass, tiles, number, false);
        const border end = find_border(&all, pass, tiles, number, true);
        if (borders_enclose(&all, pass, begin, end))
            merge_runs(pairs_either(begin.reads_spare, all.home, all.spare),
                       pairs_either(begin.reads_spare, all.spare, all.home), begin, end, all.how);
    }
}

#endif
