/* A device's properties. */
#include "device/device.h"

#include "base/text.h"
#include "device/extensions.h"
#include "device/split.h"
#include "driver/query.h"

#include <CL/cl_ext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const object_class device_class = {.kind = "device"};

// Asks for properties that every device must have, and remembers the first failure.
typedef struct device_reader {
    query_subject subject;
    cl_int code;
} device_reader;

static void ask(device_reader *reader, cl_device_info property, size_t bytes, void *value) {
    if (reader->code == CL_SUCCESS)
        reader->code = query_value(reader->subject, property, bytes, value);
}

#define ASK(reader, property, variable) ask(reader, property, sizeof(variable), &(variable))

static bool ask_flag(device_reader *reader, cl_device_info property) {
    cl_bool flag = CL_FALSE;
    ASK(reader, property, flag);
    return flag;
}

// Drivers pad names with spaces at either end.
static char *ask_string(device_reader *reader, cl_device_info property) {
    char *value = NULL;
    if (reader->code != CL_SUCCESS || (reader->code = query_string(reader->subject, property, &value)) != CL_SUCCESS)
        return NULL;
    const char *start = value + strspn(value, " ");
    size_t length = strlen(start);
    while (length > 0 && start[length - 1] == ' ')
        length--;
    memmove(value, start, length);
    value[length] = '\0';
    return value;
}

// Simulators claim every type at once, and are no reason to pass over a real GPU.
static oclet_device_type type_from_bits(cl_device_type bits) {
    if (bits & CL_DEVICE_TYPE_CPU)
        return OCLET_DEVICE_CPU;
    if (bits & CL_DEVICE_TYPE_GPU)
        return OCLET_DEVICE_GPU;
    return bits & CL_DEVICE_TYPE_ACCELERATOR ? OCLET_DEVICE_ACCELERATOR : OCLET_DEVICE_CUSTOM;
}

static void ask_identity(device_reader *reader, oclet_device_info *info) {
    cl_device_type type_bits = 0;
    ASK(reader, CL_DEVICE_TYPE, type_bits);
    info->type = type_from_bits(type_bits);
    ASK(reader, CL_DEVICE_VENDOR_ID, info->vendor_id);
    info->name = ask_string(reader, CL_DEVICE_NAME);
    info->vendor = ask_string(reader, CL_DEVICE_VENDOR);
    info->driver_version = ask_string(reader, CL_DRIVER_VERSION);
    info->version_text = ask_string(reader, CL_DEVICE_VERSION);
    info->extensions = extensions_hide(ask_string(reader, CL_DEVICE_EXTENSIONS));
}

static void ask_limits(device_reader *reader, oclet_device_info *info) {
    ASK(reader, CL_DEVICE_ADDRESS_BITS, info->address_bits);
    ASK(reader, CL_DEVICE_MAX_COMPUTE_UNITS, info->compute_units);
    ASK(reader, CL_DEVICE_MAX_CLOCK_FREQUENCY, info->clock_mhz);
    ASK(reader, CL_DEVICE_MAX_WORK_GROUP_SIZE, info->max_group_size);
    ASK(reader, CL_DEVICE_GLOBAL_MEM_SIZE, info->memory_bytes);
    ASK(reader, CL_DEVICE_MAX_MEM_ALLOC_SIZE, info->max_allocation_bytes);
    ASK(reader, CL_DEVICE_LOCAL_MEM_SIZE, info->local_memory_bytes);
    ASK(reader, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, info->constant_memory_bytes);
    ASK(reader, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, info->cache_bytes);

    size_t shape[16] = {1, 1, 1}; // a device may have more than three dimensions
    ASK(reader, CL_DEVICE_MAX_WORK_ITEM_SIZES, shape);
    memcpy(info->max_group_shape, shape, sizeof info->max_group_shape);

    cl_uint alignment_bits = 0;
    ASK(reader, CL_DEVICE_MEM_BASE_ADDR_ALIGN, alignment_bits);
    info->alignment_bytes = MAX(alignment_bits / 8, 1);
}

static void ask_features(device_reader *reader, oclet_device *device) {
    oclet_device_info *info = &device->info;
    info->available = ask_flag(reader, CL_DEVICE_AVAILABLE);
    info->compiler = ask_flag(reader, CL_DEVICE_COMPILER_AVAILABLE);
    info->images = ask_flag(reader, CL_DEVICE_IMAGE_SUPPORT);
    info->byte_order = ask_flag(reader, CL_DEVICE_ENDIAN_LITTLE) ? OCLET_LITTLE_ENDIAN : OCLET_BIG_ENDIAN;
    info->halves = oclet_device_has_extension(device, "cl_khr_fp16");
    info->gl_sharing = oclet_device_has_extension(device, "cl_khr_gl_sharing") ||
                       oclet_device_has_extension(device, "cl_APPLE_gl_sharing");

    cl_command_queue_properties modes = 0;
    ASK(reader, CL_DEVICE_QUEUE_PROPERTIES, modes);
    info->out_of_order = modes & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    info->profiling = modes & CL_QUEUE_PROFILING_ENABLE;
}

// Some OpenCL version lacks or deprecates each of these, so a refusal just means no.
static void ask_optional(query_subject subject, oclet_device *device) {
    oclet_device_info *info = &device->info;
    char *c_version;
    if (query_string(subject, CL_DEVICE_OPENCL_C_VERSION, &c_version) == CL_SUCCESS)
        info->c_version = version_parse(c_version, "OpenCL C ");
    free(c_version);

    cl_device_fp_config double_config = 0;
    info->doubles = oclet_device_has_extension(device, "cl_khr_fp64") ||
                    (!extension_is_hidden("cl_khr_fp64") &&
                     QUERY(subject, CL_DEVICE_DOUBLE_FP_CONFIG, double_config) == CL_SUCCESS && double_config);

    cl_bool unified = CL_FALSE;
    info->shares_memory = info->type == OCLET_DEVICE_CPU ||
                          (QUERY(subject, CL_DEVICE_HOST_UNIFIED_MEMORY, unified) == CL_SUCCESS && unified);

    cl_uint parts = 0; // some say 1 for a device that cannot be split
    if (QUERY(subject, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, parts) == CL_SUCCESS && parts > 1)
        info->max_parts = parts;

    cl_device_svm_capabilities svm = 0;
    info->svm = oclet_version_at_least(info->version, 2, 0) &&
                oclet_version_at_least(info->platform->info.version, 2, 0) &&
                QUERY(subject, CL_DEVICE_SVM_CAPABILITIES, svm) == CL_SUCCESS && svm;
}

static void ask_address(query_subject subject, oclet_device *device) {
    cl_uchar uuid[CL_UUID_SIZE_KHR];
    if (oclet_device_has_extension(device, "cl_khr_device_uuid") &&
        QUERY(subject, CL_DEVICE_UUID_KHR, uuid) == CL_SUCCESS) {
        char *end = device->uuid;
        for (size_t i = 0; i < sizeof uuid; i++)
            end += snprintf(end, 4, "%s%02x", i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", uuid[i]);
    }
    cl_device_pci_bus_info_khr bus;
    if (oclet_device_has_extension(device, "cl_khr_pci_bus_info") &&
        QUERY(subject, CL_DEVICE_PCI_BUS_INFO_KHR, bus) == CL_SUCCESS)
        snprintf(device->bus_id, sizeof device->bus_id, "%04x:%02x:%02x.%x", bus.pci_domain, bus.pci_bus & 0xff,
                 bus.pci_device & 0xff, bus.pci_function & 0xf);
    device->info.uuid = device->uuid;
    device->info.bus_id = device->bus_id;
}

void splits_free(split *newest) {
    for (split *older; newest; newest = older) {
        older = newest->older;
        free(newest->parts);
        free(newest);
    }
}

void device_free(oclet_device *device) {
    const oclet_device_info *info = &device->info;
    const char *strings[] = {info->name, info->vendor, info->driver_version, info->version_text, info->extensions};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        free((void *)strings[i]);
    splits_free(device->splits);
    free(device);
}

cl_int device_describe(oclet_platform *platform, cl_device_id handle, oclet_device **device) {
    oclet_device *described = calloc(1, sizeof *described);
    if (!described)
        return CL_OUT_OF_HOST_MEMORY;
    oclet_device_info *info = &described->info;
    described->handle = handle;
    info->platform = platform;

    device_reader reader = {.subject = {QUERY_DEVICE, handle}};
    ask_identity(&reader, info);
    ask_limits(&reader, info);
    if (reader.code == CL_SUCCESS)
        ask_features(&reader, described);
    if (reader.code != CL_SUCCESS) {
        device_free(described);
        return reader.code;
    }
    info->version = version_parse(info->version_text, "OpenCL ");
    described->quirks = quirks_of(&platform->info, info);
    ask_optional(reader.subject, described);
    ask_address(reader.subject, described);
    described->base = (object){.class = &device_class, .label = info->name};
    *device = described;
    return CL_SUCCESS;
}

size_t device_find_in(const cl_device_id *list, size_t count, cl_device_id device) {
    while (device) {
        for (size_t i = 0; i < count; i++)
            if (list[i] == device)
                return i;
        if (QUERY(((query_subject){QUERY_DEVICE, device}), CL_DEVICE_PARENT_DEVICE, device) != CL_SUCCESS)
            break;
    }
    return count;
}

const char *oclet_device_type_name(oclet_device_type type) {
    switch (type) {
    case OCLET_DEVICE_GPU:
        return "gpu";
    case OCLET_DEVICE_CPU:
        return "cpu";
    case OCLET_DEVICE_ACCELERATOR:
        return "accelerator";
    default:
        return "custom";
    }
}

oclet_byte_order oclet_host_byte_order(void) {
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? OCLET_BIG_ENDIAN : OCLET_LITTLE_ENDIAN;
}

const oclet_device_info *oclet_device_get_info(const oclet_device *device) {
    return device ? &device->info : NULL;
}

bool oclet_device_has_extension(const oclet_device *device, const char *name) {
    return device && name && text_has_word(device->info.extensions, name, strlen(name));
}

oclet_status oclet_device_query(const oclet_device *device, cl_device_info property, size_t capacity_bytes, void *value,
                                size_t *size_bytes) {
    TRY(object_check(device, &device_class, NULL, __func__));
    cl_int code = DRIVER(clGetDeviceInfo)(device->handle, property, capacity_bytes, value, size_bytes);
    return code == CL_SUCCESS ? OCLET_OK
                              : error_from_driver(code, "cannot read property 0x%04x of %s", property, NAME_OF(device));
}

cl_device_id oclet_device_handle(const oclet_device *device) {
    return device ? device->handle : NULL;
}
