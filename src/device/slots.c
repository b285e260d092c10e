/* What higher layers attach to a context. The list only grows, so reading it takes no lock. */
#include "base/memory.h"
#include "device/context.h"

#include <stdlib.h>

typedef struct attachment {
    struct attachment *older;
    const context_slot *slot;
    bool closed;
    max_align_t state[];
} attachment;

static attachment *find(attachment *newest, const context_slot *slot) {
    while (newest && newest->slot != slot)
        newest = newest->older;
    return newest;
}

static void discard(attachment *item) {
    item->slot->destroy(item->state);
    free(item);
}

void *context_attach(oclet_context *context, const context_slot *slot) {
    attachment *found = find(context->attachments, slot);
    if (found)
        return found->state;

    attachment *made = memory_allocate(1, sizeof *made + slot->bytes);
    if (!made)
        return NULL;
    made->slot = slot;
    if (slot->init(made->state, context) != OCLET_OK) {
        discard(made);
        return NULL;
    }
    made->older = context->attachments;
    while (!(found = find(made->older, slot)))
        if (atomic_compare_exchange_strong(&context->attachments, &made->older, made))
            return made->state;
    discard(made);
    return found->state;
}

void context_trim(oclet_context *context) {
    for (attachment *item = context->attachments; item; item = item->older)
        if (item->slot->trim)
            item->slot->trim(item->state);
}

static attachment *oldest_open(const oclet_context *context) {
    attachment *oldest = NULL;
    for (attachment *item = context->attachments; item && !item->closed; item = item->older)
        oldest = item;
    return oldest;
}

// Oldest first: the queues' last callbacks may still use, or attach, anything else.
oclet_status context_close_slots(oclet_context *context) {
    oclet_status status = OCLET_OK;
    for (attachment *item; (item = oldest_open(context)); item->closed = true) {
        oclet_status closed = item->slot->close ? item->slot->close(item->state) : OCLET_OK;
        if (closed != OCLET_OK)
            status = closed;
    }
    return status;
}

void context_destroy_slots(oclet_context *context) {
    for (attachment *item; (item = context->attachments);) {
        context->attachments = item->older;
        discard(item);
    }
}
