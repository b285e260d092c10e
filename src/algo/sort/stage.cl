/* Merges runs of keys in local memory. Each item finds its own share of the result by a binary search along the merge
 * path. On a GPU, ITEMS is odd, so that neighbours use different banks. */

/* A merge reads up to ITEMS places past the end of a run. A group of one item makes none. */
#define STAGE_PLACES ((GROUP + (GROUP > 1)) * ITEMS)

typedef struct stage {
    KEY keys[STAGE_PLACES];
    ushort origins[WORDS ? STAGE_PLACES : 1];
} stage;

/* Up to ITEMS places of the stage from `begin`, but none from `end` on. */
typedef struct share {
    uint end, begin;
    KEY keys[ITEMS];
    uint origins[ITEMS];
    uint left, left_end; /* where a merge was in its left run before ITEMS steps, and after */
} share;

INLINE void stage_key(local stage *staged, size_t at, KEY key, uint origin) {
    staged->keys[at] = key;
    if (WORDS)
        staged->origins[at] = origin;
}

INLINE void stage_share(local stage *staged, const share *own) {
    FOR_ITEMS(i) {
        if ((int)i < (int)(own->end - own->begin))
            stage_key(staged, (size_t)own->begin + i, own->keys[i], own->origins[i]);
    }
}

/* Declares `left`: where the left run has got to when the merge of the runs from `first` to `middle` and from there to
 * `end` has filled all places before `place`. A step tries the centre of the range, and `aside` more keys to each side,
 * whose reads overlap. */
#define FIND_ON_MERGE_PATH(left, first, middle, end, place, aside, KEY_AT)                                             \
    uint left = max((first) + (end), (middle) + (place)) - (end);                                                      \
    for (uint high = min(middle, place), sum = (middle) + (place); left < high;) {                                     \
        const uint centre = (left + high) / 2, spacing = (high - left) / (2 * (aside) + 2);                            \
        UNROLL for (int side = -(aside); side <= (aside); side++) {                                                    \
            uint probe = centre + side * spacing;                                                                      \
            bool too_far = precedes(KEY_AT(sum - 1 - probe), KEY_AT(probe), how);                                      \
            high = too_far && (side == -(aside) || probe < high) ? probe : high;                                       \
            left = too_far ? left : probe + 1;                                                                         \
        }                                                                                                              \
    }

#define STAGED_KEY(at) staged->keys[at]
#define KEY_AT_BYTE(offset) (*(local const KEY *)((local const char *)staged->keys + (offset)))

/* Takes this item's share of the merge of those two runs. It counts in bytes, which spares a GPU a shift a step. */
INLINE void merge_share(local const stage *staged, share *own, uint first, uint middle, uint end, comparison how) {
    const uint size = sizeof(KEY);
    FIND_ON_MERGE_PATH(found, first, middle, end, own->begin, 0, STAGED_KEY)
    uint left = found * size, right = (middle + own->begin - found) * size;
    KEY left_key = KEY_AT_BYTE(left), right_key = KEY_AT_BYTE(right);
    FOR_ITEMS(i) {
        bool from_right = (right < end * size) & ((left >= middle * size) | precedes(right_key, left_key, how));
        own->keys[i] = from_right ? right_key : left_key;
        if (WORDS)
            own->origins[i] = staged->origins[(from_right ? right : left) / size];
        if (from_right)
            right += size, right_key = KEY_AT_BYTE(right);
        else
            left += size, left_key = KEY_AT_BYTE(left);
    }
    own->left = found;
    own->left_end = left / size;
}
