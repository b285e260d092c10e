/* Where segments start. run_boundaries has a bit for each of RUN + 1 items from `index`, which is set if the item is
 * the first of a segment. The place past the last item counts as one. `is_whole` says that the run is in a full tile.
 */

#if SEGMENTED == BY_LENGTH

/* How many items of its segment come before this one. */
INLINE WALK_INDEX segment_position(const tile_source *source, ulong index) {
    walk_turns turns = walk_locate(source->segments, index);
    return turns.of[0] - turns.of[1] * WALK_WIDTH(source->segments);
}

INLINE uint run_boundaries(const tile_source *source, ulong index, bool is_whole) {
    WALK_INDEX length = WALK_WIDTH(source->segments), position = segment_position(source, index);
    WALK_INDEX left = position ? length - position : 0;
    uint boundaries = 0;
    EACH(k, RUN + 1, 1) {
        boundaries |= (uint)(left == 0) << k;
        left = (left == 0 ? length : left) - 1;
    }
    return boundaries;
}

#elif SEGMENTED == BY_KEYS

#define KEY_STORED JOIN(KEYS, _stored)

INLINE KEY_STORED key_at(const tile_source *source, ulong index) {
    return STORED_AT(KEYS, index);
}

/* As in a sort, NaNs equal each other. */
INLINE bool keys_differ(KEY_STORED first, KEY_STORED second) {
    KEY a = JOIN(KEYS, _decode)(first), b = JOIN(KEYS, _decode)(second);
#if KEY_CHANNELS == 1
    return (a != b) & ((a == a) | (b == b));
#else
    return any((a != b) & ((a == a) | (b == b)));
#endif
}

/* A run's keys, with one more at each end. The first and the last key of all stand in for those beyond them. */
INLINE void run_keys(const tile_source *source, ulong index, bool is_whole, KEY_STORED *keys) {
    ulong last = source->count - 1;
    keys[0] = key_at(source, is_whole ? index - (index > 0) : min(sub_sat(index, 1ul), last));
    keys[RUN + 1] = key_at(source, is_whole ? index + RUN - (index + RUN > last) : min(index + RUN, last));
    if (!STRIDED && is_whole) {
        EACH(start, RUN, PACK) {
            JOIN(KEYS, _pack) pack;
            pack.whole = *(global const JOIN(KEYS, _carrier) *)(source->KEYS + index + start);
            EACH(k, PACK, 1) {
                keys[1 + start + k] = pack.items[k];
            }
        }
    } else {
        EACH(k, RUN, 1) {
            keys[1 + k] = key_at(source, min(index + k, last));
        }
    }
}

INLINE uint run_boundaries(const tile_source *source, ulong index, bool is_whole) {
    KEY_STORED keys[RUN + 2];
    run_keys(source, index, is_whole, keys);
    uint boundaries = (index == 0) | (source->count - index <= RUN ? 1u << (uint)(source->count - index) : 0);
    EACH(k, RUN + 1, 1) {
        boundaries |= (uint)keys_differ(keys[k], keys[k + 1]) << k;
    }
    return boundaries;
}

#elif SEGMENTED == BY_BITS

INLINE uint run_boundaries(const tile_source *source, ulong index, bool is_whole) {
    global const uint *words = source->segments + min(index, source->count) / 32;
    return (uint)(upsample(words[1], words[0]) >> index % 32);
}

#endif

#if SEGMENTED && SEGMENTED <= BY_BITS

/* The boundaries of each of this lane's runs. */
INLINE void tile_boundaries(const tile_source *source, ulong first, uint size, uint *boundaries) {
    if (size == TILE) {
        EACH(row, ROWS, 1) {
            boundaries[row] = run_boundaries(source, first + lane_start() + slot_offset(row * RUN), true);
        }
        return;
    }
    EACH(row, ROWS, 1) {
        boundaries[row] = run_boundaries(source, first + lane_start() + slot_offset(row * RUN), false);
    }
}

/* Whether a slot is the first of its segment, or the last. */
#define STARTS_SEGMENT(boundaries, slot) ((boundaries)[(slot) / RUN] >> (slot) % RUN & 1)
#define ENDS_SEGMENT(boundaries, slot) ((boundaries)[(slot) / RUN] >> ((slot) % RUN + 1) & 1)

/* An exclusive scan has no use for a segment's last item, so there the next segment starts with it, as the identity. */
INLINE void mark_segments(const uint *boundaries, accumulator *values) {
    EACH(slot, SLOTS, 1) {
        values[slot].restarts = INCLUSIVE ? STARTS_SEGMENT(boundaries, slot) : ENDS_SEGMENT(boundaries, slot);
        values[slot].value = values[slot].restarts && !INCLUSIVE ? partial_identity() : values[slot].value;
    }
}

#define MARK_TILE(source, first, size, values)                                                                         \
    uint boundaries[ROWS];                                                                                             \
    tile_boundaries(source, first, size, boundaries);                                                                  \
    mark_segments(boundaries, values)
#else
#define MARK_TILE(source, first, size, values)
#endif
