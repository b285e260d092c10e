/* A binary search with no branch, so that all of a lane's searches wait for memory together. Its first `levels` steps
 * are taken in local memory, in a tree whose node n has the children 2n and 2n + 1. That spreads each level over the
 * banks. They leave a window of the keys. */

#if HALF_KEYS
HALF_FORMAT(oclet_key, )
#else
PLAIN_FORMAT(oclet_key, KEY)
#endif

#define KEY_AT(place) ((ITEM)oclet_key_decode(INPUT_AS(oclet_key_stored, keys)[(place)*key_stride]))

/* A CPU overlaps the turns of a plain loop, and has too few registers to gain by unrolling it. */
#if PATH_CPU
#define EACH_SEARCH(name) PLAIN_LOOP for (uint name = 0; name < SLOTS; name++)
#else
#define EACH_SEARCH(name) EACH(name, SLOTS, 1)
#endif

/* Whether the item's place is after that key. */
INLINE bool search_passes(ITEM item, ITEM key) {
#if FLOAT_ITEMS
    return FROM_RIGHT ? (key <= item) | (item != item) : !(key >= item) & (key == key);
#else
    return FROM_RIGHT ? key <= item : key < item;
#endif
}

KERNEL oclet_search_tiles(TRAVERSAL_PARAMETERS, ulong span, INPUT(keys), long key_count, long key_stride, uint levels,
                          OUTPUT(out) EXTRA_PARAMETERS) {
    tile_source source = TILE_SOURCE;
    const long last = key_count - 1, window = (last >> levels) + 1;
    const int window_bits = window > 1 ? 64 - (int)clz(window - 1) : 0;
    const ITEM last_key = key_count > 0 ? KEY_AT(last) : 0;
#if TOP_CAPACITY > 1
    local ITEM top[TOP_CAPACITY];
    for (uint node = item_id() + 1; node < 1u << levels; node += GROUP) {
        uint depth = 31 - clz(node), windows_before = (2 * (node - (1u << depth)) + 1) << (levels - 1 - depth);
        top[node] = KEY_AT(min(windows_before * window - 1, last));
    }
    group_barrier();
#endif
    const ulong start = get_group_id(0) * span, end = min(start + span, count);
    for (ulong first = start; first < end; first += TILE) {
        ITEM items[SLOTS];
        uint counts[SLOTS];
        long places[SLOTS] = {0};
        tile_load(&source, first, tile_size(count, first), items, counts);
#if TOP_CAPACITY > 1
        uint nodes[SLOTS];
        EACH(slot, SLOTS, 1) {
            nodes[slot] = 1;
        }
        for (uint level = 0; level < levels; level++)
            EACH(slot, SLOTS, 1) {
                nodes[slot] = 2 * nodes[slot] + search_passes(items[slot], top[nodes[slot]]);
            }
        EACH(slot, SLOTS, 1) {
            places[slot] = (nodes[slot] - (1u << levels)) * window;
        }
#endif
        /* A CPU's compiler would turn a choice between two steps into a branch, but not a shift. A probe past the end
         * misleads only an item that passes the last key. */
        for (int shift = window_bits - 1; shift >= 0; shift--)
            EACH_SEARCH(slot) {
                ITEM key = KEY_AT(min(places[slot] + ((1L << shift) - 1), last));
                places[slot] += (long)search_passes(items[slot], key) << shift;
            }
        OUT results[SLOTS];
        EACH_SEARCH(slot) {
            results[slot] = (OUT)(search_passes(items[slot], last_key) ? key_count : min(places[slot], key_count));
        }
        out_store(&source, OUT_ARRAY, first, tile_size(count, first), results);
    }
}
