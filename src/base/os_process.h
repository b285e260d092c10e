/* What builds need of the process that they run in. */
#pragma once

#include "base/os.h"

/* For a thread that nobody will join. */
void os_thread_detach(os_thread thread);

/* Every "NAME=value", and then NULL; or NULL if there are none. */
char *const *os_variables(void);
