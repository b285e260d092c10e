/* oclet devices */
#include "tool.h"

#include <stdio.h>
#include <stdlib.h>

static const char help[] =
    "Usage: oclet devices [SELECTOR]\n\n"
    "Lists the OpenCL devices that SELECTOR matches, or all, best first. The default, which OCLET_DEVICE\n"
    "can change, is marked.\n\n"
    "A selector is a device's number in the list, or words joined by commas and an optional :N for the Nth\n"
    "match, from 0. A word is gpu, cpu, accelerator, all, or part of a name, vendor, UUID or PCI address.\n\n"
    "Example:\n"
    "  oclet devices nvidia,gpu:1\n";

typedef struct device_list {
    oclet_device **devices;
    size_t count;
} device_list;

static oclet_status list_matches(const char *selector, device_list *list) {
    const oclet_device_filter filter = {.selector = selector};
    TRY(oclet_device_select_all(&filter, NULL, 0, &list->count));
    if (!(list->devices = allocate(list->count, sizeof(oclet_device *))))
        return OCLET_ERROR_OUT_OF_MEMORY;
    return oclet_device_select_all(&filter, list->devices, list->count, &list->count);
}

// The list's count if the device is not in it.
static size_t index_in(const device_list *list, const oclet_device *device) {
    size_t index = 0;
    while (index < list->count && list->devices[index] != device)
        index++;
    return index;
}

static void print_features(const oclet_device_info *info) {
    const struct {
        bool present;
        const char *name;
    } features[] = {
        {info->doubles, "doubles"},
        {info->halves, "halves"},
        {info->images, "images"},
        {info->svm, "SVM"},
        {info->gl_sharing, "OpenGL sharing"},
        {info->out_of_order, "out-of-order queues"},
        {info->byte_order == OCLET_BIG_ENDIAN, "big-endian"},
    };
    size_t printed = 0;
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (features[i].present)
            printf("%s%s", printed++ ? ", " : "    features  ", features[i].name);
    if (printed)
        putchar('\n');
}

static void print_device(size_t index, const oclet_device_info *info, bool is_default) {
    printf("%zu: %s%s\n", index, info->name, is_default ? " (default)" : "");
    printf("    type      %s, %s\n", oclet_device_type_name(info->type), info->vendor);
    printf("    platform  %s, OpenCL %d.%d, driver %s\n", oclet_platform_get_info(info->platform)->name,
           info->version.major, info->version.minor, info->driver_version);
    printf("    compute   %u unit%s at %u MHz, groups of up to %zu\n", info->compute_units, plural(info->compute_units),
           info->clock_mhz, info->max_group_size);
    printf("    memory    ");
    print_bytes(info->memory_bytes, info->shares_memory ? " shared with the host, " : ", ");
    print_bytes(info->max_allocation_bytes, " a buffer, ");
    print_bytes(info->local_memory_bytes, " local\n");
    print_features(info);
    if (*info->uuid)
        printf("    uuid      %s\n", info->uuid);
    if (*info->bus_id)
        printf("    bus       %s\n", info->bus_id);
}

// Whoever misses a device in the list learns why here.
static oclet_status report_unusable(const device_list *usable) {
    oclet_platform *const *platforms;
    size_t count;
    TRY(oclet_platforms(&platforms, &count));
    for (size_t i = 0; i < count; i++) {
        const oclet_platform_info *platform = oclet_platform_get_info(platforms[i]);
        if (platform->status != CL_SUCCESS)
            fprintf(stderr, "oclet: platform %s failed: %s\n", platform->name, oclet_cl_code_name(platform->status));
        else if (platform->device_count == 0)
            fprintf(stderr, "oclet: platform %s has no devices\n", platform->name);
        for (size_t k = 0; k < platform->device_count; k++) {
            const oclet_device_info *device = oclet_device_get_info(platform->devices[k]);
            if (index_in(usable, platform->devices[k]) == usable->count)
                fprintf(stderr, "oclet: %s (%s) is %s\n", device->name, platform->name,
                        device->available ? "older than OpenCL 1.2" : "not available");
        }
    }
    return OCLET_OK;
}

static oclet_status print_devices(const char *selector, device_list *all, device_list *matches) {
    TRY(list_matches("all", all));
    TRY(list_matches(selector && *selector ? selector : "all", matches));
    const oclet_device *chosen = oclet_device_select(NULL);
    if (!chosen)
        fprintf(stderr, "oclet: there is no default: %s\n", LAST_MESSAGE);
    for (size_t i = 0; i < matches->count; i++) {
        const oclet_device *device = matches->devices[i];
        print_device(index_in(all, device), oclet_device_get_info(device), device == chosen);
    }
    return report_unusable(all);
}

static oclet_status take_selector(void *self, int code, char *value) {
    (void)code;
    const char **selector = self;
    if (*selector)
        return FAIL_USAGE("there can be only one selector; join its words with commas, as in %s,%s", *selector, value);
    *selector = value;
    return OCLET_OK;
}

static oclet_status devices(int argc, char **argv) {
    static const struct option names[] = {COMMON_NAMES};
    const char *selector = NULL;
    TRY(read_command_line(argc, argv, COMMON_LETTERS, names, take_selector, &selector));
    device_list all = {0}, matches = {0};
    oclet_status status = print_devices(selector, &all, &matches);
    free(all.devices);
    free(matches.devices);
    return status;
}

const subcommand devices_subcommand = {"devices", "list the devices and mark the default", help, devices};
