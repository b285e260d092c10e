/* The kernels of the radix sort, which starts from the lowest digit. plan.h says which of them a sort runs. */

#define RADIX_PARAMETERS SORT_PARAMETERS, global void *spare_keys, global void *spare_values
#define SPARE_PAIRS(first) pairs_from(PACKED_PAIRS(spare_keys, spare_values), first)
#define ROUTE(home_first, spare_first)                                                                                 \
    ((route){USER_PAIRS(home_first), SPARE_PAIRS(spare_first), flip, low_bits(key_bits)})

/* A chunk has a count for each digit at COUNTED places. */
#define COLUMNS (COUNTED * RADIX)

/* Gives every item the union of their `bits`. The note must have been cleared before the last barrier. */
INLINE uint group_union(local workspace *space, uint bits) {
#if GROUP > 1
    if (bits)
        atomic_or(&space->note, bits);
    group_barrier();
    bits = space->note;
#endif
    return bits;
}

/* Counts the key's digits, and returns the bits of it that are compared. Adds any that order_of changed to `changed`.
 */
INLINE KEY count_key(local workspace *space, const pass *now, KEY key, KEY *changed) {
    KEY plain = to_ordered(key) ^ now->flip, bits = now->has_aliases ? order_of(to_ordered(key), now->flip) : plain;
    *changed |= bits ^ plain;
    bits &= now->compared;
    UNROLL for (uint place = 0; place < COUNTED; place++) {
        if (place == 0 || now->compared >> 8 * place)
            count_one(&space->as.counts[place * RADIX + digit_at(bits, LOOK_BACK ? 8 * place : now->shift)]);
    }
    return bits;
}

/* Counts a chunk's digits. Returns a bit for each place where one of its keys differs from the first of the row,
 * and HAS_ALIASES if it applies. */
INLINE uint count_chunk(local workspace *space, const pass *now, POSITION begin, uint count) {
    for (uint column = item_id(); column < COLUMNS; column += GROUP)
        space->as.counts[column] = 0;
    if (item_id() == 0)
        space->note = 0;
    group_barrier();

    enum { BATCH = GROUP > 1 ? 16 : 1 }; // loads in flight
    pairs own = pairs_from(pairs_from(now->from, begin), item_id());
    KEY first = order_of(to_ordered(*key_at(now->from, 0)), now->flip) & now->compared, differences = 0, changed = 0;
    for (uint round = 0; round < count / (BATCH * GROUP); round++, own = pairs_from(own, BATCH * GROUP)) {
        KEY batch[BATCH];
        UNROLL for (uint i = 0; i < BATCH; i++) {
            batch[i] = *key_at(own, i * GROUP);
        }
        UNROLL for (uint i = 0; i < BATCH; i++) {
            differences |= count_key(space, now, batch[i], &changed) ^ first;
        }
    }
    for (uint at = item_id(); at < count % (BATCH * GROUP); at += GROUP, own = pairs_from(own, GROUP))
        differences |= count_key(space, now, *key_at(own, 0), &changed) ^ first;

    uint varying = changed ? HAS_ALIASES : 0;
    UNROLL for (uint place = 0; place < sizeof(KEY); place++) {
        varying |= (uint)(digit_at(differences, 8 * place) != 0) << place;
    }
    return group_union(space, varying);
}

/* Turns the row's count of each digit into the position of its first key with that digit. */
INLINE void find_starts(local workspace *space, local uint *exchange, POSITION *next) {
    POSITION total = 0;
    FOR_OWN_DIGITS(i, digit) {
        POSITION count = next[i];
        next[i] = total;
        total += count;
    }
#if WIDE
    POSITION before = (POSITION)sum_before(space, exchange, total >> 24) << 24;
    group_barrier();
    before += sum_before(space, exchange, total & 0xffffff);
#else
    POSITION before = sum_before(space, exchange, total);
#endif
    FOR_OWN_DIGITS(i, digit) {
        next[i] += before;
    }
}

/* Runs every pass over `count` keys, with no help from other groups. */
INLINE void sort_alone(local workspace *space, local uint *exchange, route way, uint count, uint passes) {
    uint varying = 1 | HAS_ALIASES;
    for (uint place = 0; place < passes; place++) {
        pass now = plan_pass(way, place, varying);
        if (now.sorts)
            varying = count_chunk(space, &now, 0, count);
        now = plan_pass(way, place, varying);
        if (now.copies)
            copy_chunk(&now, 0, count);
        if (now.sorts) {
            POSITION next[OWN_DIGITS];
            FOR_OWN_DIGITS(i, digit) {
                next[i] = space->as.counts[digit];
            }
            find_starts(space, exchange, next);
            scatter_chunk(space, exchange, &now, 0, count, next);
        }
        group_barrier();
    }
}

#if GROUP_PER_ROW

/* Each group sorts whole rows, one after the other, with one spare row of its own. */
KERNEL sort_rows(RADIX_PARAMETERS, uint passes) {
    DECLARE_EXCHANGE;
    local workspace space;
    ulong group = get_group_id(0), groups = get_num_groups(0);
    for (ulong row = rows * group / groups, end = rows * (group + 1) / groups; row < end; row++)
        sort_alone(&space, exchange, ROUTE(row * row_length, group * row_length), row_length, passes);
}

#else

/* `table` has COLUMNS counts for each of the `chunks` chunks of each row.
 *
 * notes[0]                 a bit for each place where the keys differ, and perhaps HAS_ALIASES
 * notes[1 + place]         the pass's next ticket
 * notes[CHUNK_NOTES + n]   the places where the keys of chunk n differ */
#define TABLE_PARAMETERS global void *table, global uint *notes, uint chunks, uint place

/* One of the `parts` parts, of up to `length` keys each, that every row is cut into. */
typedef struct part {
    uint row, index, count;
    POSITION begin;
} part;

INLINE part find_part(uint number, uint parts, uint length, ulong row_length) {
    part found;
    found.row = number / parts;
    found.index = number % parts;
    found.begin = (POSITION)found.index * length;
    found.count = min((POSITION)length, (POSITION)row_length - found.begin);
    return found;
}

#define ROW_ROUTE(row) ROUTE((row)*row_length, (row)*row_length)

/* Once the table has been summed: the counts of a whole row. */
INLINE global const POSITION *row_totals(global const void *table, uint chunks, uint row) {
    return (global const POSITION *)table + ((row + 1) * (ulong)chunks - 1) * COLUMNS;
}

INLINE void load_starts(local workspace *space, local uint *exchange, global const POSITION *totals, POSITION *next) {
    FOR_OWN_DIGITS(i, digit) {
        next[i] = totals[digit];
    }
    find_starts(space, exchange, next);
}

/* The status words of a tile. They follow the counts, after a gap that the first tiles may read. */
INLINE global POSITION *tile_status(global void *table, ulong rows, uint chunks, ulong tile) {
    return (global POSITION *)table + rows * chunks * COLUMNS + (WINDOW + tile) * RADIX;
}

/* Fills the table, a group for each chunk, and clears the status words. */
KERNEL count_digits(RADIX_PARAMETERS, TABLE_PARAMETERS, uint is_first, uint chunk_length) {
    local workspace space;
    part chunk = find_part(get_group_id(0), chunks, chunk_length, row_length);
    pass now = first_pass(ROW_ROUTE(chunk.row), place);
    if (!is_first)
        now = plan_pass(ROW_ROUTE(chunk.row), place, notes[0]);
    if (!now.sorts)
        return;
#if LOOK_BACK
    global POSITION *status = tile_status(table, rows, chunks, 0);
    ulong tiles = rows * ((row_length + TILE - 1) / TILE);
    for (ulong at = get_global_id(0); at < tiles * RADIX; at += get_global_size(0))
        status[at] = 0;
#endif

    uint varying = count_chunk(&space, &now, chunk.begin, chunk.count);
    if (item_id() == 0)
        notes[CHUNK_NOTES + get_group_id(0)] = varying;
    for (uint column = item_id(); column < COLUMNS; column += GROUP)
        ((global POSITION *)table)[get_group_id(0) * COLUMNS + column] = space.as.counts[column];
}

/* Turns each column into running sums down the chunks of a row. `slices` items share a column. Before the first pass,
 * one more group sets up the notes. */
KERNEL sum_counts(ulong rows, TABLE_PARAMETERS, uint is_first, uint slices) {
    local POSITION sums[GROUP];
    local uint varying;
    uint width = GROUP / slices, slice = item_id() / width, slice_length = (chunks + slices - 1) / slices;
    ulong column = get_group_id(0) * (ulong)width + item_id() % width, row = column / COLUMNS;
    global POSITION *counts = (global POSITION *)table + row * chunks * COLUMNS + column % COLUMNS;
    uint begin = slice * slice_length, end = row < rows ? min(begin + slice_length, chunks) : 0;
    bool takes_notes = is_first && get_group_id(0) == get_num_groups(0) - 1;

    POSITION sum = 0;
    _Pragma("unroll 8") for (uint chunk = begin; chunk < end; chunk++) {
        sum += counts[chunk * (size_t)COLUMNS];
    }
    sums[item_id()] = sum;
    if (item_id() == 0)
        varying = 0;
    group_barrier();

    sum = 0;
    for (uint earlier = item_id() % width; earlier < item_id(); earlier += width)
        sum += sums[earlier];
    _Pragma("unroll 8") for (uint chunk = begin; chunk < end; chunk++) {
        sum += counts[chunk * (size_t)COLUMNS];
        counts[chunk * (size_t)COLUMNS] = sum;
    }

    uint seen = 0;
    for (ulong chunk = item_id(); takes_notes && chunk < rows * chunks; chunk += GROUP)
        seen |= notes[CHUNK_NOTES + chunk];
    if (seen)
        atomic_or(&varying, seen);
    group_barrier();
    for (uint note = item_id(); takes_notes && note < CHUNK_NOTES; note += GROUP)
        notes[note] = note == 0 ? varying : 0;
}

/* Moves a chunk to where the summed table says. */
INLINE void scatter_counted(local workspace *space, local uint *exchange, const pass *now, global const void *table,
                            uint chunks, part chunk) {
    global const POSITION *totals = row_totals(table, chunks, chunk.row);
    POSITION next[OWN_DIGITS];
    load_starts(space, exchange, totals, next);
    FOR_OWN_DIGITS(i, digit) {
        next[i] += chunk.index ? (totals - (chunks - chunk.index) * (size_t)COLUMNS)[digit] : 0;
    }
    scatter_chunk(space, exchange, now, chunk.begin, chunk.count, next);
}

/* Runs a pass, a group for each part: a chunk, or with LOOK_BACK a tile. */
KERNEL scatter(RADIX_PARAMETERS, TABLE_PARAMETERS, uint parts, uint part_length) {
    DECLARE_EXCHANGE;
    local workspace space;
    uint number = get_group_id(0), varying = notes[0];
#if LOOK_BACK
    if (item_id() == 0)
        space.note = atomic_inc(&notes[1 + place]);
    group_barrier();
    number = space.note;
#endif
    part own = find_part(number, parts, part_length, row_length);
    pass now = plan_pass(ROW_ROUTE(own.row), place, varying);
    if (now.copies)
        copy_chunk(&now, own.begin, own.count);
    if (!now.sorts)
        return;

#if LOOK_BACK
    POSITION next[OWN_DIGITS];
    if (own.index == 0)
        load_starts(&space, exchange, row_totals(table, chunks, own.row) + place * RADIX, next);
    ulong ahead = own.begin + TILES_AHEAD * TILE, left = (rows - own.row) * row_length;
    global POSITION *status = tile_status(table, rows, chunks, number);
    global const KEY *soon = !STRIDED && ahead + TILE <= left ? now.from.keys + ahead : 0;
    if (now.has_aliases) { // two copies, in each of which that is a constant
        now.has_aliases = true;
        scatter_tile(&space, exchange, &now, own.begin, own.count, next, status, soon);
    } else {
        now.has_aliases = false;
        scatter_tile(&space, exchange, &now, own.begin, own.count, next, status, soon);
    }
#else
    scatter_counted(&space, exchange, &now, table, chunks, own);
#endif
}

#endif
