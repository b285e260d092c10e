#include "operation/strategy.h"

#include "base/error.h"
#include "base/os.h"
#include "base/util.h"
#include "driver/quirks.h"

#include <CL/cl_ext.h>
#include <string.h>

enum { MAX_LANES = 32, PORTABLE_GROUP = 256, LARGE_GROUP = 1024 };

static const char *const path_names[] = {
    [PATH_CPU] = "cpu", [PATH_LOCAL] = "local", [PATH_SUB_GROUPS] = "sub-groups", [PATH_NVIDIA] = "nvidia"};

// For a property of an extension. If the device does not have it, the answer is left alone.
static void ask(const oclet_device *device, const char *extension, cl_device_info property, size_t bytes,
                void *answer) {
    if (oclet_device_has_extension(device, extension))
        (void)!oclet_device_query(device, property, bytes, answer, NULL);
}

unsigned ptx_generation(const oclet_device *device) {
    cl_uint major = 0;
    if (quirks_of_device(device).takes_ptx)
        ask(device, "cl_nv_device_attribute_query", CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof major, &major);
    return major;
}

// Declaring local memory volatile is no way round it: that driver's compiler then crashes on a struct.
static bool miscompiles(const oclet_device *device, algo_path path) {
    quirks driver = quirks_of_device(device);
    return (path == PATH_SUB_GROUPS && driver.shuffles_do_not_link) ||
           ((path == PATH_LOCAL || path == PATH_SUB_GROUPS) && driver.rereads_local_memory);
}

static bool can_take(const oclet_device *device, algo_path path) {
    if (miscompiles(device, path))
        return false;
    if (path == PATH_SUB_GROUPS)
        return oclet_device_has_extension(device, "cl_intel_subgroups") ||
               (oclet_device_has_extension(device, "cl_khr_subgroup_shuffle") &&
                oclet_device_get_info(device)->version.major >= 2);
    // Since Volta, every thread that has started makes progress, and PTX has a memory model.
    return path != PATH_NVIDIA || ptx_generation(device) >= VOLTA;
}

static bool all_can_take(const oclet_context_info *context, algo_path path) {
    for (size_t i = 0; i < context->device_count; i++)
        if (!can_take(context->devices[i], path))
            return false;
    return true;
}

static algo_path best_path(const oclet_context_info *context) {
    bool only_cpus = true;
    for (size_t i = 0; i < context->device_count; i++)
        only_cpus &= oclet_device_get_info(context->devices[i])->type == OCLET_DEVICE_CPU;
    algo_path path = only_cpus ? PATH_CPU : PATH_NVIDIA;
    while (!all_can_take(context, path))
        path--;
    return path;
}

static oclet_status check_forced_path(const oclet_context_info *context, algo_path path) {
    for (size_t i = 0; i < context->device_count; i++)
        if (!can_take(context->devices[i], path))
            return FAIL(OCLET_ERROR_UNSUPPORTED, "OCLET_ALGO_PATH is %s, which the device cannot run%s",
                        path_names[path],
                        quirks_of_device(context->devices[i]).rereads_local_memory && path != PATH_NVIDIA
                            ? ": its compiler moves reads past barriers, unless POCL_WORK_GROUP_METHOD is cbs"
                            : "");
    return OCLET_OK;
}

static oclet_status choose_path(const oclet_context_info *context, algo_path *path) {
    const char *forced = os_variable("OCLET_ALGO_PATH");
    if (!forced) {
        *path = best_path(context);
        return OCLET_OK;
    }
    for (*path = PATH_CPU; *path < COUNT_OF(path_names); ++*path)
        if (strcmp(forced, path_names[*path]) == 0)
            return check_forced_path(context, *path);
    return FAIL_INVALID("OCLET_ALGO_PATH is \"%s\", not cpu, local, sub-groups or nvidia", forced);
}

static bool offers_lanes(const oclet_device *device, size_t lanes) {
    size_t sizes[256] = {0};
    ask(device, "cl_intel_required_subgroup_size", CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (sizes[i] == lanes)
            return true;
    return false;
}

static void set_up_sub_groups(const oclet_context_info *context, strategy *self) {
    self->can_require_lanes = true;
    for (size_t i = 0; i < context->device_count; i++)
        self->can_require_lanes &= offers_lanes(context->devices[i], MAX_LANES);
    // The Khronos functions are declared only from OpenCL C 2.0 on.
    if (context->version.major >= 2)
        self->options = context->version.major >= 3 ? "-cl-std=CL3.0" : "-cl-std=CL2.0";
}

oclet_status strategy_choose(const oclet_context *context, strategy *self) {
    const oclet_context_info *info = oclet_context_get_info(context);
    *self = (strategy){.local_bytes = SIZE_MAX, .max_lanes = MAX_LANES};
    TRY(choose_path(info, &self->path));
    size_t group = self->path == PATH_NVIDIA || self->path == PATH_CPU ? LARGE_GROUP : PORTABLE_GROUP;
    for (size_t i = 0; i < info->device_count; i++) {
        const oclet_device_info *device = oclet_device_get_info(info->devices[i]);
        group = MIN(group, MIN(device->max_group_size, device->max_group_shape[0]));
        self->local_bytes = MIN(self->local_bytes, device->local_memory_bytes);
        self->keeps_loops |= quirks_of_device(info->devices[i]).unrolling_loses_stores;
    }
    // The exchange of lanes.cl, a word an item, gets at most a quarter of local memory.
    bool has_exchange = self->path == PATH_LOCAL || self->path == PATH_SUB_GROUPS;
    if (has_exchange)
        group = MIN(group, self->local_bytes / 4 / sizeof(cl_uint));
    group = MAX(power_of_two_floor(group), 1);
    self->max_group = self->path == PATH_CPU ? 1 : group;
    self->loose_group = self->path == PATH_CPU ? group : MIN(group, PORTABLE_GROUP);
    if (has_exchange)
        self->local_bytes -= MIN(self->local_bytes, self->max_group * sizeof(cl_uint));
    if (self->path == PATH_SUB_GROUPS)
        set_up_sub_groups(info, self);
    return OCLET_OK;
}

size_t strategy_lanes(const strategy *self, size_t group) {
    return MIN(self->max_lanes, group);
}
