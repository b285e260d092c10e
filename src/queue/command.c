#include "queue/command.h"

#include "driver/driver.h"
#include "queue/schedule.h"

#include <stdlib.h>

const char *oclet_command_name(oclet_command_kind kind) {
    static const char *const names[] = {
        "",      "launch",    "read",   "write",   "copy",          "fill",       "map",
        "unmap", "migration", "marker", "barrier", "host function", "user event", "outside work",
    };
    return (size_t)kind < COUNT_OF(names) ? names[kind] : "";
}

static void destroy(object *base) {
    command *self = (command *)base;
    const cl_event handles[] = {self->progress.handle, self->progress.watched, self->progress.stand_in,
                                self->timing.first_step};
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        if (handles[i])
            DRIVER(clReleaseEvent)(handles[i]);
    failure_assign(&self->failure.inherited, NULL);
    free(self->failure.message);
}

static const object_class command_class = {.kind = "event", .destroy = destroy}; // as the user knows it

command *command_create(schedule *owner, oclet_command_kind kind, const char *label, command_room room) {
    size_t bytes =
        sizeof(command) + room.event_bytes + room.dependencies * sizeof(dependency) + room.holds * sizeof(object *);
    command *self = object_create(&command_class, bytes, &owner->context->owner, label);
    if (!self)
        return NULL;
    self->schedule = owner;
    self->kind = kind;
    atomic_init(&self->progress.status, CL_QUEUED);
    self->failure.command = &self->base;
    self->dependencies.items = (dependency *)(void *)((char *)(self + 1) + room.event_bytes);
    self->dependencies.capacity = room.dependencies;
    self->holds.items = (object **)(self->dependencies.items + room.dependencies);
    self->holds.capacity = room.holds;
    return self;
}

void command_fail(command *self, const void *subject, cl_int code, bool or_later) {
    oclet_status status = error_status_of_code(code);
    if (subject)
        failure_set(&self->failure, status, code, "the %s of %s%s failed: %s (%d)", oclet_command_name(self->kind),
                    NAME_OF(subject), or_later ? ", or a command soon after it," : "", oclet_cl_code_name(code), code);
    else
        failure_set(&self->failure, status, code, "an adopted event failed: %s (%d)", oclet_cl_code_name(code), code);
}

static cl_int ask_time(cl_event handle, cl_profiling_info which, uint64_t *time) {
    return DRIVER(clGetEventProfilingInfo)(handle, which, sizeof *time, time, NULL);
}

cl_int command_read_times(const command *self, oclet_event_times *times) {
    cl_event last = self->progress.handle, first = self->timing.first_step ? self->timing.first_step : last;
    if (self->progress.by_host || !last) {
        uint64_t issued = (uint64_t)self->timing.issued, ended = MAX((uint64_t)self->timing.ended, issued);
        *times = (oclet_event_times){issued, issued, CLAMP((uint64_t)self->timing.started, issued, ended), ended};
        return CL_SUCCESS;
    }
    cl_int code;
    if ((code = ask_time(first, CL_PROFILING_COMMAND_QUEUED, &times->queued)) ||
        (code = ask_time(first, CL_PROFILING_COMMAND_SUBMIT, &times->submitted)) ||
        (code = ask_time(first, CL_PROFILING_COMMAND_START, &times->started)))
        return code;
    return ask_time(last, CL_PROFILING_COMMAND_END, &times->ended);
}

void command_stop_watch(command *self) {
    oclet_event_times times;
    uint64_t first_ended = 0, last_started = 0;
    bool has_times = self->progress.handle && !command_failure(self) && command_read_times(self, &times) == CL_SUCCESS;
    if (has_times && self->timing.first_step)
        has_times = ask_time(self->timing.first_step, CL_PROFILING_COMMAND_END, &first_ended) == CL_SUCCESS &&
                    ask_time(self->progress.handle, CL_PROFILING_COMMAND_START, &last_started) == CL_SUCCESS;
    self->timing.watch->stop(self->timing.watch, has_times ? &times : NULL,
                             last_started - MIN(first_ended, last_started));
}
