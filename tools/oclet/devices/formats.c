#include "formats.h"

#include <oclet/foreign.h>

#include <string.h>

const char *const format_uses[] = {"read_only", "write_only", "read_write", NULL};
static const cl_mem_flags use_flags[] = {CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_KERNEL_READ_AND_WRITE};

static const cl_mem_object_type object_types[] = {
    [OCLET_IMAGE_1D] = CL_MEM_OBJECT_IMAGE1D,
    [OCLET_IMAGE_2D] = CL_MEM_OBJECT_IMAGE2D,
    [OCLET_IMAGE_3D] = CL_MEM_OBJECT_IMAGE3D,
    [OCLET_IMAGE_1D_ARRAY] = CL_MEM_OBJECT_IMAGE1D_ARRAY,
    [OCLET_IMAGE_2D_ARRAY] = CL_MEM_OBJECT_IMAGE2D_ARRAY,
    [OCLET_IMAGE_1D_BUFFER] = CL_MEM_OBJECT_IMAGE1D_BUFFER,
};

static json_t *channel_name(cl_uint value) {
    const char *name = oclet_image_channel_name(value);
    return g_str_has_prefix(name, "CL_") ? json_string(name) : json_sprintf("0x%x", value);
}

// `index` holds the list's entries under their two numbers.
static json_t *entry_for(cl_image_format format, json_t *list, json_t *index) {
    char key[24];
    snprintf(key, sizeof key, "%x %x", format.image_channel_order, format.image_channel_data_type);
    json_t *entry = json_object_get(index, key);
    if (entry)
        return entry;
    entry = json_pack("{so so}", "order", channel_name(format.image_channel_order), "type",
                      channel_name(format.image_channel_data_type));
    for (const char *const *use = format_uses; *use; use++)
        json_object_set_new(entry, *use, json_array());
    json_object_set(index, key, entry);
    json_array_append_new(list, entry);
    return entry;
}

static oclet_status add_formats(cl_context context, oclet_image_kind kind, size_t use, json_t *list, json_t *index) {
    __typeof__(clGetSupportedImageFormats) *get = (__typeof__(get))oclet_driver_function("clGetSupportedImageFormats");
    if (!get)
        return oclet_last_error()->status;
    cl_uint count = 0;
    cl_int code = get(context, use_flags[use], object_types[kind], 0, NULL, &count);
    cl_image_format *formats = g_new0(cl_image_format, count);
    if (code == CL_SUCCESS && count > 0)
        code = get(context, use_flags[use], object_types[kind], count, formats, NULL);
    for (cl_uint i = 0; code == CL_SUCCESS && i < count; i++)
        json_array_append_new(json_object_get(entry_for(formats[i], list, index), format_uses[use]),
                              json_string(oclet_image_kind_name(kind)));
    g_free(formats);
    if (code != CL_SUCCESS)
        return FAIL(OCLET_ERROR_DRIVER, "%s for %s", oclet_cl_code_name(code), oclet_image_kind_name(kind));
    return OCLET_OK;
}

static bool has_read_write_images(const oclet_device *device) {
    cl_uint limit = 0;
    return oclet_version_at_least(oclet_device_get_info(device)->version, 2, 0) &&
           oclet_device_query(device, CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS, sizeof limit, &limit, NULL) == OCLET_OK &&
           limit > 0;
}

static oclet_status add_all(cl_context context, size_t use_count, json_t *list) {
    json_auto_t *index = json_object();
    for (oclet_image_kind kind = OCLET_IMAGE_1D; kind <= OCLET_IMAGE_1D_BUFFER; kind++)
        for (size_t use = 0; use < use_count; use++)
            TRY(add_formats(context, kind, use, list, index));
    return OCLET_OK;
}

oclet_status formats_list(oclet_device *device, json_t *list) {
    if (!oclet_device_get_info(device)->images)
        return OCLET_OK;
    oclet_context *context = oclet_context_create(&(oclet_context_desc){.devices = &device, .device_count = 1});
    if (!context)
        return oclet_last_error()->status;
    oclet_status status =
        add_all(oclet_context_handle(context), COUNT_OF(use_flags) - !has_read_write_images(device), list);
    oclet_release(context);
    return status;
}
