/* Commands that do no work of the library's: markers, barriers and outside work. */
#include "queue/work.h"

#include "base/memory.h"
#include "driver/driver.h"
#include "queue/interrupt.h"
#include "queue/wait.h"

#include <stdlib.h>

static oclet_status list_uses(const oclet_queue *queue, void *const *objects, size_t count, access_mode mode,
                              bool by_host, memory_use *uses, const char *call) {
    for (size_t i = 0; i < count; i++) {
        object *used = objects ? objects[i] : NULL;
        if (!used)
            return error_null_handle("%s: %s[%zu]", call, mode == ACCESS_READ ? "reads" : "writes", i);
        TRY(object_check(used, used->class, queue->base.owner, call));
        if (!used->class->use)
            return FAIL_INVALID("%s: %s holds no memory", call, NAME_OF(used));
        if (used->class->check_lendable && !by_host) // a host function is given no buffer's memory
            TRY(used->class->check_lendable(used, call));
        uses[i] = used->class->use(used);
        uses[i].mode = mode;
        uses[i].holder = used;
        uses[i].by_host &= by_host;
    }
    return OCLET_OK;
}

oclet_status work_submit(oclet_queue *queue, const oclet_work_desc *work, command_desc base, const oclet_sync *sync,
                         const char *call) {
    static const oclet_work_desc nothing = {0};
    work = work ? work : &nothing;
    TRY(object_check(queue, &queue_class, NULL, call));
    if (work->read_count > PTRDIFF_MAX || work->write_count > PTRDIFF_MAX)
        return FAIL_INVALID("%s: a count is negative", call);
    base.subject = queue;
    base.label = work->label ? work->label : oclet_command_name(base.kind);
    base.access_count = work->read_count + work->write_count;
    memory_use *uses = memory_allocate(base.access_count, sizeof *uses);
    if (!(base.accesses = uses))
        return OCLET_ERROR_OUT_OF_MEMORY;
    oclet_status status = list_uses(queue, work->reads, work->read_count, ACCESS_READ, base.by_host, uses, call);
    if (status == OCLET_OK)
        status = list_uses(queue, work->writes, work->write_count, ACCESS_WRITE, base.by_host, uses + work->read_count,
                           call);
    if (status == OCLET_OK)
        status = submit(queue, &base, sync, NULL);
    free(uses);
    return status;
}

// The library knows no event of a raw command, and only a marker with no wait list follows those. In order, with
// nothing to wait for and nobody asking, the queue does it all by itself.
static cl_int enqueue_marker_after_all(const void *data, const enqueue_point *at) {
    const oclet_queue *queue = data;
    if (!at->done && at->wait_count == 0)
        return CL_SUCCESS;
    if (!queue->info.out_of_order || !queue->takes_raw_commands || at->wait_count == 0)
        return enqueue_marker(NULL, at);
    cl_int code = DRIVER(clEnqueueMarkerWithWaitList)(at->queue, at->wait_count, at->waits, NULL);
    return code == CL_SUCCESS ? DRIVER(clEnqueueMarkerWithWaitList)(at->queue, 0, NULL, at->done) : code;
}

// Only a driver's barrier holds back raw commands.
static cl_int enqueue_barrier(const void *data, const enqueue_point *at) {
    (void)data;
    return at->done || at->wait_count > 0 ? DRIVER(clEnqueueBarrierWithWaitList)(at->queue, ENQUEUE_EVENTS(at))
                                          : CL_SUCCESS;
}

static oclet_status mark(oclet_queue *queue, oclet_command_kind kind, const oclet_sync *sync, const char *call) {
    TRY(object_check(queue, &queue_class, NULL, call));
    if (!sync && !queue->info.out_of_order && !queue->takes_raw_commands)
        return OCLET_OK; // it would change nothing, and nobody could see it
    const command_desc marker = {
        .kind = kind,
        .subject = queue,
        .enqueue = enqueue_marker_after_all,
        .data = queue,
        .follows_all = true,
        .holds_back = kind == OCLET_COMMAND_BARRIER,
        .marked = true,
    };
    return submit(queue, &marker, sync, NULL);
}

oclet_status oclet_marker(oclet_queue *queue, const oclet_sync *sync) {
    return mark(queue, OCLET_COMMAND_MARKER, sync, __func__);
}

oclet_status oclet_barrier(oclet_queue *queue, const oclet_sync *sync) {
    return mark(queue, OCLET_COMMAND_BARRIER, sync, __func__);
}

oclet_status oclet_queue_finish(oclet_queue *queue) {
    TRY(object_check(queue, &queue_class, NULL, __func__));
    TRY(wait_check_allowed(__func__));
    if (queue->takes_raw_commands)
        TRY(oclet_marker(queue, NULL));
    if (interrupted_before_queue(queue))
        return interrupt_fail(__func__);
    wait_for_queue(queue, UINT64_MAX, WAIT_FOREVER);
    return queue_report_failures(queue);
}

oclet_status oclet_outside_begin(oclet_queue *queue, const oclet_work_desc *work) {
    const command_desc begin = {
        .kind = OCLET_COMMAND_OUTSIDE, .enqueue = enqueue_barrier, .data = queue, .mark = OUTSIDE_BEGINS};
    return work_submit(queue, work, begin, work && work->sync ? &(oclet_sync){work->sync->wait} : NULL, __func__);
}

// The wait list again, as the work inherits its failures.
oclet_status oclet_outside_end(oclet_queue *queue, const oclet_work_desc *work) {
    const command_desc end = {
        .kind = OCLET_COMMAND_OUTSIDE,
        .enqueue = enqueue_marker_after_all,
        .data = queue,
        .mark = OUTSIDE_ENDS,
        .follows_all = true,
        .irrevocable = true,
    };
    return work_submit(queue, work, end, work ? work->sync : NULL, __func__);
}
