/* The one way to wait. None of these may be called under the schedule's mutex. */
#pragma once

#include "queue/event.h"

#define WAIT_FOREVER INT64_MAX

/* Refuses a wait inside a host function, where it could be waiting for that function. */
oclet_status wait_check_allowed(const char *call);

/* The os_now at which a user's time-out ends. */
oclet_status wait_deadline(double timeout_seconds, int64_t *deadline, const char *call);

/* How long to sleep after waiting that long, so as to overshoot by little and yet rarely wake. */
int64_t wait_sleep_length(int64_t waited);

/* Waits until the event is settled or os_now reaches `deadline`, and says whether it is settled. */
bool wait_for_event(oclet_event *event, int64_t deadline);

/* Waits, and returns the event's failure. */
oclet_status wait_and_report(oclet_event *event);

/* For a command that went straight to a service queue. Waits for it, releases `done` and returns how it ended, which
 * clFinish would not say. */
cl_int wait_for_service(const oclet_queue *service, cl_event done);

/* Waits for the queue's commands that were issued before the call, up to the schedule's sequence number `issued_by`.
 * Says whether they ended by the deadline. */
bool wait_for_queue(oclet_queue *queue, uint64_t issued_by, int64_t deadline);
