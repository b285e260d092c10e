#include "memory/landing.h"

#include "memory/pinned.h"

enum {
    LANDINGS = 64,           // a bit for each
    USES_BEFORE_PINNING = 8, // which costs as much as it saves on many
};

typedef struct landings {
    schedule *schedule;
    atomic_uint uses;
    _Atomic uint64_t free; // none until the memory is there
    pinned memory;
} landings;

static oclet_status init(void *state, oclet_context *context) {
    landings *self = state;
    return (self->schedule = schedule_of(context)) ? OCLET_OK : error_last_status();
}

static void destroy(void *state) {
    pinned_free(&((landings *)state)->memory);
}

landing landing_take(oclet_context *context) {
    static const oclet_attachment attachment = {sizeof(landings), init, .destroy = destroy};
    saved_error saved = error_save();
    landings *self = context_attach(context, &attachment);
    error_restore(saved);
    if (!self)
        return (landing){0};
    if (self->uses <= USES_BEFORE_PINNING && self->uses++ == USES_BEFORE_PINNING &&
        pinned_allocate(&self->memory, self->schedule, (size_t)LANDINGS * LANDING_BYTES))
        self->free = UINT64_MAX;
    for (uint64_t free = self->free; free != 0;)
        if (atomic_compare_exchange_weak(&self->free, &free, free & (free - 1)))
            return (landing){self->memory.data + (size_t)__builtin_ctzll(free) * LANDING_BYTES, self};
    return (landing){0};
}

void landing_give_back(landing taken) {
    if (taken.memory)
        taken.home->free |= (uint64_t)1 << ((char *)taken.memory - taken.home->memory.data) / LANDING_BYTES;
}
