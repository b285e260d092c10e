/* With several outputs, an item is a struct of their values. */
#if OUTPUTS > 1
#define PART(item, name) ((item).name)
#else
#define PART(item, name) (item)
#endif

#define OUTPUT_PARAMETER(name, type) , OUTPUT(name)
#define OUTPUT_PARAMETERS EACH_ITEM_OUTPUT(OUTPUT_PARAMETER)
#define ARRAY_OF(name) OUTPUT_AS(name##_stored, name)

#if CROSSED

/* For an input that lies across the output, as in a transpose. A group has a rectangle of the walk's two fastest axes,
 * of up to columns.z x rows.z items. Both of those are divisors (walk.cl). Its rows are columns.w apart in local
 * memory. */

#define LIES_ACROSS(name) (SECOND_STRIDE(name) != 0 && abs(SECOND_STRIDE(name)) < abs(STRIDE(name)))
#define PUT_AT_SPOT(name, type) ARRAY_OF(name)[at.name] = name##_encode(PART(item, name));

#if PATH_CPU

/* Every stream is read in the order of its memory into rows of local memory, so the expression works on vectors. One
 * that lies across is read in strips of SQUARE columns, the last of which overlaps the one before. */
#define SQUARE 8
#define STAGE_STREAM(name, type)                                                                                       \
    local name##_stored name[STAGE_ITEMS];                                                                             \
    for (long y = 0; y < height && !LIES_ACROSS(name); y++) {                                                          \
        global const name##_stored *from = source->name + spot_moved(source, corner, 0, y).name;                       \
        for (long x = 0; x < width; x++)                                                                               \
            name[y * pitch + x] = from[x * STRIDE(name)];                                                              \
    }                                                                                                                  \
    for (int left = 0, strip = min(width, SQUARE); left < width && LIES_ACROSS(name); left += SQUARE) {                \
        long x = min(left, width - strip), y = 0;                                                                      \
        global const name##_stored *from = source->name + spot_moved(source, corner, x, 0).name;                       \
        STAGE_SQUARES(name, uchar)                                                                                     \
        STAGE_SQUARES(name, ushort)                                                                                    \
        STAGE_SQUARES(name, uint)                                                                                      \
        STAGE_SQUARES(name, ulong)                                                                                     \
        PLAIN_LOOP for (; y < height; y++) EACH(k, SQUARE, 1) {                                                        \
            if (k < strip)                                                                                             \
                (name + y * pitch + x)[k] = (from + y * SECOND_STRIDE(name))[k * (long)STRIDE(name)];                  \
        }                                                                                                              \
    }

/* Squares of neighbouring words are turned in registers. Each round of shuffles moves one bit of a word's index from
 * its lane to its vector. A narrower strip's vectors spill into the next rows, so it must leave some to be written. */
#define STAGE_SQUARES(name, word)                                                                                      \
    PLAIN_LOOP for (; sizeof *name == sizeof(word) && SECOND_STRIDE(name) == 1 && y + 2 * SQUARE - strip <= height;    \
                    y += SQUARE) {                                                                                     \
        typedef word##8 __attribute__((may_alias, aligned(1))) words;                                                  \
        word##8 square[SQUARE], next[SQUARE];                                                                          \
        EACH(k, SQUARE, 1) {                                                                                           \
            square[k] = *(global const words *)(from + y + min((int)k, strip - 1) * (long)STRIDE(name));               \
        }                                                                                                              \
        EACH(round, 3, 1) {                                                                                            \
            EACH(k, SQUARE / 2, 1) {                                                                                   \
                next[k] = (word##8)(square[2 * k].even, square[2 * k + 1].even);                                       \
                next[k + SQUARE / 2] = (word##8)(square[2 * k].odd, square[2 * k + 1].odd);                            \
            }                                                                                                          \
            EACH(k, SQUARE, 1) {                                                                                       \
                square[k] = next[k];                                                                                   \
            }                                                                                                          \
        }                                                                                                              \
        EACH(k, SQUARE, 1) {                                                                                           \
            *(local words *)(name + (y + k) * pitch + x) = square[k];                                                  \
        }                                                                                                              \
    }

#define FROM_STAGE(name, type) name##_decode((name + y * pitch)[x]),
#define EVALUATE_RECTANGLE                                                                                             \
    const long pitch = columns.w;                                                                                      \
    EACH_STREAM(STAGE_STREAM)                                                                                          \
    for (int y = 0; y < height; y++) {                                                                                 \
        for (int x = 0; x < width; x++) {                                                                              \
            const spot at = spot_moved(source, corner, x, y);                                                          \
            ulong number = at.oclet_number;                                                                            \
            ITEM item = MAKE_ITEM(FROM_STAGE, true);                                                                   \
            EACH_ITEM_OUTPUT(PUT_AT_SPOT)                                                                              \
        }                                                                                                              \
    }

#else

/* The rectangle's place with that count, by rows or, if `sides` is the rows and the result is read as .yx, by columns.
 */
INLINE int2 place_in_rectangle(uint slot, uint4 sides) {
    uint place = slot * GROUP + item_id(), line = divide(place, sides);
    return (int2)(place - line * sides.z, line);
}

#define IS_WITHIN(place) (place.x < width && place.y < height)
#define LOAD_SLOTS(name, place_of_slot)                                                                                \
    EACH(slot, SLOTS, 1) {                                                                                             \
        int2 place = place_of_slot;                                                                                    \
        if (IS_WITHIN(place))                                                                                          \
            name[slot] = source->name[spot_moved(source, corner, place.x, place.y).name];                              \
    }
#define BY_ROWS place_in_rectangle(slot, columns)
#define BY_COLUMNS place_in_rectangle(slot, rows).yx

/* A stream that lies across is read by columns, and turned in local memory. It may also be one of
 * the later outputs, which are written by rows. */
#define STAGED(name, place) stage.name[place.y * columns.w + place.x]
#define LOAD_STREAM(name, type)                                                                                        \
    name##_stored name[SLOTS];                                                                                         \
    if (LIES_ACROSS(name)) {                                                                                           \
        LOAD_SLOTS(name, BY_COLUMNS)                                                                                   \
    } else {                                                                                                           \
        LOAD_SLOTS(name, BY_ROWS)                                                                                      \
    }
#define TURN_STREAM(name, type)                                                                                        \
    EACH(slot, SLOTS, 1) {                                                                                             \
        int2 place = BY_COLUMNS;                                                                                       \
        if (LIES_ACROSS(name) && IS_WITHIN(place))                                                                     \
            STAGED(name, place) = name[slot];                                                                          \
    }                                                                                                                  \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                                      \
    EACH(slot, SLOTS, 1) {                                                                                             \
        int2 place = BY_ROWS;                                                                                          \
        if (LIES_ACROSS(name) && IS_WITHIN(place))                                                                     \
            name[slot] = STAGED(name, place);                                                                          \
    }                                                                                                                  \
    barrier(CLK_LOCAL_MEM_FENCE | (OUTPUTS > 1 ? CLK_GLOBAL_MEM_FENCE : 0));

#define STAGE_FIELD(name, type) name##_stored name[STAGE_ITEMS];
#define FROM_SLOT(name, type) name##_decode(name[slot]),
#define EVALUATE_RECTANGLE                                                                                             \
    local union { EACH_STREAM(STAGE_FIELD) } stage;                                                                    \
    EACH_STREAM(LOAD_STREAM)                                                                                           \
    EACH_STREAM(TURN_STREAM)                                                                                           \
    EACH(slot, SLOTS, 1) {                                                                                             \
        int2 place = BY_ROWS;                                                                                          \
        if (!IS_WITHIN(place))                                                                                         \
            continue;                                                                                                  \
        const spot at = spot_moved(source, corner, place.x, place.y);                                                  \
        ulong number = at.oclet_number;                                                                                \
        ITEM item = MAKE_ITEM(FROM_SLOT, true);                                                                        \
        EACH_ITEM_OUTPUT(PUT_AT_SPOT)                                                                                  \
    }

#endif

/* The first axis is cut into grid.x bands, each of grid.w rectangles across and grid.y down. A band is finished before
 * the next, so that memory which two rectangles share is still in the cache. grid.z is the size of the second axis. */
KERNEL oclet_evaluate_rectangles(TRAVERSAL_PARAMETERS, uint4 columns, uint4 rows,
                                 ulong4 grid OUTPUT_PARAMETERS EXTRA_PARAMETERS) {
    const tile_source opened = TILE_SOURCE, *source = &opened;
    WALK_INDEX group = get_group_id(0), row = group / (WALK_INDEX)grid.w, band = row / (WALK_INDEX)grid.y;
    WALK_INDEX layer = band / (WALK_INDEX)grid.x, top = (row - band * (WALK_INDEX)grid.y) * rows.z;
    WALK_INDEX left = (group + (band - layer * (WALK_INDEX)grid.x - row) * (WALK_INDEX)grid.w) * columns.z;
    if (left >= WALK_WIDTH(walk))
        return;
    int width = min(WALK_WIDTH(walk) - left, (WALK_INDEX)columns.z);
    int height = min((WALK_INDEX)grid.z - top, (WALK_INDEX)rows.z);
    const spot corner = spot_of(source, (layer * grid.z + top) * WALK_WIDTH(walk) + left);
    EVALUATE_RECTANGLE
}

#else

#if OUTPUTS == 1
#define STORE_TILE(name, type) name##_store(&source, ARRAY_OF(name), first, TILE, items);
#else
#define STORE_TILE(name, type)                                                                                         \
    type name[SLOTS];                                                                                                  \
    EACH_SLOT(slot) {                                                                                                  \
        name[slot] = PART(items[slot], name);                                                                          \
    }                                                                                                                  \
    name##_store(&source, ARRAY_OF(name), first, TILE, name);
#endif
#define PUT_ITEM(name, type) name##_put(&source, ARRAY_OF(name), index, PART(item, name));

#if STRIDED
#define STRIPES_PARAMETER , uint4 stripes
#else
#define STRIPES_PARAMETER
#endif

/* A group for each TILES tiles. Strided items are cut into stripes.z stripes of stripes.w groups, which advance
 * together, so that an input that they all repeat is read from memory once. */
KERNEL oclet_evaluate_tiles(TRAVERSAL_PARAMETERS STRIPES_PARAMETER OUTPUT_PARAMETERS EXTRA_PARAMETERS) {
    tile_source source = TILE_SOURCE;
    ulong group = get_group_id(0);
#if STRIDED
    uint step = divide((uint)group, stripes);
    group = stripes.z > 1 ? ((uint)group - step * stripes.z) * stripes.w + step : group;
#endif
    ulong first = group * (TILES * TILE);
    if (STRIDED && first >= count)
        return;
    for (uint turn = 0; tile_size(count, first) == TILE; first += TILE) {
        ITEM items[SLOTS];
        uint counts[SLOTS], has_missed = false;
        tile_source hurried = source;
        hurried.has_missed = &has_missed;
#if PATH_CPU && HAS_TABLES && !STRIDED
        EACH_SLOT(slot) {
            items[slot] = tile_item(&hurried, first + slot);
        }
#else
        tile_load(&hurried, first, TILE, items, counts);
#endif
        PLAIN_LOOP for (uint slot = 0; HAS_TABLES && has_missed && slot < SLOTS; slot++) {
            tile_item(&source, first + lane_start() + slot_offset(slot));
        }
        EACH_ITEM_OUTPUT(STORE_TILE)
        if (++turn == TILES)
            return;
    }
    /* tile_load would read the first item in other lanes too, while its own lane may be writing it. */
    for (ulong index = first + item_id(); index < count; index += GROUP) {
        ITEM item = tile_item(&source, index);
        EACH_ITEM_OUTPUT(PUT_ITEM)
    }
}

#endif
