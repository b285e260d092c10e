/* oclet.Queue, and oclet.Context, which is its own default queue. */
#pragma once

#include "handle.h"

/* `tables` ends with NULL, and has the methods of Queue that other files define. */
bool queue_init(PyObject *module, PyMethodDef *const *tables);
