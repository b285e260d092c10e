/* Every fault at every point, on a driver that can also fail commands and be lost. */
#include "fake/fake.h"
#include "memory/fault_log.h"
#include "workloads.h"

#include <sys/stat.h>

static void add(const fake_launch *launch) {
    for (size_t i = 0; i < launch->global[0]; i++)
        ((cl_int *)launch->arguments[0])[launch->offset[0] + i] += *(cl_int *)launch->arguments[1];
    fake_take_time(0, launch->local[0] == 128 ? 1e5 : 2e5);
}

static void lose_driver(size_t nth, cl_int code) {
    fake_fail_call(NULL, nth, code, nth > 0);
}

static cl_device_id device;

static void lose_device(size_t nth, cl_int code) {
    fake_lose_device(device, nth > 0 ? nth - 1 : 0, nth > 0 ? code : CL_SUCCESS);
}

static void sweep_all(workload *run, const char *platform) {
    static const fault faults[] = {
        {"a command fails", COMMAND, true, CL_OUT_OF_RESOURCES, fake_fail_command},
        {"the device is lost", COMMAND, true, CL_DEVICE_NOT_AVAILABLE, lose_device},
        {"the driver stops answering", DRIVER_CALL, true, CL_DEVICE_NOT_AVAILABLE, lose_driver},
    };
    unsetenv("OCLET_CACHE");
    setenv("OCLET_CACHE_DIR", OUTPUT("default-cache"), 1);
    fake_add_platform((fake_platform){platform});
    fake_add_device((fake_device){.images = true});
    fake_add_kernel("add", "global int *a, int step", add);
    device = oclet_device_handle(oclet_context_get_info(test_context())->devices[0]);
    assert_ok(test_close_context());
    write_program_inputs();
    sweep_calls_memory_and_files(run);
    sweep(run, faults, COUNT_OF(faults));
}

#define SWEEP(name, run, platform)                                                                                     \
    TEST(name) {                                                                                                       \
        sweep_all(run, platform);                                                                                      \
    }

SWEEP(buffers, use_buffers, NULL)
SWEEP(buffers_with_short_cuts, use_buffers, FAKE_KNOWN_PLATFORM)
SWEEP(large_transfers, use_large_transfers, NULL)
SWEEP(host_blocks, use_host_blocks, FAKE_KNOWN_PLATFORM)
SWEEP(images, use_images, NULL)
SWEEP(images_with_quirks, use_images, FAKE_KNOWN_PLATFORM)
SWEEP(events, use_events, NULL)
SWEEP(events_with_short_cuts, use_events, FAKE_KNOWN_PLATFORM)
SWEEP(teams, use_team, NULL)
SWEEP(cache, build_with_cache, NULL)
SWEEP(tuning, tune_groups, NULL)
SWEEP(tuning_with_short_cuts, tune_groups, FAKE_KNOWN_PLATFORM)
SWEEP(saved_programs, save_and_load, NULL)
SWEEP(background_builds, build_in_background, NULL)

TEST(the_call_log_and_hidden_extensions) {
    setenv("OCLET_HIDE_EXTENSIONS", "cl_khr_fp64,cl_khr_fp16", 1);
    sweep_listen(OCLET_LOG_DEBUG);
    sweep_all(build_and_add, NULL);
}

#ifdef GENERATOR
enum { LOG_ARGUMENT = 2, BOUND_ARGUMENT = 4 };

static void add_with_checks(const fake_launch *launch) {
    fake_launch within = *launch;
    cl_ulong bound = *(cl_ulong *)launch->arguments[BOUND_ARGUMENT], count = bound / sizeof(cl_int);
    if (launch->global[0] > count) {
        fault_log *log = launch->arguments[LOG_ARGUMENT];
        log->entries[0] = (struct bad_index){count, .index = (cl_long)bound, .table = 1, .axis = 1};
        within.global[0] = log->noted[FAULT_INDEX] = (cl_uint)count;
    }
    add(&within);
}

// Each run asks the same of oclet-gen, which is too slow to answer afresh a thousand times.
TEST(checked_kernels) {
#ifdef __SANITIZE_THREAD__
    test_skip("it starts no thread, and its many processes are slow to start under TSan");
#endif
    const char *script = test_text_file("input/generator", "#!/bin/sh\n[ -f \"$0.answer\" ] || '" GENERATOR
                                                           "' \"$1\" \"$2\" \"$0.answer\"\n"
                                                           "exec cp \"$0.answer\" \"$3\"\n");
    assert_int_equal(chmod(script, S_IRWXU), 0);
    setenv("OCLET_GENERATOR", script, 1);
    setenv("OCLET_CHECK", "1", 1);
    sweep_listen(OCLET_LOG_WARNING);
    fake_add_kernel("oclet_always", "global int *out", NULL);
    fake_add_kernel("oclet_holds_2", "global int *out", NULL); // the answer to the source's one condition
    fake_add_kernel("oclet_kernel_add", "global int *a, int step, global uint *log, ulong4 numbering, ulong bound",
                    add_with_checks);
    sweep_all(use_checks, NULL);
}
#endif

#ifdef HAS_PICTURE
SWEEP(pictures, use_pictures, NULL)
#endif
