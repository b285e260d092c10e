#define _GNU_SOURCE
#include "base/os_process.h"

#include <dlfcn.h>
#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>

#ifdef __APPLE__ // a shared library cannot link to the variable
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#else
extern char **environ; // NOLINT(readability-redundant-declaration): only glibc declares it
#endif

void os_thread_detach(os_thread thread) {
    pthread_detach(thread);
}

int os_run(const char *const *words) {
    pid_t child;
    int reason = posix_spawn(&child, words[0], NULL, NULL, (char *const *)words, environ);
    while (reason == 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    return reason;
}

void os_library_path(text *path) {
    static const char within = 0;
    Dl_info found;
    if (dladdr(&within, &found) && found.dli_fname)
        text_print(path, "%s", found.dli_fname);
}

bool os_variables_list(void (*visit)(const char *assignment, void *data), void *data) {
    for (char *const *assignment = environ; assignment && *assignment; assignment++)
        visit(*assignment, data);
    return true;
}
