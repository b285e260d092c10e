/* A kernel's latest choice of groups on one device, which the next launches of that range repeat without a lock. */
#pragma once

#include "program/range.h"

enum { MEMO_FOR_GOOD = INT32_MAX }; /* repeats, which are then not counted */

/* Starts as {0}. */
typedef struct group_memo {
    atomic_uint version; /* odd while it is being written */
    atomic_uint repeats; /* how many more launches may repeat it */
    atomic_size_t global[3], local[3];
    _Atomic oclet_group_grounds grounds;
    struct tuner *_Atomic tuner; /* the only writer of the rest; made on first need */
} group_memo;

/* Gives the part its groups if it is the memo's range, and says whether it did. */
static inline bool memo_recall(group_memo *self, range_part *whole, oclet_group_grounds *grounds) {
    unsigned version = self->version, repeats = self->repeats;
    if (repeats == 0 || whole->global[0] != self->global[0] || whole->global[1] != self->global[1] ||
        whole->global[2] != self->global[2] || whole->local[0])
        return false;
    const size_t local[] = {self->local[0], self->local[1], self->local[2]};
    *grounds = self->grounds;
    if (version % 2 != 0 || version != self->version ||
        (repeats != MEMO_FOR_GOOD && !atomic_compare_exchange_strong(&self->repeats, &repeats, repeats - 1)))
        return false;
    for (unsigned d = 0; d < 3; d++)
        whole->local[d] = local[d];
    return true;
}

static inline void memo_write(group_memo *self, const range_part *whole, oclet_group_grounds grounds,
                              unsigned repeats) {
    self->version++;
    for (unsigned d = 0; d < 3; d++) {
        atomic_store_explicit(&self->global[d], whole->global[d], memory_order_release);
        atomic_store_explicit(&self->local[d], whole->local[d], memory_order_release);
    }
    atomic_store_explicit(&self->grounds, grounds, memory_order_release);
    atomic_store_explicit(&self->repeats, repeats, memory_order_release);
    self->version++;
}
