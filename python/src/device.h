/* oclet.Device and oclet.devices. */
#pragma once

#include "handle.h"

PyObject *device_wrap(oclet_device *device);

/* NULL on failure. */
oclet_device *device_read(PyObject *given);

bool device_init(PyObject *module);
