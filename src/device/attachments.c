/* What higher layers attach to a context. The list only grows, so reading it takes no lock. */
#include "base/memory.h"
#include "device/context.h"

#include <stdlib.h>

typedef struct attached {
    struct attached *older;
    const oclet_attachment *attachment;
    bool closed;
    max_align_t state[];
} attached;

static attached *find(attached *newest, const oclet_attachment *attachment) {
    while (newest && newest->attachment != attachment)
        newest = newest->older;
    return newest;
}

static void discard(attached *item) {
    if (item->attachment->destroy)
        item->attachment->destroy(item->state);
    free(item);
}

void *context_attach(oclet_context *context, const oclet_attachment *attachment) {
    attached *found = find(context->attachments, attachment);
    if (found)
        return found->state;

    attached *made = memory_allocate(1, sizeof *made + attachment->bytes);
    if (!made)
        return NULL;
    made->attachment = attachment;
    if (attachment->init && attachment->init(made->state, context) != OCLET_OK) {
        discard(made);
        return NULL;
    }
    made->older = context->attachments;
    while (!(found = find(made->older, attachment)))
        if (atomic_compare_exchange_strong(&context->attachments, &made->older, made))
            return made->state;
    discard(made);
    return found->state;
}

void context_trim(oclet_context *context) {
    for (attached *item = context->attachments; item; item = item->older)
        if (item->attachment->trim)
            item->attachment->trim(item->state);
}

static attached *oldest_open(const oclet_context *context) {
    attached *oldest = NULL;
    for (attached *item = context->attachments; item && !item->closed; item = item->older)
        oldest = item;
    return oldest;
}

// Oldest first: the queues' last callbacks may still use, or attach, anything else.
oclet_status context_close_attachments(oclet_context *context) {
    oclet_status status = OCLET_OK;
    for (attached *item; (item = oldest_open(context)); item->closed = true) {
        oclet_status closed = item->attachment->close ? item->attachment->close(item->state) : OCLET_OK;
        if (closed != OCLET_OK)
            status = closed;
    }
    return status;
}

void context_destroy_attachments(oclet_context *context) {
    for (attached *item; (item = context->attachments);) {
        context->attachments = item->older;
        discard(item);
    }
}
