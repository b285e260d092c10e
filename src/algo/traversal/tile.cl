/* Loads and stores items where item n is element n of every operand. */

/* `offset` is added to the pointer rather than to `index`, so that a constant one can become part of the instruction.
 */
#define INPUT_ADDRESS(name, index, offset) (source->name + (index) + (offset))

/* A stream's element for that item, as it is stored. */
#define STORED_AT(name, index) (source->name[index])

#define LOAD_PACK(name, type)                                                                                          \
    name##_pack name;                                                                                                  \
    name.whole = *(global const name##_carrier *)INPUT_ADDRESS(name, index, offset);
#define FROM_PACK(name, type) name##_decode(name.items[k]),
#define FROM_MEMORY(name, type) name##_decode(*INPUT_ADDRESS(name, number, 0)),
#define LOAD_SPARE(name, type) name##_stored name = *INPUT_ADDRESS(name, first, 0);
#define FROM_MEMORY_OR_SPARE(name, type) name##_decode(within ? *INPUT_ADDRESS(name, start, slot_offset(slot)) : name),

INLINE ulong item_number(const tile_source *source, ulong index) {
    return index;
}

INLINE ITEM tile_item(const tile_source *source, ulong number) {
    return MAKE_ITEM(FROM_MEMORY, true);
}

/* Evaluates PACK items from index + offset, a multiple of that. Each count becomes 1 if its item passes any predicate,
 * and otherwise 0. */
INLINE void pack_load(const tile_source *source, ulong index, int offset, ITEM *items, uint *counts) {
    EACH_STREAM(LOAD_PACK)
    EACH(k, PACK, 1) {
        ulong number = index + offset + k;
        EVALUATE(k, FROM_PACK);
    }
}

/* The same for this lane's items of a tile that has `size` items, at least one. Those past its end count 0. */
INLINE void tile_load(const tile_source *source, ulong first, uint size, ITEM *items, uint *counts) {
    ulong start = first + lane_start();
    if (size == TILE) {
        EACH(slot, SLOTS, PACK) {
            pack_load(source, start, slot_offset(slot), items + slot, counts + slot);
        }
        return;
    }
    /* Slots past the end repeat the first item. The expression then needs no branch, so all the loads overlap. */
    EACH_STREAM(LOAD_SPARE)
    EACH(slot, SLOTS, 1) {
        bool within = slot_offset(slot) < (int)(size - lane_start());
        ulong number = within ? start + slot_offset(slot) : first;
        EVALUATE(slot, FROM_MEMORY_OR_SPARE);
        counts[slot] &= within;
    }
}

/* Each output that has an element for each item gets functions that store one item, a pack, and this lane's part of a
 * tile. */
#define DEFINE_STORES(name, type)                                                                                      \
    INLINE void name##_put(const tile_source *source, global name##_stored *array, ulong index, type result) {         \
        array[index] = name##_encode(result);                                                                          \
    }                                                                                                                  \
    INLINE void name##_store_pack(const tile_source *source, global name##_stored *array, ulong index,                 \
                                  const type *results) {                                                               \
        STORE_PACK(name, array + index, results);                                                                      \
    }                                                                                                                  \
    INLINE void name##_store(const tile_source *source, global name##_stored *array, ulong first, uint size,           \
                             const type *results) {                                                                    \
        global name##_stored *start = array + first + lane_start();                                                    \
        if (size == TILE) {                                                                                            \
            EACH(slot, SLOTS, PACK) {                                                                                  \
                STORE_PACK(name, start + slot_offset(slot), results + slot);                                           \
            }                                                                                                          \
            return;                                                                                                    \
        }                                                                                                              \
        EACH(slot, SLOTS, 1) {                                                                                         \
            if (slot_offset(slot) < (int)(size - lane_start()))                                                        \
                start[slot_offset(slot)] = name##_encode(results[slot]);                                               \
        }                                                                                                              \
    }
EACH_ITEM_OUTPUT(DEFINE_STORES)
