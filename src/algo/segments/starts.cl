/* Lists (addressing.h), and the starts of segments. */

#define INPUT_LIST(name) INPUT(name), long name##_stride
#define OUTPUT_LIST(name) OUTPUT(name), long name##_stride

#ifdef START

/* A call has either starts or a count, so they share a word of the log. */
#define FAULT_STARTS FAULT_NO_ROOM

#define START_AT(segment) ((long)INPUT_AS(START, starts)[(segment)*starts_stride])

#define START_IS_GOOD(previous, start, count) (((start) >= (previous)) & ((start) >= 0) & ((start) <= (count)))

/* Returns whether it is good, and notes it if not. */
INLINE bool check_start(global uint *faults, uint segment, long previous, long start, uint count) {
    bool is_good = START_IS_GOOD(previous, start, count);
    if (!is_good)
        fault_note(faults, FAULT_STARTS, segment);
    return is_good;
}

/* Declares `found`: how many of the starts, of which there is at least one, go before some place. `goes_before` tells
 * that of the start `probe`. Each lane of a warp tries one in a step, so there are few reads to wait for. All warps
 * take as many steps. */
#define COUNT_STARTS_BEFORE(found, start_count, probe, goes_before)                                                    \
    uint found = 0, step = (start_count) + 1;                                                                          \
    do {                                                                                                               \
        step = (step + LANES) / (LANES + 1);                                                                           \
        const uint wanted = found + (lane_id() + 1) * step - 1, probe = min(wanted, (start_count)-1);                  \
        found += step * popcount(lanes_ballot(exchange, (wanted == probe) & (goes_before)));                           \
    } while (step > 1)

#if SEGMENTED == BY_BITS
/* `uncleared` words are cleared first, which only a group that is alone can do. */
#define MARKING_PARAMETERS INPUT_LIST(starts), uint start_count, uint uncleared
#define MARK_STARTS(marks)                                                                                             \
    set_marks(INPUT_AS(START, starts), starts_stride, start_count, uncleared, count, marks, faults)

INLINE void set_marks(global const START *starts, long stride, uint start_count, uint uncleared, uint count,
                      global uint *marks, global uint *faults) {
    for (uint word = item_id(); word < uncleared; word += GROUP)
        marks[word] = 0;
    group_barrier();
    const uint each = min((start_count + GROUP - 1) / GROUP, (uint)LANE_STARTS), first = get_global_id(0) * each;
    uint word = 0, bits = first == 0 && start_count > 0; /* gathered, as an atomic costs more than all the rest */
    for (uint segment = first; segment < min(first + each, start_count); segment++) {
        long start = starts[segment * stride], previous = segment > 0 ? starts[(segment - 1) * stride] : 0;
        if (!check_start(faults, segment, previous, start, count) || start == previous)
            continue;
        if (bits && start / 32 != word)
            atomic_or(marks + word, bits);
        bits = (start / 32 == word ? bits : 0) | 1u << start % 32;
        word = start / 32;
    }
    if (bits)
        atomic_or(marks + word, bits);
    group_barrier();
}

KERNEL oclet_mark_starts(uint count, global uint *marks, MARKING_PARAMETERS EXTRA_PARAMETERS) {
    MARK_STARTS(marks);
}
#endif

#endif
