#include "team/common.h"

#include "base/memory.h"
#include "queue/wait.h"

enum {
    LINGER = 50 * MICROSECOND,
    // A thread that yields on a crowded core waits out another's whole turn, whereas one that is woken goes first.
    CROWDED = 10 * LINGER,
    RETIREMENT = 200 * MILLISECOND,
};

static void stay_open(object_owner *owner) {
    (void)owner;
}

static object_owner no_context = {.mutex = OS_MUTEX_INIT, .close = stay_open};

void *standalone_create(const object_class *class, size_t bytes, const char *label) {
    return error_if_forked() == OCLET_OK ? object_create(class, bytes, &no_context, label) : NULL;
}

void *allocate_aligned(size_t count, size_t item_bytes, void **block) {
    const size_t alignment = sizeof(cl_double16);
    if (count > 0 && item_bytes > PTRDIFF_MAX / count) {
        error_out_of_memory();
        return NULL;
    }
    char *start = *block = memory_allocate(1, count * item_bytes + alignment);
    return start ? start + alignment - (uintptr_t)start % alignment : NULL;
}

void bell_init(bell *self) {
    os_condition_init(&self->condition);
}

void bell_destroy(bell *self) {
    os_condition_destroy(&self->condition);
}

void bell_ring(bell *self) {
    self->rings++;
    if (self->sleepers > 0)
        os_condition_wake_all(&self->condition);
}

bool bell_wait(bell *self, os_mutex *mutex, int64_t deadline) {
    int64_t now = os_now();
    if (now >= deadline)
        return false;
    unsigned heard = self->rings;
    int64_t until = now < self->crowded_until ? now : MIN(now + LINGER, deadline);
    lock_release(mutex);
    for (; self->rings == heard && now < until; now = os_now())
        os_yield();
    lock_acquire(mutex);
    if (now > until + CROWDED)
        self->crowded_until = now + RETIREMENT;
    if (self->rings != heard || now >= deadline)
        return true;
    self->sleepers++;
    if (deadline == WAIT_FOREVER)
        os_condition_wait(&self->condition, mutex);
    else
        os_condition_wait_for(&self->condition, mutex, deadline - now);
    self->sleepers--;
    return true;
}
