/* Chooses the groups of a launch that gives none. A kernel that is free has a tuner for each device, which times some
 * of its launches for the search (search.h) and keeps what that finds in the cache. */
#pragma once

#include "program/tuning/memo.h"
#include "queue/queue.h"

/* Completes a plan that is open, and that the memo does not cover, and says on what grounds. If the launch is to be
 * timed, `*watch` is set, and must be given to submit. */
oclet_group_grounds tuner_plan(oclet_kernel *kernel, const oclet_queue *queue, range_plan *plan, stopwatch **watch);

/* Stores what has not been stored. No launch may be in flight. */
void tuner_destroy(struct tuner *self);
