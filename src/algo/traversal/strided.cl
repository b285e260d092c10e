/* As tile.cl, for operands with any strides. */

/* Where an item is in each operand. Its number and its indices are found in the same way, as offsets. */
#define OFFSET_FIELD(name, type) WALK_OFFSET name;
typedef struct spot {
    EACH_WALKED(OFFSET_FIELD)
} spot;

#define FIND_OFFSET(name, type) walk_offset(turns, source->name##_steps),
INLINE spot spot_of(const tile_source *source, ulong index) {
    walk_turns turns = walk_locate(source->walk, index);
    spot at = {EACH_WALKED(FIND_OFFSET)};
    return at;
}

/* An operand's strides along the two fastest axes of the walk. */
#define STRIDE(name) ((WALK_OFFSET)source->name##_steps.s0)
#define SECOND_STRIDE(name)                                                                                            \
    ((WALK_OFFSET)(source->name##_steps.s1 + WALK_WIDTH(source->walk) * source->name##_steps.s0))

/* So many items further along those two. */
#define MOVE_OFFSET(name, type) at.name += x * STRIDE(name) + y * SECOND_STRIDE(name);
INLINE spot spot_moved(const tile_source *source, spot at, int x, int y) {
    EACH_WALKED(MOVE_OFFSET)
    return at;
}

#define FROM_INDEX(name, type) (long)at.name,
#define FROM_SPOT(name, type) name##_decode(source->name[at.name]),

INLINE ulong item_number(const tile_source *source, ulong index) {
    return spot_of(source, index).oclet_number;
}

INLINE ITEM item_at(const tile_source *source, spot at) {
    ulong number = at.oclet_number;
    return MAKE_ITEM(FROM_SPOT, true);
}

INLINE ITEM tile_item(const tile_source *source, ulong index) {
    return item_at(source, spot_of(source, index));
}

#define DEFINE_PUT(name, type)                                                                                         \
    INLINE void name##_put(const tile_source *source, global name##_stored *array, ulong index, type result) {         \
        array[spot_of(source, index).name] = name##_encode(result);                                                    \
    }
EACH_ITEM_OUTPUT(DEFINE_PUT)

#if PATH_CPU

/* Each stream's part of the tile is first brought together, in the cheapest way that its strides allow. The expression
 * then works on whole vectors, however they differ. */

INLINE bool is_in_one_row(const tile_source *source, ulong first, uint size) {
    walk_turns turns = walk_locate(source->walk, first);
    return turns.of[0] - turns.of[1] * WALK_WIDTH(source->walk) + size <= WALK_WIDTH(source->walk);
}

#define IS_CONTIGUOUS(name) (size == TILE && (in_one_row ? STRIDE(name) == 1 : walk_is_linear(source->name##_steps)))
#define GATHER(name, type)                                                                                             \
    name##_stored name[TILE];                                                                                          \
    if (IS_CONTIGUOUS(name)) {                                                                                         \
        EACH(k, TILE, 1) {                                                                                             \
            name[k] = (source->name + start.name)[k];                                                                  \
        }                                                                                                              \
    } else if (in_one_row && STRIDE(name) == 0) {                                                                      \
        EACH(k, TILE, 1) {                                                                                             \
            name[k] = source->name[start.name];                                                                        \
        }                                                                                                              \
    } else {                                                                                                           \
        VECTORIZE for (uint k = 0; k < TILE; k++) {                                                                    \
            name[k] = source->name[spot_of(source, (WALK_INDEX)first + min(k, size - 1)).name];                        \
        }                                                                                                              \
    }
#define VECTORIZE _Pragma("clang loop unroll(disable)")
#define FROM_GATHERED(name, type) name##_decode(name[k]),

INLINE void tile_load(const tile_source *source, ulong first, uint size, ITEM *items, uint *counts) {
    const spot start = spot_of(source, first);
    bool in_one_row = is_in_one_row(source, first, size);
    EACH_STREAM(GATHER)
    EACH(k, TILE, 1) {
        const spot at = spot_of(source, (WALK_INDEX)first + (k < size ? k : size - 1));
        ulong number = at.oclet_number;
        EVALUATE(k, FROM_GATHERED);
        counts[k] &= k < size;
    }
}

#define DEFINE_STORES(name, type)                                                                                      \
    INLINE void name##_store(const tile_source *source, global name##_stored *array, ulong first, uint size,           \
                             const type *results) {                                                                    \
        bool in_one_row = is_in_one_row(source, first, size);                                                          \
        if (IS_CONTIGUOUS(name)) {                                                                                     \
            global name##_stored *start = array + spot_of(source, first).name;                                         \
            EACH(k, TILE, 1) {                                                                                         \
                start[k] = name##_encode(results[k]);                                                                  \
            }                                                                                                          \
            return;                                                                                                    \
        }                                                                                                              \
        type kept[TILE];                                                                                               \
        EACH(k, TILE, 1) {                                                                                             \
            kept[k] = results[k];                                                                                      \
        }                                                                                                              \
        VECTORIZE for (uint k = 0; k < size; k++) {                                                                    \
            name##_put(source, array, (WALK_INDEX)first + k, kept[k]);                                                 \
        }                                                                                                              \
    }

#else

/* If PACK is over 1, no pack crosses the end of a row, and every stride along a row is 1 or 0. */
#define LOAD_PACK(name, type)                                                                                          \
    name##_pack name;                                                                                                  \
    if (PACK == 1 || STRIDE(name) != 0)                                                                                \
        name.whole = *(global const name##_carrier *)(source->name + start.name);                                      \
    else                                                                                                               \
        EACH(k, PACK, 1) {                                                                                             \
            name.items[k] = source->name[start.name];                                                                  \
        }
#define FROM_PACK(name, type) name##_decode(name.items[k]),

INLINE void pack_load(const tile_source *source, ulong index, int offset, ITEM *items, uint *counts) {
    const spot start = spot_of(source, index + offset);
    EACH_STREAM(LOAD_PACK)
    EACH(k, PACK, 1) {
        const spot at = spot_moved(source, start, k, 0);
        ulong number = at.oclet_number;
        EVALUATE(k, FROM_PACK);
    }
}

INLINE void tile_load(const tile_source *source, ulong first, uint size, ITEM *items, uint *counts) {
    EACH(slot, SLOTS, PACK) {
        uint place = lane_start() + slot_offset(slot);
        bool within = size == TILE || place < size;
        pack_load(source, first, within ? place : 0, items + slot, counts + slot);
        EACH(k, PACK, 1) {
            counts[slot + k] &= within;
        }
    }
}

#define DEFINE_STORES(name, type)                                                                                      \
    INLINE void name##_store_pack(const tile_source *source, global name##_stored *array, ulong index,                 \
                                  const type *results) {                                                               \
        STORE_PACK(name, array + spot_of(source, index).name, results);                                                \
    }                                                                                                                  \
    INLINE void name##_store(const tile_source *source, global name##_stored *array, ulong first, uint size,           \
                             const type *results) {                                                                    \
        EACH(slot, SLOTS, PACK) {                                                                                      \
            uint place = lane_start() + slot_offset(slot);                                                             \
            if (size == TILE || place < size)                                                                          \
                name##_store_pack(source, array, first + place, results + slot);                                       \
        }                                                                                                              \
    }

#endif
EACH_ITEM_OUTPUT(DEFINE_STORES)
