/* Queues and events that were made elsewhere. */
#include "base/memory.h"
#include "driver/driver.h"
#include "queue/queue.h"

#include <stdlib.h>

#define ASK(function, handle, property, variable)                                                                      \
    DRIVER(function)(handle, property, sizeof(__typeof__(variable)), &(variable), NULL)

static oclet_status describe_queue(const oclet_context *context, cl_command_queue handle, oclet_queue_desc *desc) {
    cl_context home;
    cl_device_id device;
    cl_command_queue_properties mode;
    cl_int code;
    if (!handle)
        return error_null_handle("oclet_queue_adopt: the handle");
    if ((code = ASK(clGetCommandQueueInfo, handle, CL_QUEUE_CONTEXT, home)) ||
        (code = ASK(clGetCommandQueueInfo, handle, CL_QUEUE_DEVICE, device)) ||
        (code = ASK(clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES, mode)))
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
    if (queue || (queue = queue_create(owner, &desc, handle))) {
        queue->exposed = true;
        queue_count(queue);
    }
    lock_release(&owner->mutex);
    return object_publish(queue, OCLET_OK);
}

static oclet_status take_event(const oclet_context *context, cl_event handle, bool *is_user_event) {
    cl_context home;
    cl_command_queue queue;
    cl_int code;
    if (!handle)
        return error_null_handle("oclet_event_adopt: the handle");
    if ((code = ASK(clGetEventInfo, handle, CL_EVENT_CONTEXT, home)) ||
        (code = ASK(clGetEventInfo, handle, CL_EVENT_COMMAND_QUEUE, queue)))
        return error_from_driver(code, "cannot adopt the event");
    if (home != context->handle)
        return FAIL_INVALID("oclet_event_adopt: the event belongs to another cl_context");
    *is_user_event = queue == NULL;
    // A queue whose commands have all ended may be gone.
    if (queue && event_query(handle) == CL_QUEUED)
        code = DRIVER(clFlush)(queue);
    if (code || (code = DRIVER(clRetainEvent)(handle)))
        return error_from_driver(code, "cannot adopt the event");
    return OCLET_OK;
}

typedef struct lookout {
    errand job;
    predecessor watch;
} lookout;

// Commands wait for the library's own driver event, so the attendant must keep an eye on the real one.
static oclet_status watch_user_event(oclet_event *event) {
    schedule *owner = event->schedule;
    TRY(attendant_start(owner));
    lookout *added = memory_duplicate(&(lookout){.watch = {event}}, sizeof *added);
    if (!added)
        return OCLET_ERROR_OUT_OF_MEMORY;
    lock_acquire(&owner->mutex);
    event_host(object_ref(event));
    attendant_add(&owner->attendant, &added->job, &added->watch, 1);
    event_poll_adopted(event);
    lock_release(&owner->mutex);
    return OCLET_OK;
}

static oclet_status adopt_event(oclet_event *event, cl_event handle) {
    schedule *owner = event->schedule;
    bool is_user_event = false;
    TRY(take_event(owner->context, handle, &is_user_event));
    *(is_user_event ? &event->other_handle : &event->handle) = handle;
    if (is_user_event)
        return watch_user_event(event);
    event->profiled = true; // the driver will say if it is not
    lock_acquire(&owner->mutex);
    list_append(&owner->gates, &event->gate_link);
    object_ref(event);
    lock_release(&owner->mutex);
    return OCLET_OK;
}

// Asking about many pending events at every adoption would cost their square.
static void let_go_of_earlier(schedule *owner) {
    enum { MANY = 64 };
    lock_acquire(&owner->mutex);
    if (owner->gates.count >= owner->collect_gates_at) {
        schedule_collect_locked(owner);
        owner->collect_gates_at = owner->gates.count > MANY ? 2 * owner->gates.count : 0;
    }
    lock_release(&owner->mutex);
}

oclet_event *oclet_event_adopt(oclet_context *context, cl_event handle) {
    schedule *owner = schedule_checked(context, __func__);
    oclet_event *event = owner ? event_create(owner, OCLET_COMMAND_OUTSIDE, NULL, 0, 0) : NULL;
    if (!event)
        return NULL;
    let_go_of_earlier(owner);
    return object_publish(event, adopt_event(event, handle));
}
