#include "base/crew.h"

#include "base/util.h"

// Waking a thread costs as much as a small job, so helpers stay up briefly in case another follows.
enum { LINGER = 200 * MICROSECOND };

void crew_init(crew *self) {
    *self = (crew){0};
    os_mutex_init(&self->mutex);
    os_condition_init(&self->wake);
}

void crew_destroy(crew *self) {
    os_mutex_lock(&self->mutex);
    self->ending = true;
    os_condition_wake_all(&self->wake);
    os_mutex_unlock(&self->mutex);
    for (unsigned i = 0; i < self->thread_count; i++)
        os_thread_join(self->threads[i]);
    os_condition_destroy(&self->wake);
    os_mutex_destroy(&self->mutex);
}

static void wake_one(crew *self) {
    if (self->sleeping == 0 || self->seats <= 0)
        return;
    os_mutex_lock(&self->mutex); // a thread on its way to sleep has now arrived
    os_mutex_unlock(&self->mutex);
    os_condition_wake_one(&self->wake);
}

static void wait_for_seat(crew *self) {
    for (int64_t until = os_now() + LINGER; self->seats <= 0 && !self->ending && os_now() < until;)
        os_yield();
    if (self->seats > 0)
        return;
    os_mutex_lock(&self->mutex);
    self->sleeping++;
    while (self->seats <= 0 && !self->ending)
        os_condition_wait(&self->wake, &self->mutex);
    self->sleeping--;
    os_mutex_unlock(&self->mutex);
    // Each wakes two more, which spares the caller the cost of waking them all.
    wake_one(self);
    wake_one(self);
}

static bool take_seat(crew *self) {
    int seats = self->seats;
    while (seats > 0 && !atomic_compare_exchange_weak(&self->seats, &seats, seats - 1)) {
    }
    return seats > 0;
}

static void *help(void *argument) {
    crew *self = argument;
    for (wait_for_seat(self); !self->ending; wait_for_seat(self)) {
        self->working++;
        if (take_seat(self))
            self->job(self->data);
        self->working--;
    }
    return NULL;
}

void crew_begin(crew *self, unsigned helpers, void (*job)(void *data), void *data) {
    helpers = MIN(helpers, CREW_MAX_THREADS);
    self->job = job;
    self->data = data;
    self->seats = (int)helpers;
    if (self->thread_count - (unsigned)self->sleeping < helpers)
        wake_one(self);
    while (self->thread_count < helpers && os_thread_start(&self->threads[self->thread_count], help, self))
        self->thread_count++;
}

void crew_end(crew *self) {
    self->seats = 0;
    while (self->working > 0)
        os_yield();
}
