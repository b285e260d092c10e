/* The kernels' side of fault_log.h. */

#define FAULT_ITEM 0
#define FAULT_RESULT 1
#define FAULT_NO_ROOM 2
#define FAULT_INDEX 3
#define LAST_ENTRY 4
#define FIRST_ENTRY 6
#define MAX_BAD_INDICES 32
#define INDEX_INTO_OUTPUT UINT_MAX
#define NO_FAULT UINT_MAX
#define A_COMPARISON LONG_MAX /* in place of an item */

/* Every device has atomics of 32 bits, so larger numbers are noted as the greatest that is not all ones. Returns
 * whether it is the least so far. */
INLINE bool fault_note(global uint *faults, uint kind, ulong number) {
    uint noted = (uint)min(number, (ulong)UINT_MAX - 1);
    return noted < atomic_min(faults + kind, noted);
}

typedef struct bad_index {
    ulong item, size;
    long index;
    uint table, axis;
} bad_index;

/* No atomic is wide enough for all of it. So each item that is the least so far takes an entry of its own, while there
 * are any, and the host picks the least of those. */
INLINE void fault_note_index(global uint *faults, bad_index bad) {
    if (!fault_note(faults, FAULT_INDEX, bad.item))
        return;
    uint entry = atomic_inc(faults + LAST_ENTRY) + 1;
    if (entry < MAX_BAD_INDICES)
        ((global bad_index *)(faults + FIRST_ENTRY))[entry] = bad;
}
