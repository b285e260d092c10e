#include "sweep.h"

#include <ftw.h>
#include <glob.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

// There only if the program links the fake driver.
extern size_t fake_live_objects(void) __attribute__((weak));

enum { SECONDS_PER_RUN = 100 };

atomic_int callbacks_owed;
static char situation[200];

// NOLINTBEGIN(bugprone-signal-handler,cert-sig30-c): the process is dying, and this is its only clue
static void name_situation(int signal_number) {
    dprintf(STDERR_FILENO, "%s: %s\n", situation, inject_victim() ? inject_victim() : "-");
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}
// NOLINTEND(bugprone-signal-handler,cert-sig30-c)

_Noreturn void sweep_fail(const char *condition, const char *file, int line) {
    print_error("%s:%d: expected %s\nlast error: %s: %s\n", file, line, condition,
                oclet_status_name(oclet_last_error()->status), oclet_last_error()->message);
    abort();
}

oclet_status sweep_last_failure(void) {
    EXPECT(oclet_last_error()->status != OCLET_OK);
    return oclet_last_error()->status;
}

static void take_message(oclet_log_level level, const char *message, void *user) {
    (void)level, (void)user;
    EXPECT(*message);
}

void sweep_listen(oclet_log_level level) {
    oclet_set_log_callback(level, take_message, NULL);
}

void fill_graves(void) {
    oclet_context *context = MADE(oclet_context_create(&(oclet_context_desc){.check = true}));
    oclet_buffer *buffer = MADE(oclet_buffer_create(context, &(oclet_buffer_desc){.type = OCLET_INT, .count = 1}));
    for (long before = -1; before != live_blocks;) {
        before = live_blocks;
        oclet_release(MADE(oclet_buffer_view(buffer, &(oclet_view_desc){.count = 1})));
    }
    assert_ok(oclet_context_close(context));
}

const char *sweep_path(char path[PATH_BYTES], const char *name) {
    snprintf(path, PATH_BYTES, "%s/%s", test_folder(), name);
    return path;
}

size_t count_files(const char *pattern) {
    glob_t found;
    EXPECT(glob(pattern, GLOB_NOSORT, NULL, &found) == 0);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static int remove_output(const char *path, const struct stat *status, int type, struct FTW *position) {
    (void)status, (void)type;
    EXPECT(!strstr(path, ".draft"));
    return position->level > 0 ? remove(path) : 0;
}

// The caller did nothing wrong, and must not be told so.
static void expect_clear(oclet_status status) {
    const oclet_error *error = oclet_last_error();
    EXPECT(status == OCLET_OK || (error->status == status && *error->message));
    EXPECT(status == OCLET_OK || status == OCLET_ERROR_OUT_OF_MEMORY || status == OCLET_ERROR_DRIVER ||
           status == OCLET_ERROR_IO);
}

static void arm(const fault *kind, size_t nth) {
    inject(kind->counted, kind->arm ? 0 : nth, kind->lasting, kind->code);
    if (kind->arm)
        kind->arm(nth, kind->code);
}

// Says whether the fault struck.
static bool run_once(workload *run, const fault *kind, size_t nth, size_t *operations) {
    snprintf(situation, sizeof situation, "%s, at %zu", kind->name, nth);
    alarm(SECONDS_PER_RUN);
    oclet_clear_error();
    arm(kind, nth);
    oclet_context *context = oclet_context_create(NULL);
    oclet_status status = context ? run(context) : sweep_last_failure();
    expect_clear(status);
    EXPECT(nth > 0 || status == OCLET_OK);
    if (context && !kind->lasting && inject_victim())
        EXPECT(run(context) == OCLET_OK);
    expect_clear(context ? oclet_context_close(context) : OCLET_OK);
    *operations = inject_count(kind->counted);
    oclet_clear_error();
    EXPECT(callbacks_owed == 0);
    EXPECT(!fake_live_objects || fake_live_objects() == 0);
    arm(kind, 0);
    EXPECT(nftw(OUTPUT(""), remove_output, 8, FTW_DEPTH | FTW_PHYS) == 0);
    return nth > 0 && *operations >= nth;
}

void sweep(workload *run, const fault *faults, size_t fault_count) {
    test_text_file("output/made", "");
    const int fatal[] = {SIGABRT, SIGALRM, SIGSEGV};
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        signal(fatal[i], name_situation);
    const char *chosen = getenv("SWEEP_AT");
    size_t only = chosen ? strtoul(chosen, NULL, 10) : 0, injected = 0, total, ignored;
    run_once(run, faults, 0, &total); // what a process does once is done
    if (getenv("OCLET_CHECK"))
        fill_graves();
    long blocks = live_blocks;
    size_t open_files = count_files("/proc/self/fd/*");
    for (const fault *kind = faults; kind < faults + fault_count; kind++) {
        run_once(run, kind, 0, &total);
        for (size_t nth = only ? only : 1; nth <= (only ? only : total); nth++) {
            injected += run_once(run, kind, nth, &ignored);
            EXPECT(live_blocks == blocks);
            EXPECT(count_files("/proc/self/fd/*") == open_files);
        }
    }
    alarm(0);
    assert_true(injected > 0);
    print_message("%zu faults injected\n", injected);
}

void sweep_calls_memory_and_files(workload *run) {
    static const fault faults[] = {
        {"a driver call runs out of memory", DRIVER_CALL, false, CL_OUT_OF_HOST_MEMORY},
        {"a driver call fails", DRIVER_CALL, false, CL_DEVICE_NOT_AVAILABLE},
        {"driver calls fail", DRIVER_CALL, true, CL_OUT_OF_RESOURCES},
        {"an allocation fails", ALLOCATION, false},
        {"allocations fail", ALLOCATION, true},
        {"a file operation fails", FILE_OPERATION, false},
        {"file operations fail", FILE_OPERATION, true},
    };
    sweep(run, faults, COUNT_OF(faults));
}
