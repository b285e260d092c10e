/* The kernels of bins.h. A group adds a span of the items to totals of its own.
 *
 * On a CPU those are a copy in global memory, which needs no atomics. Elsewhere they are in local memory, and are added
 * to the one global copy at the end. A few bins are kept there several times over, so that lanes seldom meet. If there
 * are too many to keep, it is a cache in which a place belongs to the first bin that asks for it. Crowded bins are
 * likely to ask first, and the others go straight to global memory. */

/* NVIDIA has an instruction that counts all the lanes that meet. To save a branch, items with no bin get a spare. */
#if PATH_NVIDIA && defined JOB_COUNT && !CACHED && !WIDE_TOTALS
#define COUNTS_DIRECTLY 1
#else
#define COUNTS_DIRECTLY 0
#endif

#define SECOND_INPUT(index) oclet_in1_decode(STORED_AT(oclet_in1, index))

typedef struct bin_set {
    uint count; /* as a bin, it stands for none */
#if RANGED
    REAL low, high, step, scale;
#endif
    global TOTAL *totals;
#if !PATH_CPU
    local TOTAL *kept;
    local uint *tags;
    uint spread;
    uint run_bin; /* a lane sends neighbouring values for one bin together */
    TOTAL run_total;
#endif
} bin_set;

#if RANGED
/* The estimate may be one off, so the edges decide. They are rounded as NumPy's are. */
INLINE uint bins_find(const bin_set *self, ITEM item) {
#pragma OPENCL FP_CONTRACT OFF
    bool is_within = ((REAL)item >= self->low) & ((REAL)item <= self->high);
    REAL value = is_within ? (REAL)item : self->low;
    uint bin = min((uint)((value - self->low) * self->scale), self->count - 1);
    REAL whole = (REAL)bin, from = whole * self->step, to = (whole + 1) * self->step;
    bin = value < from + self->low ? bin - 1 : bin + ((value >= to + self->low) & (bin + 1 < self->count));
    return is_within ? bin : self->count;
}
#elif HISTOGRAM
INLINE uint bins_find(const bin_set *self, ITEM item) {
    return (uint)min((ulong)item, (ulong)self->count);
}
#else
INLINE uint bins_check(const bin_set *self, const tile_source *source, long bin, ulong index) {
    if ((ulong)bin < self->count)
        return (uint)bin;
    bad_index bad = {item_number(source, index), self->count, bin, INDEX_INTO_OUTPUT, UINT_MAX};
    fault_note_index(source->faults, bad);
    return self->count;
}
#endif

#if PATH_CPU
INLINE void bins_add(bin_set *self, uint bin, TOTAL value) {
    if (bin != self->count)
        self->totals[bin] = total_combine(self->totals[bin], value);
}
#else
INLINE local TOTAL *own_total(const bin_set *self, uint bin) {
    return self->kept + (item_id() & ((1u << self->spread) - 1)) + (bin << self->spread);
}

INLINE void bins_end_run(const bin_set *self) {
    uint bin = self->run_bin;
    if (bin == self->count)
        return;
#if CACHED
    uint place = bin * 0x9E3779B1u / (UINT_MAX / LOCAL_TOTALS + 1ul);
    uint owner = atomic_cmpxchg(self->tags + place, self->count, bin);
    if (owner == self->count || owner == bin)
        total_send_local(self->kept + place, self->run_total);
    else
        total_send_global(self->totals + bin, self->run_total);
#else
    total_send_local(own_total(self, bin), self->run_total);
#endif
}

INLINE void bins_add(bin_set *self, uint bin, TOTAL value) {
#if COUNTS_DIRECTLY
    atomic_inc(own_total(self, bin));
#else
    bool goes_on = bin == self->run_bin;
    if (!goes_on)
        bins_end_run(self);
    self->run_total = goes_on ? total_combine(self->run_total, value) : value;
    self->run_bin = bin;
#endif
}
#endif

/* What a bin's element of the output becomes. */
INLINE out_stored bins_result(const tile_source *source, global const out_stored *element, TOTAL total) {
#if HISTOGRAM
    return out_encode((OUT)total);
#elif defined JOB_COMBINE
    return out_encode((OUT)total_combine((TOTAL)oclet_out_decode(*element), total));
#else
    return out_encode(tile_item(source, total - 1));
#endif
}

/* Stores the totals of this lane's LANE_BINS bins from `first`. All the loads come first, so that they overlap. */
#define EACH_LANE_BIN(k, bin, first) UNROLL for (uint k = 0, bin = (first); k < LOOP_END(LANE_BINS); k++, bin += GROUP)
#define IS_STORED(k, total) (k * GROUP < bin_count - first && (HISTOGRAM || !total_is_empty(total)))
#define STORE_BINS(totals)                                                                                             \
    out_stored results[LANE_BINS];                                                                                     \
    EACH_LANE_BIN(k, bin, first) {                                                                                     \
        if (IS_STORED(k, totals[k]))                                                                                   \
            results[k] = bins_result(source, OUT_ARRAY + RESULT_OFFSET(bin), totals[k]);                               \
    }                                                                                                                  \
    EACH_LANE_BIN(k, bin, first) {                                                                                     \
        if (IS_STORED(k, totals[k]))                                                                                   \
            OUT_ARRAY[RESULT_OFFSET(bin)] = results[k];                                                                \
    }

#if defined JOB_COUNT
#define SECOND_TYPE uint
#define READ_SECOND(index) 1
#elif defined JOB_WEIGH
#define SECOND_TYPE TOTAL
#define READ_SECOND(index) (TOTAL) SECOND_INPUT(index)
#else
#define SECOND_TYPE long
#define READ_SECOND(index) (long)SECOND_INPUT(index)
#endif

/* A CPU finds a tile's bins in a loop of their own, of which its compiler can make vectors. */
#if RANGED && PATH_CPU
#define ROLLED_LOOP _Pragma("clang loop unroll(disable)")
#define FIND_BINS                                                                                                      \
    uint found[SLOTS];                                                                                                 \
    ROLLED_LOOP for (uint slot = 0; slot < LOOP_END(SLOTS); slot++) {                                                  \
        found[slot] = bins_find(&self, items[slot]);                                                                   \
    }
#define BIN_OF(item) found[slot]
#else
#define FIND_BINS
#define BIN_OF(item) bins_find(&self, item)
#endif

/* A CPU's only group takes the items in their order, so the last is simply the last to be stored. */
#if HISTOGRAM
#define ADD_ITEM(index, item, second) bins_add(&self, BIN_OF(item), second)
#elif defined JOB_COMBINE
#define ADD_ITEM(index, item, second) bins_add(&self, bins_check(&self, source, second, index), (TOTAL)(item))
#elif !PATH_CPU
#define ADD_ITEM(index, item, second) bins_add(&self, bins_check(&self, source, second, index), (TOTAL)(index) + 1)
#else
#define ADD_ITEM(index, item, second)                                                                                  \
    if (bins_check(&self, source, second, index) != bin_count)                                                         \
    OUT_ARRAY[RESULT_OFFSET(second)] = out_encode(item)
#endif

/* All the loads come first, so that they overlap. */
#define ADD_TILE(size)                                                                                                 \
    {                                                                                                                  \
        ITEM items[SLOTS];                                                                                             \
        uint counts[SLOTS];                                                                                            \
        SECOND_TYPE seconds[SLOTS];                                                                                    \
        tile_load(source, first, size, items, counts);                                                                 \
        FIND_BINS                                                                                                      \
        EACH(slot, SLOTS, 1) {                                                                                         \
            seconds[slot] = counts[slot] ? READ_SECOND(first + lane_start() + slot_offset(slot)) : 0;                  \
        }                                                                                                              \
        EACH(slot, SLOTS, 1) {                                                                                         \
            if (counts[slot])                                                                                          \
                ADD_ITEM(first + lane_start() + slot_offset(slot), items[slot], seconds[slot]);                        \
        }                                                                                                              \
    }

#if RANGED
#define RANGE_PARAMETERS , REAL low, REAL high, REAL step, REAL scale
#define RANGE_FIELDS low, high, step, scale,
#else
#define RANGE_PARAMETERS
#define RANGE_FIELDS
#endif

KERNEL oclet_add_to_bins(TRAVERSAL_PARAMETERS, ulong span, OUTPUT(totals), uint bin_count, ulong pitch, uint clears,
                         uint spread, OUTPUT(out) RANGE_PARAMETERS EXTRA_PARAMETERS) {
    const tile_source opened = TILE_SOURCE, *source = &opened;
#if PATH_CPU
    bin_set self = {bin_count, RANGE_FIELDS OUTPUT_AS(TOTAL, totals) + get_group_id(0) * pitch};
    for (uint bin = 0; clears && bin < bin_count; bin++)
        self.totals[bin] = IDENTITY;
#else
    local TOTAL kept[LOCAL_TOTALS + COUNTS_DIRECTLY * LANES];
    local uint tags[CACHED ? LOCAL_TOTALS : 1];
    bin_set self = {bin_count, RANGE_FIELDS OUTPUT_AS(TOTAL, totals), kept, tags, spread, bin_count, IDENTITY};
    for (uint place = item_id(); place < (CACHED ? LOCAL_TOTALS : bin_count << spread); place += GROUP) {
        kept[place] = IDENTITY;
        if (CACHED)
            tags[place] = bin_count;
    }
    group_barrier();
#endif

    ulong first = get_group_id(0) * span;
    const ulong end = min(first + span, count);
    for (; first + TILE <= end; first += TILE)
        ADD_TILE(TILE)
    if (first < end)
        ADD_TILE((uint)(end - first))

#if !PATH_CPU
    bins_end_run(&self);
    group_barrier();
#if CACHED
    for (uint place = item_id(); place < LOCAL_TOTALS; place += GROUP)
        if (tags[place] != bin_count)
            total_send_global(self.totals + tags[place], kept[place]);
#else
    for (uint bin = item_id(); bin < bin_count && (spread > 0 || get_num_groups(0) > 1); bin += GROUP) {
        TOTAL total = IDENTITY;
        for (uint copy = 0; copy < 1u << spread; copy++) /* each lane starts at another bank */
            total = total_combine(total, kept[(bin << spread) + ((bin + copy) & ((1u << spread) - 1))]);
        if (get_num_groups(0) == 1)
            kept[bin << spread] = total;
        else if (!total_is_empty(total))
            total_send_global(self.totals + bin, total);
    }
    for (uint first = item_id(); first < bin_count && get_num_groups(0) == 1; first += LANE_BINS * GROUP) {
        TOTAL found[LANE_BINS];
        EACH_LANE_BIN(k, bin, first) {
            found[k] = kept[(bin < bin_count ? bin : first) << spread];
        }
        STORE_BINS(found)
    }
#endif
#endif
}

#define EACH_BIN_OF_GROUP(bin, step)                                                                                   \
    for (ulong start = (ulong)get_group_id(0) * GROUP_BINS, bin = start + item_id();                                   \
         bin < min(start + GROUP_BINS, (ulong)bin_count); bin += (step))

#if !PATH_CPU
KERNEL oclet_clear_bins(OUTPUT(totals), uint bin_count EXTRA_PARAMETERS) {
    EACH_BIN_OF_GROUP(bin, GROUP) {
        OUTPUT_AS(TOTAL, totals)[bin] = IDENTITY;
    }
}
#endif

KERNEL oclet_store_bins(TRAVERSAL_PARAMETERS, INPUT(totals), uint bin_count, ulong pitch, uint copies,
                        OUTPUT(out) EXTRA_PARAMETERS) {
    const tile_source opened = TILE_SOURCE, *source = &opened;
    EACH_BIN_OF_GROUP(first, LANE_BINS * GROUP) {
        TOTAL found[LANE_BINS];
        EACH_LANE_BIN(k, bin, first) {
            found[k] = INPUT_AS(TOTAL, totals)[min(bin, bin_count - 1)];
            for (uint copy = 1; PATH_CPU && copy < copies; copy++)
                found[k] = total_combine(found[k], INPUT_AS(TOTAL, totals)[copy * pitch + bin]);
        }
        STORE_BINS(found)
    }
}
