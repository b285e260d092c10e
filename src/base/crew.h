/* A few threads that help one caller at a time with a short job. They start on first need. */
#pragma once

#include "base/os.h"

enum { CREW_MAX_THREADS = 12 };

typedef struct crew {
    os_mutex mutex;
    os_condition wake;
    os_thread threads[CREW_MAX_THREADS];
    unsigned thread_count;
    atomic_bool ending;
    atomic_int sleeping, seats, working;
    void (*job)(void *data);
    void *data;
} crew;

void crew_init(crew *self);
void crew_destroy(crew *self);

/* Invites up to `helpers` threads to run `job`. Some, or all, may never come: the caller must be able to do without. */
void crew_begin(crew *self, unsigned helpers, void (*job)(void *data), void *data);

/* Withdraws the invitation and waits for those who took it. */
void crew_end(crew *self);
