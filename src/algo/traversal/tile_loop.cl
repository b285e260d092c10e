/* Takes a group through its tiles, and tells each warp the combination of all the items before its own.
 *
 *     for (tile_loop loop = tile_loop_begin(...); loop.first < loop.end; tile_loop_advance(&loop))
 *         ... tile_loop_prefix(shared, &loop, the combination of this warp's items) ...
 *
 * tile_loop_prepare, on the host, sets up `totals` and `stride`. */

#define TILE_LOOP_PARAMETERS global void *totals, ulong stride

#if PATH_NVIDIA

/* One launch, by decoupled look-back (Merrill and Garland): a group has one tile, publishes its total, and waits for
 * those before it. Tiles go by ticket, so every group that is waited for has started.
 *
 * There are two levels. A tile reads the totals of the earlier tiles in its block of LANES; the block's last tile
 * publishes the block's total, and later its prefix. So a look-back takes one warp-wide read at each level however many
 * groups are running, and values are always combined in the same order, which keeps floats the same from run to run. */

#define LINE_BYTES 128 /* the ticket counter has a cache line to itself */
#define ENTRY_WORDS (VALUE_WORDS + COUNTS_SEGMENTS)
#define ENTRY_EMPTY 0
#define ENTRY_TOTAL 1
#define ENTRY_PREFIX 2
#define ENTRY_RESTARTS 4 /* added to either */

typedef struct tile_loop {
    ulong first, end;
    global ulong *entries;
} tile_loop;

KERNEL oclet_tile_loop_clear(global ulong *words, ulong count) {
    if (get_global_id(0) < count)
        words[get_global_id(0)] = 0;
}

/* Each word of a value travels with the entry's state in one 64-bit access, so that no fence is needed. */
INLINE void entry_publish(global ulong *entries, uint index, uint state, accumulator value) {
    partial_words split = {{0}};
    split.value = PARTIAL(value);
#if COUNTS_SEGMENTS
    split.words[VALUE_WORDS] = value.restarts;
#elif SEGMENTED
    state |= value.restarts * ENTRY_RESTARTS;
#endif
    EACH(word, ENTRY_WORDS, 1) {
        __asm__ volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(entries + index * ENTRY_WORDS + word),
                         "l"(upsample(state, split.words[word])));
    }
}

/* An entry that is caught half written counts as empty. */
INLINE uint entry_peek(global const ulong *entries, uint index, accumulator *value) {
    partial_words split = {{0}};
    uint state;
    EACH(word, ENTRY_WORDS, 1) {
        ulong pair;
        __asm__ volatile("ld.relaxed.gpu.global.u64 %0, [%1];"
                         : "=l"(pair)
                         : "l"(entries + index * ENTRY_WORDS + word));
        split.words[word] = (uint)pair;
        state = word == 0 || state == (uint)(pair >> 32) ? (uint)(pair >> 32) : ENTRY_EMPTY;
    }
    PARTIAL(*value) = split.value;
#if COUNTS_SEGMENTS
    value->restarts = split.words[VALUE_WORDS];
#elif SEGMENTED
    value->restarts = state / ENTRY_RESTARTS;
    state %= ENTRY_RESTARTS;
#endif
    return state;
}

/* Each lane looks at one of the blocks before `block`, the nearest first. */
INLINE uint peek_blocks(global const ulong *blocks, uint block, accumulator *value) {
    *value = operator_identity();
    return lane_id() < block ? entry_peek(blocks, block - 1 - lane_id(), value) : ENTRY_PREFIX;
}

/* For one warp: the combination of all the tiles before this one. */
INLINE accumulator look_back(local uint *exchange, global ulong *tiles, uint tile, accumulator total) {
    global ulong *blocks = tiles + get_num_groups(0) * ENTRY_WORDS;
    uint block = tile / LANES, place = tile % LANES;
    bool publishes_block = place == LANES - 1 && lane_id() == 0;
    if (lane_id() == 0)
        entry_publish(tiles, tile, ENTRY_TOTAL, total);

    accumulator seen, sibling = total;
    uint state = peek_blocks(blocks, block, &seen);
    while (lanes_ballot(exchange, lane_id() < place && !entry_peek(tiles, tile - place + lane_id(), &sibling)))
        continue;
    accumulator running = scan_lanes(exchange, sibling);
    accumulator near = accumulator_from_lane(exchange, running, place - 1);
    accumulator block_total = accumulator_from_lane(exchange, running, LANES - 1);
    if (publishes_block)
        entry_publish(blocks, block, ENTRY_TOTAL, block_total);

#if SEGMENTED && !COUNTS_SEGMENTS
    /* Where segments are short, no tile has to wait for another block. The last must still publish a prefix. */
    if (place > 0 && near.restarts) {
        if (publishes_block)
            entry_publish(blocks, block, ENTRY_PREFIX, block_total);
        return near;
    }
#endif

    uint nearer; /* the lanes before the first that sees a prefix */
    for (;;) {
        uint prefixes = lanes_ballot(exchange, state == ENTRY_PREFIX);
        nearer = (prefixes - 1) & ~prefixes;
        if (prefixes && !(lanes_ballot(exchange, state == ENTRY_EMPTY) & nearer))
            break;
        state = peek_blocks(blocks, block, &seen);
    }
    accumulator far = accumulator_from_lane(exchange, seen, popcount(nearer));
    for (uint lane = popcount(nearer); lane-- > 0;)
        far = operator_combine(far, accumulator_from_lane(exchange, seen, lane));
    if (publishes_block)
        entry_publish(blocks, block, ENTRY_PREFIX, operator_combine(far, block_total));
    return place > 0 ? operator_combine(far, near) : far;
}

INLINE void prefetch_bytes(global const void *start, uint bytes) {
    for (uint line = item_id() * LINE_BYTES; line < bytes; line += GROUP * LINE_BYTES)
        __asm__ volatile("prefetch.global.L2 [%0];" ::"l"((global const char *)start + line));
}

#define PREFETCH_TILE(name, type) prefetch_bytes(INPUT_ADDRESS(name, loop.first, stride), TILE * sizeof(name##_stored));

/* A group that waits loads nothing, so each first asks the cache for the tile that is `stride` items ahead. */
INLINE tile_loop tile_loop_begin(reduction_memory shared, const tile_source *source, TILE_LOOP_PARAMETERS) {
    if (item_id() == 0)
        *shared.exchange = get_num_groups(0) > 1 ? atomic_inc((global uint *)totals) : 0;
    group_barrier();
    tile_loop loop;
    loop.first = (ulong)*shared.exchange * TILE;
    loop.end = min(loop.first + TILE, source->count);
    loop.entries = (global ulong *)totals + LINE_BYTES / sizeof(ulong);
#if !STRIDED
    if (loop.first + stride + TILE <= source->count) {
        EACH_STREAM(PREFETCH_TILE)
    }
#endif
    return loop;
}

INLINE accumulator tile_loop_prefix(reduction_memory shared, tile_loop *loop, accumulator value) {
    accumulator earlier, total = scan_warps(shared, value, &earlier);
    if (get_num_groups(0) == 1)
        return earlier;
    if (warp_id() == 0) {
        accumulator prefix = look_back(shared.exchange, loop->entries, (uint)(loop->first / TILE), total);
        if (lane_id() == 0)
            shared.values[WARPS] = prefix;
    }
    group_barrier();
    return operator_combine(shared.values[WARPS], earlier);
}

INLINE void tile_loop_advance(tile_loop *loop) {
    loop->first = loop->end;
}

#else

/* Two launches, in which no group waits for another. The first leaves a total for each half of a span. In the second,
 * `stride` is a span's length. */

KERNEL oclet_tile_loop_totals(TRAVERSAL_PARAMETERS, TILE_LOOP_PARAMETERS EXTRA_PARAMETERS) {
    DECLARE_REDUCTION_MEMORY;
    tile_source source = TILE_SOURCE;
    accumulator total = reduce_span(shared, &source, stride / 2);
    if (item_id() == 0)
        ((global accumulator *)totals)[get_group_id(0)] = total;
}

typedef struct tile_loop {
    ulong first, end;
    accumulator far, near; /* what came before this batch, and before this tile within it */
} tile_loop;

INLINE tile_loop tile_loop_begin(reduction_memory shared, const tile_source *source, TILE_LOOP_PARAMETERS) {
    tile_loop loop;
    loop.first = get_group_id(0) * stride;
    loop.end = min(loop.first + stride, source->count);
    loop.far = reduce_partials(shared, (global const accumulator *)totals, 2 * (uint)get_group_id(0));
    loop.near = operator_identity();
    return loop;
}

INLINE accumulator tile_loop_prefix(reduction_memory shared, tile_loop *loop, accumulator value) {
    accumulator earlier, total = scan_warps(shared, value, &earlier);
    accumulator prefix = operator_combine(loop->far, operator_combine(loop->near, earlier));
    loop->near = operator_combine(loop->near, total);
    group_barrier();
    return prefix;
}

INLINE void tile_loop_advance(tile_loop *loop) {
    loop->first += TILE;
    if (loop->first % BATCH == 0) {
        loop->far = operator_combine(loop->far, loop->near);
        loop->near = operator_identity();
    }
}

#endif
