/* The properties of platforms and devices, and their values as JSON. */
#pragma once

#include "../tool.h"

#include <jansson.h>

typedef enum property_kind {
    AS_TEXT = 1,
    AS_WORDS, /* text, split into a list */
    AS_TRUTH,
    AS_NUMBER,
    AS_BYTES, /* numbers too, which people are shown with a unit... */
    AS_CODE,  /* ...or in hexadecimal */
    AS_SIZES,
    AS_UINTS,
    AS_HEX,
    AS_VERSION,
    AS_VERSIONED_NAMES,
    AS_FLAGS, /* these three have `constants` */
    AS_CHOICE,
    AS_CHOICES,
} property_kind;

/* A list of them ends with {0}. */
typedef struct named_constant {
    uint64_t value;
    const char *name;
} named_constant;

/* One with no kind is the heading of those that follow it. */
typedef struct property {
    const char *name;
    cl_uint code;
    int version;
    const char *extension;
    property_kind kind;
    const named_constant *constants;
} property;

extern const property properties[];
extern const size_t property_count;

/* The value in a driver's answer, which may be changed. A zero byte must follow it, as text may come without one. */
json_t *property_decode(const property *asked, char *data, size_t size);

/* Objects with the value of each property that the version and the extensions promise; null where the driver refuses.
 */
json_t *properties_of_platform(const oclet_platform *platform);
json_t *properties_of_device(const oclet_device *device);
