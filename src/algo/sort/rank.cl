/* Finds the place of each key of a tile, once the tile is in the order of one digit. Each warp ranks its own part. */

#define TILE (GROUP * ITEMS)

/* A value that is one narrow word follows its key through local memory. Others are gathered from where they lie. */
typedef struct workspace {
    union {
        uint counts[COUNTED * RADIX];
        struct {
            uint counts[WARPS][RADIX];
            uint holders[PATH_NVIDIA ? 1 : WARPS][RADIX];
        } ranking;
        KEY keys[TILE];
        WORD values[STAGE_VALUES ? TILE : 1];
        struct {
            ushort origins[WORDS ? TILE : 1];
            uchar digits[WORDS ? TILE : 1];
        } gather;
    } as;
    POSITION offsets[RADIX]; /* from a place in the sorted tile to one in the row */
    uint warp_sums[WARPS];
    uint note;
} workspace;

INLINE void count_one(local uint *counter) {
    atomic_add(counter, 1);
}

/* The sum of `value` over the earlier items; right for those that own digits. A barrier must part two calls. */
INLINE uint sum_before(local workspace *space, local uint *exchange, uint value) {
    uint sum = lanes_running_sum(exchange, value);
    if (lane_id() == LANES - 1)
        space->warp_sums[warp_id()] = sum;
    group_barrier();
    UNROLL for (uint warp = 0; warp < (GROUP < RADIX ? GROUP : RADIX) / LANES; warp++) {
        sum += warp < warp_id() ? space->warp_sums[warp] : 0;
    }
    return sum - value;
}

#if PATH_NVIDIA

/* All ones, in a form that the compiler cannot see through. */
INLINE uint opaque_ones(void) {
    uint before, rest;
    __asm__("mov.u32 %0, %%lanemask_lt; mov.u32 %1, %%lanemask_ge;" : "=r"(before), "=r"(rest));
    return before | rest;
}

/* A bit for each lane with the same digit. A vote for each of its bits takes under half the time of match.any. A vote
 * is inverted by a multiply-add, as the unit for logic is the busy one. */
INLINE uint find_peers(local workspace *space, uint digit) {
    uint agree[8];
    UNROLL for (uint bit = 0; bit < 8; bit++) {
        __asm__ volatile("{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, -1;"
                         "  @!set mad.lo.s32 %0, %0, %2, %2; }"
                         : "=r"(agree[bit])
                         : "r"(digit & 1u << bit), "r"(opaque_ones()));
    }
    uint peers = agree[0];
    UNROLL for (uint bit = 1; bit < 7; bit += 2) {
        __asm__("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(peers) : "r"(agree[bit]), "r"(agree[bit + 1]));
    }
    return peers & agree[7];
}

INLINE void leave_peers(local workspace *space, uint digit) {
    lanes_barrier();
}

/* Starts to bring memory into the second-level cache. */
INLINE void fetch_ahead(global const void *start, uint bytes) {
    for (uint at = item_id() * 128; at < bytes; at += GROUP * 128)
        __asm__ volatile("prefetch.global.L2 [%0];" ::"l"((global const char *)start + at));
}

#else

INLINE uint opaque_ones(void) {
    return UINT_MAX;
}

INLINE uint find_peers(local workspace *space, uint digit) {
    local uint *holders = &space->as.ranking.holders[warp_id()][digit];
    atomic_or(holders, 1u << lane_id());
    lanes_barrier();
    return *holders;
}

INLINE void leave_peers(local workspace *space, uint digit) {
    atomic_and(&space->as.ranking.holders[warp_id()][digit], ~(1u << lane_id()));
}

INLINE void fetch_ahead(global const void *start, uint bytes) {
}

#endif

/* Where an item's keys lie in the tile as it is read: each warp has a contiguous part. */
INLINE uint read_place(uint i) {
    return warp_id() * (LANES * ITEMS) + lane_id() + i * LANES;
}

/* And as it is written. */
INLINE uint write_place(uint i) {
    return item_id() + i * GROUP;
}

/* Whether `first + offset < count`, in a form that leaves one comparison for each constant offset. */
INLINE bool is_within(uint first, uint offset, uint count) {
    return (int)offset < (int)(count - first);
}

#define IS_READ(i, count) is_within(read_place(0), (i)*LANES, count)
#define IS_WRITTEN(i, count) is_within(write_place(0), (i)*GROUP, count)

/* Ranks each key among the warp's keys with the same digit, and leaves the warp's count of each digit. */
INLINE void rank_in_warp(local workspace *space, const pass *now, const KEY *keys, uint *ranks) {
    local uint *counts = space->as.ranking.counts[warp_id()];
    UNROLL for (uint first = 0; first < RADIX; first += LANES) {
        counts[first + lane_id()] = 0;
        if (!PATH_NVIDIA)
            space->as.ranking.holders[warp_id()][first + lane_id()] = 0;
    }
    lanes_barrier();
    FOR_ITEMS(i) {
        uint digit = digit_of(now, keys[i]), peers = find_peers(space, digit);
        ranks[i] = counts[digit] + popcount(peers & earlier_lanes());
        lanes_barrier();
        if ((peers & ~1u << lane_id()) == 0)
            counts[digit] = ranks[i] + 1;
        leave_peers(space, digit);
    }
}

/* Turns each warp's count of a digit into the place in the sorted tile where those keys start. */
INLINE void place_warps(local workspace *space, local uint *exchange, const uint *totals, uint *starts) {
    uint own_total = 0;
    FOR_OWN_DIGITS(i, digit) {
        own_total += totals[i];
    }
    uint place = sum_before(space, exchange, own_total);
    FOR_OWN_DIGITS(i, digit) {
        starts[i] = place;
        UNROLL for (uint warp = 0; warp < WARPS; warp++) {
            uint count = space->as.ranking.counts[warp][digit];
            space->as.ranking.counts[warp][digit] = place;
            place += count;
        }
    }
}
