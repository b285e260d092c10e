/* Faults that only a kernel can find. It notes them in a small log (fault.cl), which the operation's last command
 * reads, so that the call fails late, as if the device had failed it. An operation that expects no fault pays nothing.
 *
 *     fault_expect(&watch, FAULT_ITEM, "item ", " is too large");   for each fault that the call can have
 *     TRY(fault_begin(&watch, op));
 *     ... kernels, given operand_memory(&watch.log) ...
 *     TRY(fault_check(&watch, op, &op->last, outputs, count));
 */
#pragma once

#include "memory/fault_log.h"
#include "operation/operation.h"

/* The message for a fault is `before`, then the number that was noted, and then `after`. */
typedef struct fault_message {
    const char *before;
    char after[160];
} fault_message;

/* Starts as {0}, and needs fault_end. */
typedef struct fault_watch {
    bool is_needed;
    operand log;             /* absent unless it is needed */
    struct log_place *place; /* where the context keeps the log, if it does, until fault_check hands that on */
    fault_message messages[FAULT_INDEX];
    text tables; /* the name of each, ended by a zero byte; loading the program checks that there was memory for it */
} fault_watch;

/* Says that the kernels can note that kind of fault, and gives its message. `before` must be a string literal. */
void fault_expect(fault_watch *self, fault_kind kind, const char *before, const char *after_format, ...)
    OCLET_PRINTF(4, 5);

/* Says that the kernels can note a bad index into one more table. They number the tables in this order. */
void fault_expect_index(fault_watch *self, const char *table);

/* Says that they can note a bad index into the output, as the table INDEX_INTO_OUTPUT. Call it after the others. */
void fault_expect_output_index(fault_watch *self);

/* Takes a clean log, if it is needed. */
oclet_status fault_begin(fault_watch *self, operation *op);

/* Issues a command that fails if a fault was noted, and with it those of the outputs that are present. */
enum { MAX_FAULT_OUTPUTS = OCLET_MAX_OUTPUTS + 1 }; /* the answer can fail too */
oclet_status fault_check(fault_watch *self, operation *op, const oclet_sync *sync, const operand *const *outputs,
                         size_t output_count);

void fault_end(fault_watch *self);
