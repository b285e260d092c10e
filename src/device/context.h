#pragma once

#include "device/device.h"
#include "device/notify.h"

#include <oclet/addon.h>
#include <oclet/context.h>

struct oclet_context {
    object_owner owner;
    cl_context handle;
    oclet_context_info info;
    quirks quirks; /* those of any of its devices */
    cl_device_id *device_handles;
    _Atomic(struct attached *) attachments;
    listener listener;
    oclet_cache_desc cache;     /* owns its folder */
    bool tunes;                 /* group shapes */
    atomic_size_t worker_count; /* teams' workers on it; it cannot be closed while there are any */
    /* Optional: waits for threads that may still call the library, before anything else is closed. */
    void (*_Atomic join_threads)(oclet_context *context);
};

extern const object_class context_class;

static inline oclet_context *context_of(const void *self) {
    return (oclet_context *)((const object *)self)->owner;
}

/* The attachment's state (oclet/addon.h), which lasts as long as the context; NULL on failure. Unlike an
 * add-on's, it need have no `init` or `destroy`. */
void *context_attach(oclet_context *context, const oclet_attachment *attachment);

/* Asks every attachment to give up what memory it can. */
void context_trim(oclet_context *context);

/* The two halves of closing: before and after the user's handles end. The first returns any failure. */
oclet_status context_close_attachments(oclet_context *context);
void context_destroy_attachments(oclet_context *context);
