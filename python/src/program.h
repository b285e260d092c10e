/* oclet.Program, and the method of Queue that builds one. */
#pragma once

#include "handle.h"

extern PyMethodDef program_queue_methods[];

bool program_init(PyObject *module);
