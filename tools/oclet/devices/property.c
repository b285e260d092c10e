#include "property.h"

#include "../json.h"

#include <oclet/foreign.h>

#include <inttypes.h>
#include <string.h>

typedef struct reply {
    char *data;
    size_t size;
} reply;

static uint64_t number_at(const char *data, size_t width) {
    union {
        cl_uint narrow;
        cl_ulong wide;
    } number;
    memcpy(&number, data, width);
    return width == sizeof number.narrow ? number.narrow : number.wide;
}

static json_t *name_of(uint64_t value, const named_constant *constants) {
    for (; constants->name; constants++)
        if (constants->value == value)
            return json_string(constants->name);
    return json_sprintf("0x%" PRIx64, value);
}

static json_t *version_of(uint64_t packed) {
    cl_version version = (cl_version)packed;
    return json_sprintf("%u.%u.%u", CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version), CL_VERSION_PATCH(version));
}

static json_t *decode_flags(uint64_t flags, const named_constant *constants) {
    json_t *list = json_array();
    for (; flags; flags &= flags - 1)
        json_array_append_new(list, name_of(flags & -flags, constants));
    return list;
}

static json_t *decode_words(const char *text) {
    json_t *list = json_array();
    g_auto(GStrv) words = g_strsplit_set(text, " ;", -1);
    for (char **word = words; *word; word++)
        if (**word)
            json_array_append_new(list, json_of_text(*word));
    return list;
}

// With constants, the list ends at a zero.
static json_t *decode_list(reply answer, size_t width, const named_constant *constants) {
    json_t *list = json_array();
    for (size_t i = 0; i < answer.size / width; i++) {
        uint64_t value = number_at(answer.data + i * width, width);
        if (constants && value == 0)
            break;
        json_array_append_new(list, constants ? name_of(value, constants) : json_of_count(value));
    }
    return list;
}

static json_t *decode_versioned_names(reply answer) {
    json_t *list = json_array();
    const cl_name_version *items = (const void *)answer.data;
    for (size_t i = 0; i < answer.size / sizeof *items; i++) {
        g_autofree char *name = g_strndup(items[i].name, sizeof items[i].name);
        json_array_append_new(
            list, json_pack("{so so}", "name", json_of_text(name), "version", version_of(items[i].version)));
    }
    return list;
}

static json_t *decode_hex(reply answer) {
    g_autoptr(GString) digits = g_string_new("");
    for (size_t i = 0; i < answer.size; i++)
        g_string_append_printf(digits, "%02x", (unsigned char)answer.data[i]);
    return json_string(digits->str);
}

// The reply's own size gives the width, as drivers do not all use the type that the specification names.
static json_t *decode_scalar(const property *asked, reply answer) {
    if (answer.size != sizeof(cl_uint) && answer.size != sizeof(cl_ulong))
        return json_null();
    uint64_t value = number_at(answer.data, answer.size);
    switch (asked->kind) {
    case AS_TRUTH:
        return json_boolean(value);
    case AS_VERSION:
        return version_of(value);
    case AS_FLAGS:
        return decode_flags(value, asked->constants);
    case AS_CHOICE:
        return name_of(value, asked->constants);
    default:
        return json_of_count(value);
    }
}

json_t *property_decode(const property *asked, char *data, size_t size) {
    const reply answer = {data, size};
    switch (asked->kind) {
    case AS_TEXT:
        return json_of_text(g_strstrip(answer.data));
    case AS_WORDS:
        return decode_words(answer.data);
    case AS_SIZES:
    case AS_CHOICES:
        return decode_list(answer, sizeof(size_t), asked->constants);
    case AS_UINTS:
        return decode_list(answer, sizeof(cl_uint), NULL);
    case AS_HEX:
        return decode_hex(answer);
    case AS_VERSIONED_NAMES:
        return decode_versioned_names(answer);
    default:
        return decode_scalar(asked, answer);
    }
}

// A device, or else its platform.
typedef struct subject {
    const oclet_platform *platform;
    const oclet_device *device;
} subject;

static bool ask(subject whom, cl_uint code, size_t capacity, void *value, size_t *size) {
    if (whom.device)
        return oclet_device_query(whom.device, code, capacity, value, size) == OCLET_OK;
    __typeof__(clGetPlatformInfo) *get = (__typeof__(get))oclet_driver_function("clGetPlatformInfo");
    return get && get(oclet_platform_handle(whom.platform), code, capacity, value, size) == CL_SUCCESS;
}

static json_t *read_property(subject whom, const property *asked) {
    size_t size = 0;
    if (!ask(whom, asked->code, 0, NULL, &size))
        return json_null();
    char *data = size < SIZE_MAX ? g_try_malloc0(size + 1) : NULL;
    bool answered = data && (size == 0 || ask(whom, asked->code, size, data, NULL));
    json_t *value = answered ? property_decode(asked, data, size) : json_null();
    g_free(data);
    return value;
}

static bool reaches(oclet_version has, int version) {
    return version <= 12 || oclet_version_at_least(has, version / 10, version % 10);
}

static bool is_promised(subject whom, const property *asked) {
    if (!asked->kind || g_str_has_prefix(asked->name, "CL_PLATFORM_") == (whom.device != NULL))
        return false;
    if (asked->extension)
        return whom.device ? oclet_device_has_extension(whom.device, asked->extension)
                           : oclet_platform_has_extension(whom.platform, asked->extension);
    return reaches(oclet_platform_get_info(whom.platform)->version, asked->version) &&
           (!whom.device || reaches(oclet_device_get_info(whom.device)->version, asked->version));
}

static json_t *read_all(subject whom) {
    json_t *values = json_object();
    for (size_t i = 0; i < property_count; i++)
        if (is_promised(whom, &properties[i]))
            json_object_set_new(values, properties[i].name, read_property(whom, &properties[i]));
    return values;
}

json_t *properties_of_platform(const oclet_platform *platform) {
    return read_all((subject){platform});
}

json_t *properties_of_device(const oclet_device *device) {
    return read_all((subject){oclet_device_get_info(device)->platform, device});
}
