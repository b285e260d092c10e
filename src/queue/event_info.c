/* What the user can ask of an event. */
#include "queue/event_info.h"

#include "driver/driver.h"
#include "queue/queue.h"
#include "queue/wait.h"

const char *oclet_command_name(oclet_command_kind kind) {
    static const char *const names[] = {
        "",      "launch",    "read",   "write",   "copy",          "fill",       "map",
        "unmap", "migration", "marker", "barrier", "host function", "user event", "outside work",
    };
    return (size_t)kind < COUNT_OF(names) ? names[kind] : "";
}

oclet_command_kind oclet_event_command(const oclet_event *event) {
    return event ? event->kind : 0;
}

bool oclet_event_poll(oclet_event *event) {
    return event_check(event, NULL, __func__) != OCLET_OK || wait_for_event(event, 0);
}

oclet_event_state oclet_event_get_state(oclet_event *event) {
    if (event_check(event, NULL, __func__) != OCLET_OK)
        return OCLET_EVENT_FAILED;
    wait_for_event(event, 0);
    lock_acquire(&event->schedule->mutex);
    oclet_event_state state = event_cause(event) ? OCLET_EVENT_FAILED : OCLET_EVENT_COMPLETE;
    if (!event->settled) {
        bool running = !event->hosted && event->handle && event_query(event->handle) <= CL_RUNNING;
        state = running ? OCLET_EVENT_RUNNING : OCLET_EVENT_WAITING;
    }
    lock_release(&event->schedule->mutex);
    return state;
}

static cl_int ask_time(cl_event handle, cl_profiling_info which, uint64_t *time) {
    return DRIVER(clGetEventProfilingInfo)(handle, which, sizeof *time, time, NULL);
}

cl_int event_read_times(const oclet_event *event, oclet_event_times *times) {
    if (event->hosted || !event->handle || event->stand_in) {
        uint64_t issued = (uint64_t)event->host_times.issued, ended = MAX((uint64_t)event->host_times.ended, issued);
        *times = (oclet_event_times){issued, issued, CLAMP((uint64_t)event->host_times.started, issued, ended), ended};
        return CL_SUCCESS;
    }
    cl_event first = event->other_handle ? event->other_handle : event->handle;
    cl_int code;
    if ((code = ask_time(first, CL_PROFILING_COMMAND_QUEUED, &times->queued)) ||
        (code = ask_time(first, CL_PROFILING_COMMAND_SUBMIT, &times->submitted)) ||
        (code = ask_time(first, CL_PROFILING_COMMAND_START, &times->started)))
        return code;
    return ask_time(event->handle, CL_PROFILING_COMMAND_END, &times->ended);
}

oclet_status oclet_event_get_times(oclet_event *event, oclet_event_times *times) {
    TRY(event_check(event, NULL, __func__));
    if (!times || !event->profiled)
        return FAIL_INVALID("%s: %s", __func__,
                            times ? "the event's queue was not made with profiling" : "times is NULL");
    TRY(oclet_event_wait(event));
    lock_acquire(&event->schedule->mutex);
    cl_int code = event_read_times(event, times);
    lock_release(&event->schedule->mutex);
    return code == CL_SUCCESS
               ? OCLET_OK
               : error_from_driver(code, "cannot read the times of the %s", oclet_command_name(event->kind));
}

// For an event that ended without ever needing one.
static cl_int make_stand_in(oclet_event *event) {
    cl_int code;
    event->handle = DRIVER(clCreateUserEvent)(event->schedule->context->handle, &code);
    event->stand_in = event->handle != NULL;
    return event->handle ? DRIVER(clSetUserEventStatus)(event->handle, CL_COMPLETE) : code;
}

cl_event oclet_event_handle(oclet_event *event) {
    if (event_check(event, NULL, __func__) != OCLET_OK)
        return NULL;
    lock_acquire(&event->schedule->mutex);
    cl_event handle = NULL;
    cl_int code = !event->handle && event_has_ended(event) ? make_stand_in(event) : CL_SUCCESS;
    if (code == CL_SUCCESS)
        code = event_driver_handle(event, &handle);
    if (event->queue)
        queue_flush_soon(event->queue); // raw commands on other queues may wait for it
    lock_release(&event->schedule->mutex);
    if (code != CL_SUCCESS)
        error_from_driver(code, "cannot make a driver event for the %s", oclet_command_name(event->kind));
    return code == CL_SUCCESS ? handle : NULL;
}
