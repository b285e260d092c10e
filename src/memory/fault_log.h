/* The small log in which kernels note faults (fault.cl), as the host reads it. A clean one has every bit set. */
#pragma once

#include "memory/landing.h"

#define NO_FAULT CL_UINT_MAX

/* As in fault.cl. The log has a word for each: the least number that was noted, which is often an item's index. */
typedef enum fault_kind { FAULT_ITEM, FAULT_RESULT, FAULT_NO_ROOM, FAULT_INDEX, FAULT_KINDS } fault_kind;

enum { MAX_BAD_INDICES = 32 };

typedef struct fault_log {
    cl_uint noted[FAULT_KINDS];
    cl_uint last_entry, unused;
    struct bad_index {
        cl_ulong item, size;
        cl_long index;
        cl_uint table, axis;
    } entries[MAX_BAD_INDICES];
} fault_log;

_Static_assert(sizeof(fault_log) <= LANDING_BYTES, "a log must fit");

/* That of the least item, if a FAULT_INDEX was noted. */
static inline const struct bad_index *fault_log_first_index(const fault_log *self) {
    const struct bad_index *first = self->entries;
    for (size_t i = 1; i < MAX_BAD_INDICES; i++)
        first = self->entries[i].item < first->item ? &self->entries[i] : first;
    return first;
}
