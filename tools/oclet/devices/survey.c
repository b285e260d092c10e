#include "survey.h"

#include "entry_points.h"
#include "formats.h"
#include "property.h"

static oclet_status list_matches(const char *selector, survey *list) {
    const oclet_device_filter filter = {.selector = selector};
    TRY(oclet_device_select_all(&filter, NULL, 0, &list->count));
    list->devices = g_new(oclet_device *, list->count);
    return oclet_device_select_all(&filter, list->devices, list->count, &list->count);
}

// The list's count if the device is not in it.
static size_t index_in(const survey *list, const oclet_device *device) {
    size_t index = 0;
    while (index < list->count && list->devices[index] != device)
        index++;
    return index;
}

OCLET_PRINTF(2, 3) static void add_problem(survey *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(json_object_get(self->document, "problems"), json_of_text(text));
}

// Whoever misses a device in the list learns why here.
static oclet_status add_unusable(survey *self, const survey *usable) {
    oclet_platform *const *platforms;
    size_t count;
    TRY(oclet_platforms(&platforms, &count));
    for (size_t i = 0; i < count; i++) {
        const oclet_platform_info *platform = oclet_platform_get_info(platforms[i]);
        if (platform->status != CL_SUCCESS)
            add_problem(self, "platform %s failed: %s", platform->name, oclet_cl_code_name(platform->status));
        else if (platform->device_count == 0)
            add_problem(self, "platform %s has no devices", platform->name);
        for (size_t k = 0; k < platform->device_count; k++) {
            const oclet_device_info *device = oclet_device_get_info(platform->devices[k]);
            if (index_in(usable, platform->devices[k]) == usable->count)
                add_problem(self, "%s (%s) is %s", device->name, platform->name,
                            device->available ? "older than OpenCL 1.2" : "not available");
        }
    }
    return OCLET_OK;
}

static void add_details(survey *self, oclet_device *device, json_t *entry) {
    const oclet_device_info *info = oclet_device_get_info(device);
    json_t *values = properties_of_platform(info->platform), *formats = json_array();
    json_object_update_new(values, properties_of_device(device));
    json_object_set_new(entry, "properties", values);
    json_object_set_new(entry, "missing_entry_points", entry_points_missing(info->platform));
    if (formats_list(device, formats) != OCLET_OK)
        add_problem(self, "the image formats of %s are not all listed: %s", info->name, LAST_MESSAGE);
    json_object_set_new(entry, "image_formats", formats);
}

static oclet_status take(survey *self, survey *usable, const char *selector, bool in_full) {
    TRY(list_matches("all", usable));
    TRY(list_matches(selector && *selector ? selector : "all", self));
    json_t *entries = json_array();
    self->document = json_pack("{ss so s[]}", "oclet", oclet_library_version(), "devices", entries, "problems");
    const oclet_device *chosen = oclet_device_select(NULL);
    if (!chosen)
        add_problem(self, "there is no default: %s", LAST_MESSAGE);
    for (size_t i = 0; i < self->count; i++) {
        oclet_device *device = self->devices[i];
        json_t *entry =
            json_pack("{so sb}", "number", json_of_count(index_in(usable, device)), "default", device == chosen);
        json_object_update_new(entry, json_of_device(device));
        if (in_full)
            add_details(self, device, entry);
        json_array_append_new(entries, entry);
    }
    return add_unusable(self, usable);
}

oclet_status survey_take(survey *self, const char *selector, bool in_full) {
    survey usable = {0};
    oclet_status status = take(self, &usable, selector, in_full);
    survey_free(&usable);
    return status;
}

void survey_free(survey *self) {
    g_free(self->devices);
    json_decref(self->document);
}
