#include <oclet/addon.h>

#include "driver/driver.h"
#include "memory/buffer.h"
#include "queue/queue.h"

#include <string.h>

oclet_status oclet_check_argument(const void *given, const char *kind, const oclet_context *context, const char *call,
                                  const char *parameter) {
    const object *checked = given;
    TRY(error_if_forked());
    if (!checked)
        return error_null_handle("%s: %s", call, parameter);
    if (strcmp(checked->class->kind, kind) != 0)
        return FAIL_INVALID("%s: %s was given where the %s belongs", call, NAME_OF(checked), kind);
    return object_check(checked, checked->class, context ? &context->owner : NULL, call);
}

oclet_status oclet_add_error_context(const char *context) {
    return error_add_context("%s", context ? context : "");
}

bool oclet_queue_is_observed(const oclet_queue *queue) {
    return queue && queue->schedule->observer.is_on;
}

oclet_buffer *oclet_buffer_constructed(oclet_buffer *made) {
    return error_note_constructed(buffer_class.kind, made);
}

void *oclet_constructed(const char *kind, void *made) {
    return error_note_constructed(kind, made);
}

oclet_status oclet_check_optional(const char *kind, const char *call, const char *field) {
    return error_if_null_is_failure(kind, call, field);
}

void *oclet_context_attach(oclet_context *context, const oclet_attachment *attachment) {
    if (object_check(context, &context_class, NULL, __func__) != OCLET_OK)
        return NULL;
    if (attachment && attachment->init && attachment->destroy)
        return context_attach(context, attachment);
    oclet_set_error(OCLET_ERROR_INVALID, CL_SUCCESS, "%s: an attachment needs `init` and `destroy`", __func__);
    return NULL;
}

void *oclet_keep(void *kept) {
    return object_lend(kept);
}

void oclet_drop(void *kept) {
    object_unref(kept);
}

cl_mem oclet_buffer_borrow(const oclet_buffer *buffer) {
    return buffer ? buffer->allocation->handle : NULL;
}

const void *oclet_buffer_borrow_host(const oclet_buffer *buffer) {
    return buffer ? buffer->allocation->host : NULL;
}

cl_command_queue oclet_queue_borrow(const oclet_queue *queue) {
    return queue ? queue->handle : NULL;
}

typedef struct raw_command {
    const oclet_raw_desc *desc;
    bool timed; // the barrier is then a step of its own, whose event gives the start
} raw_command;

// The work takes no wait list, so a barrier holds it back.
static cl_int enqueue_raw(const void *data, const enqueue_point *at) {
    const raw_command *self = data;
    cl_int code = CL_SUCCESS;
    if (at->step == 0 && self->timed)
        return DRIVER(clEnqueueBarrierWithWaitList)(at->queue, ENQUEUE_EVENTS(at));
    if (at->step == 0 && at->wait_count > 0)
        code = DRIVER(clEnqueueBarrierWithWaitList)(at->queue, at->wait_count, at->waits, NULL);
    return code == CL_SUCCESS ? self->desc->enqueue(at->queue, at->done, self->desc->user) : code;
}

oclet_status oclet_raw_command(oclet_queue *queue, const oclet_raw_desc *desc, const oclet_sync *sync) {
    TRY(object_check(queue, &queue_class, NULL, __func__));
    if (!desc || !desc->enqueue || desc->use_count > OCLET_MAX_RAW_USES)
        return FAIL_INVALID("%s: it needs a descriptor with `enqueue`, and at most %d uses", __func__,
                            OCLET_MAX_RAW_USES);
    memory_use uses[OCLET_MAX_RAW_USES];
    for (size_t i = 0; i < desc->use_count; i++) {
        const oclet_buffer *buffer = desc->uses[i].buffer;
        TRY(buffer_check(buffer, queue->base.owner, __func__));
        uses[i] = buffer_writing_all(buffer);
        if (desc->uses[i].access != OCLET_WRITE_ONLY)
            uses[i].mode = desc->uses[i].access == OCLET_READ_ONLY ? ACCESS_READ : ACCESS_WRITE;
    }
    const raw_command self = {desc, queue->timed};
    const command_desc work = {OCLET_COMMAND_OUTSIDE,
                               queue,
                               uses,
                               desc->use_count,
                               enqueue_raw,
                               &self,
                               self.timed,
                               desc->label ? desc->label : "raw command",
                               .first_step_is_idle = self.timed};
    return submit(queue, &work, sync, NULL);
}
