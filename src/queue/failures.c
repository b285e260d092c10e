#include "queue/failures.h"

#include "base/memory.h"
#include "queue/event.h"

#include <stdlib.h>

static void drop_reported(failure_list *self) {
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (self->causes[i]->failure.reported)
            object_unref(self->causes[i]);
        else
            self->causes[kept++] = self->causes[i];
    }
    self->count = kept;
}

void failures_add(failure_list *self, oclet_event *cause) {
    if (cause->failure.reported || (self->count > 0 && self->causes[self->count - 1] == cause))
        return;
    if (self->count == self->capacity) {
        drop_reported(self);
        if (MEMORY_RESERVE(self->causes, self->capacity, 2 * self->count + 1) != OCLET_OK) {
            if (!self->unlisted || self->unlisted->failure.reported)
                OBJECT_ASSIGN(&self->unlisted, cause);
            return;
        }
    }
    self->causes[self->count++] = object_ref(cause);
}

oclet_event *failures_first(failure_list *self) {
    if (self->count > 0 && self->causes[0]->failure.reported)
        drop_reported(self);
    if (self->count > 0)
        return self->causes[0];
    return self->unlisted && !self->unlisted->failure.reported ? self->unlisted : NULL;
}

oclet_status failures_report(failure_list *self) {
    oclet_event *first = failures_first(self);
    if (!first)
        return OCLET_OK;
    for (size_t i = 0; i < self->count; i++)
        self->causes[i]->failure.reported = true;
    if (self->unlisted)
        self->unlisted->failure.reported = true;
    oclet_status status = event_describe_failure(first);
    drop_reported(self);
    return status;
}

void failures_free(failure_list *self) {
    for (size_t i = 0; i < self->count; i++)
        object_unref(self->causes[i]);
    object_unref(self->unlisted);
    free(self->causes);
}
