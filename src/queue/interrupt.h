/* Waits that oclet_set_interrupt_check can end. Each comes before an ordinary wait, and without a check returns at
 * once. None may be called under the schedule's mutex. */
#pragma once

#include "queue/hazard.h"

bool interrupt_has_check(void);

/* Waits until the command has retired or os_now reaches `deadline`, and says whether the check ended it sooner. */
bool interrupted_before_command(command *awaited, int64_t deadline);

/* The same for the commands that have been issued to the queue. */
bool interrupted_before_queue(oclet_queue *queue);

/* The same for the commands that would hold back a new one with that use. */
bool interrupted_before_use(oclet_queue *queue, const memory_use *use);

oclet_status interrupt_fail(const char *call);
