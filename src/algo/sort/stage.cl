/* Merges runs of keys in local memory. Each item finds its own share of the result by a binary search along the merge
 * path. On a GPU, ITEMS is odd, so that neighbours use different banks. */

typedef struct stage {
    KEY keys[GROUP * ITEMS + 1]; /* a merge reads one past the end of a run */
    ushort origins[WORDS ? GROUP * ITEMS : 1];
} stage;

/* Up to ITEMS places of the stage from `begin`, but none from `end` on. */
typedef struct share {
    uint end, begin;
    KEY keys[ITEMS];
    uint origins[ITEMS];
    uint left, lefts; /* where it starts in the left run of a merge, and a bit for each key that it takes from there */
} share;

INLINE void stage_key(local stage *staged, uint at, KEY key, uint origin) {
    staged->keys[at] = key;
    if (WORDS)
        staged->origins[at] = origin;
}

INLINE void stage_share(local stage *staged, const share *own) {
    FOR_ITEMS(i) {
        if (own->begin + i < own->end)
            stage_key(staged, own->begin + i, own->keys[i], own->origins[i]);
    }
}

/* Declares `left`: where the left run has got to when the merge of the runs from `first` to `middle` and from there to
 * `end` has filled all places before `place`. */
#define FIND_ON_MERGE_PATH(left, first, middle, end, place, KEY_AT)                                                    \
    uint left = max((first) + (end), (middle) + (place)) - (end);                                                      \
    for (uint high = min(middle, place), sum = (middle) + (place); left < high;) {                                     \
        uint probe = (left + high) / 2;                                                                                \
        bool too_far = precedes(KEY_AT(sum - 1 - probe), KEY_AT(probe), how);                                          \
        high = too_far ? probe : high;                                                                                 \
        left = too_far ? left : probe + 1;                                                                             \
    }

#define STAGED_KEY(at) staged->keys[at]

/* Takes this item's share of the merge of those two runs. */
INLINE void merge_share(local const stage *staged, share *own, uint first, uint middle, uint end, comparison how) {
    FIND_ON_MERGE_PATH(left, first, middle, end, own->begin, STAGED_KEY)
    uint right = middle + own->begin - left;
    KEY left_key = staged->keys[left], right_key = staged->keys[right];
    own->left = left;
    own->lefts = 0;
    FOR_ITEMS(i) {
        bool from_right = (right < end) & ((left >= middle) | precedes(right_key, left_key, how));
        uint taken = from_right ? right : left;
        own->keys[i] = from_right ? right_key : left_key;
        if (WORDS)
            own->origins[i] = staged->origins[min(taken, end - 1)];
        if (!IS_CONSISTENT)
            own->lefts |= (uint)!from_right << i;
        KEY next = staged->keys[min(taken + 1, end)];
        left += !from_right;
        right += from_right;
        left_key = from_right ? left_key : next;
        right_key = from_right ? next : right_key;
    }
}
