/* The one way to wait. None of these may be called under the schedule's mutex. */
#pragma once

#include "queue/event.h"

#define WAIT_FOREVER INT64_MAX

/* Waits until the event is settled or os_now reaches `deadline`, and says whether it is settled. */
bool wait_for_event(oclet_event *event, int64_t deadline);

/* Waits, and returns the event's failure. */
oclet_status wait_and_report(oclet_event *event);

/* Waits for the queue's commands that were issued before the call, up to the schedule's sequence number `issued_by`. */
void wait_for_queue(oclet_queue *queue, uint64_t issued_by);
