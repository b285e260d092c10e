/* The kernels' side of counter.h. */

#define COUNTER_PARAMETERS ulong capacity, OUTPUT(passed), uint passed_bytes

/* If nobody asks for the count, `passed_bytes` is 0. */
INLINE void counter_report(ulong total, ulong capacity, OUTPUT(passed), uint passed_bytes, global uint *faults,
                           global void *answer) {
    if (passed_bytes == sizeof(ulong))
        *OUTPUT_AS(ulong, passed) = total;
    else if (passed_bytes == sizeof(uint))
        *OUTPUT_AS(uint, passed) = (uint)total;
    if (HAS_ANSWER)
        *(global ulong *)answer = total;
#if HAS_FAULTS
    if (total > capacity && passed_bytes == 0)
        fault_note(faults, FAULT_NO_ROOM, total);
#endif
}

#define REPORT(total) counter_report(total, capacity, passed_whole, passed_offset, passed_bytes, FAULTS, ANSWER)
