/* oclet.Buffer. */
#pragma once

#include "handle.h"

bool buffer_init(PyObject *module);
