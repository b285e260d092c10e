/* oclet.Kernel, whose call is a launch. */
#pragma once

#include "handle.h"

PyObject *kernel_wrap(oclet_kernel *kernel, PyObject *program);

bool kernel_init(PyObject *module);
