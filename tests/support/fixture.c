#include "fixture.h"

#include "test.h"

#include <pthread.h>

static oclet_context *context;
static oclet_queue *queue;
static const char *folder;
static void **allocations;
static size_t allocation_count;
static uint64_t random_state;

oclet_context *test_context(void) {
    return context ? context : (context = MADE(oclet_context_create(NULL)));
}

oclet_queue *test_queue(void) {
    return queue ? queue : (queue = test_new_queue(false));
}

const oclet_device_info *test_device(void) {
    return oclet_device_get_info(oclet_context_get_info(test_context())->devices[0]);
}

oclet_status test_close_context(void) {
    oclet_context *closing = context;
    context = NULL;
    queue = NULL;
    return closing ? oclet_context_close(closing) : OCLET_OK;
}

oclet_program *test_program(const char *source) {
    return MADE(oclet_program_build(test_context(), &(oclet_program_desc){.source = source}));
}

oclet_kernel *test_kernel(const char *source, const char *name) {
    return MADE(oclet_program_kernel(test_program(source), name));
}

oclet_buffer *test_buffer(oclet_type type, size_t count, const void *data) {
    return MADE(oclet_buffer_create(test_context(), &(oclet_buffer_desc){.type = type, .count = count, .data = data}));
}

oclet_queue *test_new_queue(bool out_of_order) {
    return MADE(oclet_queue_create(test_context(), &(oclet_queue_desc){.out_of_order_if_possible = out_of_order}));
}

void *test_memory(size_t bytes) {
    allocations = realloc(allocations, (allocation_count + 1) * sizeof *allocations); // NOLINT(bugprone-suspicious-*)
    void *memory = calloc(bytes + 1, 1);
    if (!allocations || !memory)
        abort();
    return allocations[allocation_count++] = memory;
}

static char *join(const char *parent, const char *name) {
    size_t bytes = strlen(parent) + strlen(name) + 2;
    char *path = test_memory(bytes);
    snprintf(path, bytes, "%s/%s", parent, name);
    return path;
}

const char *test_folder(void) {
    if (!folder)
        folder = system_make_temporary_folder();
    assert_non_null(folder);
    return folder;
}

const char *test_file(const char *name, const void *contents, size_t bytes) {
    char *path = join(test_folder(), name);
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        system_make_folder(path);
    }
    FILE *file = system_open(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(contents, 1, bytes, file), bytes);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *test_text_file(const char *name, const char *contents) {
    return test_file(name, contents, strlen(contents));
}

uint64_t test_random(void) {
    uint64_t bits = random_state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

size_t test_random_below(size_t bound) {
    return (size_t)(test_random() % bound);
}

typedef struct worker {
    pthread_t thread;
    size_t index;
    bool (*run)(size_t index, void *data);
    void *data;
    bool passed;
} worker;

static void *work(void *argument) {
    worker *self = argument;
    self->passed = self->run(self->index, self->data);
    if (!self->passed)
        fprintf(stderr, "thread %zu failed; its last error is \"%s\"\n", self->index, oclet_last_error()->message);
    return NULL;
}

void test_threads(size_t count, bool (*run)(size_t index, void *data), void *data) {
    worker *workers = test_memory(count * sizeof *workers);
    for (size_t i = 0; i < count; i++) {
        workers[i] = (worker){.index = i, .run = run, .data = data};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < count; i++)
        pthread_join(workers[i].thread, NULL);
    for (size_t i = 0; i < count; i++)
        assert_true(workers[i].passed);
}

int fixture_reset(void) {
    bool closed = test_close_context() == OCLET_OK;
    if (!closed)
        fprintf(stderr, "closing the context failed: %s\n", oclet_last_error()->message);
    if (folder)
        system_remove_tree(folder);
    folder = NULL;
    while (allocation_count > 0)
        free(allocations[--allocation_count]);
    random_state = 0;
    oclet_clear_error();
    return closed ? 0 : -1;
}
