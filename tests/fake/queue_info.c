#include "internal.h"

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t capacity, void *value,
                             size_t *size) {
    ENTER;
    handle_check(queue, QUEUE);
    reply to = {capacity, value, size};
    // clang-format off
    switch (name) {
    case CL_QUEUE_CONTEXT: return REPLY(to, cl_context, queue->context);
    case CL_QUEUE_DEVICE: return REPLY(to, cl_device_id, queue->device);
    case CL_QUEUE_PROPERTIES: return REPLY(to, cl_command_queue_properties, queue->properties);
    default: return CL_INVALID_VALUE;
    }
    // clang-format on
}

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties, cl_bool enable,
                                 cl_command_queue_properties *old);

cl_int clSetCommandQueueProperty(cl_command_queue queue, cl_command_queue_properties properties, cl_bool enable,
                                 cl_command_queue_properties *old) {
    ENTER;
    handle_check(queue, QUEUE);
    if (old)
        *old = queue->properties;
    queue->properties = enable ? queue->properties | properties : queue->properties & ~properties;
    return CL_SUCCESS;
}
