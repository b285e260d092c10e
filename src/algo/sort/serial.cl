/* What tile.cl does for a group, for a group of one item: a core goes through its chunk. */

#if RUN_BYTES
typedef struct entry {
    KEY key;
#if WORDS
    WORD value[WORDS];
#endif
} entry;

/* Odd, so that the runs start in different sets of the cache. */
#define RUN ((RUN_BYTES / sizeof(entry) + 1) / 2 * 2 - 1)
#endif

typedef struct workspace {
    union {
        uint counts[RADIX];
#if RUN_BYTES
        entry runs[RADIX][RUN];
#endif
    } as;
    uint note;
} workspace;

INLINE void count_one(local uint *counter) {
    ++*counter;
}

INLINE uint sum_before(local workspace *space, local uint *exchange, uint value) {
    return 0;
}

#if RUN_BYTES

INLINE entry read_entry(pairs from, size_t at) {
    entry read = {*key_at(from, at)};
#if WORDS
    for (size_t word = 0; word < WORDS; word++)
        read.value[word] = *word_at(from, at, word);
#endif
    return read;
}

INLINE void write_entry(pairs to, size_t at, entry written) {
    *key_at(to, at) = written.key;
#if WORDS
    for (size_t word = 0; word < WORDS; word++)
        *word_at(to, at, word) = written.value[word];
#endif
}

/* Whether the digits' positions crowd into a few sets of a cache of blocks of this size. They do when they are a power
 * of two apart, as for 2^24 even keys, and writing to them in turn is then up to five times slower. */
INLINE bool is_crowded(const POSITION *next, uint block_bytes) {
    enum { SETS = 64, WAYS = 16 };
    uint users[SETS] = {0}, most = 0;
    for (uint digit = 1; digit < RADIX; digit++) {
        POSITION block = next[digit] / (block_bytes / sizeof(KEY));
        users[block % SETS] += block != next[digit - 1] / (block_bytes / sizeof(KEY));
        most = max(most, users[block % SETS]);
    }
    return most > WAYS;
}

INLINE void write_run(local const entry *run, size_t count, pairs to, POSITION *next) {
    for (size_t i = 0, first = *next; i < count; i++)
        write_entry(to, first + i, run[i]);
    *next += count;
}

/* Collects each digit's keys, and writes them a run at a time. */
INLINE void scatter_in_runs(local workspace *space, const pass *now, pairs from, uint count, POSITION *next) {
    uint filled[RADIX] = {0};
    _Pragma("unroll 2") for (size_t at = 0; at < count; at++) {
        entry moving = read_entry(from, at);
        size_t digit = digit_of(now, to_ordered(moving.key)), slot = filled[digit]++;
        space->as.runs[digit][slot] = moving;
        if (slot == RUN - 1) {
            write_run(space->as.runs[digit], RUN, now->to, &next[digit]);
            filled[digit] = 0;
        }
    }
    for (uint digit = 0; digit < RADIX; digit++)
        write_run(space->as.runs[digit], filled[digit], now->to, &next[digit]);
}

#endif

INLINE void scatter_chunk(local workspace *space, local uint *exchange, const pass *now, POSITION begin, uint count,
                          POSITION *next) {
    pairs from = pairs_from(now->from, begin), to = now->to;
#if RUN_BYTES
    enum { LINE = 64, PAGE = 4096, FITS_IN_CACHE = 8192 };
    if (count >= FITS_IN_CACHE && (is_crowded(next, LINE) || is_crowded(next, PAGE))) {
        scatter_in_runs(space, now, from, count, next);
        return;
    }
#endif
    // Values follow a block behind: large buffers often start alike, and a key and its value would fight for the cache.
    enum { BLOCK = 4096 };
    POSITION targets[WORDS ? BLOCK : 1];
    for (uint done = 0; done < count; done += BLOCK, from = pairs_from(from, BLOCK)) {
        size_t length = min(count - done, (uint)BLOCK);
        _Pragma("unroll 4") for (size_t at = 0; at < length; at++) {
            KEY key = *key_at(from, at);
            POSITION target = next[digit_of(now, to_ordered(key))]++;
            *key_at(to, target) = key;
            if (WORDS)
                targets[at] = target;
        }
        _Pragma("unroll 4") for (size_t at = 0; at < length; at++) {
            for (size_t word = 0; word < WORDS; word++)
                *word_at(to, targets[at], word) = *word_at(from, at, word);
        }
    }
}
