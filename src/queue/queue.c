#include "queue/queue.h"

#include "driver/driver.h"
#include "driver/enqueue.h"
#include "queue/flush.h"

enum { RELEASE_PATIENCE = 250 * MILLISECOND };

// Nobody can wait on the queue now, so its commands must be started and must be seen to end.
static void abandon(object *self) {
    oclet_queue *queue = (oclet_queue *)self;
    lock_acquire(&queue->schedule->mutex);
    queue->schedule->user_queue_count -= queue->counted;
    queue->counted = false;
    queue->marks_all = true; // a mapping may still unmap on it
    queue_start_all(queue);
    lock_release(&queue->schedule->mutex);
}

// The library's commands have ended. Raw ones might never, so a marker shows whether clFinish would return.
static void finish_if_idle(const oclet_queue *queue) {
    cl_event marker;
    if (driver_enqueue(queue->driver, enqueue_marker, NULL, &(enqueue_point){queue->handle, .done = &marker}) !=
        CL_SUCCESS)
        return;
    driver_flush(queue->driver, queue->handle);
    int64_t deadline = os_now() + RELEASE_PATIENCE;
    while (driver_event_status(marker) > CL_COMPLETE && os_now() < deadline)
        os_yield();
    if (!queue->takes_raw_commands || driver_event_status(marker) <= CL_COMPLETE)
        driver_finish(queue->driver, queue->handle);
    DRIVER(clReleaseEvent)(marker);
}

static void destroy(object *self) {
    oclet_queue *queue = (oclet_queue *)self;
    if (!queue->handle)
        return;
    lock_acquire(&queue->schedule->mutex);
    list_remove(&queue->schedule->queues, &queue->link);
    failure_list_free(&queue->failures);
    lock_release(&queue->schedule->mutex);
    if (queue->info.out_of_order && queue->driver->out_of_order_release_hangs && !os_forked)
        finish_if_idle(queue);
    DRIVER(clReleaseCommandQueue)(queue->handle);
}

const object_class queue_class = {.kind = "queue", .abandon = abandon, .destroy = destroy};

static oclet_status choose_mode(const oclet_context *context, const oclet_queue_desc *desc, oclet_queue_info *info) {
    size_t device_count = context->info.device_count;
    if (desc->device_index >= device_count)
        return FAIL_INVALID("oclet_queue_create: device_index is %zu, but %s has %zu device%s", desc->device_index,
                            NAME_OF(context), device_count, plural(device_count));
    oclet_device *device = context->info.devices[desc->device_index];
    if (desc->out_of_order && !device->info.out_of_order)
        return FAIL(OCLET_ERROR_UNSUPPORTED, "out-of-order queues are unsupported on %s", NAME_OF(device));
    if (desc->profiling && !device->info.profiling)
        return FAIL(OCLET_ERROR_UNSUPPORTED, "profiling is unsupported on %s", NAME_OF(device));
    *info = (oclet_queue_info){
        .device = device,
        .device_index = desc->device_index,
        .out_of_order = desc->out_of_order || (desc->out_of_order_if_possible && device->info.out_of_order),
        .profiling = desc->profiling,
    };
    return OCLET_OK;
}

// With one reference and no handle; NULL on failure. It retains `adopted`, if given, instead of making a driver queue.
static oclet_queue *create(schedule *owner, const oclet_queue_desc *desc, cl_command_queue adopted) {
    oclet_queue_info info;
    if (choose_mode(owner->context, desc, &info) != OCLET_OK)
        return NULL;
    oclet_queue *queue = object_create(&queue_class, sizeof *queue, &owner->context->owner, desc->label);
    if (!queue)
        return NULL;
    queue->schedule = owner;
    queue->info = info;
    queue->driver = &info.device->quirks;
    queue->timed = info.profiling || (!adopted && owner->observer.is_on && info.device->info.profiling);
    queue->marks_all = info.out_of_order || queue->timed || owner->observer.is_on || owner->observer.synchronous ||
                       !queue->driver->markers_share_failures;
    queue->can_be_timed = queue->timed || (!adopted && owner->context->tunes && info.device->info.profiling);
    queue->switches_profiling = queue->can_be_timed && !queue->timed && queue->driver->profiling_switches;

    cl_command_queue_properties mode =
        (info.out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0) |
        (queue->can_be_timed && !queue->switches_profiling ? CL_QUEUE_PROFILING_ENABLE : 0);
    cl_int code;
    if (adopted)
        queue->handle = (code = DRIVER(clRetainCommandQueue)(adopted)) == CL_SUCCESS ? adopted : NULL;
    else
        queue->handle = DRIVER(clCreateCommandQueue)(owner->context->handle, info.device->handle, mode, &code);
    if (!queue->handle) {
        error_from_driver(code, "cannot create a queue on %s", NAME_OF(info.device));
        object_unref(queue);
        return NULL;
    }
    list_append(&owner->queues, &queue->link);
    if (info.out_of_order && queue->driver->out_of_order_wait_hangs)
        owner->must_poll = true;
    if (!queue->driver->polling_is_enough)
        owner->watchdog.needed = true;
    return queue;
}

static void count_as_users(oclet_queue *queue) {
    queue->schedule->user_queue_count += !queue->counted;
    queue->counted = true;
}

oclet_queue *oclet_queue_create(oclet_context *context, const oclet_queue_desc *desc) {
    static const oclet_queue_desc defaults = {0};
    schedule *owner = schedule_checked(context, __func__);
    if (!owner)
        return NULL;
    lock_acquire(&owner->mutex);
    schedule_poll(owner); // frees queues that were released while busy
    oclet_queue *queue = create(owner, desc ? desc : &defaults, NULL);
    if (queue)
        count_as_users(queue);
    lock_release(&owner->mutex);
    return object_publish(queue, OCLET_OK);
}

oclet_queue *queue_for_service(schedule *owner, size_t device_index) {
    lock_acquire(&owner->mutex);
    oclet_queue **queue = &owner->service_queues[device_index];
    if (!*queue && (*queue = create(owner, &(oclet_queue_desc){.label = "oclet", .device_index = device_index}, NULL)))
        (*queue)->marks_all = true;
    oclet_queue *service = *queue;
    lock_release(&owner->mutex);
    return service;
}

static oclet_status describe_queue(const oclet_context *context, cl_command_queue handle, oclet_queue_desc *desc) {
    cl_context home;
    cl_device_id device;
    cl_command_queue_properties mode;
    cl_int code;
    if (!handle)
        return error_null_handle("oclet_queue_adopt: the handle");
    if ((code = DRIVER_INFO(clGetCommandQueueInfo, handle, CL_QUEUE_CONTEXT, home)) ||
        (code = DRIVER_INFO(clGetCommandQueueInfo, handle, CL_QUEUE_DEVICE, device)) ||
        (code = DRIVER_INFO(clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES, mode)))
        return error_from_driver(code, "cannot adopt the queue");
    while (desc->device_index < context->info.device_count && context->device_handles[desc->device_index] != device)
        desc->device_index++;
    if (home != context->handle || desc->device_index == context->info.device_count)
        return FAIL_INVALID("oclet_queue_adopt: the queue belongs to another cl_context, or to another device");
    if (mode & CL_QUEUE_ON_DEVICE)
        return FAIL_INVALID("oclet_queue_adopt: the queue is on the device, so only kernels can add to it");
    desc->out_of_order = mode & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    desc->profiling = mode & CL_QUEUE_PROFILING_ENABLE;
    return OCLET_OK;
}

oclet_queue *oclet_queue_adopt(oclet_context *context, cl_command_queue handle, const char *label) {
    schedule *owner = schedule_checked(context, __func__);
    oclet_queue_desc desc = {.label = label};
    if (!owner || describe_queue(context, handle, &desc) != OCLET_OK)
        return NULL;
    oclet_queue *queue = NULL;
    lock_acquire(&owner->mutex);
    LIST_FOR_EACH(oclet_queue, known, &owner->queues, link) {
        if (!queue && known->handle == handle && object_try_ref(known))
            queue = known;
    }
    if (queue || (queue = create(owner, &desc, handle))) {
        queue->takes_raw_commands = true;
        count_as_users(queue);
    }
    lock_release(&owner->mutex);
    return object_publish(queue, OCLET_OK);
}

oclet_status oclet_queue_flush(oclet_queue *queue) {
    TRY(object_check(queue, &queue_class, NULL, __func__));
    if (queue->takes_raw_commands)
        queue->unflushed = true;
    cl_int code = queue_flush(queue);
    return code == CL_SUCCESS ? OCLET_OK : error_from_driver(code, "cannot flush %s", NAME_OF(queue));
}

const oclet_queue_info *oclet_queue_get_info(const oclet_queue *queue) {
    return queue ? &queue->info : NULL;
}

cl_command_queue oclet_queue_handle(oclet_queue *queue) {
    if (queue && !atomic_exchange(&queue->takes_raw_commands, true) && !os_forked) {
        lock_acquire(&queue->schedule->mutex);
        queue_mark(queue); // a marker added later could be stuck behind a raw command
        lock_release(&queue->schedule->mutex);
    }
    return queue ? queue->handle : NULL;
}
