/* How a merge sort of segments shares out its work. The segments are rows of `row_length`, or are given by starts.
 *
 * The keys are cut into tiles about every `pitch` keys. A cut moves back to the start of its segment if that is within
 * `slack`, so a short segment is never split. The first kernel sorts within each tile. A segment that was split is then
 * in sorted parts, which each pass merges in pairs, going between the keys' home and a spare copy. The parts start
 * out on whichever side makes the last pass end at home. */

typedef struct pass_notes {
    uint needed;              /* by the longest segment; with starts, the host must launch as many as there could be */
    uint broken[MOST_PASSES]; /* for each, whether its shares failed to meet */
} pass_notes;

#define MERGING_PARAMETERS                                                                                             \
    TRAVERSAL_PARAMETERS, OUTPUT(keys), OUTPUT(values), global void *spare_keys, global void *spare_values,            \
        ulong flip, uint key_bits, uint row_length, uint pitch, uint slack, global const uint2 *crossed,               \
        global void *passes

typedef struct merging {
    pairs home, spare;
    comparison how;
    uint count, row_length, pitch, slack;
    global const uint2 *crossed; /* the segment around each multiple of the pitch */
    global const uint *heads;    /* a bit for each key that starts a segment */
    global pass_notes *passes;
} merging;

#if SEGMENTED
#define TILE_PARAMETERS MERGING_PARAMETERS, MARKING_PARAMETERS
#define HEADS segments
#define STARTS_ARE_BAD (faults[FAULT_STARTS] != NO_FAULT)
#else
#define TILE_PARAMETERS MERGING_PARAMETERS
#define HEADS 0
#define STARTS_ARE_BAD false
#endif

/* After the last that is needed, one more may have to mend it. */
#define PASS_IS_IDLE (SEGMENTED && pass >= all.passes->needed + !IS_CONSISTENT)

#define DECLARE_MERGING                                                                                                \
    const tile_source source = TILE_SOURCE;                                                                            \
    const merging all = {USER_PAIRS(0), PACKED_PAIRS(spare_keys, spare_values),                                        \
                         COMPARISON,    count,                                                                         \
                         row_length,    pitch,                                                                         \
                         slack,         crossed,                                                                       \
                         HEADS,         (global pass_notes *)passes}

#if SEGMENTED
/* A warp has a tile. */
KERNEL oclet_find_crossed(INPUT_LIST(starts), uint start_count, uint count, uint pitch, uint tiles,
                          global uint2 *crossed, global void *passes EXTRA_PARAMETERS) {
    DECLARE_EXCHANGE;
    const uint tile = get_group_id(0) * WARPS + warp_id();
    COUNT_STARTS_BEFORE(after, start_count, segment, START_AT(segment) <= tile * pitch);
    if (tile < tiles && lane_id() == 0)
        crossed[tile] = (uint2)(after > 0 ? START_AT(after - 1) : 0, after < start_count ? START_AT(after) : count);
    if (get_global_id(0) == 0)
        ((global pass_notes *)passes)->needed = 0;
}
#endif

/* Where a tile starts. If that is inside a segment, `passes` is not 0, and the rest describes that segment. */
typedef struct cut {
    uint place, passes;
    uint begin, end;
    uint first_tile;
} cut;

INLINE cut find_cut(const merging *all, uint tile) {
    uint place = min(tile * all->pitch, all->count);
    cut found = {place};
    if (place == 0 || place == all->count)
        return found;
    found.begin = SEGMENTED ? all->crossed[tile].x : place - place % all->row_length;
    found.end = SEGMENTED ? all->crossed[tile].y : found.begin + all->row_length;
    found.first_tile = (found.begin + all->slack) / all->pitch;
    if (place - found.begin <= all->slack)
        found.place = found.begin;
    else
        found.passes = 32 - clz((found.end - 1) / all->pitch - found.first_tile);
    return found;
}

/* Keys that are written in one go. Those before `away_until`, and those from `away_from` on, go to the spare copy. */
typedef struct stretch {
    uint begin, end;
    uint away_until, away_from;
} stretch;

/* This group's. It also gets ready for the passes. */
INLINE stretch begin_tile(const merging *all) {
    for (uint pass = item_id(); !IS_CONSISTENT && all->passes && get_group_id(0) == 0 && pass < MOST_PASSES;
         pass += GROUP)
        all->passes->broken[pass] = false;
    cut first = find_cut(all, get_group_id(0)), last = find_cut(all, get_group_id(0) + 1);
    if (SEGMENTED && first.passes > 0 && item_id() == 0)
        atomic_max(&all->passes->needed, first.passes);
    return (stretch){first.place, last.place, first.passes % 2 ? first.end : 0,
                     last.passes % 2 ? last.begin : UINT_MAX};
}

/* One end of what a pass does for a part: how far it is in the result, and in each of the two runs. */
typedef struct border {
    uint place, left, right;
    uint reads_spare;
} border;

INLINE uint part_start(const merging *all, cut in, uint part) {
    return part == 0 ? in.begin : (uint)min((ulong)(in.first_tile + part) * all->pitch, (ulong)in.end);
}

#define SOURCE_KEY(at) to_staged(*key_at(from, at), how)

/* There are two `number`s for each tile: one for a part that starts at its cut, and one for a segment's first part,
 * if that ends there. For a part with nothing to do, both borders are the same.
 *
 * A pass that breaks has not harmed its source. So the next brings that home, if need be, and the others do nothing. */
INLINE border find_border(const merging *all, uint pass, uint tiles, uint number, bool is_end) {
    const border none = {0};
    uint tile = number % tiles;
    cut in = find_cut(all, tile);
    uint part = tile - in.first_tile - number / tiles;
    if (number >= 2 * tiles || (number >= tiles && part > 0))
        return none;
    uint place = part_start(all, in, part + is_end);
    for (uint earlier = 0; !IS_CONSISTENT && earlier < min(pass, in.passes); earlier++)
        if (all->passes->broken[earlier])
            return pass == earlier + 1 && (in.passes - earlier) % 2 ? (border){place, place, 0, true} : none;
    if (pass >= in.passes)
        return none;

    const bool reads_spare = (in.passes - pass) % 2;
    const pairs from = pairs_either(reads_spare, all->spare, all->home);
    const comparison how = all->how;
    uint width = 1u << pass, leader = part & -(2 * width);
    uint first = part_start(all, in, leader), middle = part_start(all, in, leader + width);
    uint end = part_start(all, in, leader + 2 * width);
    FIND_ON_MERGE_PATH(left, first, middle, end, place, !PATH_CPU, SOURCE_KEY)
    return (border){place, left, middle + place - left, reads_spare};
}

/* Whether there is anything to merge between them. */
INLINE bool borders_enclose(const merging *all, uint pass, border begin, border end) {
    if (IS_CONSISTENT || (begin.left <= end.left && begin.right <= end.right))
        return begin.place < end.place;
    atomic_or(all->passes->broken + pass, true);
    return false;
}
