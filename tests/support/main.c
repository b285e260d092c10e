/* Runs the tests that TEST has added. */
#include "fixture.h"
#include "test.h"

enum { MAX_TESTS = 128, SECONDS_PER_FAKE_TEST = 250 };

typedef struct entry {
    const char *name;
    void (*run)(void);
} entry;

static entry entries[MAX_TESTS];
static size_t entry_count;
static system_counter live_objects; // there only if the program links the fake driver

void test_add(const char *name, void (*run)(void)) {
    if (entry_count == MAX_TESTS)
        abort();
    entries[entry_count++] = (entry){name, run};
}

static void run_entry(void **state) {
    ((entry *)*state)->run();
}

static int tear_down(void **state) {
    (void)state;
    int result = fixture_reset();
    if (!live_objects || live_objects() == 0)
        return result;
    print_error("%zu driver objects were leaked\n", live_objects());
    return -1;
}

static bool is_chosen(const char *name, char **arguments) {
    for (char **argument = arguments; *argument; argument++)
        if (strcmp(*argument, name) == 0)
            return true;
    return !*arguments;
}

static int run_alone(const void *data) {
    const struct CMUnitTest *test = data;
    return _cmocka_run_group_tests(test->name, test, 1, NULL, NULL);
}

int main(int argc, char **argv) {
    (void)argc;
    static struct CMUnitTest tests[MAX_TESTS];
    size_t count = 0;
    for (size_t i = 0; i < entry_count; i++)
        if (is_chosen(entries[i].name, argv + 1))
            tests[count++] = (struct CMUnitTest){entries[i].name, run_entry, NULL, tear_down, &entries[i]};
    if (count == 0) {
        print_error("there is no such test\n");
        return 1;
    }
    if (!(live_objects = system_fake_live_objects()))
        return _cmocka_run_group_tests(argv[0], tests, count, NULL, NULL) != 0;

    setenv("OCLET_DRIVER", FAKE_DRIVER_FOLDER "/libfake_opencl.so", 1);
    unsetenv("OCLET_DEVICE");
    // What the fake makes of a source depends on the kernels that each test has added, which no cache could know.
    setenv("OCLET_CACHE", "0", 1);
    // The library lists platforms once a process, and each test describes its own.
    int failures = 0;
    for (size_t i = 0; i < count; i++)
        failures += !system_run_apart(tests[i].name, run_alone, &tests[i], SECONDS_PER_FAKE_TEST);
    return failures != 0;
}
