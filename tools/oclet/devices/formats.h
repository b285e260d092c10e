/* A device's image formats, as JSON. */
#pragma once

#include "../json.h"

/* The keys under which a format lists the kinds of image that kernels may use so. It ends with NULL. */
extern const char *const format_uses[];

/* Appends {"order", "type", and a list for each use} for every format, those that the library does not take included.
 * It opens a context, if the device has images. */
oclet_status formats_list(oclet_device *device, json_t *list);
