#pragma once

#include "queue/event.h"

/* Checks each event as event_check does. */
oclet_status event_list_check(const oclet_event_list *events, const object_owner *owner, const char *call);

/* Makes room for one more, so that event_list_push cannot fail once a command has been issued. */
oclet_status event_list_reserve(oclet_event_list *events);
void event_list_push(oclet_event_list *events, oclet_event *event);
