#include "base/os_process.h"

extern char **environ;

void os_thread_detach(os_thread thread) {
    pthread_detach(thread);
}

char *const *os_variables(void) {
    return environ;
}
