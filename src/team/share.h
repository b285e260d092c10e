/* How much of a range each worker takes next. Amounts are in grains, and times in nanoseconds.
 *
 * A chunk cannot be taken back, so the danger is a slow worker that still holds one when the rest is done. Hence:
 *
 * - A worker takes a part of what it could do by the time all end, and starts with little.
 * - It takes nothing if faster workers would be done with everything before it was done with one grain.
 * - A device of a LESSER kind than the team's best is first tried only if the rest of the job can hide that, and sits
 *   out once it has proved too slow to matter.
 * - One bad time, as when a driver compiles at a launch, is not held against a worker: others judge it by the better of
 *   its last two. One that sits out for long enough to pay for it gets another TRIAL.
 */
#pragma once

#include "base/list.h"

#include <oclet/team.h>

/* A worker's speed at one job. */
typedef struct pace {
    double rate, earlier_rate; /* 0 if unknown */
    double basis;              /* the size of the chunk that gave `rate` */
    unsigned samples;
    double time_left_out;
} pace;

typedef enum presence {
    MEMBER_HERE, /* idle, or running one of these chunks */
    MEMBER_ELSEWHERE,
    MEMBER_LOST,
} presence;

typedef struct member {
    const oclet_device *device;
    presence presence; /* the caller keeps this up to date */
    pace pace;
    double initial_rate, peak_rate; /* in this call */
    bool lesser, on_trial;
    bool trusted;            /* to start with more than a grain */
    size_t in_hand, largest; /* chunks, in this call */
    int64_t since;
} member;

typedef struct share {
    const oclet_for_desc *job;
    size_t grain, total;
    member *members;
    size_t member_count;
    int64_t started;
} share;

/* The first starts from what `histories` remembers of this job, once each member's device and presence are filled in.
 * The second adds what has been learned, and the third frees it all. */
void share_begin(share *self, const linked_list *histories);
void share_end(share *self, linked_list *histories);
void share_forget(linked_list *histories);

/* How many of the `remaining` grains the member should take, at most `limit`. It is 0 only if some other member that is
 * here will go on. Anything else it now has in hand, until share_note_done. */
size_t share_take(share *self, size_t index, size_t remaining, size_t limit);

/* `grains` is 0 if the chunk failed. */
void share_note_done(share *self, size_t index, double grains);
