/* Numbers, vectors and structs, as the library takes them. */
#pragma once

#include "calls.h"

/* Describes the value in `arg`, and says whether it could. A Python number has the type of the same literal in C.
 *
 * For a struct, *kept is set to a new tuple of its memory, which `arg` points to, and its element. */
bool value_read(PyObject *given, const char *what, oclet_arg *arg, PyObject **kept);
