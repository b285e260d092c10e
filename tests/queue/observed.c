/* The program that observe_test.py watches: observed LABEL LAUNCHES close|leave. It prints its peak memory in KiB. */
#include <oclet/oclet.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { COUNT = 1000 };

static oclet_status fail(oclet_status status, void *message) {
    (void)status;
    return oclet_set_error(OCLET_ERROR_CANCELLED, 0, "%s", (char *)message);
}

static bool work(oclet_context *context, char *label, long launches) {
    static int host[COUNT];
    const oclet_program_desc source = {.source = "kernel void add(global int *a) { ++*a; }"};
    oclet_queue *first = oclet_queue_create(context, &(oclet_queue_desc){.label = "first"});
    oclet_queue *second = oclet_queue_create(context, &(oclet_queue_desc){.label = label});
    oclet_kernel *add = oclet_program_kernel(oclet_program_build(context, &source), "add");
    oclet_buffer *buffer = oclet_buffer_create(context, &(oclet_buffer_desc){label, OCLET_INT, .count = COUNT});
    oclet_status status = oclet_write(first, buffer, 0, COUNT, host, NULL);
    for (long i = 0; i < launches && status == OCLET_OK; i++)
        status = oclet_run(first, add, OCLET_RANGE(1), buffer);
    return !status && !oclet_read(second, buffer, 0, COUNT, host, NULL) && host[0] == launches &&
           !oclet_run_on_host(second, fail, label, &(oclet_work_desc){.label = "doomed"}) &&
           oclet_queue_finish(second) == OCLET_ERROR_CANCELLED;
}

int main(int argc, char **argv) {
    static oclet_context *context;
    struct rusage usage;
    if (argc != 4)
        return 2;
    context = oclet_context_create(NULL);
    if (!work(context, argv[1], strtol(argv[2], NULL, 10)) ||
        (strcmp(argv[3], "close") == 0 && oclet_context_close(context) != OCLET_OK)) {
        fprintf(stderr, "%s\n", oclet_last_error()->message);
        return 1;
    }
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", usage.ru_maxrss);
    return 0;
}
