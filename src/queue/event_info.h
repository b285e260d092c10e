#pragma once

#include "queue/event.h"

/* For an event that has ended. Needs the mutex. */
cl_int event_read_times(const oclet_event *event, oclet_event_times *times);
