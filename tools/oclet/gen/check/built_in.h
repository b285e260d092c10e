/* Checks on the language's own functions that reach memory or images. */
#pragma once

#include "function.h"

/* Whether it may be given any pointer, as printf and prefetch may. */
bool built_in_is_harmless(const char *name);

/* The arguments have been visited, and `origins` has one for each. A function that is not known, and is given a
 * pointer, is noted as a gap. */
void built_in_check(function *self, CXCursor call, const char *name, const origin *origins);
