#pragma once

#include "device/device.h"
#include "device/notify.h"

#include <oclet/context.h>

/* State that a higher layer attaches to a context on first need. The address of this description is its key. */
typedef struct context_slot {
    size_t bytes;
    /* Fills in zeroed state. Two threads may race to do so; the loser's is destroyed. */
    oclet_status (*init)(void *state, oclet_context *context);
    /* Optional: gives up memory that is only kept for later use. Called from any thread, under no lock. */
    void (*trim)(void *state);
    /* Optional: the context is closing. Ends all work and lets go of objects; every slot is still there. */
    oclet_status (*close)(void *state);
    /* After the last object has gone, newest slot first. Also called if `init` failed. */
    void (*destroy)(void *state);
} context_slot;

struct oclet_context {
    object_owner owner;
    cl_context handle;
    oclet_context_info info;
    cl_device_id *device_handles;
    _Atomic(struct attachment *) attachments;
    listener listener;
    oclet_cache_desc cache;     /* owns its folder */
    atomic_size_t worker_count; /* of teams; it cannot be closed under them */
    /* Optional: waits for threads that may still call the library, before anything else is closed. */
    void (*_Atomic join_threads)(oclet_context *context);
};

extern const object_class context_class;

static inline oclet_context *context_of(const void *self) {
    return (oclet_context *)((const object *)self)->owner;
}

/* The slot's state, which lasts as long as the context; NULL on failure. */
void *context_attach(oclet_context *context, const context_slot *slot);

/* Asks every slot to give up what memory it can. */
void context_trim(oclet_context *context);

/* The two halves of closing: before and after the user's handles end. The first returns any failure. */
oclet_status context_close_slots(oclet_context *context);
void context_destroy_slots(oclet_context *context);
