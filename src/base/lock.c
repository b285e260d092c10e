#include "base/lock.h"

static _Thread_local struct {
    unsigned locks_held;
    deferred *first, *last;
} this_thread;

void lock_acquire(os_mutex *mutex) {
    os_mutex_lock(mutex);
    this_thread.locks_held++;
}

void lock_release(os_mutex *mutex) {
    os_mutex_unlock(mutex);
    if (--this_thread.locks_held > 0)
        return;
    // Detached first, so that work which takes a lock itself does not recurse into the rest.
    deferred *work = this_thread.first;
    this_thread.first = this_thread.last = NULL;
    while (work) {
        deferred *next = work->next;
        work->run(work);
        work = next;
    }
}

void run_unlocked(deferred *work, void (*run)(deferred *work)) {
    if (this_thread.locks_held == 0) {
        run(work);
        return;
    }
    *work = (deferred){.run = run};
    *(this_thread.last ? &this_thread.last->next : &this_thread.first) = work;
    this_thread.last = work;
}
