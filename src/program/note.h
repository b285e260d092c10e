/* A launch's range and groups in words, for the profile and the trace. */
#pragma once

#include "program/range.h"
#include "queue/observer.h"

/* For the caller to free. NULL if memory ran out; sets no error. */
launch_note *note_of_plan(const range_plan *plan, oclet_group_grounds grounds);
