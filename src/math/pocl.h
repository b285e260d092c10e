#pragma once

#include <oclet/device.h>

#include <stdlib.h>
#include <string.h>

/* PoCL's major version if this is one of its CPU devices, and else 0. */
static inline long pocl_version(const oclet_device_info *device) {
    const char *platform = oclet_platform_get_info(device->platform)->name;
    bool is_pocl = device->type == OCLET_DEVICE_CPU && strcmp(platform, "Portable Computing Language") == 0;
    return is_pocl ? strtol(device->driver_version, NULL, 10) : 0;
}
