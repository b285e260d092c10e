/* Pointers that have no origin beside them, as they have been in memory or in an integer. */
#pragma once

#include "function.h"

/* A pointer is *kept* when it is put in the work-item's own memory, other than in a variable that has an origin. */
bool kept_may_be_in(CXCursor lvalue);

/* Has an expression note its origin, as it is about to be kept. It then has the type `void *`. */
void kept_note(function *self, CXCursor pointer, origin from);

/* A parameter whose address is taken is kept from the start. The first adds that to the function's needs, and the
 * second gives the statement that notes one. */
void kept_expect_parameters(function *self);
const char *kept_note_parameter(function *self, CXCursor parameter, origin from);

/* For `step`, which is `lvalue++` or the like, of a kept pointer. */
origin kept_step(function *self, CXCursor step, CXCursor lvalue);

/* Has a pointer's origin found by its address. */
origin kept_look_up(function *self, CXCursor pointer, bool was_kept);
