#include "json.h"

void json_start(void) {
    json_set_alloc_funcs(g_malloc, g_free);
}

json_t *json_of_text(const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_of_count(uint64_t count) {
    return count <= INT64_MAX ? json_integer((json_int_t)count) : json_real((double)count);
}

json_t *json_of_device(const oclet_device *device) {
    const oclet_device_info *info = oclet_device_get_info(device);
    const char *const fields[][2] = {
        {"name", info->name},
        {"type", oclet_device_type_name(info->type)},
        {"vendor", info->vendor},
        {"platform", oclet_platform_get_info(info->platform)->name},
        {"driver", info->driver_version},
        {"uuid", info->uuid},
        {"bus", info->bus_id},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        json_object_set_new(object, fields[i][0], json_of_text(fields[i][1]));
    return object;
}

void json_print(const json_t *document) {
    json_dumpf(document, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
    putchar('\n');
}
