#include "device/device.h"

#include <stdlib.h>
#include <string.h>

static const char *parse_number(const char *from, int *number) {
    size_t digits = strspn(from, "0123456789");
    if (digits == 0 || digits > 4)
        return NULL;
    *number = (int)strtol(from, NULL, 10);
    return from + digits;
}

oclet_version version_parse(const char *version_text, const char *prefix) {
    oclet_version version = {0};
    if (strncmp(version_text, prefix, strlen(prefix)) != 0)
        return version;
    const char *dot = parse_number(version_text + strlen(prefix), &version.major);
    return dot && *dot == '.' && parse_number(dot + 1, &version.minor) ? version : (oclet_version){0};
}

int version_compare(oclet_version a, oclet_version b) {
    if (a.major != b.major)
        return a.major < b.major ? -1 : 1;
    return (a.minor > b.minor) - (a.minor < b.minor);
}

bool oclet_version_at_least(oclet_version version, int major, int minor) {
    return version_compare(version, (oclet_version){major, minor}) >= 0;
}
