/* The cache's folder, and all that can go wrong with it. */
#include "support.h"

#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static enum { DISK_WORKS, DISK_IS_FULL, WRITER_IS_KILLED } disk;

// Stands in for the C library's, which the library calls for files and nothing here calls for anything else.
ssize_t write(int file, const void *data, size_t bytes) {
    ssize_t written = syscall(SYS_write, file, data, disk == DISK_WORKS ? bytes : bytes / 2);
    if (disk == WRITER_IS_KILLED)
        raise(SIGKILL);
    if (disk == DISK_WORKS)
        return written;
    errno = ENOSPC;
    return -1;
}

static const char *only_entry(const char *folder) {
    const char *path;
    assert_int_equal(test_list_folder(folder, &path, 1), 1);
    return path;
}

static const char *name_in_test_folder(const char *path) {
    return path + strlen(test_folder()) + 1;
}

static void set_age(const char *path, long seconds) {
    struct timeval then;
    gettimeofday(&then, NULL);
    then.tv_sec -= seconds;
    assert_int_equal(utimes(path, (struct timeval[]){then, then}), 0);
}

static unsigned mode_of(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status.st_mode & 0777;
}

// The fake aborts if a damaged binary reaches it.
TEST(an_entry_that_is_cut_short_or_flipped_anywhere_is_replaced) {
    const char *folder = set_up();
    assert_compiled(.source = SOURCE);
    const char *name = name_in_test_folder(only_entry(folder));
    oclet_bytes entry = test_read_file(only_entry(folder));
    unsigned char *bytes = (unsigned char *)entry.data;
    for (size_t i = 0; i < entry.size; i++) {
        test_file(name, bytes, i);
        assert_compiled(.source = SOURCE);
        bytes[i] ^= (unsigned char)(1 << i % 8);
        test_file(name, bytes, entry.size);
        bytes[i] ^= (unsigned char)(1 << i % 8);
        assert_compiled(.source = SOURCE);
    }
    assert_cached(.source = SOURCE);
    assert_int_equal(oclet_last_error()->status, OCLET_OK);
}

TEST(an_entry_under_another_name_or_that_others_could_write_is_passed_over) {
    const char *folder = set_up();
    assert_compiled(.source = SOURCE " // another");
    oclet_bytes other = test_read_file(only_entry(folder));
    assert_ok(oclet_cache_clear(NULL));
    assert_compiled(.source = SOURCE);
    const char *path = only_entry(folder);
    test_file(name_in_test_folder(path), other.data, other.size);
    assert_compiled(.source = SOURCE);
    assert_int_equal(chmod(path, 0666), 0);
    assert_compiled(.source = SOURCE);
    assert_int_equal(unlink(path) || mkfifo(path, 0600), 0);
    assert_compiled(.source = SOURCE);
    assert_cached(.source = SOURCE);
}

TEST(a_driver_that_rejects_its_own_binary_is_given_the_source) {
    set_up();
    assert_compiled(.source = SOURCE);
    fake_fail_call("clCreateProgramWithBinary", 1, CL_INVALID_BINARY, false);
    assert_compiled(.source = SOURCE);
    fake_fail_call("clBuildProgram", 1, CL_BUILD_PROGRAM_FAILURE, false);
    assert_compiled(.source = SOURCE);
    assert_int_equal(fake_failure_count(), 2);
}

TEST(any_driver_call_may_fail_without_spoiling_the_cache) {
    set_up();
    test_context();
    for (int warm = 0; warm < 2; warm++) {
        for (size_t nth = 1, before = SIZE_MAX; fake_failure_count() != before; nth++) {
            if (!warm)
                assert_ok(oclet_cache_clear(NULL));
            before = fake_failure_count();
            fake_fail_call(NULL, nth, CL_OUT_OF_RESOURCES, false);
            oclet_program *program = TRY_BUILD(.source = SOURCE);
            fake_fail_call(NULL, 0, CL_SUCCESS, false);
            if (program || warm)
                assert_int_equal(test_value(program), 7);
            origin_in(test_context(), &(oclet_program_desc){.source = SOURCE});
        }
    }
}

static pid_t build_in_child(int gate) {
    pid_t child = fork();
    if (child != 0)
        return child;
    char byte;
    bool built = gate < 0 || read(gate, &byte, 1) == 1;
    oclet_context *context = oclet_context_create(NULL);
    for (int i = 0; i < 10; i++)
        built &= oclet_program_build(context, &(oclet_program_desc){.source = SOURCE}) != NULL;
    _exit(!built);
}

TEST(thirty_two_processes_share_a_cold_cache) {
    enum { PROCESSES = 32 };
    const char *folder = set_up();
    int gate[2], status;
    assert_int_equal(pipe(gate), 0);
    for (int i = 0; i < PROCESSES; i++)
        assert_true(build_in_child(gate[0]) > 0);
    assert_int_equal(write(gate[1], (char[PROCESSES]){0}, PROCESSES), PROCESSES);
    for (int i = 0; i < PROCESSES; i++)
        assert_true(wait(&status) > 0 && status == 0);
    only_entry(folder);
    assert_cached(.source = SOURCE);
}

TEST(a_writer_that_is_killed_halfway_leaves_a_draft_that_is_swept_up_later) {
    const char *folder = set_up();
    disk = WRITER_IS_KILLED;
    pid_t child = build_in_child(-1);
    disk = DISK_WORKS;
    int status;
    assert_true(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    const char *draft = only_entry(folder);
    assert_compiled(.source = SOURCE);
    assert_cached(.source = SOURCE);
    assert_int_equal(access(draft, F_OK), 0);
    set_age(draft, 3600);
    assert_compiled(.source = SOURCE " ");
    assert_int_not_equal(access(draft, F_OK), 0);
}

TEST(a_full_disk_or_a_limit_on_file_size_fails_no_build) {
    const char *folder = set_up();
    disk = DISK_IS_FULL;
    oclet_program *program = TRY_BUILD(.source = SOURCE);
    disk = DISK_WORKS;
    assert_int_equal(test_value(program), 7);

    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual) || setrlimit(RLIMIT_FSIZE, &(struct rlimit){9, usual.rlim_max}),
                     0);
    program = TRY_BUILD(.source = SOURCE);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(test_value(program), 7);
    assert_int_equal(test_list_folder(folder, NULL, 0), 0);
}

TEST(a_folder_that_cannot_be_made_costs_no_binary) {
    set_up();
    assert_compiled(.source = SOURCE, .cache = {.folder = test_print("%s/below", test_text_file("a file", ""))});
    size_t queries = fake_call_count("clGetProgramInfo");
    assert_compiled(.source = SOURCE, .cache = {.off = true});
    assert_int_equal(fake_call_count("clGetProgramInfo"), 2 * queries);
}

TEST(a_read_only_folder_is_still_read) {
    const char *folder = set_up();
    assert_compiled(.source = SOURCE);
    assert_int_equal(chmod(folder, 0500), 0);
    assert_cached(.source = SOURCE);
    assert_compiled(.source = SOURCE " ");
    assert_int_equal(chmod(folder, 0700), 0);
}

static void assert_lands_in(const char *name, oclet_context *context, const char *program_folder) {
    assert_int_equal(origin_in(context, &(oclet_program_desc){.source = SOURCE, .cache = {.folder = program_folder}}),
                     OCLET_FROM_SOURCE);
    assert_int_equal(mode_of(test_path(name)), 0700);
    assert_int_equal(mode_of(only_entry(test_path(name))), 0600);
}

TEST(the_nearest_setting_names_the_folder_and_it_is_private) {
    set_up();
    umask(0);
    unsetenv("OCLET_CACHE_DIR");
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
    assert_compiled(.source = SOURCE);
    assert_compiled(.source = SOURCE);
    setenv("HOME", test_path("home"), 1);
    setenv("XDG_CACHE_HOME", "relative/so/ignored", 1);
    assert_lands_in("home/.cache/oclet", test_context(), NULL);
    setenv("XDG_CACHE_HOME", test_path("xdg"), 1);
    assert_lands_in("xdg/oclet", test_context(), NULL);
    setenv("OCLET_CACHE_DIR", test_path("variable"), 1);
    assert_lands_in("variable", test_context(), NULL);
    oclet_context *context = oclet_context_create(&(oclet_context_desc){.cache = {.folder = test_path("context")}});
    assert_lands_in("context", context, NULL);
    assert_lands_in("program", context, test_path("program"));
    assert_ok(oclet_context_close(context));
}

TEST(any_setting_can_switch_it_off) {
    const char *folder = set_up();
    assert_compiled(.source = SOURCE);
    assert_compiled(.source = SOURCE, .cache = {.off = true});
    oclet_context *context = oclet_context_create(&(oclet_context_desc){.cache = {.off = true}});
    assert_int_equal(origin_in(context, &(oclet_program_desc){.source = SOURCE}), OCLET_FROM_SOURCE);
    assert_ok(oclet_context_close(context));
    setenv("OCLET_CACHE", "0", 1);
    assert_compiled(.source = SOURCE, .cache = {.folder = folder});
    assert_compiled(.source = SOURCE " ");
    only_entry(folder);
}

TEST(the_entries_that_were_used_longest_ago_make_room) {
    const char *folder = set_up(), *paths[3];
    assert_compiled(.source = SOURCE "0");
    const oclet_cache_desc cache = {.max_bytes = test_read_file(only_entry(folder)).size * 7 / 2};
    assert_compiled(.source = SOURCE "1", .cache = cache);
    assert_compiled(.source = SOURCE "2", .cache = cache);
    assert_int_equal(test_list_folder(folder, paths, 3), 3);
    for (size_t i = 0; i < 3; i++)
        set_age(paths[i], 100);
    assert_cached(.source = SOURCE "0");
    assert_cached(.source = SOURCE "2");
    assert_compiled(.source = SOURCE "3", .cache = cache);
    assert_cached(.source = SOURCE "0");
    assert_cached(.source = SOURCE "2");
    assert_cached(.source = SOURCE "3");
    assert_int_equal(test_list_folder(folder, NULL, 0), 3);
    assert_compiled(.source = SOURCE "too big to keep", .cache = {.max_bytes = 10});
    assert_int_equal(test_list_folder(folder, NULL, 0), 3);
}

TEST(the_count_of_entries_is_bounded_and_other_files_are_never_touched) {
    const char *folder = set_up();
    for (int i = 0; i < OCLET_MAX_CACHE_ENTRIES + 10; i++)
        test_text_file(test_print("home/cache/%032x.oclet", i), "x");
    test_text_file("home/cache/mine.oclet", "the user's");
    test_text_file(test_print("home/cache/%032x.txt", 0), "the user's");
    assert_compiled(.source = SOURCE);
    assert_cached(.source = SOURCE);

    oclet_cache_info info;
    assert_ok(oclet_cache_query(NULL, &info));
    assert_string_equal(info.folder, folder);
    assert_int_equal(info.entry_count, OCLET_MAX_CACHE_ENTRIES);
    assert_ok(oclet_cache_clear(NULL));
    assert_ok(oclet_cache_query(NULL, &info));
    assert_int_equal(info.bytes, 0);
    assert_int_equal(test_list_folder(folder, NULL, 0), 2);
    assert_ok(oclet_cache_clear(&(oclet_cache_desc){.folder = test_path("not there")}));
}
