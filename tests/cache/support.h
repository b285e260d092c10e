/* A fake kernel, and a cache of the test's own. */
#pragma once

#include "fake/compiler.h"
#include "support/programs.h"

#define SOURCE "kernel void get(global int *out);"

static inline void write_seven(const fake_launch *launch) {
    *(int *)launch->arguments[0] = 7;
}

/* Returns the cache's folder, which is not there yet. */
static inline const char *set_up(void) {
    fake_add_kernel("get", "global int *out", write_seven);
    const char *folder = test_path("home/cache");
    unsetenv("OCLET_CACHE");
    setenv("OCLET_CACHE_DIR", folder, 1);
    return folder;
}

static inline const char *only_entry(const char *folder) {
    const char *path;
    assert_int_equal(test_list_folder(folder, &path, 1), 1);
    return path;
}

/* On the only device of that platform. Close it. */
static inline oclet_context *context_on_platform(size_t index) {
    oclet_platform *const *platforms;
    size_t count;
    assert_ok(oclet_platforms(&platforms, &count));
    const oclet_platform_info *platform = oclet_platform_get_info(platforms[index]);
    return MADE(oclet_context_create(&(oclet_context_desc){.devices = platform->devices, platform->device_count}));
}

/* Builds it, checks that it runs, and says where it came from. */
static inline oclet_program_origin origin_in(oclet_context *context, const oclet_program_desc *desc) {
    oclet_program *program = MADE(oclet_program_build(context, desc));
    assert_int_equal(test_value(program), 7);
    oclet_program_origin origin = oclet_program_get_origin(program);
    oclet_release(program);
    return origin;
}

#define assert_compiled(...)                                                                                           \
    assert_int_equal(origin_in(test_context(), &(oclet_program_desc){__VA_ARGS__}), OCLET_FROM_SOURCE)
#define assert_cached(...)                                                                                             \
    assert_int_equal(origin_in(test_context(), &(oclet_program_desc){__VA_ARGS__}), OCLET_FROM_CACHE)

/* A build makes that folder under test_folder, and one entry in it, both for this user alone. */
static inline void assert_lands_in(const char *name, oclet_context *context, const char *program_folder) {
    assert_int_equal(origin_in(context, &(oclet_program_desc){.source = SOURCE, .cache = {.folder = program_folder}}),
                     OCLET_FROM_SOURCE);
    assert_true(system_is_private(test_path(name)));
    assert_true(system_is_private(only_entry(test_path(name))));
}
