#include "base/text.h"
#include "queue/event.h"

oclet_event *oclet_user_event_create(oclet_context *context, const oclet_user_event_desc *desc) {
    schedule *owner = schedule_checked(context, __func__);
    oclet_event *event = owner ? event_create(owner, OCLET_COMMAND_USER_EVENT, desc ? desc->label : NULL, 0, 0) : NULL;
    if (!event)
        return NULL;
    lock_acquire(&owner->mutex);
    event_host(event);
    lock_release(&owner->mutex);
    return object_publish(event, OCLET_OK);
}

// `why_failed` is NULL for success.
static oclet_status set(oclet_event *event, const char *why_failed, const char *call) {
    TRY(event_check(event, NULL, call));
    if (event->kind != OCLET_COMMAND_USER_EVENT)
        return FAIL_INVALID("%s: the event belongs to a %s, and only a user event can be set", call,
                            oclet_command_name(event->kind));
    lock_acquire(&event->schedule->mutex);
    bool was_set = event_has_ended(event);
    if (!was_set && why_failed)
        event_cancel(event, why_failed);
    else if (!was_set)
        event_end_hosted(event);
    lock_release(&event->schedule->mutex);
    return was_set ? FAIL_INVALID("%s: %s has been set already", call, NAME_OF(event)) : OCLET_OK;
}

oclet_status oclet_user_event_complete(oclet_event *event) {
    return set(event, NULL, __func__);
}

oclet_status oclet_user_event_fail(oclet_event *event, const char *reason) {
    text why = {0};
    text_print(&why, "was failed: %s", reason ? reason : "no reason given");
    oclet_status status = set(event, text_string(&why), __func__);
    text_free(&why);
    return status;
}
