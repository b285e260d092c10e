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

#define STORED_AT(name, index) (source->name[spot_of(source, index).name])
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

#define SHORT_COPY 8

/* Runs the statement for each part of `size` items from `first` that lies in one row. It starts `done` items in, has
 * `part` items, and its first is at `offset` in the operand. Two axes need no division after the first. */
#define EACH_PART(name, statement)                                                                                     \
    WALK_INDEX width = WALK_WIDTH(source->walk);                                                                       \
    const walk_turns turns = walk_locate(source->walk, first);                                                         \
    WALK_INDEX column = turns.of[0] - turns.of[1] * width;                                                             \
    WALK_OFFSET offset = walk_offset(turns, source->name##_steps), row = offset - column * STRIDE(name);               \
    bool is_linear = walk_is_linear(source->name##_steps) || width == 0;                                               \
    for (uint done = 0, part = is_linear ? size : min(width - column, (WALK_INDEX)size);;) {                           \
        statement;                                                                                                     \
        if ((done += part) == size)                                                                                    \
            break;                                                                                                     \
        part = min(width, (WALK_INDEX)(size - done));                                                                  \
        offset = row = WALK_IS_PLANE(source->walk) ? row + SECOND_STRIDE(name) : spot_of(source, first + done).name;   \
    }

/* Whether it is a row or a column that is broadcast to a matrix whose rows each fit in one vector. */
#define REPEATS_IN_SHORT_ROWS(name)                                                                                    \
    (WALK_IS_PLANE(source->walk) && WALK_WIDTH(source->walk) - 1 < SHORT_COPY &&                                       \
     (STRIDE(name) == 0 || SECOND_STRIDE(name) == 0))

/* These move whole vectors where they can. So `to` has room for SHORT_COPY more, and a copy's last vector overlaps the
 * one before. */
#define DEFINE_GATHER(name, type)                                                                                      \
    INLINE void name##_gather_part(name##_stored *to, global const name##_stored *from, long stride, uint count) {     \
        if (stride == 0) {                                                                                             \
            name##_stored value = *from;                                                                               \
            PLAIN_LOOP for (ulong at = 0; at < count; at += SHORT_COPY) EACH(k, SHORT_COPY, 1) {                       \
                (to + at)[k] = value;                                                                                  \
            }                                                                                                          \
        } else if (stride == 1 && count >= SHORT_COPY) {                                                               \
            PLAIN_LOOP for (uint next = 0; next < count; next += SHORT_COPY) {                                         \
                ulong at = min(next, count - SHORT_COPY);                                                              \
                name##_stored values[SHORT_COPY];                                                                      \
                EACH(k, SHORT_COPY, 1) {                                                                               \
                    values[k] = (from + at)[k];                                                                        \
                }                                                                                                      \
                EACH(k, SHORT_COPY, 1) {                                                                               \
                    (to + at)[k] = values[k];                                                                          \
                }                                                                                                      \
            }                                                                                                          \
        } else {                                                                                                       \
            PLAIN_LOOP for (long at = 0; at < count; at++) {                                                           \
                to[at] = from[at * stride];                                                                            \
            }                                                                                                          \
        }                                                                                                              \
    }                                                                                                                  \
    INLINE void name##_repeat(const tile_source *source, ulong first, uint size, name##_stored *to) {                  \
        const walk_turns turns = walk_locate(source->walk, first);                                                     \
        long width = WALK_WIDTH(source->walk), column = turns.of[0] - turns.of[1] * width;                             \
        global const name##_stored *row = source->name + (long)turns.of[1] * SECOND_STRIDE(name);                      \
        name##_stored values[SHORT_COPY];                                                                              \
        if (STRIDE(name) == 0) {                                                                                       \
            PLAIN_LOOP for (long at = 0, next = width - column; at < size; at = next, next += width) {                 \
                name##_gather_part(to + at, row, 0, SHORT_COPY);                                                       \
                row += SECOND_STRIDE(name);                                                                            \
            }                                                                                                          \
            return;                                                                                                    \
        }                                                                                                              \
        PLAIN_LOOP for (uint k = 0; k < SHORT_COPY; k++) {                                                             \
            values[k] = row[column * STRIDE(name)];                                                                    \
            column = column + 1 < width ? column + 1 : 0;                                                              \
        }                                                                                                              \
        PLAIN_LOOP for (long at = 0; at < size; at += SHORT_COPY / (uint)width * width) EACH(k, SHORT_COPY, 1) {       \
            (to + at)[k] = values[k];                                                                                  \
        }                                                                                                              \
    }                                                                                                                  \
    INLINE void name##_gather(const tile_source *source, ulong first, uint size, name##_stored *to) {                  \
        if (REPEATS_IN_SHORT_ROWS(name)) {                                                                             \
            name##_repeat(source, first, size, to);                                                                    \
        } else {                                                                                                       \
            EACH_PART(name, name##_gather_part(to + done, source->name + offset, STRIDE(name), part))                  \
        }                                                                                                              \
        PLAIN_LOOP for (uint at = size; at < TILE; at++) {                                                             \
            to[at] = to[size - 1];                                                                                     \
        }                                                                                                              \
    }
EACH_STREAM(DEFINE_GATHER)

#define GATHER(name, type)                                                                                             \
    name##_stored name[TILE + SHORT_COPY];                                                                             \
    name##_gather(source, first, size, name);
#define FROM_GATHERED(name, type) name##_decode(name[k]),

/* Slots past the end repeat the last item. */
INLINE void tile_load(const tile_source *source, ulong first, uint size, ITEM *items, uint *counts) {
    EACH_STREAM(GATHER)
    EACH_SLOT(k) {
        const spot at = spot_of(source, (WALK_INDEX)first + (k < size ? k : size - 1));
        ulong number = at.oclet_number;
        EVALUATE(k, FROM_GATHERED);
        counts[k] &= k < size;
    }
}

#define DEFINE_STORES(name, type)                                                                                      \
    INLINE void name##_store_part(global name##_stored *to, long stride, const type *results, uint count) {            \
        if (stride == 1 && count == TILE) {                                                                            \
            EACH_SLOT(k) {                                                                                             \
                to[k] = name##_encode(results[k]);                                                                     \
            }                                                                                                          \
            return;                                                                                                    \
        }                                                                                                              \
        for (long at = 0; at < count; at++)                                                                            \
            to[at * stride] = name##_encode(results[at]);                                                              \
    }                                                                                                                  \
    INLINE void name##_store(const tile_source *source, global name##_stored *array, ulong first, uint size,           \
                             const type *results) {                                                                    \
        EACH_PART(name, name##_store_part(array + offset, STRIDE(name), results + done, part))                         \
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
