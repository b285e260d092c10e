#include "driver/enqueue.h"

#include "driver/driver.h"
#include "driver/turn.h"

static void begin_turn(const quirks *driver) {
    if (driver->one_thread_at_a_time)
        turn_begin();
}

static cl_int end_turn(const quirks *driver, cl_int code) {
    if (driver->one_thread_at_a_time)
        turn_end();
    return code;
}

cl_int enqueue_marker(const void *data, const enqueue_point *at) {
    (void)data;
    return DRIVER(clEnqueueMarkerWithWaitList)(at->queue, ENQUEUE_EVENTS(at));
}

cl_int driver_enqueue(const quirks *driver, enqueue_function enqueue, const void *data, const enqueue_point *at) {
    begin_turn(driver);
    return end_turn(driver, enqueue(data, at));
}

bool driver_switch_profiling(cl_command_queue queue, bool on) {
    return DRIVER_HAS(clSetCommandQueueProperty) &&
           DRIVER(clSetCommandQueueProperty)(queue, CL_QUEUE_PROFILING_ENABLE, on, NULL) == CL_SUCCESS;
}

cl_int driver_flush(const quirks *driver, cl_command_queue queue) {
    begin_turn(driver);
    return end_turn(driver, DRIVER(clFlush)(queue));
}

cl_int driver_finish(const quirks *driver, cl_command_queue queue) {
    begin_turn(driver);
    return end_turn(driver, DRIVER(clFinish)(queue));
}

cl_int driver_wait(const quirks *driver, cl_event event) {
    begin_turn(driver);
    return end_turn(driver, DRIVER(clWaitForEvents)(1, &event));
}

// The command may still be writing to host memory, so one refusal is not taken to mean that the device is lost.
cl_int driver_event_status(cl_event event) {
    cl_int code = CL_SUCCESS;
    for (int attempt = 0; attempt < DRIVER_ATTEMPTS; attempt++) {
        cl_int status;
        code = DRIVER(clGetEventInfo)(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
        if (code == CL_SUCCESS)
            return status;
    }
    return code;
}

// By the specification, only a wait makes a command's writes visible to the host and to other queues. This one runs
// nothing, so it needs no turn.
cl_int driver_poll(const quirks *driver, cl_event event) {
    cl_int status = driver_event_status(event);
    if (status == CL_COMPLETE && !driver->complete_is_visible)
        DRIVER(clWaitForEvents)(1, &event);
    return status;
}

cl_int driver_run(const quirks *driver, cl_command_queue queue, enqueue_function enqueue, const void *data) {
    cl_event done;
    cl_int code = driver_enqueue(driver, enqueue, data, &(enqueue_point){queue, .done = &done});
    if (code != CL_SUCCESS)
        return code;
    if ((code = driver_finish(driver, queue)) != CL_SUCCESS)
        driver_wait(driver, done);
    cl_int status = driver_event_status(done);
    DRIVER(clReleaseEvent)(done);
    return status <= CL_COMPLETE ? status : code;
}
