/* Copies within a context's memory, and migration. */
#include "memory/copy.h"

#include "driver/driver.h"
#include "memory/contiguous.h"

static cl_int call_driver(const void *data, size_t y, size_t z, const size_t size[3], const enqueue_point *at) {
    const rect_copy *self = data;
    cl_mem source = self->memories[at->step]->handle, target = self->memories[at->step + 1]->handle;
    const rect_side *from = &self->sides[at->step], *to = from + 1;
    const size_t from_origin[3] = {from->first + y * from->row_pitch + z * from->slice_pitch};
    const size_t to_origin[3] = {to->first + y * to->row_pitch + z * to->slice_pitch};
    if (size[1] == 1 && size[2] == 1)
        return DRIVER(clEnqueueCopyBuffer)(at->queue, source, target, *from_origin, *to_origin, size[0],
                                           ENQUEUE_EVENTS(at));
    return DRIVER(clEnqueueCopyBufferRect)(at->queue, source, target, from_origin, to_origin, size, from->row_pitch,
                                           rect_slice_pitch(size, from->row_pitch, from->slice_pitch), to->row_pitch,
                                           rect_slice_pitch(size, to->row_pitch, to->slice_pitch), ENQUEUE_EVENTS(at));
}

cl_int rect_copy_enqueue(const void *data, const enqueue_point *at) {
    const rect_copy *self = data;
    bool overhangs = false;
    for (unsigned i = at->step; i <= at->step + 1; i++)
        overhangs |=
            rect_overhangs(self->size, self->sides[i].row_pitch, self->sides[i].slice_pitch, self->memories[i]->bytes);
    return rect_enqueue(self->size, overhangs, call_driver, self, at);
}

// Within one buffer, a driver refuses ranges that overlap. Its test for rectangles also refuses some that do not.
static bool needs_detour(const oclet_buffer *to, const oclet_buffer *from, const rect_plan *plan) {
    bool overlaps = plan->from.first < plan->to.end && plan->to.first < plan->from.end;
    return to->allocation == from->allocation && (overlaps || plan->size[1] > 1 || plan->size[2] > 1);
}

static oclet_status run(oclet_queue *queue, oclet_buffer *to, oclet_buffer *from, const rect_plan *plan,
                        const oclet_sync *sync) {
    const size_t *size = plan->size;
    rect_copy self = {{size[0], size[1], size[2]}, {from->allocation, to->allocation}, {plan->from, plan->to}};
    memory_use uses[3] = {buffer_reading(from, rect_extent(plan, &plan->from)),
                          buffer_writing(to, rect_extent(plan, &plan->to))};
    command_desc work = {OCLET_COMMAND_COPY,
                         buffer_subject(to),
                         uses,
                         2,
                         rect_copy_enqueue,
                         &self,
                         .bytes = size[0] * size[1] * size[2]};
    if (plan->count == 0)
        return submit(queue, &(command_desc){work.kind, work.subject}, sync, NULL);
    if (!needs_detour(to, from, plan))
        return submit(queue, &work, sync, NULL);

    const oclet_buffer_desc desc = {.type = OCLET_UCHAR, .count = work.bytes, .scratch = true, .queue = queue};
    oclet_buffer *between = oclet_buffer_create(context_of(queue), &desc);
    if (!between)
        return error_last_status();
    self.memories[2] = self.memories[1];
    self.sides[2] = self.sides[1];
    self.memories[1] = between->allocation;
    self.sides[1] = (rect_side){0, work.bytes, size[0], size[0] * size[1]};
    uses[work.access_count++] = buffer_writing_all(between);
    work.extra_steps = 1;
    oclet_status status = submit(queue, &work, sync, NULL);
    oclet_release(between);
    return status;
}

oclet_status contiguous_copy(oclet_queue *queue, oclet_buffer *to, size_t to_offset, oclet_buffer *from,
                             size_t from_offset, size_t count, const oclet_sync *sync) {
    const char *call = "oclet_copy";
    TRY(buffer_check_range(queue, to, to_offset, count, call));
    TRY(buffer_check_range(queue, from, from_offset, count, call));
    TRY(layout_check_same_elements(&from->info.layout, from, &to->info.layout, to, call));
    const rect_plan plan = {
        .size = {count * to->info.layout.element_bytes, 1, 1},
        .count = count,
        .from = {buffer_byte_offset(from, from_offset), buffer_byte_offset(from, from_offset + count)},
        .to = {buffer_byte_offset(to, to_offset), buffer_byte_offset(to, to_offset + count)},
    };
    return run(queue, to, from, &plan, sync);
}

oclet_status oclet_copy_rect(oclet_queue *queue, oclet_buffer *to, oclet_buffer *from, const oclet_rect *rect,
                             const oclet_sync *sync) {
    rect_plan plan;
    TRY(buffer_check_range(queue, to, 0, 0, __func__));
    TRY(buffer_check_range(queue, from, 0, 0, __func__));
    TRY(layout_check_same_elements(&from->info.layout, from, &to->info.layout, to, __func__));
    TRY(rect_make_plan(rect, from, to, &plan, __func__));
    return run(queue, to, from, &plan, sync);
}

typedef struct migration {
    cl_mem memory;
    cl_mem_migration_flags flags;
} migration;

static cl_int enqueue_migration(const void *data, const enqueue_point *at) {
    const migration *self = data;
    return DRIVER(clEnqueueMigrateMemObjects)(at->queue, 1, &self->memory, self->flags, ENQUEUE_EVENTS(at));
}

oclet_status oclet_migrate(oclet_queue *queue, oclet_buffer *buffer, oclet_migration where, const oclet_sync *sync) {
    TRY(buffer_check_elements(queue, buffer, 0, 0, __func__));
    if ((unsigned)where > OCLET_TO_DEVICE_DISCARD)
        return FAIL_INVALID("%s: %d is not an oclet_migration", __func__, (int)where);
    memory_use use = buffer_writing_all(buffer);
    migration self = {buffer->allocation->handle, where == OCLET_TO_HOST ? CL_MIGRATE_MEM_OBJECT_HOST : 0};
    if (where == OCLET_TO_DEVICE_DISCARD && use.mode == ACCESS_REPLACE)
        self.flags = CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED;
    else
        use.mode = ACCESS_MOVE;
    const command_desc work = {OCLET_COMMAND_MIGRATE,
                               buffer_subject(buffer),
                               &use,
                               self.memory != NULL,
                               self.memory ? enqueue_migration : NULL,
                               &self};
    return submit(queue, &work, sync, NULL);
}
