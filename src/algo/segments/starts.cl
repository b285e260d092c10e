/* Lists (addressing.h), and the starts of segments. */

#define INPUT_LIST(name) INPUT(name), long name##_stride
#define OUTPUT_LIST(name) OUTPUT(name), long name##_stride

#ifdef START

/* A call has either starts or a count, so they share a word of the log. */
#define FAULT_STARTS FAULT_NO_ROOM

#define START_AT(segment) ((long)INPUT_AS(START, starts)[(segment)*starts_stride])
#define EACH_START(name, end)                                                                                          \
    for (uint name = get_global_id(0) * LANE_STARTS, left = LANE_STARTS; name < (end) && left > 0; name++, left--)

/* Notes a bad start, and otherwise runs the statement. */
#define IF_START_IS_GOOD(segment, item_count, statement)                                                               \
    long start = START_AT(segment), previous = segment > 0 ? START_AT(segment - 1) : 0;                                \
    if (start < previous || start < 0 || start > item_count)                                                           \
        fault_note(faults, FAULT_STARTS, segment);                                                                     \
    else                                                                                                               \
        statement

#if SEGMENTED == BY_BITS
KERNEL oclet_mark_starts(INPUT_LIST(starts), uint start_count, uint count, global uint *marks EXTRA_PARAMETERS) {
    uint word = 0, bits = get_global_id(0) == 0; /* gathered, as an atomic costs a CPU more than all the rest */
    EACH_START(segment, start_count) {
        IF_START_IS_GOOD(
            segment, count, if (start > previous) {
                if (bits && start / 32 != word)
                    atomic_or(marks + word, bits);
                bits = (start / 32 == word ? bits : 0) | 1u << start % 32;
                word = start / 32;
            });
    }
    if (bits)
        atomic_or(marks + word, bits);
}
#endif

#endif
