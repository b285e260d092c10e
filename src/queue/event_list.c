/* A list holds a reference as well as a handle, so that it can still be cleared after its context has closed. */
#include "base/memory.h"
#include "queue/event.h"
#include "queue/interrupt.h"
#include "queue/wait.h"

#include <stdlib.h>

oclet_status event_list_check(const oclet_event_list *events, const object_owner *owner, const char *call) {
    for (size_t i = events->implied; i < events->count; i++)
        TRY(event_check(events->events[i], owner, call));
    return OCLET_OK;
}

oclet_status event_list_reserve(oclet_event_list *events) {
    return MEMORY_RESERVE(events->events, events->capacity, events->count + 1);
}

static bool has_succeeded(const oclet_event *event) {
    command *self = event->command;
    return self->progress.retired && !command_failure(self);
}

void event_list_push(oclet_event_list *events, oclet_event *event, bool follows_all) {
    if (follows_all)
        events->implied = events->count;
    while (events->implied < events->count && has_succeeded(events->events[events->implied]))
        events->implied++;
    events->events[events->count++] = object_ref(oclet_retain(event));
}

oclet_status oclet_event_list_add(oclet_event_list *list, oclet_event *event) {
    TRY(event_check(event, NULL, __func__));
    if (!list)
        return FAIL_INVALID("oclet_event_list_add: the list is NULL");
    TRY(event_list_reserve(list));
    event_list_push(list, event, false);
    return OCLET_OK;
}

void oclet_event_list_clear(oclet_event_list *list) {
    if (!list)
        return;
    for (size_t i = 0; i < list->count && !os_forked; i++) {
        oclet_release(list->events[i]);
        object_unref(list->events[i]);
    }
    free(list->events);
    *list = (oclet_event_list){0};
}

static oclet_status wait_for_all(const oclet_event_list *list, double timeout_seconds, const char *call) {
    int64_t deadline;
    TRY(event_list_check(list, NULL, call));
    TRY(wait_deadline(timeout_seconds, &deadline, call));
    for (size_t i = list->implied; i < list->count; i++) {
        if (interrupted_before_command(list->events[i]->command, deadline))
            return interrupt_fail(call);
        if (!wait_for_command(list->events[i]->command, deadline))
            return FAIL(OCLET_ERROR_TIMEOUT, "%s: the %s has not ended after %g seconds", call,
                        oclet_command_name(list->events[i]->command->kind), timeout_seconds);
    }
    // A chain's last event fails with any before it, but the first failure is the one to report.
    size_t last_good = list->implied;
    while (last_good < list->count && has_succeeded(list->events[last_good]))
        last_good++;
    for (size_t i = 0; last_good < list->count && i < list->count; i++)
        if (!has_succeeded(list->events[i]))
            TRY(wait_and_report(list->events[i]->command));
    return OCLET_OK;
}

oclet_status oclet_event_list_wait(const oclet_event_list *list) {
    return list ? wait_for_all(list, OCLET_FOREVER, __func__) : FAIL_INVALID("%s: the list is NULL", __func__);
}

oclet_status oclet_event_list_wait_range(const oclet_event_list *list, size_t first, size_t count,
                                         double timeout_seconds) {
    if (!list || first > list->count || count > list->count - first)
        return FAIL_INVALID("%s: %zu event%s from number %zu, but the list has %zu", __func__, count, plural(count),
                            first, list ? list->count : 0);
    return count > 0 ? wait_for_all(&(oclet_event_list){list->events + first, count}, timeout_seconds, __func__)
                     : OCLET_OK;
}

oclet_status oclet_event_wait(oclet_event *event) {
    return wait_for_all(&(oclet_event_list){&event, 1}, OCLET_FOREVER, __func__);
}

oclet_status oclet_event_wait_for(oclet_event *event, double timeout_seconds) {
    return wait_for_all(&(oclet_event_list){&event, 1}, timeout_seconds, __func__);
}
