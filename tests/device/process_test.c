/* What happens to a whole process, on a real driver. The parent never touches OpenCL. */
#include "support/test.h"

#include <sys/wait.h>
#include <unistd.h>

static const char source[] = "kernel void add(global int *a, int k) { a[get_global_id(0)] += k; }";

enum { SKIPPED = 77 };

static int exit_status_of(bool (*run)(void)) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        alarm(120);
        bool passed = run();
        if (!passed)
            fprintf(stderr, "last error: %s\n", oclet_last_error()->message);
        exit(!passed);
    }
    int status = -1;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static struct {
    oclet_context *context;
    oclet_queue *queue;
    oclet_program *program;
    oclet_buffer *buffer;
} made;

static bool add_on(oclet_queue *queue, int addend, int expected) {
    int value = 0;
    return !oclet_run(queue, oclet_program_kernel(made.program, "add"), OCLET_RANGE(1), made.buffer, addend) &&
           !oclet_read(queue, made.buffer, 0, 1, &value, NULL) && value == expected;
}

static bool start(const oclet_context_desc *desc) {
    made.context = oclet_context_create(desc);
    made.queue = oclet_queue_create(made.context, NULL);
    made.program = oclet_program_build(made.context, &(oclet_program_desc){.source = source});
    made.buffer = oclet_buffer_create(made.context, &(oclet_buffer_desc){.type = OCLET_INT, .count = 1});
    return add_on(made.queue, 5, 5);
}

static bool leave_all_alive(void) {
    return start(NULL);
}

TEST(objects_may_be_alive_at_exit) {
    assert_int_equal(exit_status_of(leave_all_alive), 0);
}

static void release_all(void) {
    oclet_release(made.context);
    oclet_release(made.buffer);
    oclet_release(made.queue);
    oclet_release(made.program);
}

// Registered before the driver is loaded, so it runs after the driver's own destructors.
static bool release_from_an_early_handler(void) {
    return atexit(release_all) == 0 && start(NULL);
}

static bool release_from_a_late_handler(void) {
    return start(NULL) && atexit(release_all) == 0;
}

TEST(objects_may_be_released_from_an_exit_handler) {
    assert_int_equal(exit_status_of(release_from_an_early_handler), 0);
    assert_int_equal(exit_status_of(release_from_a_late_handler), 0);
}

static bool try_after_fork(void) {
    int value;
    bool refused = oclet_read(made.queue, made.buffer, 0, 1, &value, NULL) == OCLET_ERROR_UNSUPPORTED &&
                   strstr(oclet_last_error()->message, "fork") && !oclet_context_create(NULL) &&
                   oclet_context_close(made.context) == OCLET_ERROR_UNSUPPORTED;
    release_all();
    _exit(!refused); // the driver's exit handlers would wait for threads that are gone
}

static bool fork_after_use(void) {
    return start(NULL) && exit_status_of(try_after_fork) == 0 && add_on(made.queue, 1, 6);
}

TEST(a_forked_child_gets_errors_and_the_parent_goes_on) {
    assert_int_equal(exit_status_of(fork_after_use), 0);
}

static bool use_twin_devices(void) {
    setenv("POCL_DEVICES", "pthread pthread", 1);
    const oclet_context_desc both = {.filter = {"pocl"}, .every_match = true};
    size_t count = 0;
    if (oclet_device_select_all(&both.filter, NULL, 0, &count) != OCLET_OK || count != 2)
        exit(SKIPPED);
    if (!start(&both))
        return false;
    oclet_device *const *devices = oclet_context_get_info(made.context)->devices;
    oclet_queue *second = oclet_queue_create(made.context, &(oclet_queue_desc){.device_index = 1});
    return strcmp(oclet_label(devices[0]), oclet_label(devices[1])) == 0 &&
           oclet_device_handle(devices[0]) != oclet_device_handle(devices[1]) &&
           oclet_device_select(&(oclet_device_filter){"pocl:1"}) == devices[1] && add_on(second, 10, 15) &&
           add_on(made.queue, 100, 115) && oclet_context_close(made.context) == OCLET_OK;
}

TEST(two_devices_of_one_name_are_told_apart_and_run_one_program) {
    int status = exit_status_of(use_twin_devices);
    skip_unless(status != SKIPPED, "it needs PoCL's pthread device");
    assert_int_equal(status, 0);
}
