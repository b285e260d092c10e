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
 * device. */
OCLET_API void oclet_set_interrupt_check(bool (*check)(void));

OCLET_END_DECLS
#endif
