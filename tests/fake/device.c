/* Platforms, devices and contexts. */
#include "internal.h"

#include <CL/cl_ext.h>
#include <CL/cl_gl.h>
#include <stdlib.h>
#include <string.h>

#define OR(value, otherwise) ((value) ? (value) : (otherwise))

static struct _cl_platform_id platforms[8];
static struct _cl_device_id devices[MAX_DEVICES];
static cl_uint platform_count, device_count;
static bool configured;
static cl_context contexts;

void fake_list_no_platforms(void) {
    configured = true;
}

void fake_add_platform(fake_platform platform) {
    platform.name = OR(platform.name, "Fake");
    platform.vendor = OR(platform.vendor, "The tests");
    platform.version = OR(platform.version, "OpenCL 3.0 fake");
    static void *full_table[256];
    memset(full_table, 1, sizeof full_table);
    platforms[platform_count++] = (struct _cl_platform_id){OR(platform.dispatch, full_table), platform};
    configured = true;
}

void fake_add_device(fake_device device) {
    if (platform_count == 0)
        fake_add_platform((fake_platform){0});
    cl_platform_id platform = &platforms[platform_count - 1];
    device.name = OR(device.name, "Fake GPU");
    device.vendor = OR(device.vendor, platform->desc.vendor);
    device.version = OR(device.version, platform->desc.version);
    device.driver_version = OR(device.driver_version, "1");
    device.extensions = OR(device.extensions, "");
    device.type = OR(device.type, CL_DEVICE_TYPE_GPU);
    device.compute_units = OR(device.compute_units, 8);
    device.clock_mhz = OR(device.clock_mhz, 1000);
    device.address_bits = OR(device.address_bits, 64);
    device.alignment_bits = OR(device.alignment_bits, 1024);
    device.memory_bytes = OR(device.memory_bytes, (cl_ulong)1 << 30);
    device.max_allocation_bytes = OR(device.max_allocation_bytes, device.memory_bytes / 4);
    device.max_group_size = OR(device.max_group_size, 256);
    devices[device_count++] = (struct _cl_device_id){device, platform};
}

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id *list, cl_uint *count) {
    ENTER;
    char *drivers = getenv("OCL_ICD_FILENAMES");
    if (!list && drivers && strstr(drivers, "fake")) // as Khronos's loader does when it starts
        drivers[strcspn(drivers, ":")] = 0;
    if (!configured)
        fake_add_device((fake_device){0});
    for (cl_uint i = 0; list && i < capacity && i < platform_count; i++)
        list[i] = &platforms[i];
    if (count)
        *count = platform_count;
    return platform_count > 0 ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t capacity, void *value, size_t *size) {
    ENTER;
    reply to = {capacity, value, size};
    switch (name) {
    case CL_PLATFORM_NAME:
        return reply_string(to, platform->desc.name);
    case CL_PLATFORM_VENDOR:
        return reply_string(to, platform->desc.vendor);
    case CL_PLATFORM_VERSION:
        return reply_string(to, platform->desc.version);
    case CL_PLATFORM_EXTENSIONS:
        return reply_string(to, "cl_khr_icd");
    default:
        return CL_INVALID_VALUE;
    }
}

// Each platform's address stands for its own copy of the one function.
void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
    ENTER_INFALLIBLE;
    if (strcmp(name, "clGetGLContextInfoKHR") == 0)
        return __extension__(void *) clGetGLContextInfoKHR;
    return strcmp(name, "clFakeFunction") == 0 ? platform : NULL;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id *list,
                      cl_uint *count) {
    ENTER;
    if (platform->desc.device_list_error)
        return platform->desc.device_list_error;
    cl_uint found = 0;
    for (cl_uint i = 0; i < device_count; i++) {
        if (devices[i].platform != platform || devices[i].parent || !(devices[i].desc.type & type))
            continue;
        if (list && found < capacity)
            list[found] = &devices[i];
        found++;
    }
    if (count)
        *count = found;
    return found > 0 ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int optional_property(cl_device_id device, cl_device_info name, reply to) {
    const fake_device *desc = &device->desc;
    if (name == CL_DEVICE_SVM_CAPABILITIES && strncmp(device->platform->desc.version, "OpenCL 1.", 9) == 0)
        violation("an OpenCL 1.x platform was asked about SVM");
    if (name == CL_DEVICE_SVM_CAPABILITIES)
        return REPLY(to, cl_device_svm_capabilities, desc->svm ? CL_DEVICE_SVM_COARSE_GRAIN_BUFFER : 0);
    if (name == CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV && desc->nvidia_generation)
        return REPLY(to, cl_uint, desc->nvidia_generation);
    if (name == CL_DEVICE_UUID_KHR && strstr(desc->extensions, "cl_khr_device_uuid"))
        return REPLY(to, cl_uchar, 0xab, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, desc->id);
    if (name == CL_DEVICE_PCI_BUS_INFO_KHR && strstr(desc->extensions, "cl_khr_pci_bus_info"))
        return REPLY(to, cl_uint, 0, desc->id, 0, 0);
    return CL_INVALID_VALUE;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t capacity, void *value, size_t *size) {
    ENTER;
    const fake_device *desc = &device->desc;
    reply to = {capacity, value, size};
    if (desc->query_error)
        return desc->query_error;
    // clang-format off
    switch (name) {
    case CL_DEVICE_PLATFORM: return REPLY(to, cl_platform_id, device->platform);
    case CL_DEVICE_PARENT_DEVICE: return REPLY(to, cl_device_id, device->parent);
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES: return REPLY(to, cl_uint, desc->numa_nodes ? desc->compute_units : 0);
    case CL_DEVICE_TYPE: return REPLY(to, cl_device_type, desc->type);
    case CL_DEVICE_NAME: return reply_string(to, desc->name);
    case CL_DEVICE_VENDOR: return reply_string(to, desc->vendor);
    case CL_DEVICE_VENDOR_ID: return REPLY(to, cl_uint, 0xfa4e);
    case CL_DEVICE_VERSION: return reply_string(to, desc->version);
    case CL_DRIVER_VERSION: return reply_string(to, desc->driver_version);
    case CL_DEVICE_OPENCL_C_VERSION: return reply_string(to, "OpenCL C 1.2 ");
    case CL_DEVICE_EXTENSIONS: return reply_string(to, desc->extensions);
    case CL_DEVICE_ADDRESS_BITS: return REPLY(to, cl_uint, desc->address_bits);
    case CL_DEVICE_MAX_COMPUTE_UNITS: return REPLY(to, cl_uint, desc->compute_units);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return REPLY(to, cl_uint, desc->clock_mhz);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return REPLY(to, size_t, desc->max_group_size);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return REPLY(to, size_t, desc->max_group_size, desc->max_group_size, 64);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return REPLY(to, cl_ulong, desc->memory_bytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return REPLY(to, cl_ulong, desc->max_allocation_bytes);
    case CL_DEVICE_LOCAL_MEM_SIZE: return REPLY(to, cl_ulong, desc->nvidia_generation ? 49152 : 32768);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return REPLY(to, cl_ulong, 65536);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return REPLY(to, cl_ulong, 131072);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return REPLY(to, cl_uint, desc->alignment_bits);
    case CL_DEVICE_AVAILABLE: return REPLY(to, cl_bool, !desc->unavailable);
    case CL_DEVICE_COMPILER_AVAILABLE: return REPLY(to, cl_bool, CL_TRUE);
    case CL_DEVICE_IMAGE_SUPPORT: return REPLY(to, cl_bool, desc->images);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH: case CL_DEVICE_IMAGE2D_MAX_HEIGHT: return REPLY(to, size_t, 16384);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH: case CL_DEVICE_IMAGE3D_MAX_HEIGHT: case CL_DEVICE_IMAGE3D_MAX_DEPTH:
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return REPLY(to, size_t, 2048);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: return REPLY(to, size_t, 65536);
    case CL_DEVICE_ENDIAN_LITTLE: return REPLY(to, cl_bool, !desc->big_endian);
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return REPLY(to, cl_bool, desc->unified_memory);
    case CL_DEVICE_QUEUE_PROPERTIES:
        return REPLY(to, cl_command_queue_properties,
                     CL_QUEUE_PROFILING_ENABLE | (desc->in_order_only ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
    default: return optional_property(device, name, to);
    }
    // clang-format on
}

// The compute units of that part, or 0 past the last.
static cl_uint units_of_part(const fake_device *whole, const cl_device_partition_property *how, cl_uint index) {
    if (how[0] == CL_DEVICE_PARTITION_BY_COUNTS)
        return (cl_uint)how[1 + index];
    cl_uint each = how[0] == CL_DEVICE_PARTITION_EQUALLY ? (cl_uint)how[1] : whole->compute_units / whole->numa_nodes;
    return (index + 1) * each <= whole->compute_units ? each : 0;
}

cl_int clCreateSubDevices(cl_device_id whole, const cl_device_partition_property *how, cl_uint capacity,
                          cl_device_id *list, cl_uint *count) {
    ENTER;
    const cl_device_affinity_domain domains =
        CL_DEVICE_AFFINITY_DOMAIN_NUMA | CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE;
    if (!whole->desc.numa_nodes ||
        (how[0] == CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN && !((cl_device_affinity_domain)how[1] & domains)))
        return CL_INVALID_VALUE;
    cl_uint made = 0;
    for (cl_uint units; (units = units_of_part(&whole->desc, how, made)) > 0; made++) {
        if (!list)
            continue;
        if (made == capacity || device_count == MAX_DEVICES)
            violation("there is no room for a sub-device");
        list[made] = &devices[device_count++];
        *list[made] = (struct _cl_device_id){whole->desc, whole->platform, whole};
        list[made]->desc.compute_units = units;
    }
    if (count)
        *count = made;
    return CL_SUCCESS;
}

cl_int clRetainDevice(cl_device_id device) {
    ENTER_INFALLIBLE;
    return device ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int clReleaseDevice(cl_device_id device) {
    ENTER_INFALLIBLE;
    return device ? CL_SUCCESS : CL_INVALID_DEVICE;
}

static void destroy_context(void *self) {
    cl_context *link = &contexts;
    while (*link != self)
        link = &(*link)->next;
    *link = (*link)->next;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *list,
                           void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *), void *user,
                           cl_int *error) {
    ENTER_CONSTRUCTOR(error);
    for (cl_uint i = 0; i < count; i++)
        if (properties[0] != CL_CONTEXT_PLATFORM || properties[1] != (cl_context_properties)list[i]->platform)
            violation("a context's devices are not all on the platform it names");
    for (size_t i = 2; properties[i]; i += 2)
        if (properties[i] == CL_CONTEXT_PLATFORM)
            return fail_with(CL_INVALID_PROPERTY, error);
    cl_context context = handle_create(CONTEXT, sizeof *context, destroy_context);
    memcpy(context->devices, list, count * sizeof(cl_device_id));
    context->device_count = count;
    for (size_t i = 0; properties[i]; i += 2)
        memcpy(&context->properties[i], &properties[i], 2 * sizeof *properties);
    context->notify = notify;
    context->user = user;
    context->next = contexts;
    contexts = context;
    return succeed_with(context, error);
}

COUNTED(Context, cl_context, CONTEXT)

cl_int clGetContextInfo(cl_context context, cl_context_info name, size_t capacity, void *value, size_t *size) {
    ENTER;
    handle_check(context, CONTEXT);
    if (name == CL_CONTEXT_PROPERTIES)
        return reply_bytes((reply){capacity, value, size}, context->properties, sizeof context->properties);
    if (name != CL_CONTEXT_DEVICES)
        return CL_INVALID_VALUE;
    return reply_bytes((reply){capacity, value, size}, context->devices, context->device_count * sizeof(cl_device_id));
}

void fake_notify(const char *message) {
    LOCKED;
    for (cl_context context = contexts; context; context = context->next)
        if (context->notify)
            context->notify(message, NULL, 0, context->user);
}
