/* The process's one list of platforms and their devices. */
#include "base/memory.h"
#include "base/text.h"
#include "base/util.h"
#include "device/device.h"
#include "device/extensions.h"
#include "driver/query.h"
#include "driver/turn.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

static const object_class platform_class = {.kind = "platform"};

static os_mutex mutex = OS_MUTEX_INIT;
static oclet_platform **all_platforms;
static size_t platform_count;
static oclet_device *unlisted_devices;
static const char unanswered[] = "";

static void note_fault(oclet_platform *platform, cl_int code) {
    if (platform->info.status == CL_SUCCESS)
        platform->info.status = code;
}

static const char *platform_string(oclet_platform *platform, cl_platform_info property) {
    char *value;
    note_fault(platform, query_string((query_subject){QUERY_PLATFORM, platform->handle}, property, &value));
    return value ? value : unanswered;
}

static cl_int list_devices(oclet_platform *platform) {
    cl_uint count = 0;
    cl_int code = DRIVER(clGetDeviceIDs)(platform->handle, CL_DEVICE_TYPE_ALL, 0, NULL, &count);
    if (code != CL_SUCCESS || count == 0)
        return code == CL_DEVICE_NOT_FOUND ? CL_SUCCESS : code;

    cl_device_id *handles = calloc(count, sizeof(cl_device_id));
    oclet_device **devices = calloc(count, sizeof(oclet_device *));
    platform->info.devices = devices;
    code = handles && devices ? DRIVER(clGetDeviceIDs)(platform->handle, CL_DEVICE_TYPE_ALL, count, handles, NULL)
                              : CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; code == CL_SUCCESS && i < count; i++) {
        oclet_device *device;
        cl_int device_code = device_describe(platform, handles[i], &device);
        note_fault(platform, device_code);
        if (device_code != CL_SUCCESS)
            continue;
        devices[platform->info.device_count++] = device;
        if (device->quirks.one_thread_at_a_time)
            turn_guard_objects();
    }
    free(handles);
    return code;
}

static void describe(oclet_platform *platform, cl_platform_id handle) {
    oclet_platform_info *info = &platform->info;
    platform->handle = handle;
    info->name = platform_string(platform, CL_PLATFORM_NAME);
    info->vendor = platform_string(platform, CL_PLATFORM_VENDOR);
    info->version_text = platform_string(platform, CL_PLATFORM_VERSION);
    info->extensions = platform_string(platform, CL_PLATFORM_EXTENSIONS);
    if (info->extensions != unanswered)
        extensions_hide((char *)info->extensions);
    info->version = version_parse(info->version_text, "OpenCL ");
    platform->base = (object){.class = &platform_class, .label = info->name};
    if (info->status == CL_SUCCESS)
        note_fault(platform, list_devices(platform));
    if (info->status != CL_SUCCESS)
        LOG(OCLET_LOG_WARNING, "%s failed to list its devices: %s", NAME_OF(platform),
            oclet_cl_code_name(info->status));
}

// This call starts Khronos's loader, which cuts up its lists in the environment itself. They are mended, or a child
// process would see only the first driver.
static cl_int count_platforms(cl_uint *count) {
    static const char *const names[] = {"OCL_ICD_FILENAMES", "OPENCL_LAYERS"};
    char *lists[COUNT_OF(names)], *copies[COUNT_OF(names)];
    bool has_memory = true;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        lists[i] = getenv(names[i]);
        copies[i] = lists[i] ? memory_duplicate_string(lists[i]) : NULL;
        has_memory &= !lists[i] || copies[i];
    }
    cl_int code = has_memory ? DRIVER(clGetPlatformIDs)(0, NULL, count) : CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (copies[i] && getenv(names[i]) == lists[i] && strlen(lists[i]) < strlen(copies[i]))
            memcpy(lists[i], copies[i], strlen(copies[i]) + 1);
        free(copies[i]);
    }
    return code;
}

static oclet_status list_platforms(void) {
    cl_uint count = 0;
    cl_int code = count_platforms(&count);
    if (code == CL_PLATFORM_NOT_FOUND_KHR || (code == CL_SUCCESS && count == 0))
        return oclet_set_error(OCLET_ERROR_NOT_FOUND, code,
                               "no OpenCL platform: the loader found no driver; install your GPU vendor's, or PoCL "
                               "(Debian's pocl-opencl-icd) to run on the CPU");
    if (code != CL_SUCCESS)
        return error_from_driver(code, "cannot list the OpenCL platforms");

    cl_platform_id *handles = calloc(count, sizeof(cl_platform_id));
    oclet_platform **pointers = calloc(count, sizeof(oclet_platform *));
    oclet_platform *platforms = calloc(count, sizeof *platforms);
    code = handles && pointers && platforms ? DRIVER(clGetPlatformIDs)(count, handles, NULL) : CL_OUT_OF_HOST_MEMORY;
    if (code == CL_SUCCESS) {
        for (cl_uint i = 0; i < count; i++)
            describe(pointers[i] = &platforms[i], handles[i]);
        all_platforms = pointers;
        platform_count = count;
    } else {
        free(pointers);
        free(platforms);
    }
    free(handles);
    return code == CL_SUCCESS ? OCLET_OK : error_from_driver(code, "cannot list the OpenCL platforms");
}

static void free_description(const oclet_platform_info *info) {
    const char *strings[] = {info->name, info->vendor, info->version_text, info->extensions};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        if (strings[i] != unanswered)
            free((void *)strings[i]);
    for (size_t i = 0; i < info->device_count; i++)
        device_free(info->devices[i]);
    free((void *)info->devices);
}

// For a plug-in that holds this code and is unloaded. It runs at exit too, after the program's own destructors, and an
// open context's threads may then still need the list.
__attribute__((destructor(101))) static void free_platforms(void) {
    if (os_forked || object_any_owner_is_open() || !os_mutex_try_lock(&mutex))
        return;
    for (oclet_device *device; (device = unlisted_devices); device_free(device))
        unlisted_devices = device->next_unlisted;
    for (size_t i = 0; i < platform_count; i++)
        free_description(&all_platforms[i]->info);
    if (all_platforms)
        free(all_platforms[0]);
    free(all_platforms);
    all_platforms = NULL;
    platform_count = 0;
    os_mutex_unlock(&mutex);
}

oclet_status oclet_platforms(oclet_platform *const **platforms, size_t *count) {
    if (!platforms || !count)
        return FAIL_INVALID("oclet_platforms: there is nowhere to put the result");
    *platforms = NULL;
    *count = 0;
    TRY(driver_open());
    lock_acquire(&mutex);
    oclet_status status = all_platforms ? OCLET_OK : list_platforms();
    *platforms = all_platforms;
    *count = platform_count;
    lock_release(&mutex);
    return status;
}

oclet_platform *oclet_platform_adopt(cl_platform_id handle) {
    oclet_platform *const *platforms;
    size_t count;
    if (oclet_platforms(&platforms, &count) != OCLET_OK)
        return NULL;
    for (size_t i = 0; i < count; i++)
        if (platforms[i]->handle == handle)
            return platforms[i];
    oclet_set_error(OCLET_ERROR_NOT_FOUND, CL_SUCCESS, "the OpenCL library that Oclet opened lists no such platform");
    return NULL;
}

static oclet_device *find_device(const oclet_platform *platform, cl_device_id handle) {
    for (size_t i = 0; i < platform->info.device_count; i++)
        if (platform->info.devices[i]->handle == handle)
            return platform->info.devices[i];
    oclet_device *device = unlisted_devices;
    while (device && device->handle != handle)
        device = device->next_unlisted;
    return device;
}

// Retained, so that the driver cannot give its handle to another device.
static cl_int add_unlisted_device(oclet_platform *platform, cl_device_id handle, oclet_device *parent,
                                  oclet_device **device) {
    cl_int code = device_describe(platform, handle, device);
    if (code != CL_SUCCESS)
        return code;
    (*device)->info.parent = parent;
    if ((code = DRIVER(clRetainDevice)(handle)) != CL_SUCCESS) {
        device_free(*device);
        return code;
    }
    (*device)->next_unlisted = unlisted_devices;
    unlisted_devices = *device;
    return CL_SUCCESS;
}

// NOLINTNEXTLINE(misc-no-recursion): once for each time that the device was split
static cl_int find_or_add_device(oclet_platform *platform, cl_device_id handle, oclet_device **device) {
    if ((*device = find_device(platform, handle)))
        return CL_SUCCESS;
    cl_device_id whole = NULL;
    oclet_device *parent = NULL;
    cl_int code = QUERY(((query_subject){QUERY_DEVICE, handle}), CL_DEVICE_PARENT_DEVICE, whole);
    if (code == CL_SUCCESS && whole)
        code = find_or_add_device(platform, whole, &parent);
    return code == CL_SUCCESS ? add_unlisted_device(platform, handle, parent, device) : code;
}

static oclet_status adopt_device(cl_device_id handle, oclet_device **device) {
    if (!handle)
        return error_null_handle("oclet_device_adopt: the handle");
    TRY(driver_open());
    cl_platform_id platform_handle;
    cl_int code = QUERY(((query_subject){QUERY_DEVICE, handle}), CL_DEVICE_PLATFORM, platform_handle);
    if (code != CL_SUCCESS)
        return error_from_driver(code, "cannot find the platform of the adopted device");
    oclet_platform *platform = oclet_platform_adopt(platform_handle);
    if (!platform)
        return error_last_status();
    lock_acquire(&mutex);
    code = find_or_add_device(platform, handle, device);
    lock_release(&mutex);
    return code == CL_SUCCESS ? OCLET_OK : error_from_driver(code, "cannot describe the adopted device");
}

oclet_device *oclet_device_adopt(cl_device_id handle) {
    oclet_device *device = NULL;
    return adopt_device(handle, &device) == OCLET_OK ? device : NULL;
}

const oclet_platform_info *oclet_platform_get_info(const oclet_platform *platform) {
    return platform ? &platform->info : NULL;
}

bool oclet_platform_has_extension(const oclet_platform *platform, const char *name) {
    return platform && name && text_has_word(platform->info.extensions, name, strlen(name));
}

cl_platform_id oclet_platform_handle(const oclet_platform *platform) {
    return platform ? platform->handle : NULL;
}

oclet_function oclet_platform_function(const oclet_platform *platform, const char *name) {
    if (object_check(platform, &platform_class, NULL, __func__) != OCLET_OK)
        return NULL;
    void *address = NULL;
    if (name && oclet_version_at_least(platform->info.version, 1, 2))
        address = DRIVER(clGetExtensionFunctionAddressForPlatform)(platform->handle, name);
    if (!address)
        oclet_set_error(OCLET_ERROR_UNSUPPORTED, CL_SUCCESS, "%s has no function %s", NAME_OF(platform),
                        name ? name : "(null)");
    oclet_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}
