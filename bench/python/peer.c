/* The jobs of compare.py, in C. It has its own copy of the library, and so its own context. */
#include <oclet/oclet.h>

#include <string.h>

static oclet_context *context;
static oclet_queue *queue;
static oclet_kernel *saxpy;
static oclet_buffer *x, *y, *z, *out;
static size_t count;

/* Each returns NULL, or the message of its failure. */
const char *peer_open(const char *source, const float *data, size_t size);
const char *peer_run(const char *job, int times, float *host);
const char *peer_close(void);

static const char *message_of(bool failed) {
    return failed ? oclet_last_error()->message : NULL;
}

const char *peer_open(const char *source, const float *data, size_t size) {
    const oclet_buffer_desc floats = {.type = OCLET_FLOAT, .count = (count = size), .data = data};
    context = oclet_context_create(NULL);
    queue = oclet_queue_create(context, NULL);
    saxpy = oclet_program_kernel(oclet_program_build(context, &(oclet_program_desc){.source = source}), "saxpy");
    x = oclet_buffer_create(context, &floats);
    y = oclet_buffer_create(context, &floats);
    z = oclet_buffer_create(context, &floats);
    out = oclet_buffer_create(context, &floats);
    return message_of(!queue || !saxpy || !x || !y || !z || !out);
}

static bool launch(int times) {
    bool failed = false;
    for (int i = 0; i < times && !failed; i++)
        failed = oclet_run(queue, saxpy, OCLET_RANGE(count), out, x, 2.0f, (cl_uint)count);
    return failed;
}

static bool run(const char *job, int times, float *host) {
    size_t kept;
    if (strcmp(job, "launch") == 0)
        return launch(times);
    if (strcmp(job, "launch and read") == 0)
        return launch(1) || oclet_read(queue, out, 0, 1, host, NULL);
    if (strcmp(job, "write") == 0)
        return oclet_write(queue, out, 0, count, host, NULL);
    if (strcmp(job, "read") == 0)
        return oclet_read(queue, x, 0, count, host, NULL);
    if (strcmp(job, "sum") == 0)
        return oclet_reduce(queue, &(oclet_reduce_desc){.in = x, .result = OCLET_RESULT(*host)}, NULL);
    if (strcmp(job, "scan") == 0)
        return oclet_scan(queue, &(oclet_scan_desc){.in = x, .out = out}, NULL);
    if (strcmp(job, "select") == 0)
        return oclet_select(queue, &(oclet_select_desc){x, out, "x < 0.5f", .result = OCLET_RESULT(kept)}, NULL);
    if (strcmp(job, "sort") == 0)
        return oclet_copy(queue, out, 0, x, 0, count, NULL) || oclet_sort(queue, &(oclet_sort_desc){out}, NULL);
    if (strcmp(job, "expression") != 0)
        return oclet_set_error(OCLET_ERROR_NOT_FOUND, CL_SUCCESS, "there is no job \"%s\"", job);
    const oclet_evaluate_desc terms = {out, "a * x + b * y + z",
                                       OCLET_INPUTS(OCLET_INPUT("a", 2.0f), OCLET_INPUT("b", 3.0f), OCLET_INPUT("x", x),
                                                    OCLET_INPUT("y", y), OCLET_INPUT("z", z))};
    return oclet_evaluate(queue, &terms, NULL);
}

const char *peer_run(const char *job, int times, float *host) {
    return message_of(run(job, times, host) || oclet_queue_finish(queue));
}

const char *peer_close(void) {
    return message_of(oclet_context_close(context));
}
