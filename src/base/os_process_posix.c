#include "base/os_process.h"

#ifdef __APPLE__ // a shared library cannot link to the variable
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#else
extern char **environ;
#endif

void os_thread_detach(os_thread thread) {
    pthread_detach(thread);
}

bool os_variables_list(void (*visit)(const char *assignment, void *data), void *data) {
    for (char *const *assignment = environ; assignment && *assignment; assignment++)
        visit(*assignment, data);
    return true;
}
