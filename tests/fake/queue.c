/* Queues and events: when commands run. */
#include "internal.h"

#include <sched.h>

struct _cl_event {
    handle base;
    cl_context context;
    cl_command_queue queue; // NULL for a user event, and once it has ended
    cl_int status;
    cl_int doom; // the code it will end with
    work what;
    cl_event *waits;
    cl_uint wait_count;
    cl_event previous, next; // in its queue
    cl_event needed_by;
    cl_ulong queued_at;
    double submitted, started, ended; // the time that kernels had taken by then
    bool is_user_event, is_profiled;
};

static bool paused, polls_are_blind;
static bool runs_at_once;
static unsigned shuffle_state;
static size_t doom_countdown;
static cl_int doom_code;
static cl_ulong clock_nanoseconds;
static double time_taken, time_at_start;

void fake_take_time(double before_starting, double running) {
    time_at_start = time_taken + before_starting;
    time_taken = time_at_start + running;
}

void fake_pause(bool pause) {
    LOCKED;
    paused = pause;
}

void fake_blind_polls(void) {
    LOCKED;
    polls_are_blind = true;
}

void fake_run_at_once(void) {
    LOCKED;
    runs_at_once = true;
}

void fake_shuffle(unsigned seed) {
    LOCKED;
    shuffle_state = seed;
}

void fake_fail_command(size_t nth, cl_int code) {
    LOCKED;
    doom_countdown = nth;
    doom_code = code;
}

void fake_lose_device(cl_device_id device, size_t after_commands, cl_int code) {
    LOCKED;
    device->loss = code;
    device->commands_left = after_commands;
}

static cl_int loss_of(cl_device_id device) {
    return device->commands_left == 0 ? device->loss : CL_SUCCESS;
}

static bool is_in_order(cl_command_queue queue) {
    return !(queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

static cl_event first_obstacle(cl_event event) {
    if (event->previous && (is_in_order(event->queue) || event->what.follows_all))
        return event->previous;
    for (cl_event earlier = event->previous; event->queue->barriers > 0 && earlier; earlier = earlier->previous)
        if (earlier->what.holds_back)
            return earlier;
    for (cl_uint i = 0; i < event->wait_count; i++)
        if (event->waits[i]->status > CL_COMPLETE)
            return event->waits[i];
    return NULL;
}

static void run(cl_event event) {
    cl_command_queue queue = event->queue;
    if (loss_of(queue->device))
        event->doom = loss_of(queue->device);
    queue->device->commands_left -= queue->device->commands_left > 0;
    for (cl_uint i = 0; i < event->wait_count; i++) {
        if (event->waits[i]->status < CL_COMPLETE && !event->doom)
            event->doom = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        handle_release(event->waits[i]);
    }
    event->submitted = time_at_start = time_taken;
    if (!event->doom && event->what.run)
        event->what.run((void *)event->what.data);
    event->started = time_at_start;
    event->ended = time_taken;
    if (event->doom && event->next && is_in_order(queue))
        event->next->doom = event->doom;
    event->status = event->doom;

    for (size_t i = 0; i < sizeof event->what.held / sizeof(void *); i++)
        handle_release(event->what.held[i]);
    free((void *)event->what.data);
    free(event->waits);
    *(event->previous ? &event->previous->next : &queue->oldest) = event->next;
    *(event->next ? &event->next->previous : &queue->newest) = event->previous;
    queue->barriers -= event->what.holds_back;
    event->queue = NULL;
    handle_release(queue);
    handle_release(event);
}

// Runs the event and whatever it needs, unless that meets something unflushed or an unset user event.
static void advance(cl_event event) {
    event->needed_by = NULL;
    while (event && event->status == CL_SUBMITTED && !event->is_user_event) {
        cl_event obstacle = first_obstacle(event), waiter = event->needed_by;
        if (obstacle)
            obstacle->needed_by = event;
        else
            run(event);
        event = obstacle ? obstacle : waiter;
    }
}

static void flush(cl_command_queue queue) {
    for (cl_event event = queue->newest; event && event->status == CL_QUEUED; event = event->previous)
        event->status = CL_SUBMITTED;
    if (shuffle_state == 0 || paused)
        return;
    shuffle_state = shuffle_state * 1664525 + 1013904223;
    cl_event chosen = queue->newest;
    for (unsigned back = shuffle_state >> 29; chosen && back > 0; back--)
        chosen = chosen->previous;
    if (chosen)
        advance(chosen);
}

static cl_int block_on(cl_event event) {
    handle_retain(event);
    if (event->queue)
        flush(event->queue);
    for (advance(event); event->status > CL_COMPLETE; advance(event)) {
        driver_unlock(NULL);
        sched_yield();
        driver_lock();
    }
    cl_int status = event->status;
    handle_release(event);
    return status;
}

static void destroy_event(void *self) {
    cl_event event = self;
    if (event->status > CL_COMPLETE)
        violation("a user event was released while unset");
    handle_release(event->context);
}

static cl_event create_event(cl_context context, cl_int status) {
    cl_event event = handle_create(EVENT, sizeof *event, destroy_event);
    event->context = handle_retain(context);
    event->status = status;
    return event;
}

static void *copy_of(const void *source, size_t bytes) {
    void *copy = malloc(bytes + 1);
    return bytes > 0 ? memcpy(copy, source, bytes) : copy;
}

cl_int enqueue(cl_command_queue queue, work what, cl_uint wait_count, const cl_event *waits, cl_event *result) {
    handle_check(queue, QUEUE);
    if (loss_of(queue->device))
        return loss_of(queue->device);
    if ((wait_count == 0) != (waits == NULL))
        violation("a wait list and its count disagree");
    for (cl_uint i = 0; i < wait_count; i++) {
        handle_check(waits[i], EVENT);
        if (waits[i]->status < CL_COMPLETE || waits[i]->context != queue->context)
            violation("a wait list holds an event that has failed or is from another context");
        handle_retain(waits[i]);
    }
    for (size_t i = 0; i < sizeof what.held / sizeof(void *); i++)
        handle_retain(what.held[i]);

    cl_event event = create_event(queue->context, CL_QUEUED);
    event->queue = handle_retain(queue);
    event->queued_at = clock_nanoseconds += 4000;
    event->is_profiled = queue->properties & CL_QUEUE_PROFILING_ENABLE;
    event->what = what;
    event->what.data = copy_of(what.data, what.data_bytes);
    event->waits = copy_of(waits, wait_count * sizeof(cl_event));
    event->wait_count = wait_count;
    if (doom_countdown > 0 && --doom_countdown == 0)
        event->doom = doom_code;
    event->previous = queue->newest;
    *(queue->newest ? &queue->newest->next : &queue->oldest) = event;
    queue->newest = event;
    queue->barriers += what.holds_back;
    if (result)
        *result = handle_retain(event);
    if (runs_at_once && !what.blocking) {
        flush(queue);
        advance(event);
    }
    return what.blocking ? block_on(event) : CL_SUCCESS;
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint wait_count, const cl_event *waits, cl_event *event) {
    ENTER;
    return enqueue(queue, (work){.follows_all = wait_count == 0}, wait_count, waits, event);
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint wait_count, const cl_event *waits,
                                    cl_event *event) {
    ENTER;
    return enqueue(queue, (work){.follows_all = wait_count == 0, .holds_back = true}, wait_count, waits, event);
}

// Every command waits a microsecond at each stage, and the next is queued a microsecond after it.
cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t capacity, void *value, size_t *size) {
    ENTER;
    handle_check(event, EVENT);
    if (!event->is_profiled || event->status != CL_COMPLETE)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    cl_ulong stage = name - CL_PROFILING_COMMAND_QUEUED;
    const double taken[] = {event->submitted, event->submitted, event->started, event->ended, event->ended};
    return REPLY(((reply){capacity, value, size}), cl_ulong, event->queued_at + 1000 * stage + (cl_ulong)taken[stage]);
}

static void destroy_queue(void *self) {
    handle_release(((cl_command_queue)self)->context);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties properties,
                                      cl_int *error) {
    ENTER_CONSTRUCTOR(error);
    handle_check(context, CONTEXT);
    if (loss_of(device))
        return fail_with(loss_of(device), error);
    if (device->desc.in_order_only && (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        return fail_with(CL_INVALID_QUEUE_PROPERTIES, error);
    cl_command_queue queue = handle_create(QUEUE, sizeof *queue, destroy_queue);
    queue->context = handle_retain(context);
    queue->device = device;
    queue->properties = properties;
    return succeed_with(queue, error);
}

cl_int clRetainCommandQueue(cl_command_queue queue) {
    ENTER_INFALLIBLE;
    handle_check(queue, QUEUE);
    handle_retain(queue);
    return CL_SUCCESS;
}

// It flushes, and nobody can ask about the commands any more, so those that can run do.
cl_int clReleaseCommandQueue(cl_command_queue queue) {
    ENTER_INFALLIBLE;
    handle_check(queue, QUEUE);
    flush(queue);
    for (cl_event stuck = NULL; queue->oldest && queue->oldest != stuck;)
        advance(stuck = queue->oldest);
    handle_release(queue);
    return CL_SUCCESS;
}

// A fault that lasts stands for a lost device, which drops its commands.
static cl_int flush_or_drop(cl_command_queue queue, const char *call) {
    handle_check(queue, QUEUE);
    cl_int injected = count_call(call, true);
    bool lost = injected && device_is_lost();
    for (cl_event event = queue->oldest; lost && event; event = event->next)
        event->doom = injected;
    if (!injected || lost)
        flush(queue);
    return injected ? injected : loss_of(queue->device);
}

cl_int clFlush(cl_command_queue queue) {
    LOCKED;
    return flush_or_drop(queue, __func__);
}

// As on real drivers, commands that fail are not reported.
cl_int clFinish(cl_command_queue queue) {
    LOCKED;
    cl_int injected = flush_or_drop(queue, __func__);
    while (queue->newest)
        block_on(queue->newest);
    return injected;
}

static bool is_paused_before(cl_event event) {
    LOCKED;
    handle_check(event, EVENT);
    return paused && event->status > CL_COMPLETE;
}

cl_int clWaitForEvents(cl_uint count, const cl_event *events) {
    while (is_paused_before(events[count - 1]))
        sched_yield();
    ENTER;
    cl_int code = CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++) {
        handle_check(events[i], EVENT);
        if (block_on(events[i]) != CL_COMPLETE)
            code = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    return code;
}

static void doom_with_predecessors(cl_event event, cl_int code) {
    for (; event && event->queue; event = is_in_order(event->queue) ? event->previous : NULL)
        event->doom = code;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t capacity, void *value, size_t *size) {
    LOCKED;
    handle_check(event, EVENT);
    cl_int injected = count_call(__func__, true);
    if (injected != CL_SUCCESS && device_is_lost())
        doom_with_predecessors(event, injected);
    if (injected != CL_SUCCESS)
        return injected;
    if (name != CL_EVENT_COMMAND_EXECUTION_STATUS)
        return CL_INVALID_VALUE;
    if (!paused && !polls_are_blind)
        advance(event);
    return REPLY(((reply){capacity, value, size}), cl_int, event->status);
}

cl_event clCreateUserEvent(cl_context context, cl_int *error) {
    ENTER_CONSTRUCTOR(error);
    handle_check(context, CONTEXT);
    cl_event event = create_event(context, CL_SUBMITTED);
    event->is_user_event = true;
    return succeed_with(event, error);
}

// Even a lost device lets its waiters go.
cl_int clSetUserEventStatus(cl_event event, cl_int status) {
    ENTER_INFALLIBLE;
    handle_check(event, EVENT);
    if (!event->is_user_event || event->status != CL_SUBMITTED || status != CL_COMPLETE)
        violation("an event was set twice, set to a failure, or is not a user event");
    event->status = status;
    return CL_SUCCESS;
}

COUNTED(Event, cl_event, EVENT)
