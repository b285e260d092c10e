/* A merge sort in local memory (stage.cl), for rows of at most GROUP * ITEMS keys. A group takes as many whole rows as
 * fit. Values move once, at the end, from the origin that each key carries. */

/* Sorts the item's part of the stage where it lies. */
INLINE void sort_share(local stage *staged, share *own, comparison how) {
    uint count = sub_sat(own->end, own->begin), ranks[ITEMS];
    FOR_ITEMS(i) {
        own->keys[i] = i < count ? staged->keys[own->begin + i] : KEY_MAX;
    }
    rank_keys(own->keys, count, how, ranks);
    FOR_ITEMS(i) {
        if (i < count)
            stage_key(staged, own->begin + ranks[i], own->keys[i], own->begin + i);
    }
    group_barrier();
}

/* The rows that a group holds. It goes to memory for `abreast` of them at once, which is either 1 or all. */
typedef struct load {
    pairs data;
    uint count, length, abreast;
} load;

/* The place that is moved in that turn. Neighbouring items have neighbouring turns. */
INLINE uint place_in_turn(const load *held, uint turn) {
    bool crosses = STRIDED && GROUP > 1 && turn < held->count;
    return crosses ? turn % held->abreast * held->length + turn / held->abreast : turn;
}

/* In place, so each word is read by the whole group before any item writes it. */
INLINE void permute_values(local const stage *staged, const load *held) {
    for (ulong word = 0; word < WORDS; word++) {
        WORD moving[ITEMS];
        FOR_ITEMS(i) {
            uint at = place_in_turn(held, i * GROUP + item_id());
            moving[i] = *word_at(held->data, staged->origins[min(at, held->count - 1)], word);
        }
        group_barrier();
        FOR_ITEMS(i) {
            uint at = place_in_turn(held, i * GROUP + item_id());
            if (at < held->count)
                *word_at(held->data, at, word) = moving[i];
        }
    }
}

KERNEL sort_short_rows(SORT_PARAMETERS, uint group_rows, uint abreast) {
    local stage staged;
    ulong own_row = get_group_id(0) * (ulong)group_rows;
    pairs data = USER_PAIRS(own_row * row_length);
    uint length = row_length, count = (uint)min((ulong)group_rows, rows - own_row) * length;
    const load held = {data, count, length, min((ulong)abreast, rows - own_row)};
    const comparison how = COMPARISON;

    FOR_ITEMS(i) {
        uint at = place_in_turn(&held, i * GROUP + item_id());
        staged.keys[at] = to_staged(*key_at(data, min(at, count - 1)), how);
    }
    group_barrier();

    uint sharers = (length + ITEMS - 1) / ITEMS, sharer = item_id() % sharers;
    uint row_begin = item_id() / sharers * length;
    share own;
    own.begin = row_begin + sharer * ITEMS;
    own.end = min(row_begin + length, count);
    sort_share(&staged, &own, how);

    for (uint width = 1; GROUP > 1 && width < sharers; width *= 2) {
        uint first = row_begin + (sharer & -(2 * width)) * ITEMS, middle = min(first + width * ITEMS, own.end);
        if (own.begin < own.end)
            merge_share(&staged, &own, first, middle, min(middle + width * ITEMS, own.end), how);
        group_barrier();
        stage_share(&staged, &own);
        group_barrier();
    }

    FOR_ITEMS(i) {
        uint at = place_in_turn(&held, i * GROUP + item_id());
        if (at < count)
            *key_at(data, at) = from_staged(staged.keys[at], how);
    }
    permute_values(&staged, &held);
}
