/* Mutexes that know when a thread holds none.
 *
 * Work that must not run under a lock (a user's callback, a destructor, a driver call that may block) is handed to
 * run_unlocked from wherever the need arises, and runs as the thread lets go of its last lock.
 */
#pragma once

#include "base/os.h"

void lock_acquire(os_mutex *mutex);
void lock_release(os_mutex *mutex);

typedef struct deferred {
    void (*run)(struct deferred *work);
    struct deferred *next;
} deferred;

/* Runs `work` now if the thread holds no lock, and otherwise later, in order. The caller provides its memory. */
void run_unlocked(deferred *work, void (*run)(deferred *work));
