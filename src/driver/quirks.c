#include "driver/quirks.h"

#include "base/os.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

#define NVIDIA "NVIDIA CUDA"
#define POCL "Portable Computing Language"
#define INTEL_CPU "Intel(R) OpenCL"

// A device has the quirks of every row that it matches.
static const struct row {
    const char *platform;
    const char *device; // optional: a part of its name
    bool only_cpus;     // PoCL's other devices are other drivers
    long since, before; // optional: major versions of the driver
    bool unless_cbs;    // PoCL's other compiler of work-groups is free of the fault
    quirks has;
} table[] = {
    {NVIDIA, .has = {.markers_share_failures = true,
                     .polling_is_enough = true,
                     .complete_is_visible = true,
                     .large_buffers_work = true,
                     .required_groups_run = true,
                     .builds_any_required_group = true,
                     .takes_ptx = true,
                     .native_sines_are_accurate = true,
                     .cache_sees_headers = true,
                     .profiling_switches = true,
                     .sub_buffers_cannot_overlap = true,
                     .first_layer_only = true,
                     .fill_3d_blocks = true,
                     .svm_arguments_stick = true,
                     .phantom_local_byte = true,
                     .needs_a_parameter = true}},
    {NVIDIA, "H100", .has = {.large_local_arrays_run = true, .tuned_as_h100 = true}},
    {NVIDIA, "H200", .has = {.large_local_arrays_run = true, .tuned_as_h100 = true}}, // it differs only in its memory

    {POCL, .has = {.cache_sees_headers = true,
                   .blind_to_typedefs = true,
                   .binary_compiles_kernels = true,
                   .binary_spoils_variables = true}},
    {POCL, .only_cpus = true,
     .has = {.polling_is_enough = true,
             .builds_any_required_group = true,
             .optimising_is_slow = true,
             .tuned_as_pocl = true,
             .group_shares_a_stack = true}},
    // Later ones survive a kernel's crash, and a marker that is added after it succeeds.
    {POCL, .only_cpus = true, .before = 7, .has = {.markers_share_failures = true}},
    // Later ones may be built to call a vector library.
    {POCL, .only_cpus = true, .before = 7, .has = {.functions_round_alike = true}},
    {POCL, .only_cpus = true, .since = 5, .before = 7, .has = {.vectors_gain_nothing = true}},
    {POCL, .only_cpus = true, .since = 6, .before = 7, .has = {.shuffles_do_not_link = true}},
    {POCL, .only_cpus = true, .since = 7, .unless_cbs = true,
     .has = {.rereads_local_memory = true, .adds_barriers_to_loops = true}},

    // Old drivers for Intel's GPUs have this name too.
    {INTEL_CPU, .only_cpus = true,
     .has = {.polling_is_enough = true,
             .builds_any_required_group = true,
             .out_of_order_wait_hangs = true,
             .out_of_order_release_hangs = true,
             .word_constants_crash = true}},

    {"rusticl", .has = {.builds_any_required_group = true,
                        .unrolling_loses_stores = true,
                        .misplaces_image_copies = true,
                        .mishandles_images_over_buffers = true,
                        .refuses_debug_option = true}},
    {"rusticl", .before = 26, .has = {.links_one_spirv_version = true}},
    {"rusticl", "llvmpipe", .before = 26, .has = {.byte_constants_crash = true}},

    {"Oclgrind", .has = {.polling_is_enough = true,
                         .builds_any_required_group = true,
                         .flush_blocks = true,
                         .one_thread_at_a_time = true,
                         .quotes_its_text = true}},
};

const char *const quirks_option_variables[] = {"POCL_EXTRA_BUILD_FLAGS",       "AMD_OCL_BUILD_OPTIONS",
                                               "AMD_OCL_BUILD_OPTIONS_APPEND", "CLOVER_EXTRA_BUILD_OPTIONS",
                                               "CLOVER_EXTRA_COMPILE_OPTIONS", "OCLGRIND_BUILD_OPTIONS",
                                               "IGC_ExtraOCLOptions",          NULL};
const char *const quirks_variable_prefixes[] = {"POCL_", "AMD_OCL_",   "CLOVER_", "RUSTICL_", "OCLGRIND_",
                                                "IGC_",  "CL_CONFIG_", "CLVK_",   NULL};
const char *const quirks_harmless_variables[] = {"POCL_CACHE_DIR",         "POCL_KERNEL_CACHE",     "POCL_DEBUG",
                                                 "POCL_DEVICES",           "POCL_AFFINITY",         "POCL_MEMORY_LIMIT",
                                                 "POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT", NULL};

static bool matches(const struct row *row, const oclet_platform_info *platform, const oclet_device_info *device) {
    long major = strtol(device->driver_version, NULL, 10);
    const char *method = row->unless_cbs ? os_variable("POCL_WORK_GROUP_METHOD") : NULL;
    if (method && strcmp(method, "cbs") == 0)
        return false;
    return strcmp(platform->name, row->platform) == 0 && (!row->device || strstr(device->name, row->device)) &&
           (!row->only_cpus || device->type == OCLET_DEVICE_CPU) && major >= row->since &&
           (!row->before || major < row->before);
}

void quirks_add(quirks *self, const quirks *more) {
    for (size_t i = 0; i < sizeof *self; i++)
        ((unsigned char *)self)[i] |= ((const unsigned char *)more)[i];
}

quirks quirks_of(const oclet_platform_info *platform, const oclet_device_info *device) {
    quirks found = {0};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (matches(&table[i], platform, device))
            quirks_add(&found, &table[i].has);
    return found;
}
