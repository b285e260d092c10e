/* The walk through a function's body that puts in its checks. */
#pragma once

#include "function.h"

/* Does nothing the second time. */
void visit_function(function *self);

void visit_statement(function *self, CXCursor statement);

/* Each checks the accesses that an expression makes. The second is for a pointer or an image, and gives its origin. */
void visit_value(function *self, CXCursor expression);
origin visit_pointer(function *self, CXCursor expression);

/* Has a pointer give its origin to `to` as it is assigned or returned. */
void visit_passing(function *self, CXCursor expression, CXType destination, origin to);

/* Has a pointer note its origin as it is kept (kept.h), and gives that. */
origin visit_keeping(function *self, CXCursor pointer);

/* With `wants_origin`, the call gives a pointer. */
origin visit_call(function *self, CXCursor call, bool wants_origin);
