#include "algo/traversal/fault.h"

#include "base/memory.h"
#include "memory/contiguous.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// As in fault.cl.
#define NO_FAULT CL_UINT_MAX
#define INDEX_INTO_OUTPUT CL_UINT_MAX
#define GREATEST_NOTED (NO_FAULT - 1)

enum { MAX_BAD_INDICES = 32 };

typedef struct fault_log {
    cl_uint noted[FAULT_KINDS];
    cl_uint last_entry, unused;
    struct bad_index {
        cl_ulong item, size;
        cl_long index;
        cl_uint table, axis;
    } entries[MAX_BAD_INDICES];
} fault_log;

// The host's copy of a log, and what to say of it. The host block that wraps it frees it.
typedef struct report {
    fault_log log;
    const char *call;
    fault_message messages[FAULT_INDEX];
    char tables[];
} report;

void fault_expect(fault_watch *self, fault_kind kind, const char *before, const char *after_format, ...) {
    fault_message *message = &self->messages[kind];
    va_list arguments;
    va_start(arguments, after_format);
    vsnprintf(message->after, sizeof message->after, after_format, arguments);
    va_end(arguments);
    message->before = before;
    self->is_needed = true;
}

void fault_expect_index(fault_watch *self, const char *table) {
    text_append(&self->tables, table, strlen(table) + 1);
    self->is_needed = true;
}

void fault_expect_output_index(fault_watch *self) {
    fault_expect_index(self, "out");
}

oclet_status fault_begin(fault_watch *self, operation *op) {
    if (!self->is_needed)
        return OCLET_OK;
    if (self->tables.failed)
        return error_out_of_memory();
    size_t words = self->tables.length > 0 ? sizeof(fault_log) / sizeof(cl_uint) : FAULT_KINDS;
    TRY(operation_scratch_operand(op, OCLET_UINT, words, &self->log));
    return contiguous_fill(op->queue, self->log.buffer, 0, words, &(cl_uint){NO_FAULT}, 1, NULL);
}

void fault_end(fault_watch *self) {
    text_free(&self->tables);
}

static oclet_status refuse_index(const report *self) {
    const struct bad_index *entries = self->log.entries, *first = entries;
    for (size_t i = 1; i < MAX_BAD_INDICES; i++)
        first = entries[i].item < first->item ? &entries[i] : first;
    if (first->table == INDEX_INTO_OUTPUT)
        return FAIL_INVALID("%s: item %" PRIu64 " has the index %" PRId64 ", but out has %" PRIu64 " element%s",
                            self->call, (uint64_t)first->item, (int64_t)first->index, (uint64_t)first->size,
                            plural((size_t)first->size));
    const char *name = self->tables;
    for (cl_uint table = 0; table < first->table; table++)
        name += strlen(name) + 1;
    char axis[32] = "";
    if (first->axis != NO_FAULT)
        snprintf(axis, sizeof axis, " along axis %u", (unsigned)first->axis);
    return FAIL_INVALID("%s: item %" PRIu64 " reads the table %s at index %" PRId64 "%s, but it has %" PRIu64
                        " element%s%s",
                        self->call, (uint64_t)first->item, name, (int64_t)first->index, axis, (uint64_t)first->size,
                        plural((size_t)first->size), *axis ? " there" : "");
}

// A bad index reads as zero, which may cause the other faults, so it comes first.
static oclet_status judge(oclet_status status, void *user) {
    const report *self = user;
    const cl_uint *noted = self->log.noted;
    if (status == OCLET_OK && noted[FAULT_INDEX] != NO_FAULT)
        return refuse_index(self);
    for (fault_kind kind = 0; status == OCLET_OK && kind < FAULT_INDEX; kind++)
        if (noted[kind] != NO_FAULT)
            return FAIL_INVALID("%s: %s%u%s%s", self->call, self->messages[kind].before, (unsigned)noted[kind],
                                noted[kind] == GREATEST_NOTED ? " or more" : "", self->messages[kind].after);
    return status;
}

static void free_report(void *data, void *user) {
    (void)data;
    free(user);
}

static oclet_status issue_check(const fault_watch *self, operation *op, const oclet_sync *sync, void *const *outputs,
                                size_t output_count) {
    report *made = memory_allocate(1, sizeof *made + self->tables.length);
    if (!made)
        return OCLET_ERROR_OUT_OF_MEMORY;
    made->call = op->name;
    memcpy(made->messages, self->messages, sizeof made->messages);
    memcpy(made->tables, text_string(&self->tables), self->tables.length);
    const oclet_host_block_desc wrapping = {
        .type = OCLET_UINT, .count = self->log.count, .data = &made->log, .on_release = free_report, .user = made};
    void *block = oclet_host_block_create(op->context, &wrapping);
    if (!block) {
        free(made);
        return operation_fail(op);
    }
    const oclet_work_desc judging = {op->name, &block, 1, outputs, output_count, sync};
    oclet_status status = contiguous_read_async(op->queue, self->log.buffer, 0, self->log.count, block, 0, NULL);
    if (status == OCLET_OK)
        status = oclet_run_on_host(op->queue, judge, made, &judging);
    oclet_release(block);
    return status;
}

// An output may be only a part of its buffer, and the rest must not fail with it. So the check is given views.
oclet_status fault_check(const fault_watch *self, operation *op, const oclet_sync *sync, const operand *const *outputs,
                         size_t output_count) {
    void *views[MAX_FAULT_OUTPUTS];
    size_t count = 0;
    oclet_status status = OCLET_OK;
    for (size_t i = 0; i < output_count && status == OCLET_OK; i++)
        if (outputs[i]->buffer &&
            !(views[count++] =
                  operand_is_contiguous(outputs[i]) ? operand_view(outputs[i]) : oclet_retain(outputs[i]->buffer)))
            status = operation_fail(op);
    if (status == OCLET_OK)
        status = issue_check(self, op, sync, views, count);
    while (count > 0)
        oclet_release(views[--count]);
    return status;
}
