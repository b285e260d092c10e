/* What builds need of the process that they run in. */
#pragma once

#include "base/os.h"

/* For a thread that nobody will join. */
void os_thread_detach(os_thread thread);

/* Calls `visit` with every "NAME=value". False if memory ran out. */
bool os_variables_list(void (*visit)(const char *assignment, void *data), void *data);
