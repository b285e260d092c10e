#include "operation/operation.h"

#include "base/memory.h"

#include <stdlib.h>

oclet_status operation_begin(operation *self, oclet_queue *queue, const void *desc, const oclet_sync *sync,
                             const char *name) {
    *self = (operation){name, queue, .more = {sync ? sync->wait : NULL}, .last = sync ? *sync : (oclet_sync){0}};
    TRY(oclet_check_argument(queue, "queue", NULL, name, "the queue"));
    if (!desc)
        return FAIL_INVALID("%s: the descriptor is NULL", name);
    self->context = oclet_context_of(queue);
    self->device = oclet_queue_get_info(queue)->device;
    self->units = MAX(oclet_device_get_info(self->device)->compute_units, 1);
    if (!(self->programs = recipe_cache_of(self->context)))
        return operation_fail(self);
    self->strategy = &self->programs->strategy;
    return OCLET_OK;
}

oclet_status operation_end(operation *self, oclet_status status) {
    while (self->held_count > 0)
        oclet_release(self->held[--self->held_count]);
    free(self->held);
    text_free(&self->label);
    oclet_drop(self->program);
    return status;
}

void operation_set_label(operation *self, const char *label) {
    if (label && oclet_queue_is_observed(self->queue))
        text_print(&self->label, "%s", label);
}

static oclet_status refuse_access(const operation *self, const oclet_buffer *buffer, const char *field, bool is_read) {
    const char *label = oclet_label(buffer);
    return FAIL_INVALID("%s: %s is %s, but %s%.120s%s is %s-only", self->name, field, is_read ? "read" : "written",
                        *label ? "buffer \"" : "the buffer", label, *label ? "\"" : "", is_read ? "write" : "read");
}

oclet_status operation_operand(const operation *self, oclet_buffer *buffer, const char *field, unsigned use,
                               operand *result) {
    *result = (operand){0};
    if (!buffer && (use & USE_OPTIONAL))
        return oclet_check_optional("buffer", self->name, field);
    TRY(oclet_check_argument(buffer, "buffer", self->context, self->name, field));
    oclet_access access = oclet_buffer_get_info(buffer)->access;
    if (((use & USE_READ) && access == OCLET_WRITE_ONLY) || ((use & USE_WRITE) && access == OCLET_READ_ONLY))
        return refuse_access(self, buffer, field, access == OCLET_WRITE_ONLY);
    *result = operand_of(buffer);
    if (!operand_is_contiguous(result) && !(use & USE_STRIDED))
        return FAIL_INVALID("%s: %s is a view that is not contiguous; oclet_copy it to a new buffer, to pack it",
                            self->name, field);
    if ((use & USE_WRITE) && result->shaped && result->shaped->repeats_elements)
        return FAIL_INVALID("%s: %s is written, but it is a view whose elements overlap each other", self->name, field);
    result->is_overwritten = (use & USE_OVERWRITE) == USE_OVERWRITE;
    return OCLET_OK;
}

oclet_status operation_check_type(const operation *self, oclet_type type, const char *field) {
    if (oclet_type_size(type) == 0)
        return FAIL_INVALID("%s: the type of %s is not a scalar or a vector", self->name, field);
    if (oclet_type_scalar(type) == OCLET_DOUBLE && !oclet_context_get_info(self->context)->doubles)
        return FAIL(OCLET_ERROR_UNSUPPORTED, "%s: the type of %s is %s, but the device has no doubles", self->name,
                    field, oclet_type_name(type));
    return OCLET_OK;
}

static oclet_status hold(operation *self, oclet_buffer *made, oclet_buffer **result) {
    if (!made || MEMORY_RESERVE(self->held, self->held_capacity, self->held_count + 1) != OCLET_OK) {
        oclet_release(made);
        return operation_fail(self);
    }
    *result = self->held[self->held_count++] = made;
    return OCLET_OK;
}

oclet_status operation_scratch(operation *self, oclet_type type, size_t count, oclet_buffer **scratch) {
    oclet_buffer_desc desc = {.label = "scratch", .type = type, .count = count, .scratch = true, .queue = self->queue};
    return hold(self, oclet_buffer_create(self->context, &desc), scratch);
}

oclet_status operation_view(operation *self, oclet_buffer *buffer, const oclet_view_desc *desc, oclet_buffer **view) {
    return hold(self, oclet_buffer_view(buffer, desc), view);
}

oclet_status operation_scratch_operand(operation *self, oclet_type type, size_t count, operand *result) {
    TRY(operation_scratch(self, type, count, &result->buffer));
    *result = operand_of(result->buffer);
    return OCLET_OK;
}

static const oclet_kernel_limits *limits_of(const operation *self, const oclet_kernel *kernel) {
    return oclet_kernel_get_limits(kernel, oclet_queue_get_info(self->queue)->device_index);
}

oclet_status operation_load(operation *self, const recipe *wanted) {
    oclet_drop(self->program);
    self->group = self->allowed_group = wanted->group;
    if (!(self->program = recipe_get(self->programs, wanted)))
        return operation_fail(self);
    // On PATH_NVIDIA a group fits because the recipe limits its registers, which the reported limit does not allow for.
    if (self->group <= 1 || self->strategy->path == PATH_NVIDIA)
        return OCLET_OK;
    for (size_t i = 0; i < oclet_program_kernel_count(self->program); i++) {
        const oclet_kernel *kernel = oclet_program_kernel_at(self->program, i);
        if (!kernel)
            return operation_fail(self);
        size_t limit = limits_of(self, kernel)->max_group_size;
        self->allowed_group = CLAMP(limit, 1, self->allowed_group);
    }
    return OCLET_OK;
}

bool operation_narrow(operation *self) {
    if (self->allowed_group == self->group)
        return false;
    size_t group = power_of_two_floor(self->allowed_group);
    self->narrowed = *self->strategy;
    self->narrowed.max_group = MIN(self->narrowed.max_group, group);
    self->narrowed.loose_group = MIN(self->narrowed.loose_group, group);
    self->strategy = &self->narrowed;
    return true;
}

oclet_status operation_skip(const operation *self, oclet_buffer *any) {
    oclet_buffer *whole = oclet_buffer_get_info(any)->whole;
    return operation_try(self, oclet_write_rect(self->queue, whole, &(oclet_rect){OCLET_SIZE(0)}, NULL, &self->last));
}

oclet_status operation_launch(const operation *self, const oclet_sync *sync, const char *kernel, size_t groups,
                              const oclet_arg *args, size_t arg_count) {
    oclet_kernel *found = oclet_program_kernel(self->program, kernel);
    if (!found)
        return operation_fail(self);
    size_t required = limits_of(self, found)->required_group[0], group = required ? required : self->group;
    oclet_launch_desc range = {OCLET_GLOBAL(groups * group), .local = {group}, .sync = sync, .label = self->label.data};
    return operation_try(self, oclet_launch_exactly(self->queue, found, &range, args, arg_count));
}
