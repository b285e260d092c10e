#include "launch.h"

#include "core/timing.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char crash_message[256];

static void on_crash(int number) {
    (void)number;
    (void)!write(STDERR_FILENO, crash_message, strlen(crash_message));
    _exit(EXIT_FAILURE);
}

static oclet_status launch_unguarded(const timed_launch *launch, oclet_queue *queue, double *milliseconds) {
    TRY(oclet_queue_finish(queue)); // earlier work is not this launch's
    double start = bench_now();
    TRY(oclet_launch(queue, launch->kernel, &launch->range, launch->args, launch->arg_count));
    TRY(oclet_queue_finish(queue));
    *milliseconds = (bench_now() - start) * 1e3;
    return OCLET_OK;
}

oclet_status launch_and_wait(const timed_launch *launch, oclet_queue *queue, double *milliseconds) {
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP};
    struct sigaction before[COUNT_OF(crashes)];
    snprintf(crash_message, sizeof crash_message, "oclet: the kernel crashed, and nothing was saved; %s\n",
             launch->crash_advice);
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &(struct sigaction){.sa_handler = on_crash}, &before[i]);
    oclet_status status = launch_unguarded(launch, queue, milliseconds);
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        sigaction(crashes[i], &before[i], NULL);
    return status;
}
