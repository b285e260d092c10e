/* What builds need of the process that they run in. */
#pragma once

#include "base/os.h"
#include "base/text.h"

/* For a thread that nobody will join. */
void os_thread_detach(os_thread thread);

/* Runs the program whose path is the first of `words`, which end with NULL, and waits for it. Gives 0 if it could be
 * started, and otherwise an errno value. */
int os_run(const char *const *words);

/* Appends the path of the file that this library was loaded from, if that can be learnt. */
void os_library_path(text *path);

#ifdef _WIN32
#define OS_PATH_DELIMITER ";"
#define OS_PROGRAM_ENDING ".exe"
#else
#define OS_PATH_DELIMITER ":"
#define OS_PROGRAM_ENDING ""
#endif

/* Calls `visit` with every "NAME=value". False if memory ran out. */
bool os_variables_list(void (*visit)(const char *assignment, void *data), void *data);
