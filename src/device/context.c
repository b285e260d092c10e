#include "device/context.h"

#include "base/callback_frame.h"
#include "base/memory.h"
#include "device/select.h"
#include "driver/driver.h"

#include <stdlib.h>
#include <string.h>

static void destroy(object *self) {
    oclet_context *context = (oclet_context *)self;
    if (context->handle)
        DRIVER(clReleaseContext)(context->handle);
    notify_close(&context->listener);
    free((void *)context->info.devices);
    free(context->device_handles);
    free((void *)context->cache.folder);
    os_mutex_destroy(&context->owner.mutex);
    self->fate = FATE_CLOSED;
}

const object_class context_class = {.kind = "context", .destroy = destroy};

// Says whether this is the call that closes it, and not a callback's during that.
static bool begin_closing(oclet_context *context) {
    lock_acquire(&context->owner.mutex);
    bool is_first = !context->owner.closing;
    context->owner.closing = true;
    lock_release(&context->owner.mutex);
    void (*join_threads)(oclet_context *) = context->join_threads;
    if (is_first && join_threads)
        join_threads(context);
    return is_first;
}

static oclet_status finish_closing(oclet_context *context) {
    oclet_status status = context_close_attachments(context);
    object_owner_end_handles(&context->owner);
    context_destroy_attachments(context);
    object_unref(context);
    return status;
}

// A release has no way to report a failure but the log, and must not disturb an error that the user has yet to read.
static void close_unreported(object_owner *owner) {
    saved_error saved = error_save();
    begin_closing((oclet_context *)owner);
    // A callback that was still to come may have retained something.
    lock_acquire(&owner->mutex);
    bool unused = owner->closing = owner->handled.count == 0;
    lock_release(&owner->mutex);
    if (unused)
        finish_closing((oclet_context *)owner);
    error_restore(saved);
}

oclet_status oclet_context_close(oclet_context *context) {
    TRY(object_check(context, &context_class, NULL, __func__));
    if (context->worker_count > 0)
        return FAIL_INVALID("%s: a team is using %s; close the team first", __func__, NAME_OF(context));
    if (callback_frame_is_open(&context->owner))
        return FAIL_INVALID("%s: this callback runs inside a call that still needs %s; close it after that call",
                            __func__, NAME_OF(context));
    if (!begin_closing(context))
        return FAIL_INVALID("%s: %s is being closed already", __func__, NAME_OF(context));
    return finish_closing(context);
}

static oclet_status check_devices(oclet_device *const *devices, size_t count) {
    if (!devices || count == 0)
        return FAIL_INVALID("oclet_context_create: give both devices and device_count, or neither");
    for (size_t i = 0; i < count; i++) {
        TRY(object_check(devices[i], &device_class, NULL, "oclet_context_create"));
        const oclet_device_info *info = &devices[i]->info;
        if (info->platform != devices[0]->info.platform)
            return FAIL_INVALID("oclet_context_create: %s is on %s, but %s is on %s", NAME_OF(devices[0]),
                                NAME_OF(devices[0]->info.platform), NAME_OF(devices[i]), NAME_OF(info->platform));
        if (!oclet_version_at_least(info->version, 1, 2) || !oclet_version_at_least(info->platform->info.version, 1, 2))
            return FAIL(OCLET_ERROR_UNSUPPORTED, "%s is older than OpenCL 1.2", NAME_OF(devices[i]));
        for (size_t earlier = 0; earlier < i; earlier++)
            if (devices[earlier] == devices[i])
                return FAIL_INVALID("oclet_context_create: %s is listed twice", NAME_OF(devices[i]));
    }
    return OCLET_OK;
}

static oclet_status take_devices(oclet_device *const *devices, size_t count, oclet_context_info *info) {
    TRY(check_devices(devices, count));
    info->devices = memory_duplicate(devices, count * sizeof(oclet_device *));
    info->device_count = count;
    return info->devices ? OCLET_OK : OCLET_ERROR_OUT_OF_MEMORY;
}

static oclet_status choose_devices(const oclet_context_desc *desc, oclet_context_info *info) {
    if (desc->devices || desc->device_count)
        return take_devices(desc->devices, desc->device_count, info);
    oclet_device **matches;
    size_t match_count;
    TRY(select_devices(&desc->filter, &matches, &match_count));
    info->devices = matches;
    info->device_count = 1;
    for (size_t i = 1; desc->every_match && i < match_count; i++)
        if (matches[i]->info.platform == matches[0]->info.platform)
            matches[info->device_count++] = matches[i];
    return OCLET_OK;
}

static void find_common_facts(oclet_context_info *common) {
    const oclet_device_info *first = &common->devices[0]->info;
    common->platform = first->platform;
    common->version = first->platform->info.version;
    common->byte_order = first->byte_order;
    common->address_bits = UINT32_MAX;
    common->max_allocation_bytes = UINT64_MAX;
    common->doubles = common->halves = common->images = common->svm = common->shares_memory = true;
    for (size_t i = 0; i < common->device_count; i++) {
        const oclet_device_info *device = &common->devices[i]->info;
        if (version_compare(device->version, common->version) < 0)
            common->version = device->version;
        if (device->byte_order != first->byte_order)
            common->byte_order = 0;
        common->address_bits = MIN(common->address_bits, device->address_bits);
        common->alignment_bytes = MAX(common->alignment_bytes, device->alignment_bytes);
        common->max_allocation_bytes = MIN(common->max_allocation_bytes, device->max_allocation_bytes);
        common->doubles &= device->doubles;
        common->halves &= device->halves;
        common->images &= device->images;
        common->svm &= device->svm;
        common->shares_memory &= device->shares_memory;
    }
}

static oclet_status create_handle(oclet_context *context, const oclet_context_desc *desc) {
    const oclet_context_info *info = &context->info;
    cl_platform_id platform = info->devices[0]->info.platform->handle;
    size_t given = 0;
    while (desc->properties && desc->properties[given])
        given += 2;
    cl_context_properties *properties = memory_allocate(2 + given + 1, sizeof *properties);
    if (!properties)
        return OCLET_ERROR_OUT_OF_MEMORY;
    properties[0] = CL_CONTEXT_PLATFORM;
    properties[1] = (cl_context_properties)platform;
    // A list that was written for raw calls names the platform too, and a driver refuses to hear of it twice.
    for (size_t i = 0, kept = 2; i < given; i += 2) {
        if (memcmp(desc->properties + i, properties, 2 * sizeof *properties) == 0)
            continue;
        memcpy(properties + kept, desc->properties + i, 2 * sizeof *properties);
        kept += 2;
    }
    void *token = notify_open(&context->listener, desc->on_driver_message, desc->user);
    cl_int code;
    context->handle = DRIVER(clCreateContext)(properties, (cl_uint)info->device_count, context->device_handles,
                                              notify_from_driver, token, &code);
    free(properties);
    return context->handle ? OCLET_OK
                           : error_from_driver(code, "cannot create a context on %s", NAME_OF(info->devices[0]));
}

static oclet_status retain_handle(oclet_context *context, cl_context handle) {
    cl_int code = DRIVER(clRetainContext)(handle);
    if (code != CL_SUCCESS)
        return error_from_driver(code, "cannot retain the adopted context");
    context->handle = handle;
    return OCLET_OK;
}

static oclet_status adopt_listed_devices(const cl_device_id *listed, size_t count, oclet_context_info *info) {
    oclet_device **devices = memory_allocate(count, sizeof(oclet_device *));
    if (!(info->devices = devices))
        return OCLET_ERROR_OUT_OF_MEMORY;
    for (; info->device_count < count; info->device_count++)
        if (!(devices[info->device_count] = oclet_device_adopt(listed[info->device_count])))
            return error_last_status();
    return check_devices(devices, count);
}

static oclet_status adopt_given_devices(const cl_device_id *listed, size_t count, const oclet_context_desc *desc,
                                        oclet_context_info *info) {
    TRY(take_devices(desc->devices, desc->device_count, info));
    for (size_t i = 0; i < info->device_count; i++)
        if (device_find_in(listed, count, info->devices[i]->handle) == count)
            return FAIL_INVALID("oclet_context_adopt: %s is not in the context", NAME_OF(info->devices[i]));
    return OCLET_OK;
}

static oclet_status adopt_devices(cl_context handle, const oclet_context_desc *desc, oclet_context_info *info) {
    if (desc->every_match || desc->on_driver_message || desc->properties)
        return FAIL_INVALID(
            "oclet_context_adopt: every_match, on_driver_message and properties cannot apply to a context that exists");
    TRY(driver_open());
    size_t bytes = 0;
    cl_int code = DRIVER(clGetContextInfo)(handle, CL_CONTEXT_DEVICES, 0, NULL, &bytes);
    size_t count = bytes / sizeof(cl_device_id);
    cl_device_id *listed = memory_allocate(count, sizeof(cl_device_id));
    if (!listed)
        return OCLET_ERROR_OUT_OF_MEMORY;
    oclet_status status;
    if (code || (code = DRIVER(clGetContextInfo)(handle, CL_CONTEXT_DEVICES, bytes, listed, NULL)))
        status = error_from_driver(code, "cannot list the devices of the adopted context");
    else if (desc->devices || desc->device_count)
        status = adopt_given_devices(listed, count, desc, info);
    else
        status = adopt_listed_devices(listed, count, info);
    free(listed);
    return status;
}

static oclet_status open_context(oclet_context *context, const oclet_context_desc *desc, cl_context adopted) {
    oclet_context_info *info = &context->info;
    context->cache = desc->cache;
    context->owner.checks = desc->check || os_variable_is_on("OCLET_CHECK");
    context->tunes = !desc->no_tuning && !context->owner.checks && !os_variable_is_off("OCLET_TUNE");
    if (desc->cache.folder && !(context->cache.folder = memory_duplicate_string(desc->cache.folder)))
        return OCLET_ERROR_OUT_OF_MEMORY;
    TRY(adopted ? adopt_devices(adopted, desc, info) : choose_devices(desc, info));
    if (!(context->device_handles = memory_allocate(info->device_count, sizeof(cl_device_id))))
        return OCLET_ERROR_OUT_OF_MEMORY;
    for (size_t i = 0; i < info->device_count; i++) {
        context->device_handles[i] = info->devices[i]->handle;
        quirks_add(&context->quirks, &info->devices[i]->quirks);
    }
    TRY(adopted ? retain_handle(context, adopted) : create_handle(context, desc));
    find_common_facts(info);
    info->user = desc->user;
    LOG(OCLET_LOG_INFO, "%s is on %s of %s", NAME_OF(context), NAME_OF(info->devices[0]), NAME_OF(info->platform));
    return OCLET_OK;
}

static oclet_context *make_context(const oclet_context_desc *desc, cl_context adopted) {
    static const oclet_context_desc defaults = {0};
    desc = desc ? desc : &defaults;
    oclet_context *context = object_create(&context_class, sizeof *context, NULL, desc->label);
    if (!context)
        return NULL;
    object_owner_init(&context->owner, close_unreported);
    if (open_context(context, desc, adopted) != OCLET_OK) {
        object_unref(context);
        return NULL;
    }
    return oclet_retain(context); // it keeps its first reference until it closes
}

oclet_context *oclet_context_create(const oclet_context_desc *desc) {
    return make_context(desc, NULL);
}

oclet_context *oclet_context_adopt(cl_context handle, const oclet_context_desc *desc) {
    if (handle)
        return make_context(desc, handle);
    error_null_handle("oclet_context_adopt: the handle");
    return NULL;
}

bool oclet_context_is_checked(const oclet_context *context) {
    return context && context->owner.checks;
}

const oclet_context_info *oclet_context_get_info(const oclet_context *context) {
    return context ? &context->info : NULL;
}

size_t oclet_context_live_objects(oclet_context *context, void **objects, size_t capacity) {
    if (object_check(context, &context_class, NULL, __func__) != OCLET_OK)
        return 0;
    size_t count = 0;
    lock_acquire(&context->owner.mutex);
    LIST_FOR_EACH(object, live, &context->owner.handled, link) {
        if (live == &context->owner.base)
            continue;
        if (objects && count < capacity) {
            objects[count] = live;
            live->handles++;
        }
        count++;
    }
    lock_release(&context->owner.mutex);
    return count;
}

cl_context oclet_context_handle(const oclet_context *context) {
    return context ? context->handle : NULL;
}
