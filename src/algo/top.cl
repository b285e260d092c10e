/* The first few items of each line. An entry is an item's key and its place in the line. No two are equal, so they may
 * be met in any order, and the least is the best. */

#define BATCH 8
#define BATCH_LEVELS 3
#define CAPACITY (1 << LEVELS)

#if WIDE_KEYS
#define ENTRY ulong2
#define MAKE_ENTRY(key, place) ((ulong2)(key, (ulong)(place)))
#define PLACE_OF(entry) ((uint)(entry).y)
#define PRECEDES(a, b) (((a).x < (b).x) | (((a).x == (b).x) & ((a).y < (b).y)))
#else
#define ENTRY ulong
#define MAKE_ENTRY(key, place) upsample(key, place)
#define PLACE_OF(entry) ((uint)(entry))
#define PRECEDES(a, b) ((a) < (b))
#endif
#define NO_ENTRY ((ENTRY)(ULONG_MAX))

INLINE KEY key_of(ITEM item, ulong flip) {
#if FLOAT_KEYS
    return order_of(to_ordered(JOIN(as_, KEY)(item)), (KEY)flip);
#else
    return order_of((KEY)item, (KEY)flip);
#endif
}

/* The index of a line's first item. Its others follow `width` apart. */
INLINE ulong line_start(ulong line, uint length, ulong width) {
    return width == 1 ? line * length : line / width * width * (length - 1) + line;
}

#define TOP_PARAMETERS                                                                                                 \
    uint length, ulong width, OUTPUT(out), WALK out_walk, STEPS out_steps, OUTPUT(indices), WALK index_walk,           \
        STEPS index_steps, uint index_bytes

/* Results are numbered line by line. The item is made again, as a key has lost a zero's sign and a NaN's bits. */
#define STORE_TOP(result, line, place)                                                                                 \
    do {                                                                                                               \
        STORE_ITEM(result, tile_item(&source, line_start(line, length, width) + (place)*width));                       \
        if (index_bytes == sizeof(uint))                                                                               \
            OUTPUT_AS(uint, indices)[walk_find(index_walk, index_steps, result)] = place;                              \
        else if (index_bytes == sizeof(ulong))                                                                         \
            OUTPUT_AS(ulong, indices)[walk_find(index_walk, index_steps, result)] = place;                             \
    } while (false)

#if HAS_OUT
INLINE OUT top_output(ITEM item, global uint *faults, ulong result) {
#if CHECKS_RESULTS
    if (!FITS(ITEM, item, OUT))
        fault_note(faults, FAULT_RESULT, result);
#endif
    return CONVERT(OUT, item);
}
#define STORE_ITEM(result, item)                                                                                       \
    OUT_ARRAY[walk_find(out_walk, out_steps, result)] = out_encode(top_output(item, FAULTS, result))
#else
#define STORE_ITEM(result, item)
#endif

INLINE void order_pair(ENTRY *entries, uint first, uint second) {
    ENTRY a = entries[first], b = entries[second];
    bool swaps = PRECEDES(b, a);
    entries[first] = swaps ? b : a;
    entries[second] = swaps ? a : b;
}

/* Bitonic networks keep the entries in registers, and bound the cost of items that come in the worst order. */
INLINE void sort_batch(ENTRY *batch) {
    EACH(level, BATCH_LEVELS, 1) EACH(turn, BATCH_LEVELS, 1) EACH(at, BATCH, 1) {
        uint other = at ^ (turn == 0 ? (2u << level) - 1 : 1u << level >> turn);
        if (at < other)
            order_pair(batch, at, other);
    }
}

/* Both are sorted. */
INLINE void merge_batch(ENTRY *best, const ENTRY *batch) {
    EACH(at, BATCH, 1) {
        ENTRY kept = best[CAPACITY - 1 - at];
        best[CAPACITY - 1 - at] = PRECEDES(batch[at], kept) ? batch[at] : kept;
    }
    EACH(level, LEVELS, 1) EACH(at, CAPACITY, 1) {
        uint other = at ^ (CAPACITY / 2 >> level);
        if (at < other)
            order_pair(best, at, other);
    }
}

INLINE void offer_batch(ENTRY *best, ENTRY *batch) {
    bool improves = false;
    EACH(at, BATCH, 1) {
        improves |= PRECEDES(batch[at], best[CAPACITY - 1]);
    }
    if (improves) {
        sort_batch(batch);
        merge_batch(best, batch);
    }
}

/* The padding spreads one list's entries over the banks of local memory. */
#define LISTED(list, rank) lists[(rank) * (GROUP + 1) + (list)]

/* Leaves in each of the first `group_lines` lists the best of all those that are a multiple of that further on. */
INLINE void merge_lists(local ENTRY *lists, uint group_lines) {
#if GROUP > 1
    for (uint distance = GROUP / 2;; distance /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (distance < group_lines)
            break;
        if (item_id() < distance) {
            ENTRY best[CAPACITY], batch[BATCH];
            EACH(rank, CAPACITY, 1) {
                best[rank] = LISTED(item_id(), rank);
            }
            PLAIN_LOOP for (uint first = 0; first < CAPACITY; first += BATCH) {
                EACH(at, BATCH, 1) {
                    batch[at] = LISTED(item_id() + distance, first + at);
                }
                merge_batch(best, batch);
            }
            EACH(rank, CAPACITY, 1) {
                LISTED(item_id(), rank) = best[rank];
            }
        }
    }
#endif
}

/* Divides by a power of two. A real division would cost a GPU as much as a short line does. */
#define OVER_POWER(value, power) ((value) >> (31 - clz(power)))

/* A group takes one chunk of each of several lines, with `strands` of its work-items taking turns along each. A line
 * here has `extent` items, or so many entries of `earlier` if that is given. The best of each chunk go to `later` if
 * that is given, and otherwise they are the results. */
KERNEL oclet_top_chunks(TRAVERSAL_PARAMETERS, ulong lines, uint4 wanted, ulong flip, uint extent, uint chunk_length,
                        uint chunks, uint given_strands, global const void *earlier, global void *later,
                        TOP_PARAMETERS EXTRA_PARAMETERS) {
    local ENTRY lists[CAPACITY * (GROUP + 1)];
    tile_source source = TILE_SOURCE;
    const uint strands = GROUP == 1 ? 1 : given_strands, id = GROUP == 1 ? 0 : item_id();
    const uint group_lines = OVER_POWER(GROUP, strands);
    const bool is_along = width == 1 || earlier;
    const uint own_line = is_along ? OVER_POWER(id, strands) : id & (group_lines - 1);
    const uint strand = is_along ? id & (strands - 1) : OVER_POWER(id, group_lines);
    const ulong blocks = OVER_POWER(lines + group_lines - 1, group_lines);
    const uint chunk = chunks == 1 ? 0 : (uint)(get_group_id(0) / blocks);
    const ulong first_line = (get_group_id(0) - chunk * blocks) * group_lines, line = first_line + own_line;
    const ulong start = earlier ? line * extent : line_start(line, length, width);
    const uint end = line < lines ? min(extent, (chunk + 1) * chunk_length) : 0;

    ENTRY best[CAPACITY], batch[BATCH];
    EACH(rank, CAPACITY, 1) {
        best[rank] = NO_ENTRY;
    }
    for (uint first = chunk * chunk_length + strand; first < end; first += BATCH * strands) {
        if (earlier) {
            EACH(at, BATCH, 1) {
                uint place = first + at * strands;
                batch[at] = place < end ? ((global const ENTRY *)earlier)[start + place] : NO_ENTRY;
            }
        } else if (width == 1 && first + (BATCH - 1) * strands < end) {
            EACH(at, BATCH, 1) {
                ITEM item = tile_item(&source, start + first + at * strands);
                batch[at] = MAKE_ENTRY(key_of(item, flip), first + at * strands);
            }
        } else {
            EACH(at, BATCH, 1) {
                uint place = first + at * strands;
                ITEM item = tile_item(&source, start + min(place, end - 1) * width);
                batch[at] = place < end ? MAKE_ENTRY(key_of(item, flip), place) : NO_ENTRY;
            }
        }
        offer_batch(best, batch);
    }
    EACH(rank, CAPACITY, 1) {
        LISTED(strand * group_lines + own_line, rank) = best[rank];
    }
    merge_lists(lists, group_lines);

    /* Neighbouring work-items store neighbouring results. */
    const uint results = (uint)min(lines - first_line, (ulong)group_lines) * wanted.z;
    PLAIN_LOOP for (uint at = id; at < results; at += GROUP) {
        uint list = GROUP == 1 ? 0 : divide(at, wanted), rank = at - list * wanted.z;
        ENTRY entry = LISTED(list, rank);
        if (later)
            ((global ENTRY *)later)[((first_line + list) * chunks + chunk) * wanted.z + rank] = entry;
        else
            STORE_TOP(first_line * wanted.z + at, first_line + list, PLACE_OF(entry));
    }
}

/* The rest come before, between and after sorts, for more results than a list holds. */

/* The best key of each block of a line. Neighbouring work-items take blocks that are neighbours in memory. */
KERNEL oclet_top_blocks(TRAVERSAL_PARAMETERS, ulong lines, ulong flip, uint length, ulong width, uint block_length,
                        uint blocks, global KEY *keys, global uint *numbers EXTRA_PARAMETERS) {
    tile_source source = TILE_SOURCE;
    EACH_OF_GROUP(at, lines * blocks) {
        ulong line = width == 1 ? at / blocks : at % lines, block = width == 1 ? at - line * blocks : at / lines;
        ulong first = line_start(line, length, width) + block * block_length * width;
        uint items = min(length - (uint)block * block_length, block_length);
        KEY best = KEY_MAX;
        for (ulong index = first; width == 1 && index < first + items; index++)
            best = min(best, key_of(tile_item(&source, index), flip));
        for (uint item = 0; width > 1 && item < items; item++)
            best = min(best, key_of(tile_item(&source, first + item * width), flip));
        keys[line * blocks + block] = best;
        numbers[line * blocks + block] = (uint)block;
    }
}

/* `extent` keys of each line: all of them, or those of the blocks that start its row of `chosen`. */
KERNEL oclet_top_keys(TRAVERSAL_PARAMETERS, ulong lines, ulong flip, uint length, ulong width, uint block_length,
                      uint blocks, global const uint *chosen, uint extent, global KEY *keys,
                      global uint *places EXTRA_PARAMETERS) {
    tile_source source = TILE_SOURCE;
    EACH_OF_GROUP(at, lines * extent) {
        ulong line = at / extent;
        uint place = (uint)(at - line * extent);
        if (chosen)
            place =
                chosen[line * blocks + OVER_POWER(place, block_length)] * block_length + (place & (block_length - 1));
        ITEM item = tile_item(&source, line_start(line, length, width) + min(place, length - 1) * width);
        keys[at] = place < length ? key_of(item, flip) : KEY_MAX;
        places[at] = place;
    }
}

KERNEL oclet_top_sorted(TRAVERSAL_PARAMETERS, ulong lines, uint wanted, uint extent, global const uint *places,
                        TOP_PARAMETERS EXTRA_PARAMETERS) {
    tile_source source = TILE_SOURCE;
    EACH_OF_GROUP(result, lines * wanted) {
        ulong line = result / wanted;
        uint place = places[line * (extent - wanted) + result];
        STORE_TOP(result, line, place);
    }
}
