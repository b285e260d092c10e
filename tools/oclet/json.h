/* JSON, through Jansson. */
#pragma once

#include "printable.h"

#include <jansson.h>

/* Call it first. Jansson then allocates as GLib does, which ends the process rather than leave a gap in a document. */
void json_start(void);

/* For a driver's text, which need not be UTF-8: each byte that is not becomes U+FFFD. */
json_t *json_of_text(const char *text);

/* An integer, or a real for a count that is too large for Jansson's. */
json_t *json_of_count(uint64_t count);

/* What names a device: its name, type, vendor, platform, driver, UUID and PCI address. */
json_t *json_of_device(const oclet_device *device);

/* To standard output, whose errors main reports. */
void json_print(const json_t *document);
