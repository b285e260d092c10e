/* For bindings to other languages, as the Python package is. An application needs none of this. */
#ifndef OCLET_BINDING_H
#define OCLET_BINDING_H

#include <oclet/expression.h>

OCLET_BEGIN_DECLS

/* Lets an interpreter's Ctrl-C end a wait. About ten times a second, a thread that waits calls `check`, under no lock.
 * If that returns true, the call fails with OCLET_ERROR_CANCELLED, and the work that it waited for goes on. A command
 * that was only waiting for a full queue is still issued. NULL, the default, asks nothing.
 *
 * It holds for the whole process, and for waits on events, on queues, and in reads and writes. A transfer cannot be
 * abandoned, so it first waits for the earlier commands and is only then issued, which takes one more trip to the
 * device. The exception is a small read, which as a rule goes through a copy. */
OCLET_API void oclet_set_interrupt_check(bool (*check)(void));

/* What output would suit an expression */

/* The shape that the buffers among the inputs broadcast to, tables aside. With no such buffer, the rank is 0. */
OCLET_API OCLET_NODISCARD oclet_status oclet_inputs_shape(const oclet_input *inputs, size_t count, oclet_shape *shape);

/* Asks the compiler for the type of desc->expression, with the descriptor's inputs and preamble, over items of that
 * shape. It fails unless that is a number or a vector. A bool counts as a uchar, and a half as a float. The context
 * keeps the answer. */
OCLET_API OCLET_NODISCARD oclet_status oclet_expression_type(oclet_queue *queue, const oclet_evaluate_desc *desc,
                                                             const oclet_shape *items, oclet_type *type);

OCLET_END_DECLS
#endif
