#include "algo/traversal/fault.h"

#include "base/memory.h"
#include "device/context.h"
#include "driver/driver.h"
#include "memory/buffer.h"
#include "memory/contiguous.h"
#include "queue/submit.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// As in fault.cl.
#define INDEX_INTO_OUTPUT CL_UINT_MAX
#define A_COMPARISON CL_LONG_MAX
#define GREATEST_NOTED (NO_FAULT - 1)

enum { KEPT_LOGS = 16 };

// A log that took no fault is still clean, so the context keeps it, and a later call need not clear one.
typedef struct log_place {
    atomic_bool is_taken;
    bool is_clean;
    oclet_buffer *log;
} log_place;

static void give_back_place(log_place *place, bool is_clean) {
    if (!place)
        return;
    place->is_clean = is_clean;
    place->is_taken = false;
}

static void drop_log(log_place *place) {
    oclet_drop(place->log);
    place->log = NULL;
}

static void trim_places(void *state) {
    for (log_place *place = state; place < (log_place *)state + KEPT_LOGS; place++) {
        if (!atomic_exchange(&place->is_taken, true)) {
            drop_log(place);
            give_back_place(place, false);
        }
    }
}

// Commands may still have places, but they hold their own logs.
static oclet_status close_places(void *state) {
    for (log_place *place = state; place < (log_place *)state + KEPT_LOGS; place++)
        drop_log(place);
    return OCLET_OK;
}

// `taken` is left NULL if all are in use.
static oclet_status take_place(const operation *op, log_place **taken) {
    static const oclet_attachment attachment = {KEPT_LOGS * sizeof(log_place), .trim = trim_places,
                                                .close = close_places};
    log_place *places = context_attach(op->context, &attachment);
    for (size_t i = 0; places && i < KEPT_LOGS && !*taken; i++)
        if (!atomic_exchange(&places[i].is_taken, true))
            *taken = &places[i];
    return places ? OCLET_OK : operation_fail(op);
}

// The host's copy of a log, and what to say of it.
typedef struct report {
    fault_log *log; // in `pinned` if there is room there, and otherwise `plain`
    landing pinned;
    fault_log plain;
    log_place *place;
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
    TRY(take_place(op, &self->place));
    if (self->place && self->place->is_clean && self->place->log) {
        self->log = operand_of(self->place->log);
        return OCLET_OK;
    }
    TRY(operation_scratch_operand(op, OCLET_UINT, sizeof(fault_log) / sizeof(cl_uint), &self->log));
    if (self->place) {
        drop_log(self->place);
        self->place->log = oclet_keep(self->log.buffer);
    }
    return contiguous_fill(op->queue, self->log.buffer, 0, self->log.count, &(cl_uint){NO_FAULT}, 1, NULL);
}

void fault_end(fault_watch *self) {
    give_back_place(self->place, false);
    text_free(&self->tables);
}

#define FAIL_LATE(own, ...) failure_set(own, OCLET_ERROR_INVALID, CL_SUCCESS, __VA_ARGS__)

static void describe_index(const report *self, failure *own) {
    const struct bad_index *first = fault_log_first_index(self->log);
    if (first->table == INDEX_INTO_OUTPUT) {
        FAIL_LATE(own, "%s: item %" PRIu64 " has the index %" PRId64 ", but out has %" PRIu64 " element%s", self->call,
                  (uint64_t)first->item, (int64_t)first->index, (uint64_t)first->size, plural((size_t)first->size));
        return;
    }
    const char *name = self->tables;
    for (cl_uint table = 0; table < first->table; table++)
        name += strlen(name) + 1;
    char axis[32] = "";
    if (first->axis != NO_FAULT)
        snprintf(axis, sizeof axis, " along axis %u", (unsigned)first->axis);
    char reader[32] = "less";
    if (first->item != A_COMPARISON)
        snprintf(reader, sizeof reader, "item %" PRIu64, (uint64_t)first->item);
    FAIL_LATE(own, "%s: %s reads the table %s at index %" PRId64 "%s, but it has %" PRIu64 " element%s%s", self->call,
              reader, name, (int64_t)first->index, axis, (uint64_t)first->size, plural((size_t)first->size),
              *axis ? " there" : "");
}

// A command keeps its first failure. A bad index reads as zero, which may cause the other faults, so it comes first.
static void describe(const report *self, failure *own) {
    const cl_uint *noted = self->log->noted;
    if (noted[FAULT_INDEX] != NO_FAULT)
        describe_index(self, own);
    for (fault_kind kind = 0; kind < FAULT_INDEX; kind++)
        if (noted[kind] != NO_FAULT)
            FAIL_LATE(own, "%s: %s%u%s%s", self->call, self->messages[kind].before, (unsigned)noted[kind],
                      noted[kind] == GREATEST_NOTED ? " or more" : "", self->messages[kind].after);
}

static void inspect(const void *payload, failure *own) {
    const report *self = payload;
    if (!failure_origin(own))
        describe(self, own);
    give_back_place(self->place, own->status == OCLET_OK && !failure_origin(own));
    landing_give_back(self->pinned);
}

typedef struct log_read {
    const operand *log;
    report *to;
} log_read;

static cl_int enqueue_read(const void *data, const enqueue_point *at) {
    const log_read *self = data;
    return DRIVER(clEnqueueReadBuffer)(at->queue, oclet_buffer_borrow(self->log->buffer), CL_FALSE, 0,
                                       sizeof(fault_log), self->to->log, ENQUEUE_EVENTS(at));
}

// An output may be only a part of its buffer, and the rest must not fail with it.
static memory_use use_of_output(const operand *output) {
    memory_use use = buffer_use(output->buffer, ACCESS_WRITE);
    size_t first = (size_t)output->offset_bytes;
    if (operand_is_contiguous(output))
        use.bytes = (extent){first, first + output->count * output->element_bytes};
    return use;
}

// The log is inspected as its read retires. So later commands go on meanwhile, and inherit any failure.
oclet_status fault_check(fault_watch *self, operation *op, const oclet_sync *sync, const operand *const *outputs,
                         size_t output_count) {
    size_t bytes = sizeof(report) + self->tables.length, use_count = 0;
    report *made = memory_allocate(1, bytes);
    if (!made)
        return OCLET_ERROR_OUT_OF_MEMORY;
    const landing pinned = oclet_device_get_info(op->device)->shares_memory ? (landing){0} : landing_take(op->context);
    made->pinned = pinned;
    made->log = pinned.memory ? pinned.memory : &made->plain;
    made->place = self->place;
    made->call = op->name;
    memcpy(made->messages, self->messages, sizeof made->messages);
    memcpy(made->tables, text_string(&self->tables), self->tables.length);
    memory_use uses[MAX_FAULT_OUTPUTS + 1];
    uses[use_count++] = buffer_use(self->log.buffer, ACCESS_READ);
    for (size_t i = 0; i < output_count; i++)
        if (outputs[i]->buffer)
            uses[use_count++] = use_of_output(outputs[i]);
    const command_desc work = {OCLET_COMMAND_READ,
                               buffer_subject(self->log.buffer),
                               uses,
                               use_count,
                               enqueue_read,
                               &(log_read){&self->log, made},
                               .label = "faults",
                               .marked = true,
                               .payload = made,
                               .inspect = inspect,
                               .host_bytes = bytes};
    command *issued = NULL;
    oclet_status status = submit(op->queue, &work, sync, &issued);
    if (issued) {
        self->place = NULL;
        object_unref(issued);
    } else {
        landing_give_back(pinned);
    }
    return status;
}
