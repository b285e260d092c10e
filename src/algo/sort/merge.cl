/* A merge sort in local memory, for rows of at most GROUP * ITEMS keys. A group takes as many whole rows as fit.
 *
 * Each item sorts ITEMS keys of a row in its registers. Then runs are merged in pairs, each item finding its own part
 * of the result by a binary search along the merge path. On a GPU, ITEMS is odd, so that neighbours use different
 * banks. Values move once, at the end, from the origin that each key carries. */

typedef struct stage {
    KEY keys[GROUP * ITEMS + 1]; /* a merge reads one past the end of a run */
    ushort origins[WORDS ? GROUP * ITEMS : 1];
} stage;

/* An item's part of a row: up to ITEMS places of the stage from `begin`. Past the last row it is empty. */
typedef struct share {
    uint row_end, begin;
    KEY keys[ITEMS];
    uint origins[ITEMS];
} share;

/* For a key that has been through to_ordered and the flip. A float that was flipped for a descending sort is its own
 * negative. */
INLINE KEY staged_order(KEY key, KEY compared) {
    const KEY sign = ~(KEY_MAX >> 1);
    return FLOAT_KEYS ? order_of(key ^ sign, sign) : key & compared;
}

INLINE bool precedes(KEY a, KEY b, KEY compared) {
    return staged_order(a, compared) < staged_order(b, compared);
}

INLINE void stage_key(local stage *staged, uint at, KEY key, uint origin) {
    staged->keys[at] = key;
    if (WORDS)
        staged->origins[at] = origin;
}

/* Sorts the item's part of the stage where it lies: a key's rank is the number of keys that go before it. */
INLINE void sort_share(local stage *staged, share *own, KEY compared) {
    uint count = sub_sat(own->row_end, own->begin), ranks[ITEMS];
    uint places[ITEMS]; // in place of `i`, which a CPU's compiler would widen to 64 bits in its vectors
    FOR_ITEMS(i) {
        own->keys[i] = i < count ? staged->keys[own->begin + i] : KEY_MAX;
        ranks[i] = 0;
        places[i] = i;
    }
    FOR_ITEMS(other) {
        if (GROUP == 1 && other == count)
            break;
        KEY rival = staged_order(own->keys[other], compared);
        FOR_ITEMS(i) {
            KEY key = staged_order(own->keys[i], compared);
            ranks[i] += (rival < key) | ((rival == key) & (places[other] < places[i]));
        }
    }
    FOR_ITEMS(i) {
        if (i < count)
            stage_key(staged, own->begin + ranks[i], own->keys[i], own->begin + i);
    }
    group_barrier();
}

INLINE void stage_share(local stage *staged, const share *own) {
    group_barrier();
    FOR_ITEMS(i) {
        if (own->begin + i < own->row_end)
            stage_key(staged, own->begin + i, own->keys[i], own->origins[i]);
    }
    group_barrier();
}

/* Takes this item's part of the merge of the two runs, of up to `run` keys each, that start at `first`. */
INLINE void merge_share(local const stage *staged, share *own, uint first, uint run, KEY compared) {
    uint middle = min(first + run, own->row_end), end = min(middle + run, own->row_end);
    uint sum = middle + own->begin; // of the two places where this item starts to read
    uint left = max(first + end, sum) - end, high = min(middle, own->begin);
    while (left < high) {
        uint probe = (left + high) / 2;
        bool too_far = precedes(staged->keys[sum - 1 - probe], staged->keys[probe], compared);
        high = too_far ? probe : high;
        left = too_far ? left : probe + 1;
    }

    uint right = sum - left;
    KEY left_key = staged->keys[left], right_key = staged->keys[right];
    FOR_ITEMS(i) {
        bool from_right = (right < end) & ((left >= middle) | precedes(right_key, left_key, compared));
        uint taken = from_right ? right : left;
        own->keys[i] = from_right ? right_key : left_key;
        if (WORDS)
            own->origins[i] = staged->origins[min(taken, end - 1)];
        KEY next = staged->keys[min(taken + 1, end)];
        left += !from_right;
        right += from_right;
        left_key = from_right ? left_key : next;
        right_key = from_right ? next : right_key;
    }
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

KERNEL sort_short_rows(SORT_PARAMETERS, uint group_rows) {
    local stage staged;
    ulong own_row = get_group_id(0) * (ulong)group_rows;
    pairs data = USER_PAIRS(own_row * row_length);
    uint length = row_length, count = (uint)min((ulong)group_rows, rows - own_row) * length;
    load held = {data, count, length, 1};
#if STRIDED
    held.abreast = min((ulong)bundle, rows - own_row);
#endif
    KEY compared = low_bits(key_bits);

    FOR_ITEMS(i) {
        uint at = place_in_turn(&held, i * GROUP + item_id());
        staged.keys[at] = to_ordered(*key_at(data, min(at, count - 1))) ^ flip;
    }
    group_barrier();

    uint sharers = (length + ITEMS - 1) / ITEMS, sharer = item_id() % sharers;
    uint row_begin = item_id() / sharers * length;
    share own;
    own.begin = row_begin + sharer * ITEMS;
    own.row_end = min(row_begin + length, count);
    sort_share(&staged, &own, compared);

    for (uint width = 1; GROUP > 1 && width < sharers; width *= 2) {
        if (own.begin < own.row_end)
            merge_share(&staged, &own, row_begin + (sharer & -(2 * width)) * ITEMS, width * ITEMS, compared);
        stage_share(&staged, &own);
    }

    FOR_ITEMS(i) {
        uint at = place_in_turn(&held, i * GROUP + item_id());
        if (at < count)
            *key_at(data, at) = to_ordered(staged.keys[at] ^ flip);
    }
    permute_values(&staged, &held);
}
